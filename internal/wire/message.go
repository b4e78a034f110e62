package wire

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// frameValues is the number of doubles in a full frame.
const frameValues = 1 << 17

// Send writes a head and its arrays as frames.
func Send(send func(*Frame) error, head *Head, arrays [][]float64) error {
	left := 0
	head.Lengths = make([]uint64, len(arrays))
	for k, array := range arrays {
		head.Lengths[k] = uint64(len(array))
		left += len(array)
	}
	var array []float64
	for ; head != nil || left > 0; head = nil {
		data := make([]byte, 8*min(left, frameValues))
		for free := data; len(free) > 0; {
			for len(array) == 0 {
				array, arrays = arrays[0], arrays[1:]
			}
			n := min(len(array), len(free)/8)
			for i, x := range array[:n] {
				binary.LittleEndian.PutUint64(free[8*i:], math.Float64bits(x))
			}
			array = array[n:]
			free = free[8*n:]
			left = left - n
		}
		if err := send(&Frame{Head: head, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

// ErrMalformed says that frames do not add up to the message in their head.
var ErrMalformed = errors.New("the frames of a message do not match the lengths in its head")

// Room returns arrays of the lengths in a head, or says why it will not.
type Room func(lengths []uint64) ([][]float64, error)

// Receive reads one message into the arrays that room gives it.
func Receive(receive func() (*Frame, error), room Room) (*Head, [][]float64, error) {
	next := func() (*Frame, error) {
		frame, err := receive()
		if errors.Is(err, io.EOF) || err == nil && len(frame.Data)%8 != 0 {
			return nil, ErrMalformed
		}
		return frame, err
	}
	first, err := next()
	if err != nil {
		return nil, nil, err
	}
	if first.Head == nil {
		return nil, nil, ErrMalformed
	}
	arrays, err := room(first.Head.Lengths)
	if err != nil {
		return nil, nil, err
	}
	data := first.Data
	for _, array := range arrays {
		for len(array) > 0 {
			if len(data) == 0 {
				frame, err := next()
				if err != nil {
					return nil, nil, err
				}
				data = frame.Data
			}
			n := min(len(array), len(data)/8)
			for i := range array[:n] {
				array[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
			}
			array, data = array[n:], data[8*n:]
		}
	}
	if len(data) > 0 {
		return nil, nil, ErrMalformed
	}
	return first.Head, arrays, nil
}

// Allocate is the room for a message of any shape.
func Allocate(lengths []uint64) ([][]float64, error) {
	arrays := make([][]float64, len(lengths))
	for k, n := range lengths {
		if n > math.MaxInt32 {
			return nil, ErrMalformed
		}
		arrays[k] = make([]float64, n)
	}
	return arrays, nil
}
