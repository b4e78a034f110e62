package model

import (
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/framework/model/internal/surprise"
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
	// Description is the fitted law in a line.
	Description string `json:"description"`
	// Findings say what the training rows showed, in the field's words.
	Findings []string `json:"findings,omitempty"`
	// Episodes are the findings that have dates.
	Episodes []Episode `json:"episodes,omitempty"`
	// Trials are the candidates that Auto compared.
	Trials []Trial `json:"trials,omitempty"`
	// Rows counts the training rows.
	Rows int `json:"rows"`
	// Lags are those of the process.
	Lags      []int             `json:"lags"`
	Variables []margin.Variable `json:"variables"`
	// Filters are those of the chain that took any variable.
	Filters []*chain.Filter `json:"filters,omitempty"`
	Process Process         `json:"process"`
	// Initial is G0, for rows that lack history. Without it their variables
	// are independent.
	Initial *Process `json:"initial,omitempty"`
	// InitialFrom is "first slices" or "all slices".
	InitialFrom string `json:"initial_from,omitempty"`
	// Calendar is the clock of the training rows. Data on another are refused.
	Calendar *dataset.Calendar `json:"calendar,omitempty"`
	// FirstStep is the first training row's place on the clock, where simulations start.
	FirstStep float64 `json:"first_step,omitempty"`
	// FirstTime is its date, if it has one.
	FirstTime string `json:"first_time,omitempty"`
	// Tails calibrate the tail probabilities of rows and cells.
	Tails surprise.Tails `json:"tails,omitzero"`
	// Combination moves the marginals of the futures that follow a history. It may be nil.
	Combination *combination.Combination `json:"combination,omitempty"`
	// End is where the training data left off.
	End *End `json:"end,omitempty"`
	// Calibration is set in the last model of a backtest.
	Calibration *Calibration `json:"calibration,omitempty"`

	chain chain.Chain
	// free lists the variables that are not derived.
	free []int
	// rules is nil if no variable has one.
	rules relation.Rules
	// standIn is the Gaussian process nearest to one that is not linear.
	standIn func() (kalman.Process, error)
}

// assemble derives the unexported fields.
func (m *Model) assemble() {
	m.chain = newChain(m.Filters, m.Variables)
	m.free = freeVariables(m.Variables)
	m.rules = rulesOf(m.Variables)
	m.standIn = sync.OnceValues(m.simulateStandIn)
}

func freeVariables(variables []margin.Variable) (free []int) {
	for j, v := range variables {
		if v.Derived == nil {
			free = append(free, j)
		}
	}
	return free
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
	if j, ok := slices.BinarySearchFunc(m.Variables, name, func(v margin.Variable, name string) int {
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
func (m *Model) Edges() []sdk.Edge { return m.Process.traits.Edges }

// Linear returns the process in linear form, if it has one over all variables.
func (m *Model) Linear() (p kalman.Process, ok bool) {
	p = kalman.Process{Initial: m.initial().traits.Linear, Transition: m.Process.traits.Linear, Lags: m.Lags}
	return p, p.Initial != nil && p.Transition != nil && len(m.free) == len(m.Variables)
}

// Exact returns the process if the model can be conditioned exactly: with neither
// filters nor ties, a linear one is Gaussian in its normal scores.
func (m *Model) Exact() (p kalman.Process, ok bool) {
	tied := slices.ContainsFunc(m.Variables, func(v margin.Variable) bool { return len(v.Masses) > 0 || v.Step > 0 })
	if len(m.Filters) > 0 || tied || m.rules != nil {
		return p, false
	}
	return m.Linear()
}

// Fitted reports whether the set holds exactly the training data.
func (m *Model) Fitted(set *dataset.Set) bool {
	set, err := m.Prepare(set)
	return err == nil && slices.EqualFunc(m.Variables, set.Columns, func(v margin.Variable, x []float64) bool {
		return v.Checksum == checksum(x)
	})
}

func newChain(filters []*chain.Filter, variables []margin.Variable) chain.Chain {
	c := chain.Chain{Filters: filters, Supports: make([]sdk.Support, len(variables))}
	for j, v := range variables {
		c.Supports[j] = v.Support
		if v.Exogenous && v.Derived == nil {
			c.Exogenous = append(c.Exogenous, j)
		}
	}
	return c
}
