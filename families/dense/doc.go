// Package dense holds the processes in which every variable depends on all
// others: one Gaussian or t copula over all slices, shrunk, and optionally with
// dynamic conditional correlation (DCC).
package dense
