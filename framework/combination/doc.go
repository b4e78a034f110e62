// Package combination holds the forecasters whose quantiles are averaged with a model's
// own: exponential smoothing of each series, and a small network that is learned across
// all series and their covariates. Each counts as far as earlier origins support it.
//
// It knows nothing of paths. The package scenario moves those onto the averaged quantiles.
package combination
