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
	// Assumptions make it a stress scenario. A plain value is a price if the
	// history has prices, and otherwise a return.
	Assumptions []query.Assumption
	// Samples defaults to 50,000, or fewer for a large model.
	Samples int
	Seed    uint64
}

// Measure is the risk of a portfolio.
type Measure struct {
	// AsOf is the time of the history's last row, and WeightsOf the date of the weights
	// if they have one.
	AsOf      string  `json:"as_of"`
	WeightsOf string  `json:"weights_of,omitempty"`
	Horizon   int     `json:"horizon"`
	Level     float64 `json:"level"`
	// Money says that losses are money, and not fractions of value.
	Money bool    `json:"money"`
	VaR   float64 `json:"var"`
	ES    float64 `json:"es"`
	// VaRError and ESError are Monte Carlo standard errors.
	VaRError float64 `json:"var_error"`
	ESError  float64 `json:"es_error"`
	// MeanLoss and MedianLoss are negative for a gain. There is no mean where a few paths
	// would decide it, as they do when heavy tails compound for long.
	MeanLoss   *float64 `json:"mean_loss"`
	MedianLoss float64  `json:"median_loss"`
	// Calibration is the factor that all losses include: 1, unless the model holds one.
	Calibration   float64        `json:"calibration"`
	Samples       int            `json:"samples"`
	Contributions []Contribution `json:"contributions"`
	Warnings      []string       `json:"warnings,omitempty"`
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
	if err := errors.Join(checkLevel(q.Level, q.Samples), scenario.CheckHorizon(q.Horizon)); err != nil {
		return nil, err
	}
	r := &Measure{AsOf: h.Set.TimeLabel(h.Set.Rows() - 1), Horizon: q.Horizon, Level: q.Level, Money: q.Money}
	a, weights, err := q.positions(m, h, r)
	if err != nil {
		return nil, err
	}
	assumed, err := q.assumed(m, h, a)
	if err != nil {
		return nil, err
	}
	r.Samples = assumed.Samples(m, q.Samples, leastSamples(q.Level), 50000)
	x, err := scenario.Sample(ctx, m, h, assumed, r.Samples, q.Seed)
	if err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, assumed.Warnings...)
	q.calibrate(m, weights, r)

	// Each asset's losses take the place of its first step.
	parts := num.Rows(x, 0, r.Samples)
	parallel.EachBlock(len(x), 64, func(start, end int) {
		gains := make([]float64, r.Samples)
		for j := start; j < end; j++ {
			clear(gains)
			if weights[j] != 0 {
				a.kinds[j].gains(gains, x[j])
			}
			floats.ScaleTo(parts[j], -r.Calibration*weights[j], gains)
		}
	})
	contributions := r.summarize(parts, weights)
	for _, name := range m.Columns {
		c := contributions[m.Index(name)]
		c.Name = name
		r.Contributions = append(r.Contributions, c)
	}
	return r, nil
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

// scenario puts the assumptions in the model's units.
func (q Question) assumed(m *model.Model, h *model.History, a assets) (*scenario.Scenario, error) {
	var fromPercent func(float64) float64
	if held := a.prices(); len(held) > 0 {
		fromPercent = a.kinds[held[0]].fromPercent
	}
	leveler := scenario.NewLeveler(h)
	if leveler != nil && fromPercent != nil { // it allows percentages of its own prices alone
		fromPercent = Log.fromPercent
	}
	return scenario.New(m, q.Horizon, q.Assumptions, leveler, fromPercent)
}

// calibrate sets the factor of a model that holds one, if its backtest tested this very
// question.
func (q Question) calibrate(m *model.Model, weights []float64, r *Measure) {
	r.Calibration = 1
	switch c := m.Calibration; {
	case c == nil:
	case q.Horizon == 1 && len(q.Assumptions) == 0 && c.Level == q.Level && slices.Equal(c.Weights, weights):
		r.Calibration = c.Factor
	default:
		r.Warnings = append(r.Warnings, fmt.Sprintf("the model's backtest rescaled risk by %.3f for one step at its "+
			"own weights and level; this is another question, and is not rescaled. A new backtest needs no factor", c.Factor))
	}
}

// summarize fills in the figures from each asset's loss on each path, and returns the
// assets' contributions without their names.
func (r *Measure) summarize(parts [][]float64, weights []float64) []Contribution {
	n := r.Samples
	losses := make([]float64, n)
	for _, part := range parts {
		floats.Add(losses, part)
	}
	r.VaRError = scenario.BatchError(n, func(from, to int) float64 {
		valueAtRisk, _ := newTail(losses[from:to], r.Level).at(r.Level)
		return valueAtRisk
	})
	r.ESError = scenario.BatchError(n, func(from, to int) float64 {
		_, shortfall := newTail(losses[from:to], r.Level).at(r.Level)
		return shortfall
	})
	order := make([]int, n)
	floats.Argsort(losses, order)
	r.VaR, r.ES = tail{losses, n}.at(r.Level)
	r.MedianLoss = losses[n/2]
	if mean, deviation := stat.MeanStdDev(losses, nil); deviation <= 5*(losses[n*3/4]-losses[n/4]) {
		r.MeanLoss = &mean
	}
	if r.ESError > math.Abs(r.ES)/4 {
		r.Warnings = append(r.Warnings, "a few paths decide the expected shortfall, as a short position can lose "+
			"without limit; rely on the value at risk, or draw more samples")
	}

	beyond := tailCount(n, r.Level)
	from, to := n-beyond-beyond/2, n-beyond/2
	// The paths near the VaR do not average to it exactly. What they miss is shared by weight.
	missed := (r.VaR - stat.Mean(losses[from:to], nil)) / cmp.Or(floats.Norm(weights, 1), 1)
	contributions := make([]Contribution, len(parts))
	for j, part := range parts {
		contributions[j] = Contribution{
			Weight: weights[j],
			VaR:    stat.Mean(num.Pick(part, order[from:to]), nil) + missed*math.Abs(weights[j]),
			ES:     stat.Mean(num.Pick(part, order[n-beyond:]), nil),
		}
	}
	return contributions
}
