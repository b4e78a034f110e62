// Package kalman conditions a linear process on some of its cells.
//
// Score looks back only: it takes the cells in the process's own order, and keeps
// a joint normal belief about the unknown ones that can still be a parent. A Field
// looks both ways, by a banded Cholesky factor of the unknown cells' precision.
// Both are exact, and their cost is set by the gaps that lie within reach of one
// another. A Sampler is approximate, and its cost is linear in the gaps.
package kalman
