package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

// A filter is fitted to predict one step, and is often too sure of many. So long gaps
// are rehearsed: the same gaps are cut elsewhere in the data, and filled. If their
// intervals miss too often, a cell k rows from the nearest value is widened by
//
//	1 + (F − 1)·(1 − 1/k),
//
// with the least F under which they would have covered.

// shortestRehearsed is the length of the shortest gap that has a cell with k > 1.
const shortestRehearsed = 3

// rehearse sets the smoother's widenings. It takes the values and the flags that the
// smoother was made from.
func (s *smoother) rehearse(ctx context.Context, y [][]float64, summed []bool) error {
	const level, widest, doubt = 0.9, 4, 3
	hidden, cuts := s.cutElsewhere(y)
	if cuts == 0 {
		return nil
	}
	trial, err := newSmoother(s.from, hidden, summed, s.length)
	if err == nil {
		err = trial.solve(ctx, func(int) {})
	}
	if err != nil {
		return err
	}
	needs, err := trial.needs(y, level)
	factor := func(needs []float64) float64 {
		slices.Sort(needs)
		return min(max(stat.Quantile(level, stat.Empirical, needs, nil), 1), widest)
	}
	all := slices.Concat(needs...)
	if err != nil || len(all) == 0 {
		return err
	}
	pooled := factor(all)
	for j, r := range s.series {
		if r == nil {
			continue
		}
		own := pooled
		if len(needs[j]) > 0 {
			own = math.Sqrt(pooled * factor(needs[j]))
		}
		own = math.Pow(own, float64(cuts)/float64(cuts+doubt))
		r.widening = depths(r.known)
		for i, k := range r.widening {
			r.widening[i] = 1 + (own-1)*(1-1/max(k, 1))
		}
	}
	return nil
}

// cutElsewhere returns y with copies of its long gaps at other times, the same for all
// variables, and the number of copies. Only what a filter remembers is cut.
func (s *smoother) cutElsewhere(y [][]float64) (hidden [][]float64, cuts int) {
	const share, mostShifts, sparse = 0.1, 12, 0.4
	hidden, rows := slices.Clone(y), len(s.steps)
	for j, r := range s.series {
		if r == nil || r.memory == nil {
			continue
		}
		var gaps []int
		runs := 0
		for i, run := 0, 0; i <= rows; i++ {
			if i < rows && math.IsNaN(y[j][i]) {
				run++
				continue
			}
			if run >= shortestRehearsed && float64(run) < sparse*float64(rows) {
				for k := range run {
					gaps = append(gaps, i-1-k)
				}
				runs++
			}
			run = 0
		}
		if runs == 0 || float64(len(gaps)) > sparse*float64(rows) {
			continue
		}
		hidden[j] = slices.Clone(y[j])
		shifts := min(1+int(share*float64(rows))/len(gaps), mostShifts)
		for k := range shifts {
			for _, i := range gaps {
				hidden[j][(i+int(num.Golden(k)*float64(rows)))%rows] = math.NaN()
			}
		}
		if num.AllMissing(hidden[j]) {
			hidden[j] = y[j]
			continue
		}
		cuts += runs * shifts
	}
	return hidden, cuts
}

// needs returns, for each variable, the F that each cut cell needs for its interval at
// that level to hold its true value.
func (s *smoother) needs(truth [][]float64, level float64) ([][]float64, error) {
	reach := num.Quantile((1 + level) / 2)
	needs, deep := make([][]float64, len(truth)), make([][]float64, len(truth))
	for j, r := range s.series {
		if r != nil {
			deep[j] = depths(r.known)
		}
	}
	return needs, s.values(func(int) []float64 { return []float64{-reach, 0, reach} }, func(k int, values []float64) {
		j, row := s.model.free[s.field.Cells[k].Variable], s.field.Cells[k].Row
		miss, room := truth[j][row]-values[1], values[2]-values[1]
		if miss < 0 {
			miss, room = -miss, values[1]-values[0]
		}
		if deep[j][row] > 1 && miss >= 0 && room > 0 {
			needs[j] = append(needs[j], 1+(miss/room-1)/(1-1/deep[j][row]))
		}
	})
}

// depths returns each row's distance from the nearest value.
func depths(x []float64) []float64 {
	distances, distance := make([]float64, len(x)), float64(len(x))
	for i, value := range x {
		if distance++; !math.IsNaN(value) {
			distance = 0
		}
		distances[i] = distance
	}
	for i := len(x) - 2; i >= 0; i-- {
		distances[i] = min(distances[i], distances[i+1]+1)
	}
	return distances
}
