// Package factor is the process for returns: a few factors with moving scales, of
// which the first, the market, is skewed, so that assets fall together.
//
// Normal scores become y = T⁻¹(Φ(z))/unit, for one T like Student's and a unit for each
// variable, and
//
//	y = m·(b₀ + δ₀) + √(W·h₀)·(Σₖ √hₖ·fₖ·(bₖ + δₖ) + ε),   m = √hₘ·(φ·m₋₁ + μ + √(W·v)·f₀).
//
// The factors f and the noise ε are standard normal, and ν/W is χ² with ν degrees of
// freedom. (μ, v) is one of five regimes, drawn afresh in each row, which give the
// market m a tail and a skew of its own. m₋₁ is the last m, standardised. The scales h and the drifts δ of the
// loadings follow the recent rows.
//
// With d variables and K factors, a law holds O(dK) numbers, and takes O(dK) steps to
// draw or follow a row. Each cell that is scored or conditioned on takes O(K²).
package factor
