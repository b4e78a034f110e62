package stability

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// ErrDense says that a model has no graph to be sure of.
var ErrDense = errors.New("a dense process has no edges; use a network")

// Draw is the graphs of one resampled and one shifted design.
type Draw struct{ Resampled, Shifted []sdk.Edge }

// NewDraw learns both graphs for draw k. The marginals stay as they were fitted.
// block is the rows in a block, or 0 for 2√rows.
func NewDraw(ctx context.Context, t *model.Trainer, config model.Config, block, k int) (Draw, error) {
	d, process, options, err := t.Design(ctx, config)
	if err != nil {
		return Draw{}, err
	}
	n, random := d.Rows(), num.Random(config.Seed, 1000+k)
	block = min(cmp.Or(block, min(int(2*math.Sqrt(float64(n))), n/8+1)), n)

	// Blocks wrap round the end, so that every row is as likely as any other.
	var spans []dataset.Span
	var starts []int
	for row := 0; row < n; row += block {
		starts = append(starts, row)
		spans = append(spans, wrapped(random.IntN(n), min(block, n-row), n)...)
	}
	resampled := make([][]float64, len(d.Columns))
	shifted := make([][]float64, len(d.Columns))
	// Shifts are evenly spaced, since two close ones would leave a pair dependent.
	places := random.Perm(len(d.Names))
	offsets := make([]int, len(places))
	for j, place := range places {
		offsets[j] = int((float64(place) + random.Float64()/2) * float64(n) / float64(len(places)))
	}
	for c, column := range d.Columns {
		resampled[c] = dataset.Gather(column, spans)
		shifted[c] = dataset.Gather(column, wrapped(offsets[c%len(offsets)], n, n))
	}
	var graphs [2][]sdk.Edge
	for i, design := range []*sdk.Design{d.With(resampled, starts), d.With(shifted, d.Starts)} {
		law, err := process.Fit(ctx, options, design)
		if err != nil {
			return Draw{}, err
		}
		graphs[i] = law.Traits().Edges
		if graphs[i] == nil {
			return Draw{}, ErrDense
		}
	}
	return Draw{graphs[0], graphs[1]}, nil
}

func wrapped(start, length, n int) []dataset.Span {
	return []dataset.Span{{Start: start, End: min(start+length, n)}, {End: max(start+length-n, 0)}}
}

// Bootstrap asks for Count draws in blocks of Block rows.
type Bootstrap struct{ Count, Block int }

// Run sets the Confidence and Q of the edges that the trainer found with config.
func (b Bootstrap) Run(ctx context.Context, t *model.Trainer, config model.Config, edges []sdk.Edge) error {
	draws := make([]Draw, b.Count)
	ctx, advance := progress.Start(ctx, b.Count)
	err := parallel.For(b.Count, func(k int) (err error) {
		draws[k], err = NewDraw(ctx, t, config, b.Block, k)
		advance(1)
		return err
	})
	if err == nil && b.Count > 0 {
		Annotate(edges, draws)
	}
	return err
}

// link identifies an edge. Within a slice its direction does not count.
type link struct {
	from, to string
	lag      int
}

func linkOf(e sdk.Edge) link {
	if e.Lag == 0 && e.From > e.To {
		return link{e.To, e.From, 0}
	}
	return link{e.From, e.To, e.Lag}
}

// Annotate sets each edge's Confidence and, between different variables, its Q:
// the least false discovery rate of any threshold on strength that keeps it.
// The shifted graphs estimate the number of false edges above a threshold.
func Annotate(edges []sdk.Edge, draws []Draw) {
	counts := map[link]float64{}
	var null []float64
	for _, draw := range draws {
		for _, e := range draw.Resampled {
			counts[linkOf(e)]++
		}
		for _, e := range draw.Shifted {
			if e.From != e.To {
				null = append(null, e.Strength)
			}
		}
	}
	slices.Sort(null)
	var between []*sdk.Edge
	for k := range edges {
		edges[k].Confidence = new(counts[linkOf(edges[k])] / float64(len(draws)))
		if edges[k].From != edges[k].To {
			between = append(between, &edges[k])
		}
	}
	slices.SortFunc(between, func(a, b *sdk.Edge) int { return cmp.Compare(a.Strength, b.Strength) })
	q := 1.0
	for weaker, e := range between {
		below, _ := slices.BinarySearch(null, e.Strength)
		expected := float64(len(null)-below+1) / float64(len(draws)+1)
		q = min(q, expected/float64(len(between)-weaker))
		e.Q = new(q)
	}
}

// Consensus returns the edges that at least the given share of the graphs hold.
// Confidence is that share, and Strength the mean over all graphs. An edge is
// undirected unless most of its graphs direct it the same way.
func Consensus(graphs [][]sdk.Edge, least float64) []sdk.Edge {
	type tally struct{ count, forward, backward, strength float64 }
	tallies := map[link]tally{}
	for _, e := range slices.Concat(graphs...) {
		l := linkOf(e)
		t := tallies[l]
		t.count, t.strength = t.count+1, t.strength+e.Strength
		if !e.Undirected && e.From == l.from {
			t.forward++
		} else if !e.Undirected {
			t.backward++
		}
		tallies[l] = t
	}
	edges, n := []sdk.Edge{}, float64(len(graphs))
	for l, t := range tallies {
		if t.count/n >= least {
			if t.backward > t.forward {
				l.from, l.to = l.to, l.from
			}
			edges = append(edges, sdk.Edge{
				From: l.from, To: l.to, Lag: l.lag, Strength: t.strength / n, Confidence: new(t.count / n),
				Undirected: 2*max(t.forward, t.backward) <= t.count,
			})
		}
	}
	slices.SortFunc(edges, byEnds)
	return edges
}

func byEnds(a, b sdk.Edge) int {
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Lag, b.Lag), cmp.Compare(a.From, b.From))
}
