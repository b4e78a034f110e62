package model

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// combine gives a finished model its Combination, if its filter for seasons took any variable.
func (t *Trainer) combine(ctx context.Context, m *Model) error {
	c := m.Config
	if c.NoCombination || c.Plain || c.MinLag > 1 || len(m.Filters) == 0 || m.Filters[0].Name != c.Season.Name {
		return nil
	}
	training := t.combinationTraining(m)
	if len(training.Variables) == 0 {
		return nil
	}
	rehearsals := training.Rehearsals()
	judged := t.judgedModel(ctx, m, training, rehearsals)
	if judged == nil {
		return ctx.Err()
	}
	// A sequence that the model cannot forecast gives no evidence.
	failures := make([]error, len(rehearsals))
	parallel.Each(len(rehearsals), func(k int) { failures[k] = t.forecastHeldBack(ctx, judged, rehearsals[k]) })
	if err := ctx.Err(); err != nil || !slices.Contains(failures, nil) {
		return err
	}
	if m.Combination = training.Fit(rehearsals); m.Combination == nil {
		return nil
	}
	m.Findings = append(m.Findings, m.Combination.Finding())
	end := t.set.Rows() - m.KnownRows(t.set)
	start := min(t.set.Sequences[len(t.set.Sequences)-1].Start, end)
	m.End.Recent = m.newRecent(t.rows(start, end))
	return nil
}

func (t *Trainer) rows(start, end int) combination.Rows {
	return combination.Rows{Columns: num.Rows(t.set.Columns, start, end), Steps: t.steps()[start:end]}
}

// combinationTraining ends each sequence at its last value to forecast.
func (t *Trainer) combinationTraining(m *Model) *combination.Training {
	training := &combination.Training{Cycles: t.set.Cycles(), Seed: m.Config.Seed}
	if found := m.Filters[0].Cycles; found != nil {
		training.Cycles = found
	}
	ruled := func(j int) bool { return m.Variables[j].Rule != nil } // those ride on their bases
	training.Variables = slices.DeleteFunc(slices.Clone(m.Filters[0].Variables), ruled)
	for _, j := range training.Variables {
		training.Supports = append(training.Supports, m.Variables[j].Support)
	}
	for _, j := range m.chain.Exogenous {
		v := &m.Variables[j]
		training.Covariates = append(training.Covariates,
			combination.Covariate{Variable: j, Mean: v.Mean, Deviation: v.Deviation})
	}
	for _, q := range t.set.Sequences {
		end := q.End
		seen := func(j int) bool { return !math.IsNaN(t.set.Columns[j][end-1]) }
		for end > q.Start+1 && !slices.ContainsFunc(training.Variables, seen) {
			end--
		}
		training.Sequences = append(training.Sequences, m.ordinary(t.rows(q.Start, end), q.Name))
	}
	return training
}

// judgedModel returns the model whose forecasts of the rehearsed rows stand for those of m, or nil if there is none.
// A model of short sequences is flattered by rows that it was fitted to, so it is fitted again without them.
func (t *Trainer) judgedModel(ctx context.Context, m *Model, training *combination.Training,
	rehearsals []*combination.Rehearsal) *Model {
	const long = 500
	if training.UsualRows() >= long {
		return m
	}
	var earlier []dataset.Span
	for _, r := range rehearsals {
		start := t.set.Sequences[r.Sequence].Start
		earlier = append(earlier, dataset.Span{Start: start, End: start + r.Origins[0]})
	}
	if earlier == nil {
		return nil
	}
	config := m.Config
	config.NoCombination = true
	judged, err := t.catalog.Fit(ctx, t.set.Take(earlier...), config)
	if err != nil {
		return nil
	}
	return judged
}

// forecastHeldBack records the model's paths from each origin of a rehearsal, given the exogenous values.
func (t *Trainer) forecastHeldBack(ctx context.Context, m *Model, r *combination.Rehearsal) error {
	start := t.set.Sequences[r.Sequence].Start
	row := start + r.Origins[0]
	h, err := m.History(t.set.Take(dataset.Span{Start: start, End: row}), m.Config.Seed+uint64(r.Sequence))
	if err != nil {
		return err
	}
	end := t.set.Sequences[r.Sequence].End
	p, x := h.Foreseeing(num.Rows(t.set.Columns, row, end), t.steps()[row:end]).start(), h.X
	for _, origin := range r.Origins {
		origin += start
		if origin > row {
			x = num.Rows(t.set.Columns, row, origin)
		}
		if p, err = p.follow(ctx, x, 1); err != nil {
			return err
		}
		row = origin
		p.Expect(t.steps()[row:])
		drawn, err := p.Spread(combination.Paths).drawGiven(num.Rows(t.set.Columns, row, row+r.Steps))
		if err != nil {
			return err
		}
		r.Record(drawn)
	}
	return nil
}

// drawGiven draws as many rows as are given, of which it reads only the exogenous columns.
func (p *Paths) drawGiven(rows [][]float64) ([][]float64, error) {
	exogenous := p.model.chain.Exogenous
	if exogenous == nil {
		return p.Draw(len(rows[0]))
	}
	known := num.Unknown(len(rows), len(rows[0]))
	for _, j := range exogenous {
		known[j] = rows[j]
	}
	c, err := p.Condition(known, nil)
	if err != nil {
		return nil, err
	}
	return c.X, nil
}
