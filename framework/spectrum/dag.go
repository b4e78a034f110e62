package spectrum

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/search"
	"github.com/dcbn/dcbn/sdk"
)

// Note goes with every picture of a spectral DAG.
const Note = "an arrow of a spectral graph holds at any lag, and is not an order in time"

// Options say how a DAG is learned.
type Options struct {
	// PerFamily gives each child the window that suits it best. Otherwise all
	// have half the estimate's r, since oversmoothing adds false edges.
	PerFamily bool
	// PlainAIC leaves out the log T that each parent otherwise costs. Without
	// it a flat spectrum makes df, and so the penalty, vanish.
	PlainAIC bool
	// Band limits the score to some frequencies.
	Band        Band
	Search      registry.Chosen[search.Method]
	Constraints search.Constraints
}

// DAG is a learned graph, and the spectrum that factorises in it.
type DAG struct {
	Edges []sdk.Edge

	parents    search.Graph
	likelihood *likelihood
}

// Learn searches for the DAG with the best decomposable AIC. A window for each
// family costs several times as much, so it only climbs, afresh or from the best
// graph under the common one.
func (e *Estimate) Learn(ctx context.Context, o Options) (*DAG, error) {
	const affordable = 10000 // series × frequencies, up to which the search may be thorough
	d := e.design.Current()
	common := newSmoother(e.sample, e.leastR(e.r/2))
	rules, err := o.Constraints.Rules(d)
	if err != nil {
		return nil, err
	}
	g := &DAG{likelihood: newLikelihood(o.Band, false, []*smoother{common})}
	problem := &search.Problem{
		Rules: rules, Likelihoods: []sdk.Likelihood{search.Memo(g.likelihood)},
		Scorer: registry.Chosen[sdk.Scorer]{Family: aic{o.PlainAIC}},
		Rows:   e.rows, Seed: d.Seed, Costly: len(d.Names)*len(common.counts) > affordable,
	}
	if g.parents, err = problem.Search(ctx, o.Search); err == nil && o.PerFamily {
		var windows []*smoother
		for r := max(float64(e.rows)/4, e.leastR(0)); r >= e.leastR(min(e.r/2, max(float64(e.rows)/300, 8))); r /= 2 {
			windows = append(windows, newSmoother(e.sample, r))
		}
		g.likelihood = newLikelihood(o.Band, true, windows)
		problem.Likelihoods[0] = search.Memo(g.likelihood)
		problem.Start = g.parents
		problem.Costly = true
		g.parents, err = problem.Search(ctx, search.Greedy(o.Search.Options.Int("max_parents")))
	}
	if err == nil {
		g.Edges, err = problem.Edges(g.parents, d, func(int) sdk.Likelihood {
			return problem.Likelihoods[0]
		}, slices.Repeat([]bool{true}, len(d.Names)))
	}
	return g, err
}

// likelihood is the Whittle likelihood of a child given its parents. A family has
// (2·parents + 1)·df/2 parameters, in the sense of the AIC.
type likelihood struct {
	band Band
	// traces adds tr(f⁻¹·I), without which windows cannot be compared.
	traces  bool
	windows []*smoother
	alone   []fit
}

func newLikelihood(band Band, traces bool, windows []*smoother) *likelihood {
	l := &likelihood{band: band, traces: traces, windows: windows}
	for j := range windows[0].coefficients {
		l.alone = append(l.alone, l.best(j, nil))
	}
	return l
}

// fit is a family's negative log likelihood and parameters under one window.
type fit struct {
	loss, params float64
	window       *smoother
}

func (*likelihood) Close() error { return nil }

func (l *likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	for k, f := range l.fits(q) {
		out.LogLik[k] = l.alone[q.Child].loss - f.loss
		out.Params[k] = f.params - l.alone[q.Child].params
	}
	return nil
}

func (l *likelihood) best(child int, parents []int) fit {
	return l.fits(sdk.Query{Child: child, Parents: parents})[0]
}

// fits returns each family of the query under its best window.
func (l *likelihood) fits(q sdk.Query) []fit {
	fits := slices.Repeat([]fit{{loss: math.Inf(1)}}, 1+len(q.Candidates))
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	for _, w := range l.windows {
		start, end := l.band.among(len(w.counts))
		f := matrix(w.smooth).rows(start, end)
		raw := matrix(w.raw).rows(start, end)
		counts := w.counts[start:end]
		base, total := newFactor(f, q.Parents), num.Sum(counts)
		// Windows round the band differently, so each is scaled to its true share.
		share := min(cmp.Or(l.band.High, 0.5), 0.5)*2 - l.band.Low*2
		for k := range fits {
			c := base
			c.room = room.reset()
			if k > 0 {
				c = c.extend(f, q.Candidates[k-1])
			}
			parents := len(c.series)
			trial := fit{params: float64(2*parents+1) * w.df * share / 2, window: w}
			c = c.extend(f, q.Child)
			if l.traces {
				trial.loss = c.whittle(parents, raw, counts)
			} else {
				trial.loss = c.logDet(parents, counts)
			}
			trial.loss *= share * num.Sum(w.counts) / max(total, 1)
			if trial.loss+trial.params < fits[k].loss+fits[k].params {
				fits[k] = trial
			}
		}
	}
	return fits
}

type aic struct{ plain bool }

func (aic) Info() sdk.Info { return sdk.Info{Kind: sdk.KindScorer, Name: "whittle_aic"} }

func (a aic) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	floats.SubTo(out, e.LogLik, e.Params)
	if !a.plain {
		floats.AddScaled(out, -math.Log(e.Rows), e.Parents)
	}
	return nil
}
