// Package student is the local t copula, whose child grows wilder when its
// parents are extreme.
package student
