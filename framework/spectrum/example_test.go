package spectrum_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/spectrum"
)

func ExamplePeriodogram() {
	const rate = 250.0
	x := make([]float64, 1000)
	for i := range x {
		x[i] = math.Sin(2 * math.Pi * 10 * float64(i) / rate)
	}
	fmt.Println(float64(floats.MaxIdx(spectrum.Periodogram(x, rate)))*rate/float64(len(x)), "Hz")
	// Output: 10 Hz
}
