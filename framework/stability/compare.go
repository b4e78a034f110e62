package stability

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Comparison sets conditions beside one another.
type Comparison struct {
	Conditions []string `json:"conditions"`
	// Bits[a][b] is the bits per step on the last quarter of condition b under a
	// model of the first three quarters of condition a.
	Bits [][]float64 `json:"bits_per_step"`
	// Differences has every edge of any condition, the surest difference first.
	Differences []Difference `json:"differences"`
}

// Difference tests whether an edge differs between the conditions by more than
// it does within them.
type Difference struct {
	From string `json:"from"`
	To   string `json:"to"`
	Lag  int    `json:"lag"`
	// Correlations holds, by condition, the mean partial correlation of the
	// normal scores given the child's other parents.
	Correlations []float64 `json:"correlations"`
	// P is from an analysis of variance over the recordings, and Q is
	// Benjamini and Hochberg's false discovery rate.
	P float64 `json:"p"`
	Q float64 `json:"q"`
}

// Compare fits the config to each of the named sets.
func Compare(ctx context.Context, catalog *model.Catalog, config model.Config, names []string,
	sets []*dataset.Set) (*Comparison, error) {
	_, history, err := catalog.Resolve(config)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Conditions: names, Bits: num.Columns(len(sets), len(sets))}
	edges := map[link]sdk.Edge{}
	var lags []int
	for a, set := range sets {
		m, err := catalog.Fit(ctx, set.Take(dataset.Span{End: set.Rows() * 3 / 4}), config)
		if err != nil {
			return nil, fmt.Errorf("condition %q: %w", names[a], err)
		}
		for b, other := range sets {
			held := other.Take(dataset.Span{Start: other.Rows() * 3 / 4, End: other.Rows()})
			scores, err := m.Score(ctx, held)
			if err != nil {
				return nil, err
			}
			c.Bits[a][b] = scores.Mean(model.Steps(held, history))
			if math.IsNaN(c.Bits[a][b]) {
				return nil, fmt.Errorf("condition %q has too few rows to hold any out", names[b])
			}
		}
		for _, e := range m.Edges() {
			if _, ok := edges[linkOf(e)]; !ok {
				edges[linkOf(e)], lags = e, append(lags, e.Lag)
			}
		}
	}
	union := slices.SortedFunc(maps.Values(edges), byEnds)
	// The units are compared on plain normal scores of the config's margins.
	config = model.Config{Filter: config.Filter, Marginals: config.Marginals, NoPointMasses: config.NoPointMasses,
		Horizon: config.Horizon, Seed: config.Seed,
		Lags: slices.DeleteFunc(append([]int{}, lags...), func(lag int) bool { return lag == 0 })}
	values := make([][][]float64, len(union)) // by edge, condition and unit
	for k := range values {
		values[k] = make([][]float64, len(sets))
	}
	for a, set := range sets {
		for _, unit := range units(set) {
			d, err := design(ctx, catalog, config, unit)
			if err != nil {
				return nil, fmt.Errorf("condition %q: %w", names[a], err)
			}
			for k, r := range partialCorrelations(d, union) {
				values[k][a] = append(values[k][a], math.Atanh(r))
			}
		}
	}
	for k, e := range union {
		d := Difference{From: e.From, To: e.To, Lag: e.Lag, P: anova(values[k])}
		for _, condition := range values[k] {
			d.Correlations = append(d.Correlations, math.Tanh(stat.Mean(condition, nil)))
		}
		c.Differences = append(c.Differences, d)
	}
	slices.SortStableFunc(c.Differences, func(a, b Difference) int { return cmp.Compare(a.P, b.P) })
	q := 1.0
	for k := len(union) - 1; k >= 0; k-- {
		q = min(q, c.Differences[k].P*float64(len(union))/float64(k+1))
		c.Differences[k].Q = q
	}
	return c, nil
}

func design(ctx context.Context, catalog *model.Catalog, config model.Config, set *dataset.Set) (*sdk.Design, error) {
	t, err := catalog.Trainer(set)
	if err != nil {
		return nil, err
	}
	d, _, _, err := t.Design(ctx, config)
	return d, err
}

// units returns a condition's recordings or, if it has only one, its quarters.
func units(set *dataset.Set) (parts []*dataset.Set) {
	if recordings, err := set.Groups(dataset.Recording); err == nil && len(recordings) > 1 {
		for _, g := range recordings {
			parts = append(parts, set.Take(g.Spans...))
		}
		return parts
	}
	for k := range 4 {
		parts = append(parts, set.Take(dataset.Span{Start: k * set.Rows() / 4, End: (k + 1) * set.Rows() / 4}))
	}
	return parts
}

func partialCorrelations(d *sdk.Design, edges []sdk.Edge) []float64 {
	column := func(name string, lag int) int {
		return slices.Index(d.Names, name) + len(d.Names)*(1+slices.Index(d.Lags, lag))
	}
	parents := map[string][]int{}
	for _, e := range edges {
		parents[e.To] = append(parents[e.To], column(e.From, e.Lag))
	}
	m, correlations := d.Moments(), make([]float64, len(edges))
	for k, e := range edges {
		parent := column(e.From, e.Lag)
		family := append(slices.DeleteFunc(slices.Clone(parents[e.To]), func(c int) bool {
			return c == parent
		}), parent, column(e.To, 0))
		last := len(family) - 1
		factor, _ := num.Cholesky(num.Submatrix(nil, m.Cov, len(m.Mean), family), len(family))
		shared := factor.Row(last)[last-1]
		correlations[k] = shared / math.Hypot(shared, factor.Diagonal(last))
	}
	return correlations
}

// anova returns the p-value of equal means in one-way analysis of variance.
func anova(groups [][]float64) float64 {
	all := slices.Concat(groups...)
	grand := stat.Mean(all, nil)
	var between, within float64
	for _, group := range groups {
		mean, variance := stat.PopMeanVariance(group, nil)
		between = between + float64(len(group))*(mean-grand)*(mean-grand)
		within = within + float64(len(group))*variance
	}
	f := distuv.F{D1: float64(len(groups) - 1), D2: float64(len(all) - len(groups))}
	return f.Survival(between / f.D1 / (max(within, 1e-30) / f.D2))
}

func byEnds(a, b sdk.Edge) int {
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Lag, b.Lag), cmp.Compare(a.From, b.From))
}
