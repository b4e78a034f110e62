package spectral

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Process learns spectral DAGs.
type Process struct {
	method      registry.Chosen[search.Method]
	constraints search.Constraints
}

// Info implements sdk.Family.
func (Process) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindProcess, Name: "spectral", Version: "1", Parts: []sdk.Kind{sdk.KindSearch},
		Summary: "a sparse spectrum (Bach and Jordan), set by the search", Options: []sdk.Option{
			{
				Name: "order", Doc: "consecutive lags, from the smallest on, that the prediction uses",
				Default: 12.0, Integer: true, Min: 0, Max: 256,
			},
			{
				Name: "smoothing", Doc: "one window for all, or the best for each family", Default: "family",
				Choices: []string{"global", "family"},
			},
			{
				Name: "penalty", Doc: "the AIC with log T for each parent, or the paper's plain one", Default: "corrected",
				Choices: []string{"corrected", "aic"},
			},
			{Name: "prewhiten", Doc: "take out each series' own autoregression before smoothing", Default: true},
			{Name: "low", Doc: "lowest frequency of the score, in cycles per step", Default: 0.0, Min: 0, Max: 0.5},
			{Name: "high", Doc: "highest frequency of the score", Default: 0.5, Min: 0, Max: 0.5},
		}}
}

// Compose implements sdk.Composer.
func (Process) Compose(parts sdk.Parts) (sdk.Process, error) {
	return Process{registry.First[search.Method](parts, sdk.KindSearch), search.Constraints(parts.Constraints)}, nil
}

// Lags implements sdk.Lagger.
func (Process) Lags(o sdk.Options, declared []int) []int {
	lags := slices.Clone(declared)
	for k := 0; k < o.Int("order") && len(declared) > 0; k++ {
		lags = append(lags, declared[0]+k)
	}
	slices.Sort(lags)
	return slices.Compact(lags)
}

func (p Process) options(o sdk.Options) (spectrum.Options, error) {
	band := spectrum.Band{Low: o.Float("low"), High: o.Float("high")}
	if band.Low >= band.High {
		return spectrum.Options{}, errors.New("the band's low frequency must be below its high one")
	}
	return spectrum.Options{
		PerFamily: o.Text("smoothing") == "family", PlainAIC: o.Text("penalty") == "aic", Band: band,
		Prewhiten: o.Bool("prewhiten"), Search: p.method, Constraints: p.constraints,
	}, nil
}

// Analyze is spectrum.Analyze with the process's options.
func (p Process) Analyze(ctx context.Context, o sdk.Options, data spectrum.Data) (*spectrum.Analysis, error) {
	options, err := p.options(o)
	if err != nil {
		return nil, err
	}
	return spectrum.Analyze(ctx, data, options)
}

type law struct {
	Regressions sdk.Linear `json:"regressions"`
	Graph       []sdk.Edge `json:"edges"`
}

func (l *law) Advance(r *sdk.Rows) error { return l.Regressions.Advance(r) }

func (l *law) Traits() sdk.Traits {
	return sdk.Traits{Linear: l.Regressions, Sparse: true, Edges: l.Graph, Note: spectrum.Note}
}

// Fit implements sdk.Process.
func (p Process) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	m, n := len(d.Names), len(d.Columns)
	if d.Initial { // first slices are no series, and have no spectrum
		return &law{linear.Shrunk(d.Moments(), n, d.Exogenous), []sdk.Edge{}}, nil
	}
	options, err := p.options(o)
	if err != nil {
		return nil, err
	}
	series := d.With(d.Columns[:m], d.Starts)
	dag, err := spectrum.Learn(ctx, series, options)
	if err != nil {
		return nil, err
	}
	var gaps []int
	for _, a := range slices.Concat([]int{0}, d.Lags) {
		for _, b := range slices.Concat([]int{0}, d.Lags) {
			gaps = append(gaps, max(a-b, 0))
		}
	}
	slices.Sort(gaps)
	gaps = slices.Compact(gaps)
	gammas := dag.Autocovariances(gaps)

	order, given := linear.DenseOrder(n, d.Exogenous)
	cov, mean := make([]float64, n*n), make([]float64, n)
	for a, first := range order {
		for b, second := range order[:a+1] {
			i, newer := d.Source(first)
			j, older := d.Source(second)
			if newer > older {
				i, j, newer, older = j, i, older, newer
			}
			k, _ := slices.BinarySearch(gaps, older-newer)
			cov[a*n+b] = gammas[k][i*m+j]
		}
		mean[a] = series.Moments().Mean[first%m]
	}
	factor, _ := num.Cholesky(cov, n)
	return &law{linear.Triangular(factor, mean, order, given, m), dag.Edges}, nil
}

// Load implements sdk.Process.
func (Process) Load(data []byte, variables, columns int) (sdk.Law, error) {
	l := &law{}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, err
	}
	return l, l.Regressions.Check(variables, columns)
}
