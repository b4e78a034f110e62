package factor

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// history holds the training rows, over which a law's dynamics are run again and again
// while they are fitted. Reduced to its shock, a row costs O(K).
type history struct {
	*law
	// strands hold the rows that follow one another the smallest lag apart.
	strands  [][][]float64
	shocks   []shock
	optimism []float64
}

func newHistory(l *law, y [][]float64, d *sdk.Design, optimism []float64) *history {
	const enoughRows = 4000 // the latest, for a dozen parameters
	h := &history{law: l, optimism: optimism}
	first := max(d.Rows()-enoughRows, 0)
	rows := transposed(num.Rows(y, first, d.Rows()))
	for _, row := range rows {
		floats.Div(row, l.Units)
	}
	for s := range d.Starts {
		start, end := d.Stretch(s)
		start = max(start, first)
		minLag := max(d.MinLag, 1)
		for phase := range min(minLag, end-start) {
			var strand [][]float64
			for i := start + phase; i < end; i += minLag {
				strand = append(strand, rows[i-first])
			}
			h.strands = append(h.strands, strand)
		}
	}
	for _, along := range num.Columns(len(rows), len(l.Loadings)) {
		h.shocks = append(h.shocks, shock{along: along})
	}
	return h
}

// reduce finds the shocks under the law's Drift, each of the size that a new row's has.
func (h *history) reduce() {
	y := make([]float64, len(h.Units))
	drift := make([]float64, h.Drifting*len(h.Units))
	factors := len(h.Loadings)
	next := 0
	for _, strand := range h.strands {
		clear(drift)
		for _, row := range strand {
			e := &h.shocks[next]
			copy(y, row)
			h.project(y, drift, e)
			floats.Div(e.along, h.optimism[:factors])
			e.rest /= h.optimism[factors] * h.optimism[factors]
			next++
		}
	}
}

// loss is the negative log likelihood of the shocks.
func (h *history) loss(p *dynamics) float64 {
	d, strength := len(h.Units), h.strengths[0]
	standard := p.regimes()
	s := make(scales, scalesFor(len(h.Loadings)))
	usual := p.total(s, h.strengths, d)
	logLik := float64(len(h.shocks)) * normalizer(p.Nu, d)
	next := 0
	for _, strand := range h.strands {
		clear(s)
		for _, e := range h.shocks[next : next+len(strand)] {
			noise := p.noise(s)
			prior := p.prior(standard, s)
			// A copula does not move the size of a row, so the row is taken to the size that the scales imply.
			growth := p.total(s, h.strengths, d) / usual
			distance, logDeterminant := p.step(s, e, h.strengths, d)
			aw := math.Sqrt(growth*strength) * e.along[0]
			ww := growth * (e.along[0]*e.along[0] + distance*noise)
			logLik += prior.update(strength, aw, ww, p.Nu*noise, p.Nu+float64(d)).logEvidence
			logLik -= (logDeterminant + float64(d)*fastmath.Log(noise/growth)) / 2
		}
		next += len(strand)
	}
	return -logLik
}

// The coordinates of the search.
const (
	nu = iota
	spread
	skew
	marketLevel
	marketDecay
	marketReaction
	leverage
	momentum
	noiseLevel
	noiseDecay
	noiseReaction
	factorDecay
	factorReaction
	coordinates
)

// decode maps coordinates to dynamics. Each has a standard normal prior, which holds
// what a few hundred rows cannot tell, so that estimates move little between refits.
func (h *history) decode(v []float64) dynamics {
	moving := func(level, decay, reaction float64) motion {
		m := motion{Level: math.Exp(min(max(level, -20), 20)), Decay: num.Logistic(decay, 0, 0.999)}
		m.Reaction = num.Logistic(reaction, 0, m.Decay/2)
		return m
	}
	p := dynamics{
		Nu:       2 + num.Logistic(math.Log(h.Tails/200)+v[nu], 0, 300),
		Spread:   num.Logistic(v[spread]-1.2, 0, 2),
		Skew:     math.Tanh(v[skew] / 4),
		Market:   moving(v[marketLevel]/2, 3+v[marketDecay], v[marketReaction]-3),
		Leverage: 0.5 * math.Tanh(v[leverage]/8),
		Momentum: 0.8 * math.Tanh(math.Sinh(v[momentum])/20),
		Noise:    moving(v[noiseLevel]/2, 3+v[noiseDecay], v[noiseReaction]-3),
		Factors:  moving(0, 3.5+v[factorDecay], v[factorReaction]-3),
		Drift:    h.Drift,
	}
	p.Factors.Level = 0
	return p
}

// fit sets the law's dynamics to their posterior mode: first the drift's, and then the
// rest given those.
func (h *history) fit(ctx context.Context) {
	const driftDecay = 0.993
	v := make([]float64, coordinates)
	h.dynamics = h.decode(v)
	drifting := func(logRate float64) float64 {
		h.Drift = motion{Decay: driftDecay, Reaction: math.Exp(logRate)}
		h.reduce()
		return h.loss(&h.dynamics)
	}
	logRate, _ := num.Minimize(drifting, math.Log(2e-4), math.Log(0.05), 0.15)
	drifting(logRate)

	v, _ = num.Mode(func(v []float64) float64 {
		if ctx.Err() != nil {
			return 0
		}
		p := h.decode(v)
		return h.loss(&p) + num.Dot(v, v)/2
	}, v, 0.1)
	h.dynamics = h.decode(v)
	h.Nu = num.RoundNu(h.Nu)
}
