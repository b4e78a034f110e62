package model

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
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
	n := max(fewestRows, rowsForColumn*d*(1+len(m.Lags)))/steps + 1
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
	moments := num.NewMoments(columns)
	for c := range columns { // a rare event may not have come at all, and is not therefore impossible
		moments.Row(c)[c] += 1 / float64(moments.Rows)
	}
	if process.Initial == nil {
		process.Initial = linear.Shrunk(moments, d, exogenous)
	}
	if process.Transition == nil {
		process.Transition = linear.Shrunk(moments, len(columns), exogenous)
	}
	return process, nil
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
