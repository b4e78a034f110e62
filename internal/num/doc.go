// Package num holds the numerical kernels that several stages share: normal
// and Student functions that keep their tails, the Gram matrix, small Cholesky
// factors, sorting and one-dimensional search.
package num
