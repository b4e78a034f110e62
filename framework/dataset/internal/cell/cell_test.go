package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func agreesWithStrconv(t *testing.T, text string) (end int) {
	x, end := Scan([]byte(text), 0, '.')
	if want, err := strconv.ParseFloat(text[:end], 64); end > 0 &&
		(err != nil || math.Float64bits(x) != math.Float64bits(want)) {
		t.Fatalf("%q gave %v, and strconv %v, %v", text[:end], x, want, err)
	}
	return end
}

func TestScanEqualsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300_000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30))
		text := strconv.FormatFloat(x, "efg"[i%3], random.IntN(22)-1, 64)
		if end := agreesWithStrconv(t, text+",123456789"[:i%11]); end != len(text) {
			t.Fatalf("%q was read up to %d", text, end)
		}
	}
}

func TestParse(t *testing.T) {
	none := math.NaN()
	for text, want := range map[string][2]float64{
		"12": {12, 12}, "1.5": {1.5, none}, "1,5": {none, 1.5}, "1,234": {1234, 1.234},
		"1.234": {1.234, 1234}, "0,234": {none, 0.234},
		"1,234.5": {1234.5, none}, "1.234.567": {none, 1234567}, "1'234.5": {1234.5, none}, "12,34,567": {1234567, none},
		"+1e3": {1000, 1000}, "−2": {-2, -2}, "2-": {-2, -2}, "(2)": {-2, -2}, "-$2": {-2, -2},
		"1,1 %": {none, 0.011}, "１２": {12, 12},
		"1.2.3": {none, none}, "--2": {none, none}, "1 2": {none, none}, "1e": {none, none}, "0x10": {none, none},
		"inf": {none, none}, "1_0": {none, none},
	} {
		for k, mark := range []Decimal{Point, Comma} {
			if x, ok := Parse([]byte(text)).Value(mark); ok == math.IsNaN(want[k]) || ok && x != want[k] {
				t.Errorf("%q with mark %d: got %v, %v", text, mark, x, ok)
			}
		}
	}
}

func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"-0", "1.5e-7", "9007199254740993", "0.123456789012,", "1e99999999999", "(1,234.5%)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := agreesWithStrconv(t, text) == len(text) && text != ""
		want, _ := strconv.ParseFloat(text, 64)
		if x, ok := Parse([]byte(text)).Value(Point); whole && len(text) <= 64 && (!ok || x != want) ||
			ok && !strings.ContainsAny(text, "0123456789０１２３４５６７８９") {
			t.Fatalf("%q gave %v, %v", text, x, ok)
		}
	})
}
