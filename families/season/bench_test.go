package season

import (
	"fmt"
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

func BenchmarkPanel(b *testing.B) {
	recordings := make([]sdk.Sequence, 10000)
	for k := range recordings {
		recordings[k] = store(uint64(k), k%12)
		recordings[k].Recording = fmt.Sprint(k)
	}
	for b.Loop() {
		check.Must(Filter{}.Adapt(usualOptions, training(monthly, recordings...)))
	}
}

func BenchmarkWide(b *testing.B) {
	columns := make([][]float64, 2000)
	for j := range columns {
		columns[j] = generate(500, uint64(j), func(t, z float64) float64 { return math.Exp(3 + wave(t, 7)/5 + z/10) })
	}
	for b.Loop() {
		check.Must(Filter{}.Adapt(usualOptions, training(daily, sequence(0, columns...))))
	}
}
