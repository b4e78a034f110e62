// Package margin takes one variable between its values and the normal scores that a
// process sees, through its marginal, its point masses and its cells.
package margin
