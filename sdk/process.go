package sdk

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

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
	Traits() Traits
	// Advance takes the variables in the law's own order, and scores or draws
	// each given the past and those before it.
	Advance(r *Rows) error
}

// Traits are what a Law declares of itself. The zero value suits a dense law
// that remembers nothing but its lags.
type Traits struct {
	// State is the state before the first row, if it remembers more than its lags.
	State []float64
	// Brief says that a history of any length will do, since that State is a sound belief without one.
	Brief bool
	// Linear is the same law in linear form, if it has one. dcbn then runs that
	// in its place, and conditions it exactly.
	Linear Linear
	// Integrates says that it scores a row's known cells with its gaps integrated out, and that
	// its lags matter little, so that particles have next to nothing to add.
	Integrates bool
	// Sparse says that it has a graph, of which Edges are the arrows.
	Sparse bool
	Edges  []Edge
	// Note says how to read those arrows.
	Note string
	// Loadings holds each variable's correlation with each hidden factor, as [factor][variable].
	Loadings [][]float64
	// Unjoined ranks pairs by what a further edge would gain them.
	Unjoined Pairs
	// Lags, unless nil, are those that it reads, if the design's Reach let it choose them. They are saved for it.
	Lags []int
	// Findings say what fitting it showed, in the field's words.
	Findings []string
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
	// Weight is the partial correlation of the normal scores, given the child's other
	// parents. An edge that is not monotone, or is in scale alone, has none.
	Weight *float64 `json:"weight,omitempty"`
	// Family is the child's copula.
	Family string `json:"family,omitempty"`
	// Undirected marks an edge whose direction the data cannot tell.
	Undirected bool `json:"undirected,omitempty"`
	// Confidence is the share of bootstrap graphs that hold the edge.
	Confidence *float64 `json:"confidence,omitempty"`
	// DirectionConfidence is, within a slice, the share of those graphs in which it
	// points the same way. One that leaves it undirected counts half.
	DirectionConfidence *float64 `json:"direction_confidence,omitempty"`
	// Q is the least false discovery rate at which the edge differs from none, given the
	// child's other parents.
	Q *float64 `json:"q,omitempty"`
}

// Pairs are ordered pairs of variables, each with a gain in bits per step.
type Pairs struct {
	From  []int     `json:"from"`
	To    []int     `json:"to"`
	Gains []float32 `json:"gains"`
}

// Add appends a pair.
func (p *Pairs) Add(from, to int, gain float64) {
	p.From = append(p.From, from)
	p.To = append(p.To, to)
	p.Gains = append(p.Gains, num.Short(gain))
}

// Valid reports whether they are pairs of so many variables.
func (p Pairs) Valid(variables int) bool {
	outside := func(j int) bool { return j < 0 || j >= variables }
	return len(p.From) == len(p.Gains) && len(p.To) == len(p.Gains) &&
		!slices.ContainsFunc(slices.Concat(p.From, p.To), outside)
}
