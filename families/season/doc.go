// Package season is the first filter of the default model. It follows the level,
// trend and seasons of the variables that have any, in mean and in scale, and the
// effect of exogenous series on them.
//
// Quick tests on the training rows give each variable a shape (screen.go). Its
// recursion (recursion.go) learns the level and the seasonal tables from the rows
// as they come, so even the training rows are predicted out of sample. The few
// rates of that recursion are fitted by Fisher scoring (trace.go, score.go), and
// shrunk toward those of the other variables (pool.go).
package season
