package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"
)

// Stage is one decision of Auto: changes to try on the best configs so far.
type Stage []Change

// Change is a candidate of a Stage. Its Lags count horizons.
type Change struct {
	Config
	// Fresh tries the config by itself.
	Fresh bool
	// When, unless nil, says whether the change suits the data.
	When func(Size) bool
}

// Size describes the training data to a Change.
type Size struct {
	Variables, Rows int
	PointMasses     bool
}

// Trial is a config that Auto tried, with its validation score.
type Trial struct {
	Config      string  `json:"config"`
	BitsPerStep float64 `json:"bits_per_step"`
}

// autoDepth is the longest lag that Auto may choose for a config.
func (c *Catalog) autoDepth(config Config, own int) int {
	for _, change := range slices.Concat(c.Stages...) {
		if config.Lags == nil {
			own = max(own, depth(change.Lags)*config.Horizon)
		}
	}
	return own
}

// candidate is a config under trial: the changes made, and what they come to.
type candidate struct {
	changes, complete Config
	bits              float64
	err               error
}

// choose goes through the stages, and returns the config with the best score on
// blocks of the training rows that it was not fitted to.
func (t *Trainer) choose(ctx context.Context, asked Config) (Config, []Trial, error) {
	// A runner-up this close, in bits a variable, goes on to the next stage, and
	// a later candidate must gain more than margin to displace an earlier one.
	const near, margin = 0.03, 0.0002
	asked, history, err := t.catalog.Resolve(asked)
	if err != nil {
		return asked, nil, err
	}
	asked.Auto = false
	splits, err := t.splits(history)
	if err != nil {
		return asked, nil, err
	}
	tied := slices.ContainsFunc(t.kinds(false), func(k kind) bool { return len(k.masses) > 0 })
	size := Size{len(t.set.Names), t.set.Rows(), tied}
	var trials []Trial
	var failure error
	tried, leaders := map[string]bool{}, []*candidate{{}}
	ctx, advance := progress.Start(ctx, len(t.catalog.Stages))
	for number, stage := range t.catalog.Stages {
		var fresh []*candidate
		for _, leader := range leaders {
			for _, change := range stage {
				c := t.catalog.candidate(asked, leader.changes, change, size)
				if key, _ := json.Marshal(c.complete); c.err == nil && !tried[string(key)] {
					tried[string(key)], fresh = true, append(fresh, c)
				}
			}
		}
		validate(ctx, fresh, splits)
		advance(1)
		if number == 0 {
			leaders = nil
		}
		for _, c := range fresh {
			failure = cmp.Or(failure, c.err)
			if c.err == nil {
				trials = append(trials, Trial{t.catalog.Describe(c.complete), c.bits})
				at := slices.IndexFunc(leaders, func(l *candidate) bool { return c.bits > l.bits+margin*float64(size.Variables) })
				if at < 0 {
					at = len(leaders)
				}
				leaders = slices.Insert(leaders, at, c)
			}
		}
		if err := ctx.Err(); err != nil || len(leaders) == 0 {
			return asked, nil, cmp.Or(err, failure, errors.New("auto has no candidates"))
		}
		// The runner-up must differ in kind, or it would only repeat the leader.
		rival := slices.IndexFunc(leaders, func(l *candidate) bool {
			return (len(l.complete.Filters) == 0) != (len(leaders[0].complete.Filters) == 0)
		})
		if rival > 0 && leaders[0].bits-leaders[rival].bits < near*float64(size.Variables) {
			leaders = []*candidate{leaders[0], leaders[rival]}
		} else {
			leaders = leaders[:1]
		}
	}
	return leaders[0].complete, trials, nil
}

// candidate applies a change to a leader. What the user asked for overrides both.
func (c *Catalog) candidate(asked, leader Config, change Change, size Size) *candidate {
	if change.When != nil && !change.When(size) {
		return &candidate{err: errors.ErrUnsupported}
	}
	changes := change.Config
	if changes.Lags != nil {
		changes.Lags = slices.Clone(changes.Lags)
		for k := range changes.Lags {
			changes.Lags[k] *= asked.Horizon
		}
	}
	if !change.Fresh {
		changes = changes.Over(leader)
	}
	complete, _, err := c.Resolve(asked.Over(changes))
	return &candidate{changes: changes, complete: complete, err: err}
}
