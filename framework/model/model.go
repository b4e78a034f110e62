package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/kalman"
	"github.com/dcbn/dcbn/sdk"
)

// Model is a fitted density for a multivariate series. Its methods may be
// called concurrently.
type Model struct {
	Format int `json:"format"`
	// Columns are the variables in the order of the training data.
	Columns []string `json:"columns"`
	// Data says how to read further data for the model.
	Data dataset.Options `json:"data"`
	// Config is complete. After Auto it is what was chosen.
	Config Config `json:"config"`
	// Trials are the candidates that Auto compared.
	Trials []Trial `json:"trials,omitempty"`
	// Rows counts the training rows.
	Rows int `json:"rows"`
	// Lags are those of the process.
	Lags      []int      `json:"lags"`
	Variables []Variable `json:"variables"`
	Filter    *Filter    `json:"filter,omitempty"`
	Process   Process    `json:"process"`
	// Initial is G0, for rows that lack history. Without it their variables
	// are independent.
	Initial *Process `json:"initial,omitempty"`
	// InitialFrom is "first slices" or "all slices".
	InitialFrom string `json:"initial_from,omitempty"`
	// End is where the training data left off.
	End *End `json:"end,omitempty"`
	// Calibration is set in the last model of a backtest.
	Calibration *Calibration `json:"calibration,omitempty"`
}

// Calibration is the factor by which a backtest would next have rescaled the
// one-day risk of a portfolio. Weights are in the model's order.
type Calibration struct {
	Weights []float64 `json:"weights"`
	Level   float64   `json:"level"`
	Factor  float64   `json:"factor"`
}

// Names returns the variables in the model's order.
func (m *Model) Names() []string {
	names := make([]string, len(m.Variables))
	for j := range names {
		names[j] = m.Variables[j].Name
	}
	return names
}

// Index returns the position of a variable, or -1.
func (m *Model) Index(name string) int {
	if j, ok := slices.BinarySearchFunc(m.Variables, name, func(v Variable, name string) int {
		return strings.Compare(v.Name, name)
	}); ok {
		return j
	}
	return -1
}

// Depth is the number of earlier rows that make a full history.
func (m *Model) Depth() int { return depth(m.Lags) }

func depth(lags []int) int {
	if len(lags) == 0 {
		return 0
	}
	return lags[len(lags)-1]
}

// Edges returns the transition graph. It is nil for a dense process.
func (m *Model) Edges() []sdk.Edge { return m.Process.Law.Edges() }

func (m *Model) initialLaw() sdk.Law {
	if m.Initial == nil {
		return sdk.Independent(len(m.Variables))
	}
	return m.Initial.fastest()
}

// Linear returns the process in linear form, if it has one. With neither a
// filter nor point masses the whole model is then Gaussian in its normal scores.
func (m *Model) Linear() (p kalman.Process, ok bool) {
	p = kalman.Process{Initial: m.initialLaw().Linear(), Transition: m.Process.linear, Lags: m.Lags}
	return p, p.Initial != nil && p.Transition != nil
}

// Exact returns the process if the model can be conditioned exactly.
func (m *Model) Exact() (p kalman.Process, ok bool) {
	if m.Filter != nil || slices.ContainsFunc(m.Variables, func(v Variable) bool { return len(v.Masses) > 0 }) {
		return p, false
	}
	return m.Linear()
}

// unfiltered returns the model of the filter's residuals.
func (m *Model) unfiltered() *Model {
	bare := *m
	bare.Filter = nil
	return &bare
}

// Fitted reports whether the set holds exactly the training data.
func (m *Model) Fitted(set *dataset.Set) bool {
	set, err := m.Prepare(set)
	return err == nil && slices.EqualFunc(m.Variables, set.Columns, func(v Variable, x []float64) bool {
		return v.Checksum == checksum(x)
	})
}

func masses(variables []Variable) []sdk.Masses {
	all := make([]sdk.Masses, len(variables))
	for j := range all {
		all[j] = variables[j].scores
	}
	return all
}

// Graph returns the transition graph, or G0.
func (m *Model) Graph(initial bool) (graph.Graph, error) {
	p := &m.Process
	if initial && m.Initial != nil {
		p = m.Initial
	}
	g := graph.Graph{Names: m.Columns, Edges: p.Law.Edges()}
	if g.Edges == nil {
		return g,
			fmt.Errorf("the process %q is dense and has no graph; fit a network, for instance with --process network", p.Name)
	}
	if noted, ok := p.Law.(interface{ Note() string }); ok {
		g.Note = noted.Note()
	}
	return g, nil
}
