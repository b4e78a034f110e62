// Package factor is the process for returns: a few factors with moving scales, of
// which the first, the market, is skewed, so that assets fall together.
//
// It is the copula of
//
//	y = m·(b₀ + δ₀) + √(W·h₀)·(Σₖ √hₖ·fₖ·(bₖ + δₖ) + ε),   m = √hₘ·(φ·m₋₁ + μ + √(W·v)·f₀).
//
// The factors f and the noise ε are standard normal, and ν/W is χ² with ν degrees of
// freedom. (μ, v) is one of five regimes, drawn afresh in each row, which give the
// market m a tail and a skew of its own. m₋₁ is the last m, standardised.
//
// A normal score is that of y under its own law at today's scales h and drifts δ. So those
// move the dependence alone, and the size of a move is left to the filter. They follow the
// recent rows, which they read as y = T⁻¹(Φ(z))/unit, for one T like Student's and a unit
// for each variable. As in Engle's DCC, that has the same margin in every state, so no
// scale can feed on itself.
//
// With d variables and K factors, a law holds O(dK) numbers, and takes O(dK) steps to
// draw or follow a row. Each cell that is scored or conditioned on takes O(K²).
package factor
