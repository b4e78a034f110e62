// Package assess turns a model's scores on held-out rows into the numbers by
// which it is judged: its gain, how sure a difference is, its calibration, and
// its gain around events.
package assess
