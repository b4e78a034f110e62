package fastmath

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

//go:generate go run -C gen . -out ../columns_amd64.s -stubs ../columns_stubs_amd64.go -pkg fastmath

// kernel replaces the first values of x, as far as it can, and counts them.
type kernel func(x []float64, table *[tableSize]float64) int

// The kernels are nil on a processor that has none.
var expKernel, expm1Kernel, logKernel, log1pKernel kernel

// ExpAll replaces each element of x by its [Exp].
func ExpAll(x []float64) { all(x, Exp, expKernel, &powers) }

// Expm1All replaces each element of x by its [Expm1].
func Expm1All(x []float64) { all(x, Expm1, expm1Kernel, &powers) }

// LogAll replaces each element of x by its [Log].
func LogAll(x []float64) { all(x, Log, logKernel, &logs) }

// Log1pAll replaces each element of x by its [Log1p].
func Log1pAll(x []float64) { all(x, Log1p, log1pKernel, &logs) }

// Log1pExpTo sets dst[i] to log(1 + exp(x[i])). The two may not overlap.
func Log1pExpTo(dst, x []float64) {
	for i := range dst {
		dst[i] = -math.Abs(x[i])
	}
	ExpAll(dst)
	Log1pAll(dst)
	for i := range dst {
		dst[i] += max(x[i], 0)
	}
}

// Log1mExpTo sets dst[i] to log(1 − exp(x[i])), for x[i] < 0. The two may not
// overlap.
func Log1mExpTo(dst, x []float64) {
	copy(dst, x)
	Expm1All(dst)
	floats.Scale(-1, dst)
	LogAll(dst)
	for i := range dst {
		if x[i] < -5 { // where 1 − eˣ has lost digits
			dst[i] = Log1p(-Exp(x[i]))
		}
	}
}

func all(x []float64, one func(float64) float64, many kernel, table *[tableSize]float64) {
	for i := 0; i < len(x); i++ {
		if many != nil {
			i += many(x[i:], table)
		}
		if i < len(x) {
			x[i] = one(x[i])
		}
	}
}
