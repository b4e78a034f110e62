package host

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// describe returns a proxy for each of the plugin's families.
func (p *process) describe() ([]sdk.Family, error) {
	head, _, err := (&remote{process: p}).do(call{method: wire.Method_DESCRIBE, room: into()})
	if err != nil {
		return nil, err
	}
	p.keepStreams(min(int(head.Streams), runtime.GOMAXPROCS(0)))
	var descriptions []wire.Description
	if err := json.Unmarshal(head.Json, &descriptions); err != nil {
		return nil, p.errorf("describes its families badly: %w", err)
	}
	if len(descriptions) == 0 {
		return nil, p.errorf("offers no family")
	}
	families := make([]sdk.Family, len(descriptions))
	for k, d := range descriptions {
		if _, err := d.Complete(nil); err != nil {
			return nil, p.errorf("declares a bad option: %w", err)
		}
		switch r := (&remote{p, k, d.Info}); {
		case d.Kind == sdk.KindMarginal:
			families[k] = marginal{r}
		case d.Kind == sdk.KindCopula && d.PairOnly:
			families[k] = newHostedVine(pair{r, d.Bounds})
		case d.Kind == sdk.KindCopula && d.Bounds != nil:
			families[k] = pairCopula{copula{r}, d.Bounds}
		case d.Kind == sdk.KindCopula:
			families[k] = copula{r}
		case d.Kind == sdk.KindScorer:
			families[k] = scorer{r}
		case d.Kind == sdk.KindFilter && d.Adapter:
			families[k] = adapter{filter{r, d.ReadsKnown}}
		case d.Kind == sdk.KindFilter:
			families[k] = filter{r, d.ReadsKnown}
		default:
			return nil, p.errorf("offers %q as a %q; a plugin serves marginals, copulas, scorers and filters", d.Name, d.Kind)
		}
	}
	return families, nil
}

// column makes a call that maps parameters and columns to one column.
func (r *remote) column(method wire.Method, out, p, first []float64, others ...[]float64) error {
	place := func(i int) string { return fmt.Sprintf("at %.6g", first[i]) }
	return r.fill(call{method: method, in: append([][]float64{p, first}, others...), place: place}, out)
}

type marginal struct{ *remote }

func (m marginal) Fit(o sdk.Options, x []float64) (sdk.Params, error) {
	return m.params(wire.Method_MARGINAL_FIT, wire.Settings{Options: o}, x)
}

func (m marginal) LogDensity(p sdk.Params, x, out []float64) error {
	return m.column(wire.Method_MARGINAL_LOG_DENSITY, out, p, x)
}

func (m marginal) Normalize(p sdk.Params, x, z []float64) error {
	return m.column(wire.Method_MARGINAL_NORMALIZE, z, p, x)
}

func (m marginal) Invert(p sdk.Params, z, x []float64) error {
	return m.column(wire.Method_MARGINAL_INVERT, x, p, z)
}

type copula struct{ *remote }

func (c copula) Fit(o sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	return c.params(wire.Method_COPULA_FIT, wire.Settings{Options: o}, append([][]float64{child}, parents...)...)
}

func (c copula) LogDensity(p sdk.Params, child []float64, parents [][]float64, out []float64) error {
	return c.column(wire.Method_COPULA_LOG_DENSITY, out, p, child, parents...)
}

func (c copula) Normalize(p sdk.Params, child []float64, parents [][]float64, w []float64) error {
	return c.column(wire.Method_COPULA_NORMALIZE, w, p, child, parents...)
}

func (c copula) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	return c.column(wire.Method_COPULA_INVERT, child, p, w, parents...)
}

// Bind sends the design once. Queries then name its columns.
func (c copula) Bind(o sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := likelihood{c.remote, c.process.handles.Add(1), d.Rows()}
	settings := wire.Settings{Options: o, Names: d.Names, Lags: d.Lags, Starts: d.Starts, Validation: d.Validation}
	if err := c.fill(call{
		method: wire.Method_COPULA_BIND, handle: l.handle, settings: settings, in: d.Columns,
	}); err != nil {
		return nil, err
	}
	return l, nil
}

type likelihood struct {
	*remote
	handle uint64
	rows   int
}

func (l likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	return l.fill(call{
		method: wire.Method_COPULA_EXTEND, handle: l.handle, work: l.rows * (2 + len(q.Parents)) * (1 + len(q.Candidates)),
		settings: wire.Settings{Child: q.Child, Parents: q.Parents, Candidates: q.Candidates},
	}, out.LogLik, out.Validation, out.Params)
}

func (l likelihood) Close() error {
	return l.fill(call{method: wire.Method_COPULA_CLOSE, handle: l.handle})
}

// pairCopula is a vine that runs in the plugin. It shows its pair to sdktest.
type pairCopula struct {
	copula
	bounds []vine.Bound
}

func (c pairCopula) Pair() vine.Pair { return pair{c.remote, c.bounds} }

type pair struct {
	*remote
	bounds []vine.Bound
}

func (p pair) Bounds() []vine.Bound { return p.bounds }

func (p pair) Start(tau float64) ([]float64, error) {
	return p.params(wire.Method_PAIR_START, wire.Settings{}, []float64{tau})
}

func (p pair) LogDensity(theta []float64, u, v vine.Uniform, out []float64) error {
	return p.evaluate(wire.Method_PAIR_LOG_DENSITY, theta, u, v, out)
}

func (p pair) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	return p.evaluate(wire.Method_PAIR_LOG_CONDITIONAL, theta, u, v, out)
}

func (p pair) evaluate(method wire.Method, theta []float64, u, v vine.Uniform, out []float64) error {
	return p.fill(call{
		method: method, in: [][]float64{theta, u.U, u.Rest, u.Log, u.LogRest, v.U, v.Rest, v.Log, v.LogRest},
		place: func(i int) string { return vine.Place(theta, u, v, i) },
	}, out)
}

type scorer struct{ *remote }

func (s scorer) Score(o sdk.Options, e sdk.Evidence, out []float64) error {
	in := [][]float64{{e.Rows, e.EffectiveRows, e.Candidates}, e.LogLik, e.Validation, e.Params, e.Parents}
	return s.fill(call{method: wire.Method_SCORER_SCORE, settings: wire.Settings{Options: o}, in: in}, out)
}
