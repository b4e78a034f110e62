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

// Adapter is a Filter that reads all that is known of the training rows, and
// chooses the variables that need it. dcbn calls Adapt in place of Fit.
type Adapter interface {
	Adapt(o Options, t *Training) (Adapted, error)
}

// Training is the data of an Adapter: what the filters before it have left.
type Training struct {
	// Names, Supports and Tied describe the modelled variables. Tied is the share
	// of a variable's rows at its point masses. A variable that is filtered loses
	// those, and keeps its Support: its value is the nearest to mean +
	// scale·residual that it can hold.
	Names    []string
	Supports []Support
	Tied     []float64
	// Returns marks the variables that behave like the returns of assets, and Changes those that are the changes of a
	// level. Filtered marks those that an earlier filter has taken.
	Returns, Changes, Filtered []bool
	// Exogenous names the series of Known.Exogenous.
	Exogenous []string
	// Cycles are those of the calendar, shortest first. Data without dates have
	// none.
	Cycles    []Cycle
	Dates     Dates
	Sequences []Sequence
}

// Sequence is an unbroken stretch of rows. X is indexed [variable][row], and so are the Values that no filter has
// touched.
type Sequence struct {
	X, Values [][]float64
	Known
}

// Adapted is a fitted Adapter.
type Adapted struct {
	// Variables are those that it applies to, ascending. Without any, it is left
	// out of the model.
	Variables []int
	Params    Params
	Findings  []Finding
	// Edges are those by which it lets one variable act on another. A lag of 1 is the model's smallest.
	Edges []Edge
	// Cycles, unless nil, replace the calendar's as those whose seasons the marginals look for.
	Cycles []Cycle
}

// Finding is something that a filter found in some variables. dcbn prints it as
// "a trend in gdp", or "a yearly season in 4 of 4 columns".
type Finding struct {
	// What names it in the field's words: "a trend".
	What string `json:"what"`
	// Variables are positions in Training.Names.
	Variables []int `json:"variables"`
	// Stretches say where it is, if it has dates.
	Stretches []Stretch `json:"stretches,omitempty"`
}

// Stretch is the rows from Start up to End of one variable, in one of Training.Sequences.
type Stretch struct {
	Variable int `json:"variable"`
	Sequence int `json:"sequence"`
	Start    int `json:"start"`
	End      int `json:"end"`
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
	// Values are the rows before any filter, for one that ReadsValues. While they are yet to be drawn they are nil, and
	// the filter leaves its states alone. It then gets the same rows again.
	Values [][]float64
	// Known describes the rows.
	Known Known
	// Supports, if set, hold the values that Observe draws.
	Supports []Support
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
		if r.Supports != nil {
			r.X[j][i] = r.Supports[j].Nearest(r.X[j][i])
		}
	}
	return r.X[j][i]
}
