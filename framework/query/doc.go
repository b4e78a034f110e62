// Package query puts a fitted model to work: it simulates, forecasts, imputes
// and finds anomalies. Results have the variables in the order of the model's
// training data.
package query
