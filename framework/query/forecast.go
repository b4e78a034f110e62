package query

import (
	"context"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

type (
	// Assumption gives a variable a value in some steps of a forecast.
	Assumption = scenario.Assumption
	// Summary is the distribution of one cell.
	Summary = scenario.Summary
)

// Question asks about the steps after a history.
type Question struct {
	Horizon     int
	Quantiles   []float64
	Assumptions []Assumption
	// Drifts set expected returns.
	Drifts []scenario.Drift
	// Marginals are quantiles that the paths must have. They must cover every step of each variable that they name,
	// and their number is the horizon unless that is given.
	Marginals []Marginal
	// Samples is the number of paths where sampling is needed. By default it is
	// 10,000, or as few as 400 where paths are long or wide.
	Samples int
	// KeepPaths returns the sample paths, even where the summaries are exact.
	KeepPaths bool
	// Covariance returns that of the variables' totals over the horizon.
	Covariance bool
	// Wholes returns the distributions of their totals, peaks and lows.
	Wholes bool
	// Changes keeps returns or differences as they are modelled, instead of
	// turning them back into levels.
	Changes bool
	Seed    uint64

	// future holds the rows to forecast, if the data end with any.
	future *dataset.Set
	// others counts the recordings that are forecast besides.
	others int
}

// Prediction answers a Question.
type Prediction struct {
	// Recording names the one that it continues, if the data hold several.
	Recording string
	// Summaries is indexed [variable][step − 1].
	Summaries [][]Summary
	// Times label the steps, if the history has a time.
	Times []string
	// Exact says that the summaries involve no sampling.
	Exact bool
	// Paths, if asked for, is indexed [variable][(step − 1)·Samples + path].
	Paths   [][]float64
	Samples int
	// Covariance, if asked for, is in the model's units: for prices, of log returns.
	Covariance [][]float64
	// Wholes, if asked for, has one for each variable, and then one for their sum.
	Wholes   []Whole
	Warnings []string
}

func checkLevels(levels []float64) error {
	if slices.ContainsFunc(levels, func(level float64) bool { return !(level > 0 && level < 1) }) {
		return errors.New("a quantile must be between 0 and 1, as in 0.05")
	}
	return nil
}

// Check reports a quantile or a horizon outside the limits.
func (q Question) Check() error {
	return errors.Join(checkLevels(q.Quantiles), scenario.CheckHorizon(q.Horizon))
}

// Forecast predicts the steps after the history.
func Forecast(ctx context.Context, m *model.Model, h *model.History, q Question) (*Prediction, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	leveler := scenario.NewLeveler(h)
	assumptions := q.assumptions(m, leveler)
	if q.Changes {
		leveler = nil
	}
	assumed, err := scenario.New(m, q.Horizon, assumptions, scenario.NewUnits(m, h, "", q.Changes))
	if err != nil {
		return nil, err
	}
	if err := assumed.SetDrifts(m, h, q.Drifts); err != nil {
		return nil, err
	}
	p := &Prediction{Summaries: make([][]Summary, len(m.Variables))}
	assumed.Steps, p.Times = q.clock(h)
	h = h.Foreseeing(assumed.Rows, assumed.Steps)
	if err := q.setMarginals(m, assumed, p.Times, leveler); err != nil {
		return nil, err
	}
	p.Warnings = assumed.Warnings
	for j := range p.Summaries {
		p.Summaries[j] = make([]Summary, q.Horizon)
	}
	if leveler == nil && q.Marginals == nil && len(q.Drifts) == 0 { // a level sums several steps, which has no closed form
		if p.Exact, err = p.solve(m, h, assumed, q.Quantiles); err != nil {
			return nil, err
		}
	}
	order := columnOrder(m)
	if !p.Exact || q.KeepPaths || q.Covariance || q.Wholes {
		p.Samples = q.paths(m, assumed, p.Exact)
		if err := scenario.CheckPanel(1+q.others, p.Samples, q.Horizon, len(order), q.KeepPaths); err != nil {
			return nil, err
		}
		x, err := scenario.Sample(ctx, m, h, assumed, p.Samples, q.Seed)
		if err != nil {
			return nil, err
		}
		if q.Covariance {
			p.Covariance = covariance(num.Pick(x, order), p.Samples)
		}
		parallel.Each(len(x), func(j int) {
			if leveler != nil {
				leveler.Accumulate(j, x[j], p.Samples)
			}
			draws := make([]float64, p.Samples)
			for t := 0; t < q.Horizon && !p.Exact; t++ {
				copy(draws, x[j][t*p.Samples:])
				p.Summaries[j][t] = scenario.Summarize(draws, q.Quantiles)
			}
		})
		if q.Wholes {
			p.Wholes = wholes(m, x, order, p.Samples, q.Quantiles)
		}
		if q.KeepPaths {
			p.Paths = num.Pick(x, order)
		}
	}
	p.Summaries = num.Pick(p.Summaries, order)
	return p, nil
}

// paths returns the number of paths to draw. exact says that the summaries need none.
func (q Question) paths(m *model.Model, s *scenario.Scenario, exact bool) int {
	// The recordings of a panel share one budget of values. Each path of a model with seasons carries their
	// tables, so that gets a smaller one. There are still enough paths to leave some beyond the outermost quantile.
	const panelCells, seasonCells, fewest, beyond = 4000000, 200000, 400, 20
	if q.Covariance {
		return s.Samples(m, q.Samples, covariancePaths(len(m.Variables), q.Horizon), 100000)
	}
	most := 10000
	if exact && !q.KeepPaths {
		most = wholePaths
	}
	n := s.Samples(m, q.Samples, 500, most)
	seasonal := len(m.Filters) > 0 && m.Filters[0].Name == m.Config.Season.Name
	if q.Samples > 0 || !seasonal && q.others == 0 {
		return n
	}
	cells := panelCells
	if seasonal {
		cells = seasonCells
	}
	enough := max(cells/(len(m.Variables)*q.Horizon*(1+q.others)), fewest)
	for _, level := range q.Quantiles {
		enough = max(enough, int(min(beyond/min(level, 1-level), scenario.MaxCells)))
	}
	// The members' share of each quantile has no noise.
	if m.Combination != nil && q.Horizon <= m.Combination.Reach {
		enough /= 2
	}
	return min(n, scenario.RoundSamples(enough, 0))
}

// solve fills the summaries in closed form, if the model allows.
func (p *Prediction) solve(m *model.Model, h *model.History, s *scenario.Scenario, levels []float64) (bool, error) {
	const mostJoined = 1000 // variables, beyond which their covariances cost far more than paths
	if process, exact := m.Exact(); !exact || process.LargestGroup() > mostJoined {
		return false, nil
	}
	e, err := scenario.NewExact(m, h, s)
	if err != nil {
		return false, err
	}
	for j, column := range s.Rows {
		for t, value := range column {
			p.Summaries[j][t] = Summary{Mean: value, Quantiles: slices.Repeat([]float64{value}, len(levels))}
		}
	}
	return true, scenario.ResolveNormal(m, e.Posterior, levels, func(c kalman.Cell) *Summary {
		if c.Row < e.First {
			return nil
		}
		return &p.Summaries[c.Variable][c.Row-e.First]
	})
}
