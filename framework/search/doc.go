// Package search finds the graph with the best score. It knows the data only
// through an sdk.Likelihood and an sdk.Scorer, so one engine serves every
// copula and the spectrum.
//
// Ties go to the lowest column. Callers sort their variables by name, which
// makes the result independent of the order of the data's columns.
package search
