package spectrum

import (
	"math/cmplx"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// factor is L of f = L·D·Lᴴ for some series, at many frequencies at once. L has
// a unit diagonal, and D holds each series' spectrum given those before it.
type factor struct {
	series []int
	l      [][][]complex128
	d      [][]float64
	// room, unless nil, holds what is derived from the factor until its next reset.
	room *scratch
}

func newFactor(f matrix, series []int) factor {
	var c factor
	for _, j := range series {
		c = c.extend(f, j)
	}
	return c
}

// extend returns the factor with one more series. It shares c's rows.
func (c factor) extend(f matrix, j int) factor {
	own := f(j, j)
	n, k := len(own), len(c.series)
	row := make([][]complex128, k)
	d, room := c.room.take(n, k*n)
	for h := range d {
		d[h] = real(own[h])
	}
	// row holds L·D until the end.
	for a, other := range c.series {
		row[a] = room[a*n : (a+1)*n]
		entry := row[a]
		copy(entry, f(max(j, other), min(j, other)))
		if j < other {
			for h := range entry {
				entry[h] = cmplx.Conj(entry[h])
			}
		}
		for b, earlier := range c.l[a] {
			for h, v := range row[b][:len(entry)] {
				entry[h] -= v * cmplx.Conj(earlier[h])
			}
		}
	}
	for a, entry := range row {
		for h, v := range entry {
			entry[h] = scale(v, 1/c.d[a][h])
			d[h] -= real(v)*real(entry[h]) + imag(v)*imag(entry[h])
		}
	}
	for h := range d {
		if floor := num.Singular*real(own[h]) + 1e-140; !(d[h] > floor) {
			d[h] = floor
		}
	}
	return factor{append(slices.Clip(c.series), j), append(slices.Clip(c.l), row), append(slices.Clip(c.d), d), c.room}
}

// residual returns row k of L⁻¹: the filter that leaves what is new in series k.
func (c factor) residual(k int) [][]complex128 {
	n := len(c.d[k])
	a := make([][]complex128, k+1)
	_, room := c.room.take(0, (k+1)*n)
	clear(room)
	for b := range a {
		a[b] = room[b*n : (b+1)*n]
	}
	for h := range a[k] {
		a[k][h] = 1
	}
	for b := k; b > 0; b-- {
		for e, l := range c.l[b] {
			target := a[e]
			for h, v := range a[b][:len(target)] {
				target[h] -= v * l[h]
			}
		}
	}
	return a
}

// logDet is Σ count·log D for series k.
func (c factor) logDet(k int, counts []float64) (sum float64) {
	for h, d := range c.d[k] {
		sum += counts[h] * fastmath.Log(d)
	}
	return sum
}

// whittle is series k's part of Σ [log det f + tr(f⁻¹·I)], with the sums of the
// periodogram I in raw.
func (c factor) whittle(k int, raw matrix, counts []float64) float64 {
	a := c.residual(k)
	power, _ := c.room.take(len(counts), 0)
	clear(power)
	for p := range a {
		for q := range p + 1 {
			high := p
			low := q
			twice := 2.0
			if c.series[p] < c.series[q] {
				high, low = q, p
			} else if p == q {
				twice = 1
			}
			x, y := a[high][:len(power)], a[low][:len(power)]
			for h, s := range raw(c.series[high], c.series[low]) {
				power[h] += twice * real(x[h]*s*cmplx.Conj(y[h]))
			}
		}
	}
	sum := c.logDet(k, counts)
	for h, d := range c.d[k] {
		sum += power[h] / d
	}
	return sum
}
