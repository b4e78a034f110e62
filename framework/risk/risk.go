package risk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Question asks for the risk over the steps after a history.
type Question struct {
	Portfolio
	Horizon int
	// MoreLevels are measured beside Level, on the same paths.
	MoreLevels []float64
	// Assumptions make it a stress scenario. A plain value is a price if the
	// history has prices, and otherwise a return.
	Assumptions []query.Assumption
	// Drifts set expected returns.
	Drifts []scenario.Drift
	// Samples defaults to 50,000, or fewer for a large model.
	Samples int
	Seed    uint64
}

// Measure is the risk of a portfolio.
type Measure struct {
	// AsOf is the time of the history's last row, and WeightsOf the date of the weights
	// if they have one.
	AsOf      string `json:"as_of"`
	WeightsOf string `json:"weights_of,omitempty"`
	Horizon   int    `json:"horizon"`
	// Money says that losses are money, and not fractions of value.
	Money bool `json:"money"`
	// Shocks are the assumptions, as they were understood.
	Shocks []scenario.Shock `json:"assumptions,omitempty"`
	// Figures are those at the question's Level, and More those at each of its MoreLevels.
	Figures
	More []Figures `json:"more_levels,omitempty"`
	// MeanLoss, which is never nil, and MedianLoss are negative for a gain.
	MeanLoss   *float64 `json:"mean_loss"`
	MedianLoss float64  `json:"median_loss"`
	Samples    int      `json:"samples"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Figures are the risk at one level.
type Figures struct {
	Level float64 `json:"level"`
	VaR   float64 `json:"var"`
	ES    float64 `json:"es"`
	// VaRError and ESError are Monte Carlo standard errors.
	VaRError      float64        `json:"var_error"`
	ESError       float64        `json:"es_error"`
	Contributions []Contribution `json:"contributions"`
}

// Contribution is an asset's mean loss on the paths near the VaR, and on those
// beyond it. They add up to the portfolio's VaR and ES.
type Contribution struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
	VaR    float64 `json:"var"`
	ES     float64 `json:"es"`
}

// Assess measures the risk of holding the portfolio, without rebalancing.
func Assess(ctx context.Context, m *model.Model, h *model.History, q Question) (*Measure, error) {
	levels, err := q.levels(q.MoreLevels, q.Samples)
	if err = errors.Join(err, scenario.CheckHorizon(q.Horizon)); err != nil {
		return nil, err
	}
	r := &Measure{AsOf: h.Set.TimeLabel(h.Set.Rows() - 1), Horizon: q.Horizon, Money: q.Money}
	a, weights, err := q.positions(m, h, r)
	if err != nil {
		return nil, err
	}
	assumed, err := scenario.New(m, q.Horizon, q.Assumptions, scenario.NewUnits(m, h, string(q.Returns), false))
	if err != nil {
		return nil, err
	}
	if err := assumed.SetDrifts(m, h, q.Drifts); err != nil {
		return nil, err
	}
	r.Shocks = assumed.Shocks
	r.Samples = assumed.Samples(m, q.Samples, leastSamples(slices.Max(levels)), 50000)
	x, err := scenario.Sample(ctx, m, h, assumed, r.Samples, q.Seed)
	if err != nil {
		return nil, err
	}
	factor, warnings := q.calibration(m.Calibration, weights)
	r.Warnings = slices.Concat(r.Warnings, assumed.Warnings, warnings)

	// Each asset's losses take the place of its first step.
	parts := num.Rows(x, 0, r.Samples)
	parallel.EachBlock(len(x), 64, func(start, end int) {
		gains := make([]float64, r.Samples)
		for j := start; j < end; j++ {
			clear(gains)
			if weights[j] != 0 {
				a.kinds[j].gains(gains, x[j])
			}
			floats.ScaleTo(parts[j], -factor*weights[j], gains)
		}
	})
	return r, r.summarize(newDraws(m, weights, parts), levels)
}

// positions returns the assets and the weights that are held as of the history's end.
func (q Question) positions(m *model.Model, h *model.History, r *Measure) (assets, []float64, error) {
	known := Returns(m.Data.Returns)
	declared := cmp.Or(q.Returns, Returns(h.Set.Options.Returns), known)
	if known != "" && declared != known {
		return assets{}, nil, fmt.Errorf("the model is of %s returns, not %s; give it those, and leave --returns out",
			known, declared)
	}
	set := *h.Prepared
	set.Options.Prepare = h.Set.Options.Prepare
	if len(set.Options.Prepare) == 0 && declared == "" {
		set.Options.Prepare = m.Data.Prepare
	}
	a, err := newAssets(&set, declared, m.Config.Exogenous)
	if err != nil {
		return a, nil, err
	}
	b, err := q.book(a, r.AsOf)
	if err != nil {
		return a, nil, err
	}
	k := b.at(r.AsOf)
	if k < 0 {
		return a, nil, fmt.Errorf("the first weights are for %s, and the data end at %s", b.dates[0], r.AsOf)
	}
	if b.dates != nil {
		r.WeightsOf = b.dates[k]
	}
	weights := b.weights[k]
	r.Warnings = a.doubts(func(j int) bool { return weights[j] != 0 })
	return a, weights, q.checkAges(a, ages(a, h), weights, r)
}

// summarize fills in the figures.
func (r *Measure) summarize(d draws, levels []float64) error {
	mean, deviation := stat.MeanStdDev(d.sorted, nil)
	if math.IsNaN(deviation) || math.IsInf(deviation, 0) {
		return fmt.Errorf("over %d steps the gains are too large for any number; ask for a shorter horizon", r.Horizon)
	}
	r.MeanLoss, r.MedianLoss = &mean, d.sorted[len(d.sorted)/2]
	r.Figures = d.figures(levels[0])
	for _, level := range levels[1:] {
		r.More = append(r.More, d.figures(level))
	}
	return nil
}
