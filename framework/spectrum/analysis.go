package spectrum

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/sdk"
)

// Analysis is all that the spectrum of some series shows.
type Analysis struct {
	*Matrix
	Names []string
	// Rate turns cycles per step into Hz. If it is 0, the output is in cycles per step.
	Rate float64
	// R is the width of the window, in Fourier frequencies of all the rows, and DF its degrees of freedom.
	R, DF float64
	Tests []Test
	Graph graph.Graph
	// Bands are in cycles per step.
	Bands           []Band
	Autocovariances []*mat.Dense
	Association     *Association
	// Evoked says that Tests, Graph and Directed are of what is left of each trial by their mean.
	Evoked bool

	autoregression *autoregression
}

// OutputRate is the Rate of the analysis of data with this many rows a second. Hz
// would be of no use for rows more than a minute apart.
func OutputRate(rate float64) float64 {
	if math.Round(1/rate) > 60 {
		return 0
	}
	return rate
}

// DefaultBands are the usual ones of EEG where the rate reaches them, and
// otherwise thirds of the range.
func DefaultBands(rate float64) []Band {
	if rate < 80 {
		return []Band{{"low", 0, 1.0 / 6}, {"middle", 1.0 / 6, 1.0 / 3}, {"high", 1.0 / 3, 0.5}}
	}
	return []Band{{"delta", 1 / rate, 4 / rate}, {"theta", 4 / rate, 8 / rate}, {"alpha", 8 / rate, 13 / rate},
		{"beta", 13 / rate, 30 / rate}, {"gamma", 30 / rate, min(80/rate, 0.5)}}
}

// Data are the series of an analysis.
type Data struct {
	Design *sdk.Design
	// Units holds the size of one unit of each variable, in which to report it.
	Units []float64
	// Induced and Inflation, unless nil, come from the function Induced.
	Induced   *sdk.Design
	Inflation float64
}

// Analyze estimates the spectrum and learns its graphs.
func Analyze(ctx context.Context, data Data, o Options) (*Analysis, error) {
	const mostValues, mostLags = 300000, 20 // in each table
	ctx, advance := progress.Start(ctx, 4)
	d, m := data.Design, len(data.Units)
	e, err := newEstimate(ctx, d, o.Prewhiten, 1)
	if err != nil {
		return nil, err
	}
	advance(1)
	a := &Analysis{Names: d.Names, R: e.r, DF: e.df, Matrix: e.matrix(max(2*mostValues/(m*m), 64))}
	// A series that the others nearly determine ties them all together.
	if m > 2 && !slices.ContainsFunc(a.Pairs, func(p Pair) bool { return Band{}.Mean(p.Partial) < 0.8 }) {
		return nil, singular(d.Names[m-1])
	}
	a.rescale(data.Units)
	lags, order := min(mostLags, mostValues/(m*m), e.longest-1), e.longestOrder()
	pieces := allCentred(d)
	products := laggedProducts(pieces, max(lags, order))
	a.Autocovariances = covariances(products[:lags+1], data.Units, d.Rows())
	if a.Association, err = Associate(a.Autocovariances[0]); err != nil {
		return nil, err
	}
	advance(1)

	a.Evoked = data.Induced != nil
	if a.Evoked {
		if e, err = newEstimate(ctx, data.Induced, o.Prewhiten, data.Inflation); err != nil {
			return nil, err
		}
		pieces = allCentred(data.Induced)
		products = laggedProducts(pieces, order)
	}
	a.autoregression = newAutoregression(e.sample, pieces, products[:order+1])
	a.Tests = e.tests(o.Band)
	advance(1)
	dag, err := e.learn(ctx, o, a.Tests)
	if err != nil {
		return nil, err
	}
	a.Graph = graph.Graph{Names: d.Names, Edges: dag.Edges, Note: Note}
	advance(1)
	return a, nil
}

func (x *Matrix) rescale(units []float64) {
	for j, power := range x.Power {
		floats.Scale(units[j]*units[j], power)
	}
	for _, p := range x.Pairs {
		cmplxs.ScaleReal(units[p.A]*units[p.B], p.Cross)
	}
}

// Hz turns cycles per step into the unit of the output.
func (a *Analysis) Hz(frequency float64) float64 { return frequency * cmp.Or(a.Rate, 1) }

// Density turns a value of the spectrum into one-sided density per unit of Hz.
func (a *Analysis) Density(value float64) float64 { return 2 * value / cmp.Or(a.Rate, 1) }
