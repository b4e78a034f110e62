package sdk

import "github.com/dcbn/dcbn/internal/num"

// LogTail returns log Φ(z), which is finite for every finite z.
func LogTail(z float64) float64 { return num.LogPhi(z) }

// LogScore returns Φ⁻¹(u) from log u. It is the inverse of [LogTail].
func LogScore(logU float64) float64 { return num.LogQuantile(logU) }

// Minimize returns a minimum of f on [low, high], to within tolerance, and the
// value of f there.
func Minimize(f func(float64) float64, low, high, tolerance float64) (x, fx float64) {
	return num.Minimize(f, low, high, tolerance)
}
