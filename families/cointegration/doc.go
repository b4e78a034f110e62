// Package cointegration is the filter that keeps wandering levels together: two yields, or a gauge and the one
// upstream.
//
// A level of its own for each series throws away what ties them. So the gap between two levels, each in its own unit
// and about its running mean, pulls on the next change of either:
//
//	gap = aᵢ − sign·aⱼ,   mean of i's residual = −pull·squash(gap).
//
// No pull is negative, and squash is bounded, so the filter can only narrow a gap, and is stable.
package cointegration
