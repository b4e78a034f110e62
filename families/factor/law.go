package factor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// law is a fitted Process. Its state is its scales and then each δₖ, all zero at the start.
type law struct {
	// Order lists the variables, of which the first Given are exogenous.
	Order []int `json:"order"`
	Given int   `json:"given"`
	// Tails is the degrees of freedom of T.
	Tails float64   `json:"tails"`
	Units []float64 `json:"units"`
	// Loadings holds each bₖ.
	Loadings [][]float64 `json:"loadings"`
	// Drifting counts the first factors, whose loadings drift.
	Drifting int `json:"drifting"`
	// Copula is false in a law of version 1, whose margin is T in every state.
	Copula bool `json:"copula"`
	dynamics

	table   *num.Grafted
	byShare *mixtures
	// strengths holds each |bₖ|².
	strengths []float64
	// constants[n] is what the cell after the first n adds to the normalizer.
	constants []float64
}

func (l *law) valid(d int) bool {
	malformed := func(x []float64) bool { return len(x) != d || !within(floats.Norm(x, 2), 1e-50, 1e50) }
	return slices.Equal(slices.Sorted(slices.Values(l.Order)), num.Indices(d)) && l.Given >= 0 && l.Given < d &&
		within(l.Tails, 2, 400) && !malformed(l.Units) && floats.Min(l.Units) > 0 &&
		len(l.Loadings) > 0 && len(l.Loadings) <= mostFactors && !slices.ContainsFunc(l.Loadings, malformed) &&
		l.Drifting >= 0 && l.Drifting <= len(l.Loadings) && l.dynamics.valid()
}

// newTable returns T. Its last thousandth is heavier than a t's, as the market's regimes make that of y.
func newTable(nu float64) *num.Grafted {
	return num.NewGrafted(nu, graftScore, graftIndex)
}

const graftScore, graftIndex = 3.09, 6

func (l *law) prepare() {
	l.table = newTable(l.Tails)
	if l.Copula {
		l.byShare = l.mixtures()
	}
	l.strengths, l.constants = nil, nil
	for n := range l.Units {
		l.constants = append(l.constants, normalizer(l.Nu, n+1)-normalizer(l.Nu, n))
	}
	for _, b := range l.Loadings {
		l.strengths = append(l.strengths, num.Dot(b, b))
	}
}

func (l *law) Traits() sdk.Traits { return sdk.Traits{State: l.start(), Integrates: true} }

func (l *law) start() []float64 {
	return make([]float64, scalesFor(len(l.Loadings))+l.Drifting*len(l.Units))
}

func (l *law) split(state []float64) (s scales, drift []float64) {
	return state[:scalesFor(len(l.Loadings))], state[scalesFor(len(l.Loadings)):]
}

// Advance scores the known cells of a row first, so that its gaps are drawn given all
// of them.
func (l *law) Advance(r *sdk.Rows) error {
	d := len(l.Units)
	y, cells := make([]float64, d), make([]float64, d)
	scored := r.Ratio != nil || r.Innovation != nil
	gaps := make([]int, 0, d)
	e := shock{along: make([]float64, len(l.Loadings))}
	b := newBelief(l)
	sampler := newSampler(b, r)
	for i := range r.Z[0] {
		state := r.States[0]
		if !r.Frozen {
			state = r.States[i%len(r.States)]
		}
		for _, j := range l.Order[:l.Given] {
			r.Normal(j, i, 0, 1, 0)
		}
		// Alternatives that know the same cells share a belief.
		shared := r.Frozen && i > 0 && (!scored || b.seen == 0)
		gaps = gaps[:0]
		for j, before := range cells {
			if cells[j] = r.Z[j][i]; math.IsNaN(cells[j]) {
				gaps = append(gaps, j)
			}
			shared = shared && math.Float64bits(cells[j]) == math.Float64bits(before)
		}
		if !shared && (len(gaps) > 0 || scored) {
			b.reset(state)
			if len(gaps) < d {
				b.score(r, i)
			}
			if len(gaps) > 0 {
				sampler.ready()
			}
		}
		if len(gaps) > 0 {
			sampler.draw(r, i, gaps)
		}
		if !r.Frozen {
			for j, unit := range l.Units {
				y[j] = l.table.Value(r.Z[j][i]) / unit
			}
			s, drift := l.split(state)
			l.project(y, drift, &e)
			l.step(s, e, l.strengths, d)
		}
	}
	return nil
}

// project sets e to the shock of the row y, which it overwrites. It takes the factors
// out one after another, and moves each δₖ toward the regression on factor k of what
// is then left.
func (l *law) project(y, drift []float64, e *shock) {
	d := len(y)
	distance := num.Dot(y, y)
	for k, b := range l.Loadings {
		e.along[k] = num.Dot(b, y)
		distance -= e.along[k] * e.along[k] / (1 + l.strengths[k])
	}
	weight := (l.Tails + float64(d)) / (l.Tails + max(distance, 0))

	rest := 0.0
	for k, b := range l.Loadings {
		if k > 0 {
			e.along[k] = num.Dot(b, y)
		}
		if k < l.Drifting {
			own := drift[k*d:][:d]
			factor := e.along[k] / (1 + l.strengths[k])
			// The rate is that of a weighted running mean, so no row can make δ overshoot.
			rate := l.Drift.Reaction * weight
			rate *= factor / (1 + rate*factor*factor)
			share := e.along[k] / l.strengths[k]
			for j, moved := range own {
				y[j] -= share*b[j] + factor*moved
				own[j] = l.Drift.Decay*moved + rate*y[j]
			}
		}
		e.along[k] /= math.Sqrt(l.strengths[k])
		if k >= l.Drifting {
			rest -= e.along[k] * e.along[k]
		}
	}
	e.rest = max(rest+num.Dot(y, y), 0)
}
