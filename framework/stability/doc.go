// Package stability says how sure a graph's edges are: by a block bootstrap,
// against a null of shifted series, and across recordings.
package stability
