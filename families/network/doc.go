// Package network is the sparse process: a graph within and across time
// slices, with a local copula at each child.
//
// It learns two things. The arrows are what survives adjusting for confounds and
// testing, and are the graph that users read. The law has those parents and any
// stand-ins that help to predict.
package network
