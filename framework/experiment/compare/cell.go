package compare

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// cell is the rows of one unit in one condition. However many sessions they
// hold, they give one value of each measure.
type cell struct {
	condition int
	unit      string
	set       *dataset.Set
	// correlations holds Fisher's z of each edge's partial correlation, or NaN.
	correlations []float64
	noise        float64
}

func (s *study) cells(unit string) (cells []cell) {
	for a, condition := range s.conditions {
		set := s.set.Take(condition.Spans...)
		units, _ := set.Groups(unit) // the tag was checked
		for _, u := range units {
			cells = append(cells, cell{condition: a, unit: u.Value, set: set.Take(u.Spans...)})
		}
	}
	return cells
}

func (s *study) within(c cell, err error) error {
	return fmt.Errorf("%q in condition %q: %w", c.unit, s.conditions[c.condition].Value, err)
}

// findUnit returns the tag whose recordings resemble one another most, once the
// conditions' means are taken out. If there is none, recordings are the units.
func (s *study) findUnit(ctx context.Context, conditionTag string) (string, error) {
	tags := slices.DeleteFunc(slices.Sorted(maps.Keys(s.set.Sequences[0].Tags)), func(tag string) bool {
		_, partial := s.set.Groups(tag)
		return tag == conditionTag || partial != nil
	})
	edges := s.pooled.Edges()
	if len(tags) == 0 || len(edges) == 0 {
		return dataset.Recording, nil
	}
	recordings := s.cells(dataset.Recording)
	if err := s.measure(ctx, recordings, edges); err != nil {
		return "", fmt.Errorf("%w; set unit to a tag that joins several recordings", err)
	}
	// The geometric mean of p is 1/e for a tag that means nothing. A real unit taken for
	// none is the worse mistake, so little evidence is asked.
	unit, least := dataset.Recording, 0.25
	for _, tag := range tags {
		if p := resemblance(recordings, tag, len(s.conditions)); p < least {
			unit, least = tag, p
		}
	}
	return unit, nil
}

// resemblance is the geometric mean over the edges of the p-value that the tag's
// values do not differ, or NaN if they cannot be compared.
func resemblance(recordings []cell, tag string, conditions int) float64 {
	var logs []float64
	for k := range recordings[0].correlations {
		byCondition := make([][]float64, conditions)
		for _, r := range recordings {
			byCondition[r.condition] = append(byCondition[r.condition], r.correlations[k])
		}
		residuals := make([]float64, len(recordings))
		values := make([]string, len(recordings))
		for i, r := range recordings {
			residuals[i] = r.correlations[k] - stat.Mean(byCondition[r.condition], nil)
			values[i], _ = r.set.Sequences[0].Tag(tag)
		}
		logs = append(logs, math.Log(oneWay(residuals, values)))
	}
	return math.Exp(stat.Mean(num.Observed(logs), nil))
}

// measure fills in the cells' correlations and noise.
func (s *study) measure(ctx context.Context, cells []cell, edges []sdk.Edge) error {
	config := s.pooled.Config
	config.Lags, config.Reach = []int{}, 0
	for _, e := range edges {
		if e.Lag > 0 {
			config.Lags = append(config.Lags, e.Lag)
		}
	}
	return parallel.For(len(cells), func(k int) error {
		c := &cells[k]
		trainer, err := s.catalog.Trainer(c.set)
		if err != nil {
			return s.within(*c, err)
		}
		d, _, _, err := trainer.Design(ctx, config)
		if err != nil {
			return s.within(*c, err)
		}
		c.correlations = partialCorrelations(d, edges)
		c.noise = noiseShare(c.set)
		return nil
	})
}

// partialCorrelations returns Fisher's z for each edge, given the child's other
// parents. Each stretch is taken about its own mean, since sessions have offsets.
func partialCorrelations(d *sdk.Design, edges []sdk.Edge) []float64 {
	columns := num.Clone(d.Columns)
	for _, column := range columns {
		for k := range d.Starts {
			start, end := d.Stretch(k)
			floats.AddConst(-stat.Mean(column[start:end], nil), column[start:end])
		}
	}
	gram := num.Gram(columns)
	type source struct {
		name string
		lag  int
	}
	position := map[source]int{}
	for column := range columns {
		j, lag := d.Source(column)
		position[source{d.Names[j], lag}] = column
	}
	parents := map[string][]int{}
	for _, e := range edges {
		if parent, ok := position[source{e.From, e.Lag}]; ok {
			parents[e.To] = append(parents[e.To], parent)
		}
	}
	z := slices.Repeat([]float64{math.NaN()}, len(edges))
	for k, e := range edges {
		parent, hasParent := position[source{e.From, e.Lag}]
		child, hasChild := position[source{e.To, 0}]
		if !hasParent || !hasChild {
			continue
		}
		family := slices.DeleteFunc(slices.Clone(parents[e.To]), func(other int) bool { return other == parent })
		family = append(family, parent, child)
		last := len(family) - 1
		if factor, full := num.Cholesky(num.Submatrix(nil, gram, len(columns), family), len(family)); full {
			z[k] = math.Asinh(factor.Row(last)[last-1] / factor.Diagonal(last))
		}
	}
	return z
}

// noiseShare is the median over the variables of Var(Δ³x)/20 over Var(x). Third
// differences leave little of a signal, and 20 times the variance of white noise.
func noiseShare(set *dataset.Set) float64 {
	var shares []float64
	for _, column := range set.Columns {
		var rough, whole float64
		for _, q := range set.Sequences {
			x := column[q.Start:q.End]
			mean := stat.Mean(num.Observed(x), nil)
			for t := 3; t < len(x); t++ {
				if third := x[t] - 3*x[t-1] + 3*x[t-2] - x[t-3]; !math.IsNaN(third) {
					rough += third * third / 20
					whole += (x[t] - mean) * (x[t] - mean)
				}
			}
		}
		if rough > 0 {
			shares = append(shares, rough/whole)
		}
	}
	if len(shares) == 0 {
		return math.NaN()
	}
	slices.Sort(shares)
	return (shares[(len(shares)-1)/2] + shares[len(shares)/2]) / 2
}
