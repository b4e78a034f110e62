// Package filters holds the built-in predictors of each variable's mean and
// scale. All share an autoregressive mean, and differ in the scale.
package filters
