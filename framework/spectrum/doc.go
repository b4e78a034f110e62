// Package spectrum estimates spectral density matrices and learns the graphical
// models of Bach and Jordan (2004), in which a node is a whole series and an edge
// holds at any lag.
//
// T is the number of rows and m of series. Frequencies are in cycles per step,
// from 0 to ½, and f(−ω) is the conjugate of f(ω). Nothing here holds more than a
// fixed multiple of T·m numbers.
package spectrum
