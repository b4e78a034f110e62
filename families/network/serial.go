package network

import (
	"sync"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// effectiveRows returns n/τ for each child, where τ = 1 + 2·Σ ρ(h)·ρ̄(h) up to
// the first term that is not positive. ρ is the autocorrelation of the child's
// residual in g, and ρ̄ the mean autocorrelation of the variables. A spurious
// parent's gain in likelihood is τ times what independent rows would give it.
// keep leaves the residuals in d, for whoever needs them next.
func effectiveRows(d *confound.Adjusted, g search.Graph, keep bool) []float64 {
	// A term below negligible counts as not positive, and so many rows fix ρ.
	const negligible, enough = 1e-3, 30000
	m := d.Covariances()
	n := min(m.Rows, enough)
	// ρ̄ is a mean over the variables, so fewer rows of each will do.
	few := func(lag int) int { return min(m.Rows, max(8*enough/len(g), enough/8, 16*lag)) }

	// The lags thin out as they grow; each stands for those up to the next.
	lags := []int{1}
	var typical []func() float64
	for h := 1; h < n/4; h = lags[len(lags)-1] {
		lags = append(lags, h+1+h/6)
		typical = append(typical, sync.OnceValue(func() (mean float64) {
			for j, column := range d.Columns[:len(g)] {
				mean += num.Autocorrelation(column[:few(h)], m.Mean[j], m.At(j, j), h) / float64(len(g))
			}
			return mean
		}))
	}

	rooms := sync.Pool{New: func() any { return new(make([]float64, n)) }}
	rows := make([]float64, len(g))
	parallel.Each(len(g), func(child int) {
		var residual []float64
		if keep {
			residual = d.Residual(child, g[child])[:n]
		} else {
			room := rooms.Get().(*[]float64)
			defer rooms.Put(room)
			residual = *room
			linear.Subtract(residual, d.Columns, linear.Regress(m, child, d.Given(child, g[child])))
		}
		variance := num.Dot(residual, residual) / float64(n)
		tau := 1.0
		for k := range typical {
			term := num.Autocorrelation(residual, 0, variance, lags[k]) * typical[k]()
			if !(term > negligible) {
				break
			}
			tau += 2 * term * float64(lags[k+1]-lags[k])
		}
		rows[child] = float64(m.Rows-d.Params) / tau
	})
	return rows
}
