package spectrum

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/sdk"
)

// alpha is the chance of any false edge in the undirected graph.
const alpha = 0.01

// Analysis is all that the spectrum of some series shows.
type Analysis struct {
	*Matrix
	Names []string
	// Rate turns cycles per step into Hz. If it is 0, the output is in cycles per step.
	Rate  float64
	R, DF float64
	Tests []Test
	Graph graph.Graph
	// Bands are in cycles per step.
	Bands           []Band
	Autocovariances []*mat.Dense
	Association     *Association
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

// Analyze estimates the spectrum and learns its graphs. units holds the size of
// one unit of each of the design's variables, in which to report them.
func Analyze(ctx context.Context, d *sdk.Design, units []float64, prewhiten bool, o Options) (*Analysis, error) {
	const mostValues, mostLags = 300000, 20 // in each table
	e, err := New(ctx, d, prewhiten)
	if err != nil {
		return nil, err
	}
	m := len(d.Names)
	a := &Analysis{Names: d.Names, R: e.R(), DF: e.DF()}
	a.Matrix = e.Matrix(max(2*mostValues/(m*m), 64))
	// A series that the others nearly determine ties them all together.
	if m > 2 && !slices.ContainsFunc(a.Pairs, func(p Pair) bool { return Band{}.Mean(p.Partial) < 0.8 }) {
		return nil, singular(d.Names[m-1])
	}
	dag, err := e.Learn(ctx, o)
	if err != nil {
		return nil, err
	}
	a.Tests = e.Tests(o.Band, alpha)
	a.Graph = graph.Graph{Names: d.Names, Edges: dag.Edges, Note: Note}
	for j, power := range a.Power {
		floats.Scale(units[j]*units[j], power)
	}
	for _, p := range a.Pairs {
		for h := range p.Cross {
			p.Cross[h] = scale(p.Cross[h], units[p.A]*units[p.B])
		}
	}
	a.Autocovariances = Autocovariance(d, min(mostLags, mostValues/(m*m), e.longest-1))
	for _, gamma := range a.Autocovariances {
		gamma.Apply(func(i, j int, v float64) float64 { return v * units[i] * units[j] }, gamma)
	}
	a.Association, err = Associate(a.Autocovariances[0])
	return a, err
}

// Hz turns cycles per step into the unit of the output.
func (a *Analysis) Hz(frequency float64) float64 { return frequency * cmp.Or(a.Rate, 1) }

// Density turns a value of the spectrum into one-sided density per unit of Hz.
func (a *Analysis) Density(value float64) float64 { return 2 * value / cmp.Or(a.Rate, 1) }

// Tables returns the writers of the analysis's CSV files, by name.
func (a *Analysis) Tables() map[string]func(io.Writer) error {
	file := func(rows func(t *table.Writer), header ...string) func(io.Writer) error {
		return func(w io.Writer) error {
			t := table.NewWriter(w, header...)
			rows(t)
			return t.Flush()
		}
	}
	return map[string]func(io.Writer) error{
		"edges.csv":          file(a.edgeRows, "from", "to", "strength", "undirected", "confidence", "q"),
		"spectra.csv":        file(a.powerRows, "variable", "frequency", "density"),
		"coherence.csv":      file(a.coherenceRows, "a", "b", "frequency", "coherence", "partial_coherence", "phase"),
		"bands.csv":          file(a.bandRows, "a", "b", "band", "low", "high", "coherence", "partial_coherence"),
		"independence.csv":   file(a.testRows, "a", "b", "p_marginal", "p_conditional", "joined"),
		"autocovariance.csv": file(a.lagRows, "a", "b", "lag", "covariance"),
		"covariance.csv": file(a.covarianceRows, "a", "b", "covariance", "partial_covariance",
			"concentration", "A", "delta"),
	}
}

func (a *Analysis) edgeRows(t *table.Writer) {
	for _, e := range a.Graph.Edges {
		t.Text(e.From, e.To).Float(e.Strength).Bool(e.Undirected).Optional(e.Confidence).Optional(e.Q).End()
	}
}

func (a *Analysis) powerRows(t *table.Writer) {
	for j, power := range a.Power {
		for h, value := range power {
			t.Text(a.Names[j]).Float(a.Hz(a.Frequencies[h]), a.Density(value)).End()
		}
	}
}

func (a *Analysis) coherenceRows(t *table.Writer) {
	for _, p := range a.Pairs {
		for h, frequency := range a.Frequencies {
			t.Text(a.Names[p.A], a.Names[p.B]).Short(a.Hz(frequency), p.Coherence[h], p.Partial[h],
				math.Atan2(imag(p.Cross[h]), real(p.Cross[h]))).End()
		}
	}
}

func (a *Analysis) bandRows(t *table.Writer) {
	for _, p := range a.Pairs {
		for _, b := range a.Bands {
			t.Text(a.Names[p.A], a.Names[p.B], b.Name).Short(a.Hz(b.Low), a.Hz(b.High),
				b.Mean(p.Coherence), b.Mean(p.Partial)).End()
		}
	}
}

func (a *Analysis) testRows(t *table.Writer) {
	for k, p := range a.Pairs {
		t.Text(a.Names[p.A], a.Names[p.B]).Float(a.Tests[k].Marginal, a.Tests[k].Conditional).Bool(a.Tests[k].Joined).End()
	}
}

func (a *Analysis) lagRows(t *table.Writer) {
	for lag, gamma := range a.Autocovariances {
		for i, first := range a.Names {
			for j, second := range a.Names {
				t.Text(first, second).Int(lag).Float(gamma.At(i, j)).End()
			}
		}
	}
}

func (a *Analysis) covarianceRows(t *table.Writer) {
	s := a.Association
	for i, first := range a.Names {
		for j, second := range a.Names {
			delta := 0.0
			if i == j {
				delta = s.Delta[i]
			}
			t.Text(first, second).Float(a.Autocovariances[0].At(i, j), s.Partial.At(i, j),
				s.Concentration.At(i, j), s.A.At(i, j), delta).End()
		}
	}
}
