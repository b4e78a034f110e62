// Package curve is the additive regression behind dependence that is not monotone,
// or is in scale alone: its terms, their selection, and a screen that finds the
// parents which need them.
package curve
