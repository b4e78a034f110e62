package sdk

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Mass is the interval of normal scores that a point mass covers. Mid, its
// median, stands for it as a parent and in the search.
type Mass struct{ Low, Mid, High float64 }

// Masses are the point masses of one variable, ascending.
type Masses []Mass

// Find returns the mass that covers z, or nil.
func (ms Masses) Find(z float64) *Mass {
	for k := range ms {
		if z < ms[k].High {
			if z >= ms[k].Low {
				return &ms[k]
			}
			break
		}
	}
	return nil
}

// Snap moves a score that a mass covers to its Mid.
func (ms Masses) Snap(z float64) float64 {
	if m := ms.Find(z); m != nil {
		return m.Mid
	}
	return z
}

// Record stores the outcome of variable j in row i, which fell in m. low and
// high are the innovations of m.Low and m.High. The ratio is the interval's
// conditional probability over its marginal one.
func (r *Rows) Record(j, i int, m *Mass, low, high float64) {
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
	z := r.Z[j][i]
	if math.IsNaN(z) {
		w := r.Noise[j][i]
		r.Z[j][i] = r.Masses[j].Snap(mean + deviation*w)
		r.Set(j, i, 0, w)
	} else if m := r.Masses[j].Find(z); m != nil {
		r.Record(j, i, m, (m.Low-mean)/deviation, (m.High-mean)/deviation)
	} else {
		w := (z - mean) / deviation
		r.Set(j, i, (z-w)*(z+w)/2-logDeviation, w)
	}
}
