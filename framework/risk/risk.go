package risk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/num"
)

// Portfolio is what is held, and at what confidence its risk is stated.
type Portfolio struct {
	Weights Weights
	Returns Returns
	// Level is the confidence, such as 0.99.
	Level float64
}

// leastSamples puts twenty in the tail.
func (p Portfolio) leastSamples() int { return int(math.Round(min(20/(1-p.Level), query.MaxCells))) }

func (p Portfolio) check(samples int) error {
	if !(p.Level >= 0.5 && p.Level < 1) {
		return fmt.Errorf("the level must be at least 0.5 and below 1, as in 0.99, not %g", p.Level)
	}
	if samples > 0 && samples < p.leastSamples() {
		return fmt.Errorf("a level of %g needs at least %d samples; raise --samples", p.Level, p.leastSamples())
	}
	return nil
}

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
	// AsOf is the time of the history's last row.
	AsOf    string  `json:"as_of"`
	Horizon int     `json:"horizon"`
	Level   float64 `json:"level"`
	VaR     float64 `json:"var"`
	ES      float64 `json:"es"`
	// VaRError and ESError are Monte Carlo standard errors.
	VaRError float64 `json:"var_error"`
	ESError  float64 `json:"es_error"`
	// MeanLoss is negative for an expected gain.
	MeanLoss float64 `json:"mean_loss"`
	// Calibration is the factor from the model's backtest that all losses include, or 1.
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
	weights, err := q.hold(h.Prepared, m.Config.Exogenous)
	if err = errors.Join(err, q.check(q.Samples), query.CheckHorizon(q.Horizon)); err != nil {
		return nil, err
	}
	scenario, err := query.NewScenario(m, q.Horizon, q.Assumptions, query.NewLeveler(h), q.Returns.fromPercent)
	if err != nil {
		return nil, err
	}
	n := scenario.Samples(m, q.Samples, q.leastSamples(), 50000)
	x, err := query.Sample(ctx, m, h, scenario, n, q.Seed)
	if err != nil {
		return nil, err
	}
	factor, warnings := q.calibration(m, weights)
	parts, losses := q.losses(floats.ScaleTo(make([]float64, len(weights)), factor, weights), x, n)
	r := &Measure{
		AsOf: h.Set.TimeLabel(h.Set.Rows() - 1), Horizon: q.Horizon, Level: q.Level, MeanLoss: stat.Mean(losses, nil),
		Samples: n, Calibration: factor, Warnings: append(warnings, scenario.Warnings...),
	}
	r.VaRError = query.BatchError(n, func(from, to int) float64 {
		v, _ := tail(slices.Clone(losses[from:to]), q.Level)
		return v
	})
	r.ESError = query.BatchError(n, func(from, to int) float64 {
		_, es := tail(slices.Clone(losses[from:to]), q.Level)
		return es
	})
	order := make([]int, n)
	floats.Argsort(losses, order)
	r.VaR, r.ES = tail(losses, q.Level)

	beyond := tailCount(n, q.Level)
	near := order[n-beyond-beyond/2 : n-beyond/2]
	around := stat.Mean(losses[n-beyond-beyond/2:n-beyond/2], nil)
	for _, name := range m.Columns {
		j := m.Index(name)
		c := Contribution{name, weights[j], stat.Mean(num.Pick(parts[j], near), nil),
			stat.Mean(num.Pick(parts[j], order[n-beyond:]), nil)}
		// The paths near the VaR do not average to it exactly.
		c.VaR += (r.VaR - around) * math.Abs(weights[j]) / floats.Norm(weights, 1)
		r.Contributions = append(r.Contributions, c)
	}
	return r, nil
}

// calibration returns the factor of the model's backtest, if that tested this very
// question.
func (q Question) calibration(m *model.Model, weights []float64) (factor float64, warnings []string) {
	switch c := m.Calibration; {
	case c == nil:
		return 1, nil
	case q.Horizon == 1 && len(q.Assumptions) == 0 && c.Level == q.Level && slices.Equal(c.Weights, weights):
		return c.Factor, nil
	}
	return 1, []string{fmt.Sprintf("the backtest rescaled risk by %.3f for one step at its own weights and level; "+
		"this is another question, and is not rescaled", m.Calibration.Factor)}
}

// losses returns each asset's part of the loss on each of n paths, and their sum.
func (p Portfolio) losses(weights []float64, x [][]float64, n int) (parts [][]float64, total []float64) {
	parts, total = num.Columns(len(x), n), make([]float64, n)
	for j, part := range parts {
		num.Fill(part, 1)
		for step := range slices.Chunk(x[j], n) {
			for path, r := range step {
				part[path] *= p.Returns.growth(r)
			}
		}
		for path, growth := range part {
			part[path] = weights[j] * (1 - min(growth, 1e100))
		}
		floats.Add(total, part)
	}
	return parts, total
}

func tailCount(n int, level float64) int { return max(int(math.Round(float64(n)*(1-level))), 1) }

// tail sorts the losses, and returns their VaR and ES.
func tail(losses []float64, level float64) (valueAtRisk, shortfall float64) {
	slices.Sort(losses)
	first := len(losses) - tailCount(len(losses), level)
	return (losses[max(first-1, 0)] + losses[first]) / 2, stat.Mean(losses[first:], nil)
}
