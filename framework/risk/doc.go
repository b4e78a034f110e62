// Package risk measures a portfolio's value at risk (VaR) and expected shortfall
// (ES) under a model of its assets' returns and its rates' changes, and backtests
// them. Both are losses: in money for a book of exposures, and otherwise as fractions
// of the portfolio's value.
package risk
