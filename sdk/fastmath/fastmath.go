// Package fastmath has the exponentials and logarithms in which a density
// spends its time. They are table-driven, and agree with package math to a
// relative 1e-13. Those that take a whole column use AVX2 where there is any.
package fastmath

import "math"

const (
	tableBits = 7
	tableSize = 1 << tableBits
	// shift takes a table index to the top of a float64's fraction.
	shift = 52 - tableBits
)

// powers[j] is 2^(j/tableSize), and logs[j] is log(1 + j/tableSize).
var powers, logs = func() (powers, logs [tableSize]float64) {
	for j := range tableSize {
		powers[j] = math.Exp2(float64(j) / tableSize)
		logs[j] = math.Log1p(float64(j) / tableSize)
	}
	return powers, logs
}()

// split returns t and r with eˣ = t·eʳ and |r| ≤ log(2)/256.
func split(x float64) (t, r float64) {
	const (
		// Adding round leaves the nearest integer in the low bits.
		round = 3 << 51
		// log 2 in two parts, of which the first has exact multiples.
		high = 0x1.62e42fp-1
		low  = math.Ln2 - high
	)
	k := x*(tableSize/math.Ln2) + round
	n := math.Float64bits(k)
	k -= round
	return math.Float64frombits(math.Float64bits(powers[n%tableSize]) + n>>tableBits<<52), x -
		k*(high/tableSize) - k*(low/tableSize)
}

// smallExpm1 is Taylor's series, for the r of split.
func smallExpm1(r float64) float64 {
	square := r * r
	return r + square*(0.5+r*(1.0/6)+square*(1.0/24+r*(1.0/120)))
}

// Exp returns eˣ.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 700) {
		return math.Exp(x)
	}
	t, r := split(x)
	return t + t*smallExpm1(r)
}

// Expm1 returns eˣ − 1.
func Expm1(x float64) float64 {
	if !(math.Abs(x) < 700) {
		return math.Expm1(x)
	}
	t, r := split(x)
	return t - 1 + t*smallExpm1(r)
}

// anchor returns x rounded to tableBits of fraction, and the log of that.
func anchor(x float64) (c, logC float64) {
	n := (math.Float64bits(x) + 1<<(shift-1)) >> shift
	return math.Float64frombits(n << shift), float64(int64(n>>tableBits)-1023)*math.Ln2 + logs[n%tableSize]
}

// smallLog1p is Taylor's series, for |r| ≤ 1/256.
func smallLog1p(r float64) float64 {
	square := r * r
	return r + square*(r*(1.0/3)-0.5+square*(r*0.2-0.25-square*(1.0/6)))
}

// Log returns log x.
func Log(x float64) float64 {
	if !(x > 1e-305 && x < 1e305) {
		return math.Log(x)
	}
	c, logC := anchor(x)
	return logC + smallLog1p((x-c)/c)
}

// Log1p returns log(1 + x).
func Log1p(x float64) float64 {
	if !(x > -1 && x < 1e305) {
		return math.Log1p(x)
	}
	u := 1 + x
	c, logC := anchor(u)
	lost := x - (u - 1)
	return logC + smallLog1p((u-c+lost)/c)
}

// Log1pExp returns log(1 + eˣ) without overflow.
func Log1pExp(x float64) float64 { return max(x, 0) + Log1p(Exp(-math.Abs(x))) }
