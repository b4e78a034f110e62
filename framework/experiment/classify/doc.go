// Package classify labels recordings by the class whose model makes them most
// likely, and by the paper's nearest-neighbour baseline.
package classify
