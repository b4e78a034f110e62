// Package compare sets experimental conditions beside one another: each one's model
// on the others' data, and the edges whose strength differs between them by more
// than it does between the animals or subjects of one.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/folds"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Comparison is what tells the conditions apart.
type Comparison struct {
	Conditions []string `json:"conditions"`
	// Unit is the tag whose values are the replicates, and Units counts them by condition.
	Unit  string `json:"unit,omitempty"`
	Units []int  `json:"units,omitempty"`
	// Design is "paired", "nested" or "unreplicated".
	Design string `json:"design,omitempty"`
	// Bits[a][b] is the bits per step on the last quarter of condition b under a
	// model of the first three quarters of condition a.
	Bits [][]float64 `json:"bits_per_step"`
	// Differences has the surest difference first or, without replication, the largest.
	Differences []Difference `json:"differences"`
	// Noise holds, by condition, the share of a typical variable's variance that
	// could be white noise. NoiseDiffers says that it is not the same in all.
	Noise        []float64 `json:"noise,omitempty"`
	NoiseDiffers bool      `json:"noise_differs,omitempty"`
}

// Difference is an edge in each of the conditions.
type Difference struct {
	From string `json:"from"`
	To   string `json:"to"`
	Lag  int    `json:"lag"`
	// Correlations holds, by condition, the units' mean partial correlation of the
	// normal scores given the child's other parents.
	Correlations []float64 `json:"correlations"`
	// P tests that they are equal, and Q is Benjamini and Hochberg's false discovery
	// rate. Both are nil without replication.
	P *float64 `json:"p"`
	Q *float64 `json:"q"`
}

// Question names the tags of the conditions and of the units of replication.
// Without a Unit, that is found from the data.
type Question struct{ Tag, Unit string }

// Check reports a tag that the set lacks, or that has a single value.
func (q Question) Check(set *dataset.Set) error {
	if _, err := set.Groups(cmp.Or(q.Unit, q.Tag)); err != nil {
		return err
	}
	groups, err := set.Groups(q.Tag)
	if err == nil && len(groups) < 2 {
		return fmt.Errorf("compare needs two values of the tag %q, and there is only %q", q.Tag, groups[0].Value)
	}
	return err
}

// study is the data of a comparison, and the model of all their rows.
type study struct {
	catalog    *model.Catalog
	set        *dataset.Set
	conditions []dataset.Group
	pooled     *model.Model
}

// Answer compares the conditions under the config.
func (q Question) Answer(
	ctx context.Context, catalog *model.Catalog, config model.Config, set *dataset.Set,
) (*Comparison, error) {
	err := q.Check(set)
	if err != nil {
		return nil, err
	}
	s := &study{catalog: catalog, set: set}
	s.conditions, _ = set.Groups(q.Tag)
	if s.pooled, err = s.fit(ctx, set, config); err != nil {
		return nil, err
	}
	c := &Comparison{Unit: q.Unit}
	for _, g := range s.conditions {
		c.Conditions = append(c.Conditions, g.Value)
	}
	if c.Bits, err = s.crossScores(ctx); err != nil {
		return nil, err
	}
	if c.Unit == "" {
		if c.Unit, err = s.findUnit(ctx, q.Tag); err != nil {
			return nil, err
		}
	}
	cells := s.cells(c.Unit)
	edges, err := s.edges(ctx, cells)
	if err != nil {
		return nil, err
	}
	if err := s.measure(ctx, cells, edges); err != nil {
		return nil, err
	}
	c.test(newLayout(cells, len(s.conditions)), edges)
	return c, nil
}

func (s *study) fit(ctx context.Context, set *dataset.Set, config model.Config) (*model.Model, error) {
	trainer, err := s.catalog.Trainer(set)
	if err != nil {
		return nil, err
	}
	return trainer.FitTransition(ctx, config)
}

// crossScores returns Comparison.Bits.
func (s *study) crossScores(ctx context.Context) ([][]float64, error) {
	models := make([]*model.Model, len(s.conditions))
	held := make([]*dataset.Set, len(s.conditions))
	history := 0
	for a, g := range s.conditions {
		set := s.set.Take(g.Spans...)
		f := folds.Blocks(set, set.Rows()*3/4, 1)[0]
		m, err := s.fit(ctx, set.Take(f.Train...), s.pooled.Config)
		if err != nil {
			return nil, fmt.Errorf("condition %q: %w", g.Value, err)
		}
		models[a], held[a] = m, set.Take(f.Held...)
		history = max(history, m.Depth())
	}
	bits := num.Columns(len(models), len(models))
	for b, set := range held {
		steps := model.Steps(set, history)
		if len(steps) == 0 {
			return nil, fmt.Errorf("condition %q has too few rows to hold any out", s.conditions[b].Value)
		}
		for a, m := range models {
			scores, err := m.Score(ctx, set)
			if err != nil {
				return nil, err
			}
			bits[a][b] = scores.Mean(steps)
		}
	}
	return bits, nil
}

// edges returns those worth testing: the pooled graph's, and those that enough cells
// have to make half a condition. Which cell is in which condition plays no part, since
// an edge picked for being strong in one condition would also seem to differ.
func (s *study) edges(ctx context.Context, cells []cell) ([]sdk.Edge, error) {
	graphs := make([][]sdk.Edge, len(cells))
	err := parallel.For(len(cells), func(k int) error {
		m, err := s.fit(ctx, cells[k].set, s.pooled.Config)
		if err != nil {
			return s.within(cells[k], err)
		}
		graphs[k] = m.Edges()
		return nil
	})
	common := stability.Consensus(graphs, 0.5/float64(len(s.conditions)))
	return stability.Consensus([][]sdk.Edge{s.pooled.Edges(), common}, 0), err
}

// test fills in what the cells' measurements show.
func (c *Comparison) test(l layout, edges []sdk.Edge) {
	c.Units, c.Design = l.units, l.design
	for k, e := range edges {
		means, p := l.compare(func(one cell) float64 { return one.correlations[k] })
		if num.HasNaN(means) { // some condition lacks one of its ends
			continue
		}
		d := Difference{From: e.From, To: e.To, Lag: e.Lag, P: p}
		for _, mean := range means {
			d.Correlations = append(d.Correlations, math.Tanh(mean))
		}
		c.Differences = append(c.Differences, d)
	}
	rank(c.Differences)

	means, p := l.compare(func(one cell) float64 { return math.Log(one.noise) })
	if num.HasNaN(means) {
		return
	}
	for _, mean := range means {
		c.Noise = append(c.Noise, min(math.Exp(mean), 1))
	}
	// A tenth more noise begins to matter. Without a test, chance is allowed for by the number of values.
	least := 1.1
	if p == nil {
		least += 4 / math.Sqrt(float64(l.fewestValues()))
	}
	c.NoiseDiffers = slices.Max(c.Noise) > least*slices.Min(c.Noise) && (p == nil || *p < 0.05)
}

// rank sorts the differences, and gives those that were tested their Q.
func rank(all []Difference) {
	untested := new(2.0)
	spread := func(d Difference) float64 { return slices.Max(d.Correlations) - slices.Min(d.Correlations) }
	slices.SortStableFunc(all, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(*cmp.Or(a.P, untested), *cmp.Or(b.P, untested)), cmp.Compare(spread(b), spread(a)))
	})
	var p []float64
	for _, d := range all {
		if d.P != nil {
			p = append(p, *d.P)
		}
	}
	for k, q := range num.DiscoveryRates(p, float64(len(all))) {
		all[k].Q = &q
	}
}
