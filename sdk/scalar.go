package sdk

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// LogTail returns log Φ(z), which is finite for every finite z.
func LogTail(z float64) float64 { return num.LogPhi(z) }

// LogScore returns Φ⁻¹(u) from log u. It is the inverse of [LogTail].
func LogScore(logU float64) float64 { return num.LogQuantile(logU) }

// Log1pExp returns log(1 + eˣ) without overflow.
func Log1pExp(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Log1mExp returns log(1 − eˣ) for x < 0, to full precision.
func Log1mExp(x float64) float64 {
	if x > -math.Ln2 {
		return math.Log(-math.Expm1(x))
	}
	return math.Log1p(-math.Exp(x))
}

// Minimize returns a minimum of f on [low, high], to within tolerance, and the
// value of f there.
func Minimize(f func(float64) float64, low, high, tolerance float64) (x, fx float64) {
	return num.Minimize(f, low, high, tolerance)
}
