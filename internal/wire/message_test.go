package wire

import (
	"errors"
	"flag"
	"io"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func receive(frames []*Frame) ([][]float64, error) {
	_, arrays, err := Receive(func() (frame *Frame, err error) {
		if len(frames) == 0 {
			return nil, io.EOF
		}
		frame, frames = frames[0], frames[1:]
		return frame, nil
	}, Allocate)
	return arrays, err
}

func TestRoundTrip(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var arrays [][]float64
		bits := rapid.Uint64().Draw(t, "bits")
		for _, n := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 7, frameValues - 1, frameValues}),
			0, 4).Draw(t, "lengths") {
			array := make([]float64, n)
			for i := range array {
				bits += 0x9e3779b97f4a7c15
				array[i] = math.Float64frombits(bits)
			}
			arrays = append(arrays, array)
		}
		var frames []*Frame
		_ = Send(func(f *Frame) error { frames = append(frames, f); return nil }, &Head{}, arrays)
		got, err := receive(frames)
		same := func(a, b []float64) bool {
			return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
		}
		if err != nil || !slices.EqualFunc(got, arrays, same) {
			t.Fatalf("the arrays came back changed (%v)", err)
		}
	})
}

func TestMalformed(t *testing.T) {
	two := &Head{Lengths: []uint64{2}}
	for name, frames := range map[string][]*Frame{
		"nothing":  nil,
		"headless": {{Data: make([]byte, 16)}},
		"short":    {{Head: two, Data: make([]byte, 8)}},
		"long":     {{Head: two, Data: make([]byte, 24)}},
		"split":    {{Head: two, Data: make([]byte, 12)}, {Data: make([]byte, 4)}},
		"vast":     {{Head: &Head{Lengths: []uint64{1 << 60}}}},
	} {
		if _, err := receive(frames); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
