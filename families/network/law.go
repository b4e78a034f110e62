package network

import (
	"errors"
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/hidden"
	"github.com/dcbn/dcbn/sdk"
)

// law is a fitted network. Its nodes have parents before children.
type law struct {
	Nodes []node `json:"nodes"`
	// Hidden follows the factors, if there are any. A node without a copula is then its cell's regression.
	Hidden *hidden.Tracker `json:"hidden,omitempty"`
	// Shocks, if set, is the joint law of what the past does not predict.
	Shocks *shocks `json:"shocks,omitempty"`

	Graph    []sdk.Edge  `json:"edges"`
	Loadings [][]float64 `json:"loadings,omitempty"`
	Unjoined sdk.Pairs   `json:"unjoined,omitzero"`

	// regressions are the nodes in linear form. One that has none gets weights of 0.
	regressions sdk.Linear
	linear      bool
	lags        []int
	findings    []string
}

// linearForm returns the nodes' regressions. They share their weights with the nodes.
func (l *law) linearForm() sdk.Linear {
	regressions := make(sdk.Linear, len(l.Nodes))
	for k, n := range l.Nodes {
		regressions[k] = n.regression()
		if l.Hidden != nil && n.copula == nil {
			regressions[k] = l.Hidden.Cells[n.Child].Regression
		}
	}
	return regressions
}

func (l *law) finish() {
	l.regressions = l.linearForm()
	curved := slices.ContainsFunc(l.Nodes, func(n node) bool { return !n.isLinear() })
	l.linear = l.Hidden == nil && l.Shocks == nil && !curved
}

// check reports whether a law that was read from a file suits a design of the given size.
func (l *law) check(variables, columns int) error {
	stray := func(n node) bool { return n.Child < 0 || n.Child >= variables || n.Unit < 0 }
	short := func(loadings []float64) bool { return len(loadings) != variables }
	if slices.ContainsFunc(l.Nodes, stray) || slices.ContainsFunc(l.Loadings, short) || !l.Unjoined.Valid(variables) ||
		l.Hidden != nil && !l.Hidden.Valid(variables, columns) {
		return errors.New("the network is malformed")
	}
	if l.Hidden != nil && l.Shocks == nil {
		columns++ // for the factors' effect
	}
	return l.linearForm().Check(variables, columns)
}

func (l *law) Traits() sdk.Traits {
	traits := sdk.Traits{
		Sparse: true, Edges: l.Graph, Loadings: l.Loadings, Unjoined: l.Unjoined, Lags: l.lags, Findings: l.findings,
	}
	if l.linear {
		traits.Linear = l.regressions
	}
	if l.Shocks != nil {
		traits.State = append(slices.Clone(l.Shocks.traits.State), make([]float64, l.Shocks.Padding)...)
		traits.Integrates = l.Shocks.traits.Integrates
	}
	if l.remembers() {
		traits.Brief = traits.State == nil
		traits.State = append(traits.State, make([]float64, l.Hidden.Size())...)
	}
	return traits
}

// remembers reports whether the law has a belief of the factors, at the end of its state.
func (l *law) remembers() bool { return l.Hidden != nil && l.Hidden.Lasts() }

func (l *law) Advance(r *sdk.Rows) error {
	switch {
	case l.linear:
		return l.regressions.Advance(r)
	case l.Shocks != nil:
		return l.advanceShocks(r)
	case l.Hidden != nil:
		return l.advanceHidden(r)
	}
	for k := range l.Nodes {
		if err := l.Nodes[k].advance(r); err != nil {
			return err
		}
	}
	return nil
}
