// Package hidden finds the causes that were not recorded, and that reach many series: a market, neuropil, a drift.
//
// With K factors f, each child of a graph is
//
//	z(t) = Σ weights·parents + Σₐ λₐ·f(t − a) + noise,   a below the depth,
//	f(t) = Φ·f(t − 1) + η.
//
// [Find] learns the factors together with the graph, by structural EM. A [Tracker] follows them through new rows.
package hidden
