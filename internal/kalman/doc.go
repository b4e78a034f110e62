// Package kalman conditions a linear process on some of its cells, exactly.
//
// It takes the cells one by one in the process's own order, and keeps a joint
// normal belief about those unknown cells that can still be a parent. The cost
// is set by the gaps, not by the size of the model.
package kalman
