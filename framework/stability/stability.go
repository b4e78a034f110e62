package stability

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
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

// Draw is the graph of one resampled design.
type Draw struct{ Resampled []sdk.Edge }

// NewDraw learns the graph for draw k. The marginals stay as they were fitted.
// block is the rows in a block, or 0 for 2√rows.
func NewDraw(ctx context.Context, t *model.Trainer, config model.Config, block, k int) (Draw, error) {
	d, process, options, err := t.Design(ctx, config)
	if err != nil {
		return Draw{}, err
	}
	law, err := process.Fit(ctx, options, resample(d, block, num.Random(config.Seed, 1000+k)))
	if err != nil {
		return Draw{}, err
	}
	if !law.Traits().Sparse {
		return Draw{}, ErrDense
	}
	return Draw{law.Traits().Edges}, nil
}

// resample draws blocks of rows. They wrap round the end, so that every row is as likely
// as any other, and are cut where the design's stretches are.
func resample(d *sdk.Design, block int, random *rand.Rand) *sdk.Design {
	n := d.Rows()
	block = min(cmp.Or(block, min(int(2*math.Sqrt(float64(n))), n/8+1)), n)
	var pieces []dataset.Span
	for drawn := 0; drawn < n; drawn += block {
		start := random.IntN(n)
		for left := min(block, n-drawn); left > 0; {
			next, _ := slices.BinarySearch(d.Starts, start+1)
			_, end := d.Stretch(next - 1)
			end = min(end, start+left)
			pieces = append(pieces, dataset.Span{Start: start, End: end})
			left -= end - start
			start = end % n
		}
	}
	slices.SortStableFunc(pieces, func(a, b dataset.Span) int { return a.Start - b.Start })
	var rows, starts []int
	for _, piece := range pieces {
		starts = append(starts, len(rows))
		for row := piece.Start; row < piece.End; row++ {
			rows = append(rows, row)
		}
	}
	return d.Resample(rows, starts)
}

// Bootstrap asks for Count draws in blocks of Block rows.
type Bootstrap struct{ Count, Block int }

// Run sets the confidences of the edges that the trainer found with config.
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

// tally sums up one link over some graphs.
type tally struct {
	// count graphs hold it. forward and backward count those that direct it.
	count, forward, backward float64
	// weighted counts those in which it has a weight.
	strength, weight, weighted float64
}

func tallies(graphs [][]sdk.Edge) map[link]tally {
	all := map[link]tally{}
	for _, e := range slices.Concat(graphs...) {
		l := linkOf(e)
		t := all[l]
		t.count++
		t.strength += e.Strength
		if e.Weight != nil {
			t.weight += *e.Weight
			t.weighted++
		}
		if !e.Undirected && e.From == l.from {
			t.forward++
		} else if !e.Undirected {
			t.backward++
		}
		all[l] = t
	}
	return all
}

// annotate sets the confidences of an edge from its tally over so many graphs.
func (t tally) annotate(e *sdk.Edge, graphs int) {
	e.Confidence = new(t.count / float64(graphs))
	if e.Lag > 0 || t.count == 0 {
		return
	}
	lead := t.forward - t.backward
	if e.From != linkOf(*e).from {
		lead = -lead
	}
	e.DirectionConfidence = new((1 + lead/t.count) / 2)
}

// Annotate sets each edge's Confidence and, within a slice, its DirectionConfidence.
func Annotate(edges []sdk.Edge, draws []Draw) {
	graphs := make([][]sdk.Edge, len(draws))
	for k, draw := range draws {
		graphs[k] = draw.Resampled
	}
	all := tallies(graphs)
	for k, e := range edges {
		all[linkOf(e)].annotate(&edges[k], len(draws))
	}
}

// Consensus returns the edges that at least the given share of the graphs hold.
// Confidence is that share, Strength the mean over all graphs, and Weight the mean over
// those that give one. An edge is undirected unless most of its graphs direct it the same way.
func Consensus(graphs [][]sdk.Edge, least float64) []sdk.Edge {
	edges, n := []sdk.Edge{}, float64(len(graphs))
	for l, t := range tallies(graphs) {
		if t.count/n < least {
			continue
		}
		e := sdk.Edge{
			From: l.from, To: l.to, Lag: l.lag, Strength: t.strength / n, Undirected: 2*max(t.forward, t.backward) <= t.count,
		}
		if t.backward > t.forward {
			e.From, e.To = e.To, e.From
		}
		if t.weighted > 0 {
			e.Weight = new(t.weight / t.weighted)
		}
		t.annotate(&e, len(graphs))
		edges = append(edges, e)
	}
	slices.SortFunc(edges, byEnds)
	return edges
}

func byEnds(a, b sdk.Edge) int {
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Lag, b.Lag), cmp.Compare(a.From, b.From))
}
