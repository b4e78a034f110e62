// Package auto refines the default model by validation inside the training rows.
//
// Each stage tries some changes to the leading config, and the one whose held-out density
// is clearly best leads on. The last leader must then hold up in what users read: its
// forecasts of many steps. If it does not, the one before it may.
package auto

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
)

// Chooser is a model.Chooser.
type Chooser struct {
	// Stages are the decisions to make, in order.
	Stages [][]Change
}

// Change is a candidate of a stage.
type Change struct {
	model.Config
	// When, unless nil, says whether the change is worth trying.
	When func(Situation) bool
}

// Situation describes the training data, and how far the choice has come, to a Change.
type Situation struct {
	Variables, Rows int
	// Returns says that most columns behave like returns.
	Returns bool
	// Leader is the best complete config so far.
	Leader model.Config
}

// candidate is a config under trial.
type candidate struct {
	// config is what the user asked for, over the changes made so far.
	changes, config, complete model.Config
	trial                     model.Trial
	// bits holds the score of each held-out row.
	bits []float64
	err  error
}

// choice is one run through the stages.
type choice struct {
	catalog *model.Catalog
	data    profile.Profile
	asked   model.Config
	splits  []split
	tried   []*candidate
}

// Choose implements model.Chooser.
func (chooser Chooser) Choose(
	ctx context.Context, catalog *model.Catalog, set *dataset.Set, data profile.Profile, asked model.Config,
) ([]model.Config, []model.Trial, error) {
	asked.Auto = false
	complete, history, err := catalog.Resolve(asked, data)
	if err != nil {
		return nil, nil, err
	}
	asked.MinLag = complete.MinLag
	situation := Situation{Variables: len(set.Names), Rows: set.Rows()}
	situation.Returns = asked.Returns || 2*len(data.ReturnsNames()) >= len(set.Names)
	c := &choice{catalog: catalog, data: data, asked: asked, splits: newSplits(catalog, set, history, situation)}
	ctx, advance := progress.Start(ctx, len(chooser.Stages)+2)
	first := c.propose(model.Config{}, model.Config{})
	situation.Leader = first.complete
	worthTrying := func(change Change) bool { return change.When == nil || change.When(situation) }
	contested := len(c.splits) > 0 && slices.ContainsFunc(slices.Concat(chooser.Stages...), worthTrying)
	if contested {
		c.validate(ctx, []*candidate{first})
	}
	if !contested || first.err != nil { // there is nothing to try, or the rows are too few to hold any out
		return []model.Config{first.config}, nil, ctx.Err()
	}
	advance(1)
	leaders := []*candidate{first}
	for _, stage := range chooser.Stages {
		leader := leaders[len(leaders)-1]
		situation.Leader = leader.complete
		var fresh []*candidate
		for _, change := range stage {
			if worthTrying(change) {
				fresh = append(fresh, c.propose(change.Config, leader.changes))
			}
		}
		fresh = slices.DeleteFunc(fresh, func(one *candidate) bool { return one == nil })
		c.validate(ctx, fresh)
		if best := winner(leader, fresh, situation.Variables); best != leader {
			leaders = append(leaders, best)
		}
		advance(1)
	}
	leaders = c.vet(ctx, leaders, situation)
	advance(1)

	var configs []model.Config
	for _, leader := range slices.Backward(leaders) {
		configs = append(configs, leader.config)
	}
	var trials []model.Trial
	for _, one := range c.tried {
		if one.err == nil {
			trials = append(trials, one.trial)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return configs, trials, nil
}

// propose applies a change to those made before. What the user asked for overrides them all.
// It returns nil if the two do not go together, or come to a config that was tried.
func (c *choice) propose(change, before model.Config) *candidate {
	changes := change.Over(before)
	config := c.asked.Over(changes)
	complete, history, err := c.catalog.Resolve(config, c.data)
	ignoresLags := len(c.tried) > 0 && len(c.asked.Lags) > 0 && history < slices.Max(c.asked.Lags)
	same := func(other *candidate) bool { return key(other.complete) == key(complete) }
	if err != nil || ignoresLags || slices.ContainsFunc(c.tried, same) {
		return nil
	}
	one := &candidate{changes: changes, config: config, complete: complete}
	one.trial.Config = c.catalog.Describe(complete)
	c.tried = append(c.tried, one)
	return one
}

func key(config model.Config) string {
	text, _ := json.Marshal(config) // a resolved config can be written
	return string(text)
}

// validate scores the candidates on all splits.
func (c *choice) validate(ctx context.Context, candidates []*candidate) {
	n := len(c.splits)
	bits := make([][]float64, len(candidates)*n)
	errs := make([]error, len(bits))
	parallel.Each(len(bits), func(at int) { bits[at], errs[at] = c.splits[at%n].score(ctx, candidates[at/n].config) })
	for k, one := range candidates {
		one.bits, one.err = slices.Concat(bits[k*n:(k+1)*n]...), cmp.Or(errs[k*n:(k+1)*n]...)
		one.trial.BitsPerStep = stat.Mean(one.bits, nil)
	}
}
