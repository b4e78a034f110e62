// Package stability says how sure a graph's edges and their directions are: by a block
// bootstrap, and across recordings.
package stability
