// Package auto refines the default model by validation inside the training rows.
//
// Each stage tries some changes to the leading config, and the one whose held-out density
// is clearly best leads on. The last leader must then hold up in what users read: its
// forecasts of many steps and its long simulations. If it does not, the one before it may.
package auto

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
)

// Chooser is a model.Chooser.
type Chooser struct {
	// Stages are the decisions to make, in order.
	Stages [][]Change
	// Quick fills what a candidate leaves out while it is validated: cheaper stand-ins for the defaults.
	Quick model.Config
}

// Change is a candidate of a stage. Its Lags count smallest lags.
type Change struct {
	model.Config
	// When, unless nil, says whether the change is worth trying.
	When func(Situation) bool
}

// Depth implements model.Chooser.
func (chooser Chooser) Depth(config model.Config) (depth int) {
	for _, change := range slices.Concat(chooser.Stages...) {
		if config.Lags == nil && len(change.Lags) > 0 {
			depth = max(depth, slices.Max(change.Lags)*config.MinLag)
		}
	}
	return depth
}

// candidate is a config under trial.
type candidate struct {
	// config is what the user asked for, over the changes made so far.
	changes, config, complete, quick model.Config
	trial                            model.Trial
	// bits holds the score of each held-out row.
	bits []float64
	err  error
}

// choice is one run through the stages.
type choice struct {
	catalog      *model.Catalog
	asked, quick model.Config
	splits       []split
	tried        []*candidate
}

// Choose implements model.Chooser.
func (chooser Chooser) Choose(
	ctx context.Context, catalog *model.Catalog, set *dataset.Set, config model.Config,
) ([]model.Config, []model.Trial, error) {
	asked, history, err := catalog.Resolve(config)
	if err != nil {
		return nil, nil, err
	}
	asked.Auto = false
	situation := newSituation(set)
	c := &choice{catalog: catalog, asked: asked, quick: chooser.Quick, splits: newSplits(catalog, set, history, situation)}
	ctx, advance := progress.Start(ctx, len(chooser.Stages)+2)
	first := c.propose(model.Config{}, model.Config{})
	if len(c.splits) > 0 {
		c.validate(ctx, []*candidate{first})
	}
	if len(c.splits) == 0 || first.err != nil { // the rows are too few to hold any out
		return []model.Config{first.config}, nil, ctx.Err()
	}
	advance(1)
	leaders := []*candidate{first}
	for _, stage := range chooser.Stages {
		leader := leaders[len(leaders)-1]
		situation.Leader = leader.complete
		var fresh []*candidate
		for _, change := range stage {
			if change.When == nil || change.When(situation) {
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
	if other := c.understudy(leaders, situation.Variables); other != nil {
		leaders = slices.Insert(leaders, len(leaders)-1, other)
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

// understudy returns the best loser that beats the default with other marginals than the
// last leader's, or nil. Tails that score best can be too heavy to feed back into a filter.
func (c *choice) understudy(leaders []*candidate, variables int) *candidate {
	first, last := leaders[0], leaders[len(leaders)-1]
	others := slices.DeleteFunc(slices.Clone(c.tried), func(one *candidate) bool {
		return slices.Contains(leaders, one) || reflect.DeepEqual(one.complete.Marginals, last.complete.Marginals)
	})
	if best := winner(first, others, variables); best != first && last != first {
		return best
	}
	return nil
}

// propose applies a change to those made before. What the user asked for overrides them all.
// It returns nil if the two do not go together, or come to a config that was tried.
func (c *choice) propose(change, before model.Config) *candidate {
	if change.Lags != nil {
		change.Lags = slices.Clone(change.Lags)
		for k := range change.Lags {
			change.Lags[k] *= c.asked.MinLag
		}
	}
	changes := change.Over(before)
	config := c.asked.Over(changes)
	complete, history, err := c.catalog.Resolve(config)
	ignoresLags := len(c.tried) > 0 && len(c.asked.Lags) > 0 && history < slices.Max(c.asked.Lags)
	same := func(other *candidate) bool { return key(other.complete) == key(complete) }
	if err != nil || ignoresLags || slices.ContainsFunc(c.tried, same) {
		return nil
	}
	one := &candidate{changes: changes, config: config, complete: complete, quick: config.Over(c.quick)}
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
	parallel.Each(len(bits), func(at int) { bits[at], errs[at] = c.splits[at%n].score(ctx, candidates[at/n].quick) })
	for k, one := range candidates {
		one.bits, one.err = slices.Concat(bits[k*n:(k+1)*n]...), cmp.Or(errs[k*n:(k+1)*n]...)
		one.trial.BitsPerStep = stat.Mean(one.bits, nil)
	}
}
