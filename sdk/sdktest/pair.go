package sdktest

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// pair tests a bivariate family across its bounds, where fits may not go.
type pair struct{ vine.Pair }

func (p pair) checkDeclaration() {
	require(len(p.Bounds()) > 0, "a pair needs bounds for at least one parameter")
	for _, b := range p.Bounds() {
		require(finite(b.High-b.Low) && b.Low < b.High, "the bounds of %s must be finite and ascending, not %v and %v",
			b.Name, b.Low, b.High)
	}
	for _, option := range p.Info().Options {
		require(option.Name == vine.Rotate(true).Name,
			"the option %q would never reach the pair; a pair has no option but rotate", option.Name)
	}
}

func (p pair) checks() []check {
	at := func(test func(theta []float64), places ...float64) func() {
		return func() {
			for _, place := range places {
				theta := generate(len(p.Bounds()), func(k int) float64 {
					b := p.Bounds()[k]
					low, high := math.Asinh(b.Low), math.Asinh(b.High)
					return min(max(math.Sinh(low+place*(high-low)), b.Low), b.High)
				})
				within(fmt.Sprintf("at θ = %.4g", theta), func() { test(theta) })
			}
		}
	}
	return []check{
		{"pair density", at(p.checkMass, 0.3, 0.6, 0.5, 0, 1)},
		{"pair tails", at(p.checkTails, 0.3, 0.5, 0, 1)},
		{"pair recovery", at(p.checkRecovery, 0.2, 0.6)},
	}
}

// unrotated returns the vine of the pair, and its parameters for one parent.
func (p pair) unrotated(theta []float64) (copula, sdk.Params) {
	return copula{vine.New(p.Pair), sdk.Options{"rotate": false}}, vine.Params(0, theta)
}

func (p pair) checkMass(theta []float64) {
	c, params := p.unrotated(theta)
	c.given(params, 1, []float64{-1.5, 0.4, 2}, law.checkMass)

	// A copula's conditional distributions average to the uniform one.
	const step = 0.002
	scores := generate(int(12/step), func(i int) float64 { return (float64(i)+0.5)*step - 6 })
	weights := mapped(scores, func(z float64) float64 { return step * math.Exp(num.LogNormal(z)) })
	for _, z := range []float64{-1, 0.5} {
		w := c.innovation(params, table{child: constant(len(scores), z), parents: [][]float64{scores}})
		mean := floats.Dot(weights, mapped(w, num.Phi))
		require(math.Abs(mean-num.Phi(z)) < 0.002,
			"P(U ≤ %.4f | V) averages %.4f over V, so U is not uniform and this is not a copula", num.Phi(z), mean)
	}
}

func (p pair) checkTails(theta []float64) {
	scores := farScores()
	n := len(scores)
	a := generate(n*n, func(i int) float64 { return scores[i/n] })
	b := generate(n*n, func(i int) float64 { return scores[i%n] })
	u, v := vine.FromScores(a), vine.FromScores(b)
	inputs := [][]float64{theta, u.U, u.Rest, u.Log, u.LogRest, v.U, v.Rest, v.Log, v.LogRest}
	density := column("LogDensity", n*n, inputs, func(out []float64) error { return p.LogDensity(theta, u, v, out) })
	conditional := column("LogConditional", n*n, inputs, func(out []float64) error {
		return p.LogConditional(theta, u, v, out)
	})
	for i := range density {
		where := vine.Place(theta, u, v, i) + "; use the logarithms and complements that come with u and v"
		require(finite(density[i]), "the log density is %v %s", density[i], where)
		require(conditional[i] <= 1e-9, "the log of the conditional distribution function is %v %s", conditional[i], where)
	}
}

func (p pair) checkRecovery(theta []float64) {
	c, params := p.unrotated(theta)
	t := table{child: normals(2000, 30), parents: [][]float64{normals(2000, 31)}}
	t.child = c.draw(params, t)
	// Twice the gain of a maximum over the truth is χ², so small and not negative.
	gain := float64(len(t.child)) * (stat.Mean(c.ratio(c.fit(t), t), nil) - stat.Mean(c.ratio(params, t), nil))
	require(gain > -0.5 && gain < 8+2*float64(len(theta)), "on %d of its own samples the fitted θ scores %+.3g nats "+
		"against the true one; the density must be that of the conditional distribution function, with one peak in θ",
		len(t.child), gain)
}
