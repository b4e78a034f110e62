// Package additive is the copula for dependence that is not monotone, or is in scale
// alone.
package additive
