// Package model joins a chain of filters, marginals and a process into one density,
// and fits, scores, runs, saves and loads it.
//
// A model keeps its variables sorted by name, so nothing depends on the order
// of the data's columns. Columns that it takes or returns are in that order.
package model
