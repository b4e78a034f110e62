// Package gaussian is the Gaussian copula. Its search reads one covariance
// matrix and never the rows.
package gaussian
