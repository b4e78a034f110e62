package network

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// builder makes the law of a learner's arrows. It reads the design as it is, since a forecast cannot partial out what
// is not known of the future. A child's own past and the hidden factors predict what the confounds did.
type builder struct {
	*learner
	// table has the law's lags, and parents are among its columns.
	table   *sdk.Design
	parents search.Graph
	law     *law
}

func (l *learner) build() (*law, error) {
	b := &builder{learner: l, table: l.design, parents: l.arrows, law: &law{}}
	steps := []func() error{b.fitNodes, b.report}
	if l.adapts() {
		steps = []func() error{b.addOwnPast, b.addHidden, b.fitNodes, b.report, b.rank}
	}
	if l.Inner.Family != nil && !l.design.Initial {
		steps = append(steps, b.fitShocks)
	}
	for _, step := range steps {
		if err := errors.Join(step(), l.ctx.Err()); err != nil {
			return nil, err
		}
	}
	b.law.lags = b.table.Lags
	b.law.finish()
	return b.law, nil
}

// useLags moves the parents to a table with those lags.
func (b *builder) useLags(lags []int) {
	if !slices.Equal(lags, b.table.Lags) {
		table := b.declared.Reaching(lags)
		b.table, b.parents = table, relay(b.parents, b.table, table)
	}
}

// addOwnPast gives each child its own past and the exogenous columns, as far as they pay beside its arrows. The table
// keeps only the lags that some child uses.
func (b *builder) addOwnPast() error {
	const deepest = 3
	lags := b.usedLags(b.parents, b.table)
	remembers := slices.ContainsFunc(b.adjusted.Past, func(past []int) bool { return past != nil })
	if remembers && min(b.declared.Reach, b.table.Rows()/len(b.table.Starts)/10) >= deepest {
		lags = union(lags, num.Indices(deepest + 1)[1:])
	}
	b.useLags(lags)
	if b.table == b.adjusted.Design { // the search has seen the same
		return nil
	}
	p, _, err := b.pose(b.table)
	if err != nil {
		return err
	}
	columns := num.Indices(len(b.table.Columns))
	exogenous := slices.DeleteFunc(columns, func(column int) bool { return !b.outside(column) })
	shortlist := make(search.Graph, len(b.parents))
	for child := range shortlist {
		shortlist[child] = slices.Clone(exogenous)
		for own := child + len(shortlist); own < len(b.table.Columns); own += len(shortlist) {
			shortlist[child] = append(shortlist[child], own)
		}
	}
	p.Rules.Required = b.parents
	p.Rules = p.Rules.Narrow(shortlist)
	if b.parents, err = p.Search(b.ctx, b.greedy()); err != nil {
		return err
	}
	b.useLags(b.usedLags(b.parents, b.table))
	return nil
}

// addHidden finds the factors that the parents leave, whether or not they stood in the way of the arrows.
func (b *builder) addHidden() error {
	if len(b.parents) == 1 {
		return nil
	}
	if model := b.hiddenProblem(b.table).Find(b.parents); model.Count > 0 {
		b.law.Hidden, b.law.Loadings = model.Tracker(), model.Loadings()
	}
	return nil
}

// fitNodes fits each child's copula to its parents, and to the factors' effect.
func (b *builder) fitNodes() error {
	order := b.parents.Order()
	b.law.Nodes = make([]node, len(order))
	for k, child := range order {
		b.law.Nodes[k] = node{Child: child, Parents: b.parents[child]}
	}
	var effects [][]float64
	if b.law.Hidden != nil && slices.ContainsFunc(order, b.needsCopula) {
		effects = b.law.effects(b.table, b.law.ownEffects)
	}
	err := parallel.For(len(order), func(k int) error {
		n, table := &b.law.Nodes[k], b.table
		if b.law.Hidden != nil && !b.needsCopula(n.Child) {
			n.Parents = nil
		} else if effects != nil {
			table = n.lean(table, effects[n.Child])
		}
		if len(n.Parents) == 0 {
			return nil
		}
		copula := b.copulaOf(n.Child)
		if err := errors.Join(b.ctx.Err(), n.fit(copula, table)); err != nil {
			return fmt.Errorf("the copula %q of %q: %w", copula.Family.Info().Name, table.Names[n.Child], err)
		}
		return nil
	})
	if err == nil {
		b.law.settle(b.table)
	}
	return err
}

// needsCopula reports whether a child is other than the regression that the tracker of the factors holds of it.
func (b *builder) needsCopula(child int) bool {
	linear := b.copulaOf(child).Family.Info().Linear && b.table.Ties[child].None()
	return !linear && !b.table.Exogenous[child] && b.Inner.Family == nil
}

// lean makes the factors' effect the node's last parent, if there is any, and returns the table that holds it.
func (n *node) lean(d *sdk.Design, effect []float64) *sdk.Design {
	const faint = 1e-3
	_, deviation := num.MeanDeviation(effect)
	if deviation < faint {
		return d
	}
	floats.Scale(1/deviation, effect)
	n.Unit, n.Parents = deviation, append(slices.Clip(n.Parents), len(d.Columns))
	table := d.With(append(slices.Clip(d.Columns), effect), d.Starts)
	table.Ties = d.Ties
	return table
}
