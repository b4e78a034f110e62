// Package risk measures a portfolio's value at risk (VaR) and expected
// shortfall (ES) under a model of its assets' returns, and backtests them.
// Both are positive fractions of the portfolio's value, from compounded simple
// returns.
package risk
