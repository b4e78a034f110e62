// Package experiment turns a spec into independent tasks (groups × folds ×
// models), has an executor run those that are missing, and merges their results
// into the files of the output folder.
package experiment
