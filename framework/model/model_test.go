package model_test

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

func choice(text string) dcbn.Choice { return check.Must(registry.ParseChoice(text)) }

// configs has every built-in family at least once.
var configs = map[string]dcbn.Config{
	"default": {},
	"paper":   {Marginals: dcbn.Marginal("histogram"), Scorer: choice("bic"), Search: choice("tabu")},
	"t network": {
		Marginals: dcbn.Marginal("kde"), Copulas: []dcbn.Choice{choice("student")}, Scorer: choice("aic"), Lags: []int{1, 2},
	},
	"mixed": {
		Marginals: dcbn.Marginal("auto"), Copulas: []dcbn.Choice{choice("gaussian"), choice("student")},
		Scorer: choice("heldout"),
	},
	"garch": {
		Filters: []dcbn.Choice{choice("garch")}, Marginals: dcbn.Marginal("student"), Process: choice("gaussian:dcc=true"),
	},
	"ewma": {Filters: []dcbn.Choice{choice("ewma")}, Process: choice("gaussian"), Lags: []int{2}},
	"volatility": {
		Filters: []dcbn.Choice{choice("volatility")}, Marginals: dcbn.Marginal("skew_student"),
		Process: choice("student:dcc=true"), Lags: []int{2},
	},
	"a chain":  {Filters: []dcbn.Choice{choice("volatility"), choice("garch:order=0")}},
	"latent":   {Filters: []dcbn.Choice{choice("volatility")}, NoPointMasses: true},
	"dense t":  {Process: choice("student"), Lags: []int{}},
	"spectral": {Process: choice("spectral:order=3")},
}

func eachConfig(t *testing.T, test func(t *testing.T, config dcbn.Config)) {
	for name, config := range configs {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, config) })
	}
}

// rainy has two variables, of which the second is often 0.
func rainy(rows int, seed uint64) *dataset.Set {
	set := synth.Process{
		Variables: 2, Edges: []synth.Edge{{Lag: 1, Weight: 0.6}, {To: 1, Weight: 0.7}, {From: 1, To: 1, Lag: 2, Weight: 0.3}},
	}.Sample(rows, seed)
	for i, x := range set.Columns[1] {
		set.Columns[1][i] = math.Round(10*max(x, 0)) / 10
	}
	return set
}

func last(set *dataset.Set, rows int) *dataset.Set {
	return dataset.New(set.Names, num.Clone(num.Rows(set.Columns, set.Rows()-rows, set.Rows())))
}

// The density of the next row is integrated on a grid that is fine in the bulk,
// reaches far out, and has a node at each edge of a point mass's cell or a bin.
func TestConditionalDensitiesIntegrateToOne(t *testing.T) {
	eachConfig(t, func(t *testing.T, config dcbn.Config) {
		set := rainy(600, 1)
		m := check.Must(dcbn.Fit(t.Context(), set, config))
		history := last(set, 6)
		var edges [2][]float64
		for j := range edges {
			for k := -100; k <= 100; k++ {
				edges[j] = append(edges[j], math.Sinh(float64(k)/20))
			}
			for _, mass := range m.Variables[j].Masses {
				edges[j] = append(edges[j], mass.Low, mass.High)
			}
			for k, p := 0, m.Variables[j].Params; slices.Contains([]string{"histogram", "kde"}, m.Variables[j].Marginal) &&
				k <= len(p)-4; k++ {
				edges[j] = append(edges[j], p[0]+float64(k)*p[1])
			}
			slices.Sort(edges[j])
			edges[j] = slices.Compact(edges[j])
		}
		total := 0.0
		for a := 1; a < len(edges[0]); a++ {
			grid := &dataset.Set{Names: set.Names, Columns: make([][]float64, 2)}
			for b := 1; b < len(edges[1]); b++ {
				grid.Sequences = append(grid.Sequences, dataset.Sequence{Start: grid.Rows(), End: grid.Rows() + 7})
				for j, k := range []int{a, b} {
					grid.Columns[j] = append(append(grid.Columns[j], history.Columns[j]...), (edges[j][k-1]+edges[j][k])/2)
				}
			}
			for b, bits := range num.Thin([][]float64{check.Must(m.Score(t.Context(), grid)).Bits}, 6, 7)[0] {
				total += math.Exp2(bits) * (edges[0][a] - edges[0][a-1]) * (edges[1][b+1] - edges[1][b])
			}
		}
		check.Near(t, "integral", total, 1, 0.015)
	})
}

func TestASavedModelScoresAsItDidAndWritesTheSameFile(t *testing.T) {
	eachConfig(t, func(t *testing.T, config dcbn.Config) {
		m := check.Must(dcbn.Fit(t.Context(), synth.Hide(rainy(400, 1), 0.01, 1), config))
		held := synth.Hide(rainy(100, 2), 0.02, 2)
		var first, second bytes.Buffer
		check.NoError(t, m.Write(&first))
		loaded := check.Must(model.Parse(first.Bytes(), dcbn.Builtins()))
		check.NoError(t, loaded.Write(&second))
		if !slices.Equal(check.Must(m.Score(t.Context(), held)).Bits, check.Must(loaded.Score(t.Context(), held)).Bits) ||
			first.String() != second.String() {
			t.Error("the loaded model differs")
		}
	})
}

// A row changes no density before it, nor any within the smallest lag after it.
func TestModelsAreCausal(t *testing.T) {
	eachConfig(t, func(t *testing.T, config dcbn.Config) {
		set := synth.Returns(3, 400, 1)
		m := check.Must(dcbn.Fit(t.Context(), set, config))
		changed := last(set, 400)
		changed.Columns[1][300] = 0.2
		before := check.Must(m.Score(t.Context(), set)).Bits
		after := check.Must(m.Score(t.Context(), changed)).Bits
		if end := 300 + m.Config.MinLag; !slices.Equal(before[:300], after[:300]) || before[300] == after[300] ||
			!slices.Equal(before[301:end], after[301:end]) {
			t.Error("the change reached the wrong rows")
		}
	})
}

// Scoring a model's own draws must give back standard normal innovations.
func TestDrawsAgreeWithTheDensity(t *testing.T) {
	eachConfig(t, func(t *testing.T, config dcbn.Config) {
		m := check.Must(dcbn.Fit(t.Context(), rainy(600, 1), config))
		tolerance := 0.04
		if config.NoPointMasses { // a draw follows its parent's latent value, and a score only that one's cell
			tolerance = 0.08
		}
		drawn := dataset.New(m.Names(), check.Must(m.Start(1, num.Random(1, 0)).Draw(6000)))
		for _, w := range check.Must(m.Diagnose(t.Context(), drawn, 5)).Innovation {
			mean, deviation := num.MeanDeviation(w)
			check.Near(t, "mean", mean, 0, 0.05)
			check.Near(t, "deviation", deviation, 1, tolerance)
			check.Near(t, "autocorrelation", num.Dot(w[m.Config.MinLag:], w)/6000, 0, 0.05)
		}
		if slices.Min(drawn.Columns[1]) != 0 {
			t.Errorf("the least rain is %v", slices.Min(drawn.Columns[1]))
		}
	})
}

func TestHardDataScoreFinitely(t *testing.T) {
	hard := map[string]func(x []float64){
		"a long run of equal values": func(x []float64) { num.Fill(x[100:260], x[100]) },
		"a split":                    func(x []float64) { x[200] = -0.69 },
		"a near-unit root": func(x []float64) {
			for i := 1; i < len(x); i++ {
				x[i] += 0.9999 * x[i-1]
			}
		},
	}
	eachConfig(t, func(t *testing.T, config dcbn.Config) {
		for name, spoil := range hard {
			set, held := synth.Returns(3, 400, 1), synth.Returns(3, 400, 2)
			spoil(set.Columns[0])
			spoil(held.Columns[0])
			held.Columns[1][350], held.Columns[2][350] = 1e4, -1e4 // a million deviations
			m, err := dcbn.Fit(t.Context(), set, config)
			if err == nil {
				_, err = m.Score(t.Context(), held) // which fails unless every score is finite
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestNormalMarginalsGiveLeastSquares(t *testing.T) {
	const rows = 500
	set := rainy(rows, 3)
	config := dcbn.Config{Marginals: dcbn.Marginal("normal"), Search: choice("greedy:max_parents=2"), Plain: true}
	config.Constraints.Require = []string{"v0000 -> v0001"}
	scores := check.Must(check.Must(dcbn.Fit(t.Context(), set, config)).Score(t.Context(), set))

	design := mat.NewDense(rows-1, 3, nil)
	y := mat.NewVecDense(rows-1, set.Columns[1][1:])
	for i := range rows - 1 {
		design.SetRow(i, []float64{1, set.Columns[0][i+1], set.Columns[0][i]})
	}
	var weights, residual mat.VecDense
	check.NoError(t, weights.SolveVec(design, y))
	residual.MulVec(design, &weights)
	residual.SubVec(y, &residual)
	deviation := mat.Norm(&residual, 2) / math.Sqrt(rows-1)
	for i := range rows - 1 {
		check.Near(t, "log density", scores.Marginal[1][i+1]+scores.Dependence[1][i+1],
			num.LogNormal(residual.AtVec(i)/deviation)-math.Log(deviation), 1e-9)
	}
}

func ends(edges []sdk.Edge) []sdk.Edge {
	edges = slices.Clone(edges)
	for k := range edges {
		edges[k].Strength, edges[k].Weight, edges[k].Q = 0, nil, nil
	}
	return edges
}

func TestAKnownNetworkIsRecoveredWhateverTheColumnsOrderUnitsOrCores(t *testing.T) {
	truth := synth.Sparse(30, 1)
	set := synth.Distort(truth.Sample(4000, 1))
	edges := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{})).Edges()
	check.Near(t, "F1", truth.F1(edges, true), 1, 0.01)
	check.Near(t, "F1 with a tenth missing",
		truth.F1(check.Must(dcbn.Fit(t.Context(), synth.Hide(set, 0.1, 1), dcbn.Config{})).Edges(), true), 1, 0.05)

	other := check.Must(last(set, 4000).Select(num.Pick(set.Names, num.Random(1, 0).Perm(30))))
	for j, column := range other.Columns {
		for i := range column {
			column[i] = column[i]*math.Pow(10, float64(j%7-3)) + 5
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !slices.Equal(ends(edges), ends(check.Must(dcbn.Fit(t.Context(), other, dcbn.Config{})).Edges())) {
		t.Error("the edges differ")
	}
}

func TestSmoothIndependentSeriesAreNotJoined(t *testing.T) {
	set := synth.Independent(20, 0.99).Sample(5000, 1)
	between := func(config dcbn.Config) int {
		return len(slices.DeleteFunc(check.Must(dcbn.Fit(t.Context(), set, config)).Edges(), func(e sdk.Edge) bool {
			return e.From == e.To
		}))
	}
	near := between(dcbn.Config{})
	far := between(dcbn.Config{Lags: []int{20}})
	plain := between(dcbn.Config{Lags: []int{20}, Scorer: choice("bic")})
	if near > 5 || far > 5 || plain < 30 {
		t.Errorf("%d false edges at lag 1 and %d at lag 20, where plain BIC has %d", near, far, plain)
	}
}

// Particles must agree with the exact engine. A t copula with the most degrees of
// freedom is Gaussian for this purpose, and takes the other road.
func TestParticlesIntegrateGapsOut(t *testing.T) {
	set := synth.Sparse(4, 1).Sample(20000, 1)
	held := synth.Hide(synth.Sparse(4, 1).Sample(400, 2), 0.15, 1)
	var means []float64
	for _, process := range []string{"gaussian", "student"} {
		scores := check.Must(check.Must(dcbn.Fit(t.Context(), set,
			dcbn.Config{Marginals: dcbn.Marginal("normal"), Process: choice(process)})).Score(t.Context(), held))
		means = append(means, num.Sum(scores.Bits)/400)
		if scores.Sampled != (process == "student") {
			t.Errorf("%s: sampled is %v", process, scores.Sampled)
		}
	}
	check.Near(t, "bits per step", means[1], means[0], 0.02)
}

// At lag 3 a sequence with gaps is scored as three. Its rows before the first gap
// must score as they do in one.
func TestPhasesChangeNoScore(t *testing.T) {
	set := synth.Returns(3, 500, 1)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{
		Lags: []int{3, 6}, Filters: []dcbn.Choice{choice("garch")}, Process: choice("student:dcc=true"),
	}))
	gappy := last(set, 500)
	gappy.Columns[1][400] = math.NaN()
	whole := check.Must(m.Score(t.Context(), set)).Bits
	got := check.Must(m.Score(t.Context(), gappy)).Bits
	for row := range whole {
		if row < 400 || row%3 != 1 {
			check.Near(t, "bits", got[row], whole[row], 1e-12)
		}
	}
}

func TestDataThatCannotBeModelledGetOneMessage(t *testing.T) {
	x := synth.Independent(12, 0).Sample(8, 1)
	few := func(columns ...[]float64) *dataset.Set { return dataset.New(x.Names[:len(columns)], columns) }
	for _, c := range []struct {
		set    *dataset.Set
		config dcbn.Config
		want   string
	}{
		{few(make([]float64, 8)), dcbn.Config{}, `"v0000" does not vary`},
		{few(num.Unknown(1, 8)[0]), dcbn.Config{}, `"v0000" does not vary`},
		{x, dcbn.Config{Bounds: []string{"v0001=0..1"}}, `"v0001" holds`},
		{x, dcbn.Config{Bounds: []string{"v0001=1..0"}}, "COLUMN=LOW..HIGH"},
		{few(append(x.Columns[0][:7:7], math.Inf(1))), dcbn.Config{}, "infinite"},
		{x, dcbn.Config{Lags: []int{9}}, "have the 9 earlier rows"},
		{x, dcbn.Config{Process: choice("gaussian:shrinkage=0")}, "singular"},
		{x, dcbn.Config{Process: choice("gaussian"), Search: choice("tabu")}, "is dense"},
		{x, dcbn.Config{Lags: []int{1}, MinLag: 2}, "smallest lag"},
		{few(), dcbn.Config{}, "no data"},
	} {
		_, err := dcbn.Fit(t.Context(), c.set, c.config)
		check.Error(t, err, c.want)
	}
	// More columns than rows are no obstacle to anything else.
	for name, config := range configs {
		if m, err := dcbn.Fit(t.Context(), x, config); name != "spectral" {
			check.NoError(t, err)
			check.Must(m.Score(t.Context(), synth.Independent(12, 0).Sample(8, 2)))
		}
	}
}

func TestG0ComesFromTheFirstSlicesOfManySequences(t *testing.T) {
	set := synth.Independent(2, 0).Sample(3000, 1)
	var spans []dataset.Span
	for start := 0; start < 3000; start += 10 { // only first rows are dependent
		set.Columns[1][start] = 0.8*set.Columns[0][start] + 0.6*set.Columns[1][start]
		spans = append(spans, dataset.Span{Start: start, End: start + 10})
	}
	m := check.Must(dcbn.Fit(t.Context(), set.Take(spans...), dcbn.Config{}))
	if first := check.Must(m.Graph(true)).Edges; m.InitialFrom != "first slices" ||
		len(first) != 1 || len(m.Edges()) != 0 {
		t.Errorf("G0 from %s has %v, and the transitions %v", m.InitialFrom, first, m.Edges())
	}
}

func TestAutoFindsChangingScaleAndKeepsUpOnGaussianData(t *testing.T) {
	bits := func(config dcbn.Config, train, held *dataset.Set) (float64, *dcbn.Model) {
		m := check.Must(dcbn.Fit(t.Context(), train, config))
		return check.Must(m.Score(t.Context(), held)).Mean(model.Steps(held, 3)) / float64(len(held.Names)), m
	}
	baselines := dcbn.NewCatalog(dcbn.Builtins()).Baselines
	train := synth.Returns(4, 1500, 1)
	held := synth.Returns(4, 3000, 2)
	auto, m := bits(dcbn.Config{Auto: true}, train, held)
	if plain, _ := bits(dcbn.Config{Plain: true}, train, held); len(m.Filters) == 0 || auto < plain+0.05 {
		t.Errorf("auto chose %s, with %v bits against %v unfiltered", m.Description, auto, plain)
	}
	train = synth.Sparse(4, 1).Sample(1500, 1)
	held = synth.Sparse(4, 1).Sample(3000, 2)
	auto, m = bits(dcbn.Config{Auto: true, Search: dcbn.Choice{}.Set("max_parents", 5)}, train, held)
	if best, _ := bits(baselines["dbn"], train, held); auto < best-0.02 ||
		m.Config.Search.Options.Int("max_parents") != 5 {
		t.Errorf("auto chose %s, with %v bits against the DBN's %v", m.Description, auto, best)
	}
}

func TestPointMasses(t *testing.T) {
	normal := synth.Independent(1, 0).Sample(5000, 1).Columns[0]
	for name, c := range map[string]struct {
		transform func(float64) float64
		want      []float64
	}{
		"continuous":     {func(x float64) float64 { return x }, nil},
		"finely rounded": {func(x float64) float64 { return math.Round(8 * x) }, nil},
		"clipped":        {func(x float64) float64 { return min(max(x, -2), 2) }, []float64{-2, 2}},
		"few zeros":      {func(x float64) float64 { return x * min(math.Floor(50*math.Abs(x)), 1) }, nil},
		"many zeros":     {func(x float64) float64 { return x * min(math.Floor(5*math.Abs(x)), 1) }, []float64{0}},
		"counts":         {func(x float64) float64 { return min(math.Floor(math.Abs(x)), 2) }, []float64{0, 1, 2}},
	} {
		var x, got []float64
		for _, value := range normal {
			x = append(x, c.transform(value))
		}
		for _, mass := range kind.PointMasses(x) {
			got = append(got, mass.Value)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: masses at %v, want %v", name, got, c.want)
		}
	}
}
