package dense

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// gaussianProcess is the dense Gaussian copula.
type gaussianProcess struct{ loader }

// studentProcess is the dense t copula.
type studentProcess struct{ loader }

func info(name, summary string) sdk.Info {
	return sdk.Info{Kind: sdk.KindProcess, Name: name, Version: "1", Summary: summary, Options: []sdk.Option{
		{
			Name: "shrinkage", Doc: "weight on equal correlations; -1 chooses it by cross-validation",
			Default: -1.0, Min: -1, Max: 1,
		},
		{Name: "dcc", Doc: "let the correlations follow recent rows", Default: false},
		{
			Name: "dcc_limit", Doc: "most variables for dcc, which factors a matrix for each row; more keep fixed correlations",
			Default: 20000.0, Integer: true, Min: 0, Max: 20000,
		},
	}}
}

// Info implements sdk.Family.
func (gaussianProcess) Info() sdk.Info {
	return info("gaussian", "every variable may depend on every other (a Gaussian copula)")
}

// Info implements sdk.Family.
func (studentProcess) Info() sdk.Info {
	return info("student", "every variable may depend on every other, with extremes that come together (a t copula)")
}

// Fit implements sdk.Process.
func (gaussianProcess) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	l, s := newLaw(o, d)
	m := d.Moments()
	l.Covariance = s.shrink(num.Submatrix(nil, m.Cov, len(m.Mean), l.Order), d.Pick(l.Order, 0, d.Rows()))
	for _, column := range l.Order {
		l.Mean = append(l.Mean, m.Mean[column])
	}
	return l.complete(ctx, o, d, s)
}

// Fit implements sdk.Process.
func (studentProcess) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	l, s := newLaw(o, d)
	asked, calls := s.weight, 0
	l.Mean = make([]float64, len(l.Order))
	l.Covariance, l.Nu = mvt.Fit(d.Pick(l.Order, 0, d.Rows()), l.Given, 0, func(columns [][]float64) []float64 {
		calls++
		if calls == 2 { // choose again, now that outliers are weighted down
			s.weight = asked
		}
		return s.shrink(mvt.Correlation(columns), columns)
	})
	return l.complete(ctx, o, d, s)
}

func newLaw(o sdk.Options, d *sdk.Design) (*law, *shrinker) {
	l := &law{Variables: len(d.Names)}
	l.Order, l.Given = linear.DenseOrder(len(d.Columns), d.Exogenous)
	s := &shrinker{order: l.Order, given: l.Given, variables: l.Variables, weight: o.Float("shrinkage")}
	if d.Initial && d.Rows() < 10*len(d.Columns) {
		s.weight = -1
	}
	return l, s
}

func (l *law) complete(ctx context.Context, o sdk.Options, d *sdk.Design, s *shrinker) (sdk.Law, error) {
	l.Shrinkage = s.weight
	if !l.prepare() {
		return nil, fmt.Errorf("the covariance of %d columns over %d rows is singular: there are too few rows, or some "+
			"columns determine another; use shrinkage or a network", len(l.Order), d.Rows())
	}
	if modelled := len(l.Order) - l.Given; o.Bool("dcc") && !d.Initial && modelled > 1 && modelled <= o.Int("dcc_limit") {
		l.fitDynamics(ctx, d)
	}
	return l, ctx.Err()
}

type loader struct{}

// Load implements sdk.Process.
func (loader) Load(data []byte, variables, columns int) (sdk.Law, error) {
	l := &law{}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, err
	}
	valid := l.Variables == variables && slices.Equal(slices.Sorted(slices.Values(l.Order)), num.Indices(columns)) &&
		len(l.Mean) == columns && len(l.Covariance) == columns*columns && l.Given >= columns-variables && l.Given < columns &&
		slices.Max(l.Order[columns-variables:]) < variables && (l.Nu == 0 || l.Nu >= 1 && l.Nu <= 2*mvt.MostNu) &&
		l.Reaction >= 0 && l.Reaction <= l.Persistence && l.Persistence < 1
	if !valid || !l.prepare() {
		return nil, errors.New("the dense process is malformed")
	}
	return l, nil
}
