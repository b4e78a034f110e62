// Package season is the first filter of the default model. It follows the level, trend and seasons of the series
// that have any, in mean and in scale, with the effects of the calendar and of exogenous series, through breaks.
// A series is a column or, in a panel, one recording of a column.
//
// Fitting goes one way (fit.go):
//
//  1. survey.go and cycles.go: quick tests say which series show anything, and which cycles.
//  2. decompose.go splits each such series, on the scale of its link, into seasonal profiles (profile.go), terms
//     (regress.go), breaks (breaks.go), a drift (drift.go) and noise (noise.go).
//  3. The few rates by which the recursion (recursion.go) follows the noise are fitted by Fisher scoring
//     (trace.go, score.go), and shrunk toward those of like series (pool.go).
package season
