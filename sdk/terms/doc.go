// Package terms holds named regressors that have a past and a future, and the two ways in which they are found.
//
// A [Term] gives its values at any [Rows] of a clock, so what was fitted to the training rows goes on into a
// forecast. [Select] is the stepwise regression that chooses among terms, and [Search.Lines] finds the cycles that
// no calendar suggests. Filters, the latent means of marginals and the confounds of a network all use them.
package terms
