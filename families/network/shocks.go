package network

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// shocks is the law of a network around another process. The network gives each score's mean μ from the earlier rows,
// and the inner process joins the shocks u = (z − μ)/s of a row. So the inner one holds all that moves together within
// a slice, whichever arrows are there, and those arrows say how far the effect goes when a variable is set.
type shocks struct {
	Process string          `json:"process"`
	Version string          `json:"version"`
	Law     json.RawMessage `json:"law"`
	// Scales holds each s.
	Scales []float64 `json:"scales"`
	// Columns counts those that the inner process reads: the shocks, and the scores at its lags.
	Columns int `json:"columns"`
	// Padding counts the entries after its state that a file of format 2 holds, and that nothing reads.
	Padding int `json:"padding,omitempty"`

	law    sdk.Law
	traits sdk.Traits
}

// fitShocks fits the inner process.
func (b *builder) fitShocks() error {
	d, l, inner := b.table, b.law, b.Inner
	l.finish()
	var effects [][]float64
	if l.remembers() {
		effects = l.effects(d, l.pastEffects)
	}
	info, lags := inner.Family.Info(), b.declared.Lags
	if lagger, ok := inner.Family.(sdk.Lagger); ok && len(lagger.Lags(inner.Options, lags)) == 0 {
		lags = []int{}
	}
	s := &shocks{Process: info.Name, Version: info.Version, Columns: len(d.Names) * (1 + len(lags))}
	columns := slices.Clone(d.Columns[:s.Columns])
	for j, mean := range l.means(d.Columns, effects) {
		s.Scales = append(s.Scales, 1)
		if mean != nil {
			columns[j] = floats.SubTo(mean, d.Columns[j], mean)
			s.Scales[j] = floats.Norm(columns[j], 2) / floats.Norm(d.Columns[j], 2)
			floats.Scale(1/s.Scales[j], columns[j])
		}
	}
	design := d.With(columns, d.Starts)
	design.Lags = lags
	var err error
	if s.law, err = inner.Family.Fit(b.ctx, inner.Options, design); err != nil {
		return err
	}
	l.Shocks, s.traits = s, s.law.Traits()
	s.Law, err = json.Marshal(s.law)
	return err
}

func (s *shocks) load(families sdk.Library, variables, columns int) error {
	if len(s.Scales) != variables || !(floats.Min(s.Scales) > 0) || s.Columns < variables || s.Columns > columns ||
		s.Padding < 0 || s.Padding > 1 {
		return errors.New("the network's shocks are malformed")
	}
	process, err := registry.Restore[sdk.Process](families, sdk.KindProcess, s.Process, &s.Version, new(sdk.Params))
	if err != nil {
		return err
	}
	if s.law, err = process.Load(s.Law, variables, s.Columns); err == nil {
		s.traits = s.law.Traits()
	}
	return err
}

// means returns each variable's μ, from the lagged columns of z and the factors' effects, which it overwrites. It is
// nil for a variable that the past does not reach.
func (l *law) means(z, effects [][]float64) [][]float64 {
	means := make([][]float64, len(l.Nodes))
	copy(means, effects)
	for _, r := range l.regressions {
		for k, parent := range r.Parents {
			source := z[parent]
			if parent < len(means) {
				source = means[parent]
			}
			if source == nil {
				continue
			}
			if means[r.Child] == nil {
				means[r.Child] = make([]float64, len(source))
			}
			num.AddScaled(means[r.Child], r.Weights[k], source)
		}
	}
	return means
}

// advanceShocks takes all rows at once, unless the beliefs of the factors wait for draws.
func (l *law) advanceShocks(r *sdk.Rows) error {
	d, rows := len(l.Nodes), len(r.Z[0])
	if !l.remembers() {
		return l.takeShocks(r, nil, func() {})
	}
	if !r.Frozen && r.Imposed == nil && !slices.ContainsFunc(r.Z[:d], num.HasNaN) {
		effects := num.Columns(d, rows)
		for i, belief := range l.beliefs(r, 0, rows) {
			l.pastEffects(belief, r.Z, effects, i)
		}
		return l.takeShocks(r, effects, func() {})
	}
	step := len(r.States)
	if r.Frozen {
		step = rows
	}
	for start := 0; start < rows; start += step {
		block := r.Slice(start, min(start+step, rows))
		beliefs := l.beliefs(block, 0, len(block.Z[0]))
		effects := num.Columns(d, len(beliefs))
		for i, belief := range beliefs {
			l.expectEffects(belief, effects, i)
		}
		err := l.takeShocks(block, effects, func() {
			for i := 0; !r.Frozen && i < len(beliefs); i++ {
				l.ownEffects(beliefs[i], block.Z, nil, i)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// takeShocks scores or draws the rows by the inner process. An imposed cell is drawn too, and follow sees the rows
// as they would have been. Then it is set, and its descendants move with it.
func (l *law) takeShocks(r *sdk.Rows, effects [][]float64, follow func()) error {
	s, means := l.Shocks, l.means(r.Z, effects)
	inner := *r
	inner.Z, inner.Ties, inner.Imposed = slices.Clone(r.Z[:s.Columns]), slices.Clone(r.Ties), nil
	inner.States = num.Rows(r.States, 0, len(s.traits.State))
	var known [][]float64
	if r.Imposed != nil {
		known = num.Clone(r.Z[:len(means)])
	}
	for j, mean := range means {
		if r.Imposes(j) {
			num.Fill(r.Z[j], math.NaN())
		}
		if mean != nil {
			inner.Z[j], inner.Ties[j] = standardize(r.Z[j], &r.Ties[j], mean, s.Scales[j])
		}
	}
	if err := s.law.Advance(&inner); err != nil {
		return err
	}
	for j, mean := range means {
		if mean != nil {
			restore(r, &inner, j, mean, s.Scales[j])
		}
	}
	follow()
	if known != nil {
		l.impose(r, known)
	}
	return nil
}

// standardize returns the shocks of some scores, and their ties.
func standardize(z []float64, ties *sdk.Ties, mean []float64, scale float64) (u []float64, own sdk.Ties) {
	u = floats.SubTo(make([]float64, len(z)), z, mean)
	floats.Scale(1/scale, u)
	if ties.None() {
		return u, own
	}
	own.Cells = make([]sdk.Mass, len(z))
	for i, score := range z {
		if m, tied := ties.Find(i, score); tied && !math.IsNaN(score) {
			own.Cells[i] = sdk.Mass{Low: (m.Low - mean[i]) / scale, Mid: u[i], High: (m.High - mean[i]) / scale}
		}
	}
	return u, own
}

// restore turns variable j's drawn shocks into scores, and the ratios of its known ones into those of scores.
func restore(r, inner *sdk.Rows, j int, mean []float64, scale float64) {
	logScale := math.Log(scale)
	for i, z := range r.Z[j] {
		u := inner.Z[j][i]
		if math.IsNaN(z) {
			r.Z[j][i] = r.Ties[j].Snap(i, mean[i]+scale*u)
			continue
		}
		if r.Ratio == nil {
			continue
		}
		if cell, tied := inner.Ties[j].Find(i, u); tied {
			own, _ := r.Ties[j].Find(i, z)
			r.Ratio[j][i] += num.LogMass(cell.Low, cell.High) - num.LogMass(own.Low, own.High)
		} else {
			r.Ratio[j][i] += (z-u)*(z+u)/2 - logScale
		}
	}
}

// impose gives the imposed cells their known scores, and passes the changes down the arrows to the cells that were
// drawn.
func (l *law) impose(r *sdk.Rows, known [][]float64) {
	changes := num.Columns(len(known), len(known[0]))
	for _, n := range l.regressions {
		z, change := r.Z[n.Child], changes[n.Child]
		for k, parent := range n.Parents {
			if parent < len(known) {
				num.AddScaled(change, n.Weights[k], changes[parent])
			}
		}
		for i, score := range known[n.Child] {
			if math.IsNaN(score) {
				score = r.Ties[n.Child].Snap(i, z[i]+change[i])
			}
			z[i], change[i] = score, score-z[i]
		}
	}
}
