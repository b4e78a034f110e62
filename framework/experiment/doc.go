// Package experiment turns a spec into independent tasks, has an executor run those
// that are missing, and merges their results into the files of the output folder.
//
// Each analysis is one file, with its tasks, its merge and its tables: scores.go,
// models.go, forecasts.go, classification.go and comparison.go. plan.go lists them.
package experiment
