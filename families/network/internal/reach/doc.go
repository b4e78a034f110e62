// Package reach finds the lags beyond a design's at which one series acts on another.
//
// It correlates what a graph leaves of each child with every other series: at each lag, over windows of
// lags where the series are many, and folded, for curves. Noise and curves leave weak echoes at far lags, so those
// count only if the pairs that they join bring a good share of all that the series tell of one another.
package reach
