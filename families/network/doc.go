// Package network is the sparse process: a graph within and across time
// slices, with a local copula at each child.
package network
