package sdk

// Filter predicts each variable's mean and scale from earlier rows. The
// marginals then describe the residuals (x − mean)/scale. A filter must
// accept NaN, which marks a missing cell.
type Filter interface {
	Family
	// Fit estimates the filter from sequences[s][variable][row].
	Fit(o Options, sequences [][][]float64) (Params, error)
	// Start returns the state before the first row of a sequence.
	Start(p Params) ([]float64, error)
	// Advance takes the rows of r in order. For row i it predicts from
	// r.State(i), calls r.Observe for every variable, and updates that state.
	Advance(p Params, r *Run) error
}

// Run is a block of rows for a Filter. Its columns are indexed
// [variable][row].
type Run struct {
	// States holds one state for each of the paths that the rows interleave.
	States [][]float64
	// X is the data; or, when Residual is set, receives it.
	X [][]float64
	// Residual is set in simulation.
	Residual [][]float64
	// Mean and Scale receive the predictions.
	Mean, Scale [][]float64
}

// Rows returns the number of rows.
func (r *Run) Rows() int { return len(r.X[0]) }

// State returns the state that row i reads and updates.
func (r *Run) State(i int) []float64 { return r.States[i%len(r.States)] }

// Observe records the prediction for variable j in row i, and returns the
// value that came.
func (r *Run) Observe(j, i int, mean, scale float64) float64 {
	r.Mean[j][i], r.Scale[j][i] = mean, scale
	if r.Residual != nil {
		r.X[j][i] = mean + scale*r.Residual[j][i]
	}
	return r.X[j][i]
}
