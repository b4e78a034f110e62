package model

import (
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// phases simplifies work on gaps. If the lags and MinLag are all multiples of
// g, every g-th row is a series of its own, in which a gap is soon forgotten. It
// returns the model of those series, the set as such series, and each row's place
// in the given set. The places are nil if nothing changes.
func (m *Model) phases(set *dataset.Set) (*Model, *dataset.Set, []int) {
	g := num.Divisor(append([]int{m.Config.MinLag}, m.Lags...)...)
	if g == 1 || !slices.ContainsFunc(set.Columns, num.HasNaN) {
		return m, set, nil
	}
	thin, phases := *m, &dataset.Set{Names: set.Names}
	thin.Config.MinLag = m.Config.MinLag / g
	thin.Lags = make([]int, len(m.Lags))
	for k, lag := range m.Lags {
		thin.Lags[k] = lag / g
	}
	var places []int
	for _, q := range set.Sequences {
		for first := q.Start; first < min(q.Start+g, q.End); first++ {
			start := len(places)
			for row := first; row < q.End; row += g {
				places = append(places, row)
			}
			phases.Sequences = append(phases.Sequences, dataset.Sequence{Start: start, End: len(places)})
		}
	}
	phases.Columns = num.PickRows(set.Columns, places)
	return &thin, phases, places
}

// reorder moves each row that the process has scored to its place in the set.
func (s *Scores) reorder(places []int) {
	from := make([]int, len(places))
	for row, place := range places {
		from[place] = row
	}
	s.Dependence = num.PickRows(s.Dependence, from)
	if s.Innovation != nil {
		s.Innovation = num.PickRows(s.Innovation, from)
	}
}
