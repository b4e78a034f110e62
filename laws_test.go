package dcbn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// These tests hold the laws of docs/architecture.md, on seeded data of several kinds and for each way to get a model.

// world is a kind of data. Its series are named a, b and so on, and the last has no children.
type world struct {
	name   string
	config dcbn.Config
	step   func(now, last []float64, row int, random *rand.Rand)
}

const worldSeries, worldRows = 6, 600

func signals(now, last []float64, _ int, random *rand.Rand) {
	common := random.NormFloat64()
	for j := range now {
		now[j] = 0.5*last[j] + common + random.NormFloat64()
	}
	now[1] += 0.5 * last[0]
}

func business(now, last []float64, row int, random *rand.Rand) {
	week := math.Sin(2 * math.Pi * float64(row) / 7)
	now[0] = last[0] + random.NormFloat64()
	now[1] = 0.6*last[1] + random.NormFloat64()
	now[2] = 20 + 3*week + last[1] + random.NormFloat64()
	now[3] = math.Floor(3 * random.ExpFloat64())
	now[4] = math.Exp(random.NormFloat64() / 2)
	now[5] = 50 + 5*week + random.NormFloat64()
}

func market(now, last []float64, _ int, random *rand.Rand) {
	scale := math.Sqrt(0.5 + 0.25*num.Dot(last, last)/worldSeries)
	common := random.NormFloat64()
	for j := range now {
		now[j] = scale * (common + random.NormFloat64())
	}
}

var worlds = []world{
	{"signals", dcbn.Config{}, signals},
	{"signals by the paper's preset", dcbn.NewCatalog(dcbn.Builtins()).Presets["paper"], signals},
	{"signals by auto", dcbn.Config{Auto: true}, signals},
	{"business", dcbn.Config{}, business},
	{"returns", dcbn.Config{Returns: true}, market},
}

func (w world) sample(rows int, seed uint64) *dataset.Set {
	random, columns := num.Random(seed, 0), num.Columns(worldSeries, rows)
	last := make([]float64, worldSeries)
	for row := range rows {
		now := make([]float64, worldSeries)
		w.step(now, last, row, random)
		for j, value := range now {
			columns[j][row] = value
		}
		last = now
	}
	return dataset.New(strings.Split("abcdef", ""), columns)
}

// fitted is a world's sample with its model.
type fitted struct {
	world
	t     *testing.T
	set   *dataset.Set
	model *dcbn.Model
}

func (w world) fit(t *testing.T, set *dataset.Set) fitted {
	return fitted{w, t, set, check.Must(dcbn.Fit(t.Context(), set, w.config))}
}

func inEachWorld(t *testing.T, law func(f fitted)) {
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			law(w.fit(t, w.sample(worldRows, 1)))
		})
	}
}

// bands holds the quantiles 0.1, 0.5 and 0.9 of each variable at one step.
type bands map[string][3]float64

func (f fitted) bands(step, horizon int, assumptions ...query.Assumption) bands {
	o := dcbn.ForecastOptions{Horizon: horizon, Samples: 2000, Assumptions: assumptions}
	o.Quantiles = []float64{0.1, 0.5, 0.9}
	p := check.Must(dcbn.Forecast(f.t.Context(), f.model, f.set, o))
	b := bands{}
	for row, name := range p.Texts("variable") {
		if p.Ints("step")[row] == step {
			b[name] = [3]float64{p.Floats("q0.1")[row], p.Floats("q0.5")[row], p.Floats("q0.9")[row]}
		}
	}
	return b
}

// agree fails unless each of want's quantiles is matched to within a share of its band, or a count's single step.
func agree(t *testing.T, what string, got, want bands, share float64) {
	t.Helper()
	for name, band := range want {
		tolerance := share * (band[2] - band[0])
		if band[2] == math.Round(band[2]) {
			tolerance = max(tolerance, 1)
		}
		for k, quantile := range band {
			check.Near(t, fmt.Sprintf("%s: quantile %d of %s", what, k, name), got[name][k], quantile, tolerance)
		}
	}
}

// clearEdges returns the pairs that are joined beyond doubt.
func (f fitted) clearEdges(rename func(string) string) (pairs []string) {
	for _, e := range check.Must(f.model.Graph(false)).Edges {
		if from, to := rename(e.From), rename(e.To); e.Lag > 0 && e.Q != nil && *e.Q < 1e-6 {
			pairs = append(pairs, from+to)
		}
	}
	slices.Sort(pairs)
	return pairs
}

func same(name string) string { return name }

func TestLawSettingAVariableWithoutChildrenChangesNoOther(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		f.config.Constraints.Forbid = []string{"f -> *"}
		f = f.fit(f.t, f.set)
		usual := f.bands(1, 1)
		set := query.Assumption{Name: "f", Step: 1, Value: usual["f"][2], Do: true}
		delete(usual, "f")
		agree(f.t, "with f set", f.bands(1, 1, set), usual, 0.08)
	})
}

func TestLawAStepDoesNotDependOnTheHorizon(t *testing.T) {
	inEachWorld(t, func(f fitted) { agree(f.t, "step 3 of 40", f.bands(3, 40), f.bands(3, 3), 0.08) })
}

func TestLawScoresAreThoseOfTheLawThatDraws(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		drawn := dataset.New(f.set.Names, check.Must(f.model.Start(1, num.Random(1, 0)).Draw(1500)))
		for j, innovations := range check.Must(f.model.Diagnose(f.t.Context(), drawn, 0)).Innovation {
			mean, deviation := num.MeanDeviation(innovations)
			check.Near(f.t, "the mean innovation of "+f.set.Names[j], mean, 0, 0.1)
			check.Near(f.t, "its deviation", deviation, 1, 0.08)
		}
	})
}

func TestLawBystandersHardlyMoveAForecast(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		others := f.sample(worldRows, 2)
		wider := dataset.New(append(slices.Clone(f.set.Names), "x", "y"), slices.Concat(f.set.Columns, others.Columns[:2]))
		agree(f.t, "beside two more columns", f.fit(f.t, wider).bands(5, 5), f.bands(5, 5), 0.15)
	})
}

func TestLawSmallChangesHardlyMoveAnAnswer(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		usual := f.bands(2, 2)
		nudged := dataset.New(f.set.Names, num.Clone(f.set.Columns))
		nudged.Columns[1][0] += 1e-6
		agree(f.t, "a nudged value", f.fit(f.t, nudged).bands(2, 2), usual, 0.08)
		agree(f.t, "a dropped row", f.fit(f.t, f.set.Take(dataset.Span{Start: 1, End: worldRows})).bands(2, 2), usual, 0.12)
		f.config.Constraints.Forbid = []string{"e@1 -> d"}
		agree(f.t, "an absent edge forbidden", f.fit(f.t, f.set).bands(2, 2), usual, 0.08)
	})
}

func TestLawNamesOrderUnitsAndSeedsChangeNothing(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		mirror := func(name string) string { return string('a' + 'f' - rune(name[0])) }
		turned := dataset.New(strings.Split("fedcba", ""), num.Clone(f.set.Columns))
		floats.Scale(1000, turned.Columns[1])
		f.config.Seed = 7
		other := f.fit(f.t, turned)
		got := bands{}
		for name, band := range other.bands(2, 2) {
			if mirror(name) == "b" {
				floats.Scale(0.001, band[:])
			}
			got[mirror(name)] = band
		}
		agree(f.t, "renamed", got, f.bands(2, 2), 0.12)
		// The published method meets the hidden factor with four parents, and any four are about as good.
		if got, want := other.clearEdges(mirror), f.clearEdges(same); !f.config.Plain && !slices.Equal(got, want) {
			f.t.Errorf("the clear edges are %q, and were %q", got, want)
		}
	})
}

func TestLawSignsChangeNothingOfSignals(t *testing.T) {
	w := worlds[0]
	f := w.fit(t, w.sample(worldRows, 1))
	turned := dataset.New(f.set.Names, num.Clone(f.set.Columns))
	for _, column := range turned.Columns[:worldSeries/2] {
		floats.Scale(-1, column)
	}
	bits := func(f fitted) float64 { return num.Sum(check.Must(f.model.Score(t.Context(), f.set)).Bits) }
	check.Near(t, "bits", bits(w.fit(t, turned)), bits(f), 5)
}

func TestLawWhatIsStationaryStaysSo(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		drawn := check.Must(f.model.Start(1, num.Random(1, 0)).Draw(10 * worldRows))
		spread := func(x []float64) float64 {
			x = slices.Clone(x)
			return num.Ranked(x, len(x)*9/10) - num.Ranked(x, len(x)/10)
		}
		for j := 1; j < worldSeries; j++ {
			late := spread(drawn[j][5*worldRows:]) / spread(f.set.Columns[j])
			check.Near(f.t, "the late spread of "+f.set.Names[j], late, 1, 0.25)
		}
	})
}

func TestLawIntervalsCover(t *testing.T) {
	const later = 200
	inEachWorld(t, func(f fitted) {
		scores := check.Must(f.model.Diagnose(f.t.Context(), f.sample(worldRows+later, 1), 0))
		covered := 0.0
		for _, w := range slices.Concat(num.Rows(scores.Innovation, worldRows, worldRows+later)...) {
			if math.Abs(w) < num.Quantile(0.95) {
				covered++
			}
		}
		check.Near(f.t, "the share within 90%", covered/later/worldSeries, 0.9, 0.035)
	})
}

func TestLawOneOddColumnStopsNoOther(t *testing.T) {
	inEachWorld(t, func(f fitted) {
		odd := num.Columns(2, worldRows)
		odd[0][worldRows/2] = 1e9
		num.Fill(odd[1][3:], math.NaN())
		odd[1][0] = 1
		wider := dataset.New(append(slices.Clone(f.set.Names), "x", "y"), slices.Concat(f.set.Columns, odd))
		if f.config.Returns { // the odd columns are none, whatever the file declares
			f.config.Returns, wider.Options.Returns = false, "log"
		}
		agree(f.t, "beside odd columns", f.fit(f.t, wider).bands(2, 2), f.bands(2, 2), 0.15)
	})
}

// Two yields wander, and their spread reverts to 1 with deviation 0.5.
func TestLevelsThatMoveTogetherStayTogether(t *testing.T) {
	const rows, paths, steps = 1500, 300, 400
	random, yields := num.Random(1, 0), num.Columns(2, rows)
	level, spread := 50.0, 0.0
	for i := range rows {
		level += 0.2 * random.NormFloat64()
		spread = 0.9*spread + 0.5*math.Sqrt(0.19)*random.NormFloat64()
		yields[0][i], yields[1][i] = level+1+spread, level
	}
	for _, prepare := range [][]string{nil, {"diff"}} {
		set := dataset.New([]string{"long", "short"}, yields)
		set.Options.Prepare = prepare
		path := filepath.Join(t.TempDir(), "model.json")
		check.NoError(t, check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{})).Save(path))
		m := check.Must(dcbn.Load(path))
		o := dcbn.ForecastOptions{Horizon: steps, Samples: paths, KeepPaths: true}
		var spreads []float64
		check.NoError(t, check.Must(dcbn.Forecast(t.Context(), m, set, o)).Paths(func(b *dcbn.Table) error {
			for row, step := range b.Ints("step") {
				if step == steps {
					spreads = append(spreads, b.Floats("long")[row]-b.Floats("short")[row])
				}
			}
			return nil
		}))
		check.Near(t, fmt.Sprint("the spread's deviation under ", prepare), stat.StdDev(spreads, nil), 0.5, 0.15)
		edges := check.Must(m.Graph(false)).Edges
		if !slices.ContainsFunc(edges, func(e sdk.Edge) bool { return e.From == "short" && e.To == "long" && e.Lag == 1 }) {
			t.Errorf("under %v the edges are %+v", prepare, edges)
		}
	}
}
