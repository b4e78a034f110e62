package factor

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// mostFactors bounds the option, and what a model file may hold.
const mostFactors = 200

// mostDrifts bounds the loadings that drift beyond the market's, as each path holds them.
const mostDrifts = 1000

// Process is the family.
type Process struct{}

// Info implements sdk.Family.
func (Process) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindProcess, Name: "factor", Version: "2",
		Summary: "common factors whose volatility moves, led by a skewed market; for returns",
		Options: []sdk.Option{
			{Name: "factors", Doc: "most factors to keep", Default: 40.0, Integer: true, Min: 1, Max: mostFactors},
		},
	}
}

// Lags implements sdk.Lagger. All that the law knows of the past is in its state.
func (Process) Lags(sdk.Options, []int) []int { return []int{} }

// Fit implements sdk.Process.
func (Process) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	z := d.Columns[:len(d.Names)]
	l := &law{Tails: tails(z)}
	l.Order, l.Given = linear.DenseOrder(len(z), d.Exogenous)
	y, table := num.Clone(z), newTable(l.Tails)
	for _, column := range y {
		for i, score := range column {
			column[i] = table.Value(score)
		}
	}
	c, err := decompose(y, l.Tails, o.Int("factors"))
	if err != nil {
		return nil, err
	}
	l.Units = rounded(c.units)
	for _, loadings := range c.loadings {
		l.Loadings = append(l.Loadings, rounded(loadings))
	}
	l.Drifting = min(len(l.Loadings), max(mostDrifts/len(z), 1))
	l.prepare()
	newHistory(l, y, d, c.optimism).fit(ctx)
	l.Copula = true
	l.prepare()
	return l, ctx.Err()
}

// tails returns the ν of a t copula of a few variables from all over z.
func tails(z [][]float64) float64 {
	const enough, alone, least = 12, 8, 3
	if len(z) == 1 || len(z[0]) < 5*enough {
		return alone
	}
	some := make([][]float64, min(len(z), enough))
	for k := range some {
		some[k] = z[k*len(z)/len(some)]
	}
	_, nu := mvt.Fit(some, 0, 0, mvt.Correlation)
	return max(nu, least)
}

// rounded keeps six digits of x, which makes a model file a third as long.
func rounded(x []float64) []float64 {
	for i, value := range x {
		x[i], _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 5, 64), 64)
	}
	return x
}

// Migrate implements sdk.Migrator. A law of version 1 is one that is no Copula.
func (Process) Migrate(version string, p sdk.Params) (sdk.Params, error) {
	if version != "1" {
		return nil, sdk.ErrUnsupported
	}
	return p, nil
}

// Load implements sdk.Process.
func (Process) Load(data []byte, variables, _ int) (sdk.Law, error) {
	l := &law{}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, err
	}
	if !l.valid(variables) {
		return nil, errors.New("the factor process is malformed")
	}
	l.prepare()
	return l, nil
}

func within(x, low, high float64) bool { return x >= low && x <= high }
