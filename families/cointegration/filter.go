package cointegration

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// Filter is the family.
type Filter struct{}

// Info implements sdk.Family.
func (Filter) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "cointegration", Version: "1", ReadsValues: true,
		Summary: "pulls together wandering levels whose gap reverts",
	}
}

// tie is a gap and its pull on one of its ends. Its weights measure it in its own deviation.
type tie struct {
	pulled, other       int
	own, opposite, pull float64
}

// model is the Params: the number of variables, 1 for each that is a change and 0 for a level, and the ties.
type model struct {
	changes []float64
	ties    []tie
}

const tieParams = 5

func (m model) encode() sdk.Params {
	p := append(sdk.Params{float64(len(m.changes))}, m.changes...)
	for _, t := range m.ties {
		p = append(p, float64(t.pulled), float64(t.other), t.own, t.opposite, t.pull)
	}
	return p
}

func decode(p sdk.Params) (m model, err error) {
	if len(p) == 0 || !(p[0] >= 1 && p[0] < float64(len(p))) {
		return m, sdk.ErrParams
	}
	d := int(p[0])
	m.changes = p[1:][:d]
	for t := range slices.Chunk(p[1+d:], tieParams) {
		if len(t) < tieParams || !(min(t[0], t[1], t[4]) >= 0 && max(t[0], t[1]) < float64(d)) {
			return m, sdk.ErrParams
		}
		m.ties = append(m.ties, tie{pulled: int(t[0]), other: int(t[1]), own: t[2], opposite: t[3], pull: t[4]})
	}
	return m, nil
}

// level is a variable's part of the state.
type level []float64

// The places in a level.
const (
	latest = iota
	centre
	seen
	levelSize
)

// away returns how far the level is from its running mean. That mean needs no origin, which changes do not have.
func (l level) away() float64 { return l[latest] - l[centre] }

// follow takes in a value, or a change. A gap leaves the level where it is.
func (l level) follow(value float64, change bool) {
	if math.IsNaN(value) {
		return
	}
	if change {
		value += l[latest]
	}
	l[latest] = value
	l[seen]++
	l[centre] += (value - l[centre]) / l[seen]
}

// squash is the identity for the gaps that the training rows have shown, and levels off beyond them.
func squash(gap float64) float64 {
	const reach = 6
	return reach * math.Tanh(gap/reach)
}

// Fit implements sdk.Filter. Residuals alone show no ties.
func (Filter) Fit(_ sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	return model{changes: make([]float64, len(sequences[0]))}.encode(), nil
}

// Start implements sdk.Filter.
func (Filter) Start(p sdk.Params) ([]float64, error) {
	m, err := decode(p)
	return make([]float64, levelSize*len(m.changes)), err
}

// Advance implements sdk.Filter.
func (Filter) Advance(p sdk.Params, r *sdk.Run) error {
	m, err := decode(p)
	if err != nil || len(m.changes) != len(r.X) {
		return sdk.ErrParams
	}
	means := make([]float64, len(m.changes))
	for i := range r.Rows() {
		state := r.State(i)
		levelOf := func(j int) level { return state[j*levelSize:][:levelSize] }
		clear(means)
		for _, t := range m.ties {
			means[t.pulled] -= t.pull * squash(t.own*levelOf(t.pulled).away()+t.opposite*levelOf(t.other).away())
		}
		for j, mean := range means {
			r.Observe(j, i, mean, 1)
			if r.Values != nil {
				levelOf(j).follow(r.Values[j][i], m.changes[j] != 0)
			}
		}
	}
	return nil
}
