// Package graph writes a learned graph as CSV, DOT, GraphML or SVG. Names stay
// text in each.
package graph
