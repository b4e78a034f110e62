package spectrum

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Note goes with every picture of a spectral DAG.
const Note = "an arrow of a spectral graph holds at any lag, and is not an order in time"

// Options say how a DAG is learned.
type Options struct {
	// Prewhiten takes out each series' own autoregression before smoothing.
	Prewhiten bool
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

// Learn estimates the spectrum of the design's variables, and learns its DAG.
func Learn(ctx context.Context, d *sdk.Design, o Options) (*DAG, error) {
	e, err := newEstimate(ctx, d, o.Prewhiten, 1)
	if err != nil {
		return nil, err
	}
	return e.learn(ctx, o, e.tests(o.Band))
}

// learn searches for the DAG with the best decomposable AIC. A window for each
// family costs several times as much, so it only climbs, afresh or from the best
// graph under the common one.
func (e *estimate) learn(ctx context.Context, o Options, tests []Test) (*DAG, error) {
	d := e.design.Current()
	common := newSmoother(e.sample, e.leastR(e.r/2))
	rules, err := o.Constraints.Rules(d)
	if err != nil {
		return nil, err
	}
	g := &DAG{likelihood: newLikelihood(o, false, []*smoother{common})}
	problem := &search.Problem{
		Rules: e.screen(rules, tests, 0.05, nil), Likelihoods: []sdk.Likelihood{search.Memo(g.likelihood)},
		Scorer: registry.Chosen[sdk.Scorer]{Family: aic{o.PlainAIC}},
		Rows:   e.rows, Seed: d.Seed, Costly: common.costly(tests),
	}
	if g.parents, err = problem.Search(ctx, o.Search); err == nil && o.PerFamily {
		g.likelihood = newLikelihood(o, true, e.familyWindows())
		problem.Rules = e.screen(rules, tests, 0, g.parents)
		problem.Likelihoods[0] = search.Memo(g.likelihood)
		problem.Start = g.parents
		problem.Costly = true
		g.parents, err = problem.Search(ctx, search.Greedy(search.MaxParents(o.Search.Options)))
	}
	if err == nil {
		g.Edges, err = problem.Edges(g.parents, d, func(int) sdk.Likelihood {
			return problem.Likelihoods[0]
		}, slices.Repeat([]bool{true}, len(d.Names)))
	}
	return g, err
}

// costly reports whether a thorough search would take too long: there are many series ×
// frequencies, or many series of which most pairs are dependent.
func (sm *smoother) costly(tests []Test) bool {
	const affordable, many = 10000, 50
	m, dependent := len(sm.coefficients), 0
	for _, test := range tests {
		if test.Marginal < alpha {
			dependent++
		}
	}
	return m*len(sm.counts) > affordable || m > many && 2*dependent > len(tests)
}

// familyWindows returns those that a family chooses among. They go below the common
// window only while some pair's echoes could pay for that.
func (e *estimate) familyWindows() (windows []*smoother) {
	for r := max(float64(e.rows)/4, e.leastR(0)); r >= e.leastR(min(e.r/2, max(float64(e.rows)/300, 8))); r /= 2 {
		w := newSmoother(e.sample, r)
		windows = append(windows, w)
		if _, most := w.hidden(); r < e.r/2 && most < w.df {
			break
		}
	}
	return windows
}

// screen spares a search among many series the pairs that show no dependence. It keeps those
// of a graph, those that may be dependent given all others, those with a marginal p below
// level, and those with an echo that the tests' window misses.
func (e *estimate) screen(rules *search.Rules, tests []Test, level float64, graph search.Graph) *search.Rules {
	const few, conditionalLevel, nats = 12, 0.05, 5
	m := len(e.coefficients)
	if m <= few {
		return rules
	}
	shortlists := make(search.Graph, m)
	for a := range m {
		if graph != nil {
			shortlists[a] = slices.Clone(graph[a])
		}
		for b := a + 1; b < m; b++ {
			missed := lost(e.echoes[pairAt(b, a)], 0, e.width()/2)
			if tests[0].Conditional < conditionalLevel || tests[0].Marginal < level || missed > nats {
				shortlists[a] = append(shortlists[a], b)
			}
			tests = tests[1:]
		}
	}
	return rules.Narrow(shortlists)
}

// likelihood is the Whittle likelihood of a child given its parents. A family has
// (2·parents + 1)·df/2 parameters, in the sense of the AIC.
type likelihood struct {
	band  Band
	plain bool
	// traces adds tr(f⁻¹·I), without which windows cannot be compared.
	traces  bool
	windows []*smoother
	alone   []fit
}

func newLikelihood(o Options, traces bool, windows []*smoother) *likelihood {
	l := &likelihood{band: o.Band, plain: o.PlainAIC, traces: traces, windows: windows}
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
		share := 2 * l.band.width()
		for k := range fits {
			c := base
			c.room = room.reset()
			if k > 0 {
				c = c.extend(f, q.Candidates[k-1])
			}
			parents := len(c.series)
			trial := fit{params: float64(2*parents+1) * w.df * share / 2, window: w}
			if !l.plain {
				trial.params += w.surcharge(q.Child, c.series, share)
			}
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

// surcharge is what parents cost beyond df and log T each: chance gains grow with a pair's dispersion.
func (sm *smoother) surcharge(child int, parents []int, share float64) (nats float64) {
	for _, parent := range parents {
		kappa := sm.dispersion(child, parent)
		nats += (kappa.lagged-1)*sm.df*share + (max(kappa.instant, kappa.lagged)-1)*math.Log(float64(sm.rows))
	}
	return nats
}

type aic struct{ plain bool }

func (aic) Info() sdk.Info { return sdk.Info{Kind: sdk.KindScorer, Name: "whittle_aic"} }

func (a aic) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	floats.SubTo(out, e.LogLik, e.Params)
	if !a.plain {
		num.AddScaled(out, -math.Log(e.Rows), e.Parents)
	}
	return nil
}
