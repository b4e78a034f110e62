package sdk

import "context"

// Process is a family of models for the normal scores of all variables: the
// sparse network, a dense copula, a spectrum.
type Process interface {
	Family
	Fit(ctx context.Context, o Options, d *Design) (Law, error)
	// Load restores a Law from its JSON, and checks it against the number of
	// variables and of design columns.
	Load(data []byte, variables, columns int) (Law, error)
}

// Lagger is a Process that needs other lags than the model declares.
type Lagger interface {
	// Lags returns the lags to use. None may be below the smallest declared.
	Lags(o Options, declared []int) []int
}

// Law is a fitted Process. It is saved with encoding/json, and its methods
// may be called concurrently.
type Law interface {
	// Start returns the state before the first row: nil, unless the law
	// remembers more than its lags.
	Start() []float64
	// Advance takes the variables in the law's own order, and scores or draws
	// each given the past and those before it.
	Advance(r *Rows) error
	// Linear returns the same law in linear form, or nil if it has none.
	Linear() Linear
	// Edges returns the graph, or nil for a dense law.
	Edges() []Edge
}

// Rows is a block of rows for a Law. Its columns are indexed [column][row].
type Rows struct {
	// Z is laid out like a Design's Columns. A NaN in the current slice is
	// replaced by a draw.
	Z [][]float64
	// Noise holds a standard normal value for each cell of the current slice.
	// It is the innovation of a drawn cell, and places an observed point mass
	// within its interval. It may be nil if nothing is drawn and Innovation
	// is nil.
	Noise [][]float64
	// Masses holds each variable's point masses.
	Masses []Masses
	// States holds one state for each of the paths that the rows interleave:
	// row i reads and updates States[i % len(States)].
	States [][]float64
	// Frozen makes the rows alternatives for one step: all read States[0], and
	// none updates it.
	Frozen bool

	// Ratio, unless nil, receives the log of each cell's conditional density
	// over its marginal density: zero for a drawn cell.
	Ratio [][]float64
	// Innovation, unless nil, receives Φ⁻¹ of each cell's conditional
	// distribution function.
	Innovation [][]float64
}

// Edge is an arrow of a learned graph.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Lag is 0 within a slice.
	Lag int `json:"lag"`
	// Strength is the training likelihood lost without the edge, in bits per
	// step.
	Strength float64 `json:"strength"`
	// Family is the child's copula.
	Family string `json:"family,omitempty"`
	// Undirected marks an edge whose direction the data cannot tell.
	Undirected bool `json:"undirected,omitempty"`
	// Confidence is the share of bootstrap graphs that hold the edge.
	Confidence *float64 `json:"confidence,omitempty"`
	// Q is the false discovery rate at which the edge beats shifted data.
	Q *float64 `json:"q,omitempty"`
}
