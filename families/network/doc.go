// Package network is the sparse process: a graph within and across time slices, with a local copula at each child, and
// hidden factors as further parents of all.
//
// A fit has two halves. The learner (fit.go) finds the arrows, with confounds and factors taken out. The builder
// (build.go) makes them one law, which scores, draws, and follows the arrows when a variable is set.
package network
