package num

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// LogRoot2Pi is log √(2π).
const LogRoot2Pi = 0.91893853320467274178

// Phi is the standard normal distribution function, precise in its lower tail.
func Phi(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// Tails returns Φ(z) and Φ(−z).
func Tails(z float64) (lower, upper float64) {
	small := Phi(-math.Abs(z))
	if z > 0 {
		return 1 - small, small
	}
	return small, 1 - small
}

// LogNormal is the log of the standard normal density.
func LogNormal(z float64) float64 { return -z*z/2 - LogRoot2Pi }

// LogPhi is log Φ(z), finite for every finite z.
func LogPhi(z float64) float64 {
	switch {
	case z > 0:
		return math.Log1p(-Phi(-z))
	case z > -35:
		return math.Log(Phi(z))
	}
	r := 1 / (z * z)
	return LogNormal(z) - math.Log(-z) + math.Log1p(r*(-1+r*(3+r*(-15+r*105))))
}

// Quantile is Φ⁻¹(u), held finite at 0 and 1.
func Quantile(u float64) float64 { return Score(u, 1-u) }

// Score is Φ⁻¹(u) from lower = u and upper = 1−u, using the smaller.
func Score(lower, upper float64) float64 {
	// Positive floats are ordered as their bits are, and these compare without a branch.
	bits := min(math.Float64bits(lower), math.Float64bits(upper))
	if k := bits>>quantileShift - quantileFirst; k < uint64(len(quantiles)) && lower > 0 && upper > 0 {
		c := &quantiles[k]
		t := float64(bits&(1<<quantileShift-1)) * (1.0 / (1 << quantileShift))
		t2 := t * t
		return math.Copysign(c[0]+c[1]*t+t2*(c[2]+c[3]*t+t2*(c[4]+c[5]*t)), lower-upper)
	}
	return plainScore(lower, upper)
}

func plainScore(lower, upper float64) float64 {
	if lower <= upper {
		return mathext.NormalQuantile(min(max(lower, 1e-308), 0.5))
	}
	return -mathext.NormalQuantile(min(max(upper, 1e-308), 0.5))
}

// quantiles holds Φ⁻¹ from 2⁻¹³ to ½ as quintics, 64 to an octave, which match it
// and two derivatives at their ends. They are good to 1e-13, and several times
// faster than plainScore, which every value of every fit would otherwise pass.
var quantiles = func() (table [12 * 64][6]float64) {
	at := func(k int) float64 { return math.Float64frombits((quantileFirst + uint64(k)) << quantileShift) }
	z1 := plainScore(at(0), 1)
	for k := range table {
		width, z0 := at(k+1)-at(k), z1
		z1 = plainScore(at(k+1), 1)
		d0 := width * math.Exp(-LogNormal(z0))
		d1 := width * math.Exp(-LogNormal(z1))
		s0, s1 := z0*d0*d0, z1*d1*d1
		a := z1 - z0 - d0 - s0/2
		b := d1 - d0 - s0
		c := s1 - s0
		table[k] = [6]float64{z0, d0, s0 / 2, 10*a - 4*b + c/2, -15*a + 7*b - c, 6*a - 3*b + c/2}
	}
	return table
}()

const quantileShift, quantileFirst = 52 - 6, (1023 - 13) << 6

// LogQuantile is the inverse of LogPhi.
func LogQuantile(logU float64) float64 {
	if logU > -600 {
		return Score(math.Exp(logU), -math.Expm1(logU))
	}
	z := -math.Sqrt(-2 * logU)
	for range 4 { // Newton's method; the slope of LogPhi is −z − 1/z here
		z += (LogPhi(z) - logU) / (z + 1/z)
	}
	return z
}

// LogMass is log(Φ(high) − Φ(low)), finite even if rounding has closed the
// interval.
func LogMass(low, high float64) float64 {
	if low+high > 0 {
		low, high = -high, -low
	}
	if width := high - low; width < 1e-5 {
		return LogNormal((low+high)/2) + math.Log(max(width, 1e-300))
	}
	if high > -30 {
		return math.Log(Phi(high) - Phi(low))
	}
	top := LogPhi(high)
	return top + math.Log(-math.Expm1(LogPhi(low)-top))
}

// Between is the u-quantile of a standard normal held between low and high.
func Between(low, high, u float64) float64 {
	if low+high > 0 {
		return -Between(-high, -low, 1-u)
	}
	if high > -30 {
		bottom := Phi(low)
		return min(max(Quantile(bottom+u*(Phi(high)-bottom)), low), high)
	}
	top := LogPhi(high)
	return min(max(LogQuantile(top+math.Log(max(u+(1-u)*math.Exp(LogPhi(low)-top), 1e-300))), low), high)
}
