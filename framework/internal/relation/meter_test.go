package relation

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// meters returns ten recordings of a meter, each three times the size of the last.
func meters(step func(value, size, noise float64) float64) *dataset.Set {
	const rows = 40
	set, random := &dataset.Set{Columns: num.Columns(1, 10*rows)}, num.Random(1, 0)
	for k := range 10 {
		size := math.Pow(3, float64(k))
		value := 10 * size
		for i := range rows {
			value += step(value, size, random.ExpFloat64())
			set.Columns[0][k*rows+i] = value
		}
		set.Sequences = append(set.Sequences, dataset.Sequence{Start: k * rows, End: (k + 1) * rows})
	}
	return set
}

func TestAMeterCompoundsOnlyIfItDoesSoWithinItsRecordings(t *testing.T) {
	steady := findMeter(meters(func(_, size, noise float64) float64 { return size * noise }), 0, 1)
	if steady == nil || steady.Relative {
		t.Errorf("steady meters get the rule %+v", steady)
	}
	growing := findMeter(meters(func(value, _, noise float64) float64 { return value * noise / 10 }), 0, 1)
	if growing == nil || !growing.Relative {
		t.Errorf("compounding meters get the rule %+v", growing)
	}
}
