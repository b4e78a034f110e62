package sdk

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Rows is a block of rows for a Law. Its columns are indexed [column][row].
type Rows struct {
	// Z is laid out like a Design's Columns. A NaN in the current slice is
	// replaced by a draw.
	Z [][]float64
	// Noise holds a standard normal value for each cell of the current slice.
	// It is the innovation of a drawn cell, and places an observed tie within
	// its interval. It may be nil if nothing is drawn and Innovation is nil.
	Noise [][]float64
	// Ties holds those of each variable.
	Ties []Ties
	// States holds one state for each of the paths that the rows interleave:
	// row i reads and updates States[i % len(States)].
	States [][]float64
	// Frozen makes the rows alternatives for one step: all read States[0], and
	// none updates it.
	Frozen bool
	// Imposed, unless nil, marks the variables whose values were set, and not seen. They tell nothing of their causes.
	Imposed []bool

	// Ratio, unless nil, receives the log of each cell's conditional density
	// over its marginal density: zero for a drawn cell.
	Ratio [][]float64
	// Innovation, unless nil, receives Φ⁻¹ of each cell's conditional
	// distribution function.
	Innovation [][]float64
}

// Imposes reports whether variable j is Imposed.
func (r *Rows) Imposes(j int) bool { return r.Imposed != nil && r.Imposed[j] }

// Slice returns the rows from start up to end, with all the states.
func (r *Rows) Slice(start, end int) *Rows {
	part := *r
	part.Ties = SliceTies(r.Ties, start, end)
	for _, columns := range []*[][]float64{&part.Z, &part.Noise, &part.Ratio, &part.Innovation} {
		if *columns != nil {
			*columns = num.Rows(*columns, start, end)
		}
	}
	return &part
}

// Record stores the outcome of variable j in row i, which fell in m. low and
// high are the innovations of m.Low and m.High. The ratio is the interval's
// conditional probability over its marginal one.
func (r *Rows) Record(j, i int, m Mass, low, high float64) {
	if r.Ratio != nil {
		r.Ratio[j][i] = num.LogMass(low, high) - num.LogMass(m.Low, m.High)
	}
	if r.Innovation != nil {
		r.Innovation[j][i] = num.Between(low, high, num.Phi(r.Noise[j][i]))
	}
}

// Set stores the log ratio and the innovation of variable j in row i.
func (r *Rows) Set(j, i int, ratio, innovation float64) {
	if r.Ratio != nil {
		r.Ratio[j][i] = ratio
	}
	if r.Innovation != nil {
		r.Innovation[j][i] = innovation
	}
}

// Normal scores or draws variable j in row i, whose score is conditionally
// normal. logDeviation is log(deviation).
func (r *Rows) Normal(j, i int, mean, deviation, logDeviation float64) {
	z, ties := r.Z[j][i], &r.Ties[j]
	if math.IsNaN(z) {
		w := r.Noise[j][i]
		r.Z[j][i] = ties.Snap(i, mean+deviation*w)
		r.Set(j, i, 0, w)
		return
	}
	if !ties.None() {
		if m, tied := ties.Find(i, z); tied {
			r.Record(j, i, m, (m.Low-mean)/deviation, (m.High-mean)/deviation)
			return
		}
	}
	w := (z - mean) / deviation
	r.Set(j, i, (z-w)*(z+w)/2-logDeviation, w)
}
