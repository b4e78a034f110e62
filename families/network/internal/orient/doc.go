// Package orient weighs the two directions of an edge within a slice by what a
// Gaussian score cannot see (Hyvärinen and Smith, 2013). If u adds linearly to v, and
// their shocks are not normal, then u is independent of v's residual and v is not of
// u's. Data with a Gaussian copula give no such evidence, whatever their marginals.
package orient
