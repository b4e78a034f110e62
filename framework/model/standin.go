package model

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// nearestGaussian returns the process in linear form or, if it has none, the Gaussian
// autoregression that a simulation of it shows.
func (m *Model) nearestGaussian() (kalman.Process, error) {
	p, linear := m.gaussian()
	if linear {
		return p, nil
	}
	p, err := m.standIn()
	p.Lags = m.Lags
	return p, err
}

// simulateStandIn draws many short paths, on which a process cannot stray far.
func (m *Model) simulateStandIn() (kalman.Process, error) {
	const fewestRows, rowsForColumn, steps = 4000, 4, 200
	process, _ := m.gaussian()
	d, depth := len(m.free), m.Depth()
	n, fit := max(fewestRows, rowsForColumn*d*(1+len(m.Lags)))/steps+1, m.denseLaws
	if d > sdk.MostNarrow || d > 2*mostAnchors && m.Process.traits.Sparse {
		n, fit = fewestRows/steps, m.sparseLaws
	}
	rows := (depth + steps) * n
	z, ties := num.Unknown(len(m.Variables), rows), make([]sdk.Ties, len(m.Variables))
	for j, v := range m.Variables {
		if v.Shift == nil {
			ties[j].Masses = v.Intervals
		}
	}
	p := m.Start(n, num.Random(m.Config.Seed, 0))
	if err := p.process(z, p.noise(rows), ties, Cells{}); err != nil {
		return process, err
	}
	var columns [][]float64
	for _, lag := range slices.Concat([]int{0}, m.Lags) {
		columns = append(columns, num.Rows(freeOf(m, z), (depth-lag)*n, rows-lag*n)...)
	}
	exogenous := make([]bool, d)
	for k, j := range m.free {
		exogenous[k] = m.Variables[j].Exogenous
	}
	law := fit(columns, exogenous)
	if process.Initial == nil {
		process.Initial = law(0)
	}
	if process.Transition == nil {
		process.Transition = law(len(m.Lags))
	}
	return process, nil
}

// denseLaws returns the law that simulated columns show with so many of the lags.
func (m *Model) denseLaws(columns [][]float64, exogenous []bool) func(lags int) sdk.Linear {
	moments := num.NewMoments(columns)
	for c := range columns { // a rare event may not have come at all, and is not therefore impossible
		moments.Row(c)[c] += 1 / float64(moments.Rows)
	}
	return func(lags int) sdk.Linear { return linear.Shrunk(moments, len(m.free)*(1+lags), exogenous) }
}

const mostAnchors = 64

// sparseLaws is denseLaws with less noise, and in a time that does not grow with the cube of the variables. Each
// has its own past and its parents, and a few anchors stand for what all share (Vecchia's approximation).
func (m *Model) sparseLaws(columns [][]float64, exogenous []bool) func(lags int) sdk.Linear {
	d, graph := len(m.free), m.parentColumns()
	for j, column := range columns[:d] { // as in denseLaws
		column[j%len(column)]++
	}
	moments := num.OnDemand(columns)
	dense, given := linear.DenseOrder(d, exogenous)
	anchors := make([]int, min(mostAnchors, d-given))
	for k := range anchors {
		anchors[k] = dense[given+k*(d-given)/len(anchors)]
	}
	order, places := firstMentions(slices.Concat(dense[:given], anchors, graph.Order(), dense))
	return func(lags int) sdk.Linear {
		law := make(sdk.Linear, d)
		parallel.Each(d, func(k int) {
			child := order[k]
			if k < given {
				law[k] = sdk.Regression{Child: child, Deviation: 1}
				return
			}
			parents := slices.Concat(graph[child], anchors)
			for _, anchor := range anchors {
				parents = append(parents, d+anchor)
			}
			for slice := range lags {
				parents = append(parents, (1+slice)*d+child)
			}
			later := func(column int) bool { return column >= d*(1+lags) || column < d && places[column] >= k }
			slices.Sort(parents)
			law[k] = linear.Regress(moments, child, slices.DeleteFunc(slices.Compact(parents), later))
		})
		return law
	}
}

// firstMentions returns a list without its repeats, and the place of each element in that.
func firstMentions(list []int) (once []int, places map[int]int) {
	places = map[int]int{}
	for _, j := range list {
		if _, seen := places[j]; !seen {
			places[j], once = len(once), append(once, j)
		}
	}
	return once, places
}

// parentColumns returns the process's arrows, as columns of the free variables' design.
func (m *Model) parentColumns() search.Graph {
	places := map[string]int{}
	for k, j := range m.free {
		places[m.Variables[j].Name] = k
	}
	graph := make(search.Graph, len(m.free))
	for _, e := range m.Process.traits.Edges {
		if slice := 1 + slices.Index(m.Lags, e.Lag); slice > 0 || e.Lag == 0 {
			graph.Add(places[e.To], slice*len(m.free)+places[e.From])
		}
	}
	return graph
}

// persistent reports whether the past tells much of a row.
func persistent(p kalman.Process) bool {
	const much = 0.1 // nats a cell
	gain := 0.0
	for k := range p.Transition {
		gain += math.Log(p.Initial[k].Deviation / p.Transition[k].Deviation)
	}
	return len(p.Lags) > 0 && gain > much*float64(len(p.Transition))
}
