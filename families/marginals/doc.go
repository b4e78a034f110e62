// Package marginals holds the built-in distributions of a single variable.
// All are positive everywhere, and none narrows below the resolution of
// rounded data.
package marginals
