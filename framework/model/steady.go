package model

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// A simulation has run away if more than strayShare of a column lies beyond
// strayRanges of the data's ranges from their median, or beyond strayScore in
// normal scores.
const (
	strayShare  = 0.01
	strayRanges = 4
	strayScore  = 4.5
)

const trialPaths = 8

// pasts returns the State.Past of trialPaths paths.
type pasts func() [][]float64

// trialStarts returns the pasts of trial paths: those of the last row, of the rows
// whose scores are highest, lowest and farthest out, and of some others.
func trialStarts(z [][]float64, depth int) [][]float64 {
	n := len(z[0])
	sums, squares := make([]float64, n), make([]float64, n)
	for _, column := range z {
		floats.Add(sums, column)
		for i, score := range column {
			squares[i] += score * score
		}
	}
	ends := []int{n - 1, floats.MaxIdx(sums), floats.MinIdx(sums), floats.MaxIdx(squares)}
	for k := 0; len(ends) < trialPaths; k++ {
		ends = append(ends, int(num.Golden(k)*float64(n)))
	}
	var rows []int
	for lag := depth - 1; lag >= 0; lag-- {
		for _, end := range ends {
			rows = append(rows, max(end-lag, 0))
		}
	}
	return num.PickRows(z, rows)
}

// fence is the interval that a variable's simulations are expected to stay in.
type fence struct {
	Variable int     `json:"variable"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// strays reports whether too much of x lies outside the fence.
func (f fence) strays(x []float64) bool {
	outside := 0.0
	for _, value := range x {
		if !(value >= f.Low && value <= f.High) {
			outside++
		}
	}
	return outside > strayShare*float64(len(x))
}

// checkRunaway refuses draws in which a model that is known to run away has done so.
func (m *Model) checkRunaway(x [][]float64) error {
	for _, f := range m.Runaways {
		if f.strays(x[f.Variable]) {
			return fmt.Errorf("the simulation of %q has run away, far outside %.4g to %.4g: this model is not stable; "+
				"fit the default model, or ask for fewer steps", m.Variables[f.Variable].Name, f.Low, f.High)
		}
	}
	return nil
}

// scoreLimit returns the size of score beyond which these paths have run away. A linear
// law has no such limit, as it is stable from every past or from none. Nor has one whose
// state moves its scale.
func (p *Paths) scoreLimit() float64 {
	if traits := p.model.Process.traits; traits.Linear != nil || traits.State != nil || len(p.Past[0]) == 0 {
		return math.Inf(1)
	}
	limit := 2 * strayScore
	for _, past := range p.Past {
		limit = max(limit, 2*floats.Norm(past, math.Inf(1)))
	}
	return limit
}

// checkScores refuses draws that have passed the limit.
func (m *Model) checkScores(z [][]float64, limit float64) error {
	for _, j := range m.free {
		if !math.IsInf(limit, 1) && (fence{Low: -limit, High: limit}).strays(z[j]) {
			return fmt.Errorf("the draws of %q have run away from this history: the model is not stable so far "+
				"from its training data; fit it again, or fit the default model", m.Variables[j].Name)
		}
	}
	return nil
}

// damp weakens the process's past as far as it takes to keep its simulations in range.
func (m *Model) damp(starts pasts) {
	fitted := m.Process
	for _, damping := range []float64{0, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1} {
		m.Process = fitted.damped(damping, len(m.free))
		if m.processIsSteady(starts) {
			return
		}
	}
	m.Process = fitted // its past is not the cause
}

// trialSteps returns the length of a trial on so many paths. A law that is not linear
// is called for each step, perhaps in a plugin, and gets fewer.
func (m *Model) trialSteps(paths int) int {
	const linearCells, calls = 400000, 2000
	if m.Process.traits.Linear != nil || len(m.Lags) == 0 {
		return min(max(linearCells/paths/len(m.free), 200), 2000) + m.Depth()
	}
	return min(max(calls/len(m.free), 30), 200)*m.Lags[0] + m.Depth()
}

// processIsSteady reports whether the scores stay in range, or come back to it, on paths
// that go on from the given pasts.
func (m *Model) processIsSteady(starts pasts) bool {
	const surelySteady = 0.95
	linear := m.Process.traits.Linear
	if len(m.Lags) == 0 || linear != nil && persistence(linear, m.Lags) < surelySteady {
		return true
	}
	p := m.Start(trialPaths, num.Random(m.Config.Seed, 0))
	p.Past = slices.Clone(starts())
	_, z, err := p.drawResiduals(p.tick(m.trialSteps(trialPaths)))
	if err != nil { // a family may fail on scores that have run away
		return false
	}
	settled := num.Rows(freeOf(m, z), len(z[0])/3, len(z[0]))
	return !slices.ContainsFunc(settled, fence{Low: -strayScore, High: strayScore}.strays)
}

// persistence returns the factor by which a disturbance grows over the longest lag, in
// the long run. It is the power method, on the process without its noise and intercepts.
func persistence(law sdk.Linear, lags []int) float64 {
	const rounds = 60
	d, depth := len(law), depth(lags)
	past := make([]float64, d*(depth+1))
	for k := range past {
		past[k] = num.Golden(k) - 0.3
	}
	growth := 0.0
	for step := range rounds * depth {
		row := func(lag int) []float64 { return past[(step+depth-lag)%(depth+1)*d:][:d] }
		for _, n := range law {
			sum := 0.0
			for k, column := range n.Parents {
				j, lag := sdk.Source(column, d, lags)
				sum += n.Weights[k] * row(lag)[j]
			}
			row(0)[n.Child] = sum
		}
		if (step+1)%depth != 0 {
			continue
		}
		size := floats.Norm(past, 2)
		if size == 0 {
			return 0
		}
		floats.Scale(1/size, past)
		if step >= rounds*depth/2 {
			growth += math.Log(size)
		}
	}
	return math.Exp(growth / (rounds / 2))
}

// runaways returns the fences of the variables that stray in each of some simulations as
// long as the data.
func (t *Trainer) runaways(m *Model, starts pasts) (fences []fence) {
	const trials = 3
	if len(m.Filters) == 0 && m.processIsSteady(starts) {
		return nil
	}
	for j, v := range m.Variables {
		if v.Scored() {
			x := t.observed(j)
			sample := num.Sample(x, 255)
			median, reach := sample[len(sample)/2], strayRanges*(floats.Max(x)-floats.Min(x))
			fences = append(fences, fence{j, median - reach, median + reach})
		}
	}
	steps := m.trialSteps(1)
	if len(m.Filters) > 0 { // a trend or a level goes as far as it is given time to
		longest := slices.MaxFunc(t.set.Sequences, func(a, b dataset.Sequence) int {
			return (a.End - a.Start) - (b.End - b.Start)
		})
		steps = min(steps, longest.End-longest.Start)
	}
	for trial := 0; trial < trials && len(fences) > 0; trial++ {
		if x, err := m.Start(1, num.Random(m.Config.Seed, trial)).Draw(steps); err == nil {
			fences = slices.DeleteFunc(fences, func(f fence) bool { return !f.strays(x[f.Variable]) })
		}
	}
	return fences
}

// spare takes one more filter off each variable that ran away, unless the user asked
// for that filter. It reports whether anything changed.
func (p *plan) spare(m *Model, asked Config) (changed bool) {
	optional := 0
	if asked.Filters == nil {
		optional = len(p.Filters)
		if asked.Season.IsZero() {
			optional = len(p.filters)
		}
	}
	spared := map[int]int{}
	maps.Copy(spared, p.spared)
	for _, f := range m.Runaways {
		if m.Variables[f.Variable].Filtered && spared[f.Variable] < optional {
			spared[f.Variable]++
			changed = true
		}
	}
	p.spared = spared
	return changed
}

// noteSteadiness adds to the findings what the simulations showed.
func (m *Model) noteSteadiness() {
	if damping := m.Process.Damping; damping > 0 {
		m.Findings = append(m.Findings, fmt.Sprintf("a past that had to be damped by %.0f%% to be stable", 100*damping))
	}
	var strays []int
	for _, f := range m.Runaways {
		strays = append(strays, f.Variable)
	}
	if strays != nil {
		m.Findings = append(m.Findings, "long simulations that run away in "+listNames(strays, m.Names()))
	}
}
