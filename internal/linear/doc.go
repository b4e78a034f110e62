// Package linear makes Gaussian laws from the moments of a design.
package linear
