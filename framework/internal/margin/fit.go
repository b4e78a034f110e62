package margin

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Fit estimates the variable's marginal from the training rows, and its season from the
// cycles. It sets z to the scores that the process sees, and returns their ties.
func (v *Variable) Fit(marginal registry.Chosen[sdk.Marginal], rows Rows, cycles []sdk.Cycle, z []float64,
	random *rand.Rand) (ties sdk.Ties, err error) {
	if v.Latent {
		return ties, v.fitLatent(marginal, rows, z, random)
	}
	if err := v.fitMixture(marginal, num.Observed(rows.X)); err != nil {
		return ties, err
	}
	ties.Masses = v.Intervals
	if err := v.Normalize(rows.X, z, nil); err != nil || len(v.Masses) == 0 || v.Exogenous {
		return ties, err
	}
	v.Shift = fitShift(z, ties, rows.Steps, cycles)
	return v.Shift.apply(z, nil, ties, rows.Steps), nil
}

// fitMixture estimates the continuous part from what the masses leave of x.
func (v *Variable) fitMixture(c registry.Chosen[sdk.Marginal], x []float64) error {
	const fewest = 10
	if len(v.Masses) == 0 {
		return v.fit(c, x)
	}
	rest := slices.DeleteFunc(slices.Clone(x), v.Tied)
	if v.Step > 0 {
		return v.fit(c, v.share(rest, len(x)))
	}
	if len(rest) < fewest || num.Constant(rest) {
		rest = x
	}
	return v.fit(c, rest)
}

// share moves one of n observations from each mass to the rest, which then reaches
// over the whole grid however few rare values it holds. It returns the rest, spread
// over their cells.
func (v *Variable) share(rest []float64, n int) []float64 {
	const enough = 40
	for k := range v.Masses {
		m := &v.Masses[k]
		m.Weight = (m.Weight*float64(n+1) - 1) / float64(n)
		rest = append(rest, m.Value)
	}
	slices.Sort(rest)
	spread := slices.Repeat(rest, 1+enough/len(rest))
	for i := range spread {
		spread[i] += v.Step * (num.Golden(i) - 0.5)
	}
	return spread
}

func (v *Variable) fit(c registry.Chosen[sdk.Marginal], x []float64) (err error) {
	info := c.Family.Info()
	v.family = c.Family
	v.Marginal = info.Name
	v.Version = info.Version
	if v.Params, err = c.Family.Fit(c.Options, x); err != nil {
		return v.wrap(err)
	}
	if !num.Finite(v.Params) {
		return v.wrap(errors.New("its values are too large or too small to fit; rescale the column"))
	}
	return v.prepare()
}

// fitLatent fits the marginal to the residuals, and sets z to their scores.
//
// A residual that is known only within a cell is drawn there, from the fit so far
// (stochastic EM). Any other is moved at random within the data's rounding: in a run
// of equal values the marginal could otherwise grow a spike narrower than that.
func (v *Variable) fitLatent(marginal registry.Chosen[sdk.Marginal], c Rows, z []float64, random *rand.Rand) error {
	const rounds = 3
	latent, centre, spread := c.Residual, v.Mean, v.Deviation
	if c.Mean != nil {
		latent, centre, spread = slices.Clone(latent), 0, 1
		step := sdk.Resolution(num.Observed(c.X))
		for i := range latent {
			latent[i] += step * (num.Golden(i) - 0.5) / c.Scale[i]
		}
	}
	cells, ends := v.cells(c)
	if cells == nil {
		if err := v.fit(marginal, num.Observed(latent)); err != nil {
			return err
		}
		return v.Normalize(c.Residual, z, nil)
	}
	latent = slices.Clone(latent)
	scores, drawn, values := make([]float64, len(ends)), make([]float64, len(cells)), make([]float64, len(cells))
	draw := func() {
		for k, cell := range cells {
			low, high := cell.interval(scores[2*k], scores[2*k+1])
			drawn[k] = num.Between(low, high, random.Float64())
		}
	}
	for k, end := range ends {
		scores[k] = (end - centre) / spread
	}
	draw()
	for k, score := range drawn {
		values[k] = centre + spread*score
	}
	for range rounds {
		for k, cell := range cells {
			latent[cell.row] = values[k]
		}
		if err := v.fit(marginal, num.Observed(latent)); err != nil {
			return err
		}
		if err := v.family.Normalize(v.Params, ends, scores); err != nil {
			return v.wrap(err)
		}
		draw()
		if err := v.InvertLatent(drawn, values); err != nil {
			return err
		}
	}
	err := v.Normalize(c.Residual, z, nil)
	for k, cell := range cells {
		z[cell.row] = drawn[k]
	}
	return err
}
