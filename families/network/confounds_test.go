package network_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

const rows = 2400

// oneEdge is six series, of which a drives b.
func oneEdge() *dataset.Set {
	return simulate(6, rows, 1, func(now, last []float64, random *rand.Rand) {
		for j := range now {
			now[j] = 0.5*last[j] + random.NormFloat64()
		}
		now[1] += 0.4 * last[0]
	})
}

func bump(x float64) float64 { return 2.5 * math.Exp(-x*x/12) }

func evoked() *dataset.Set {
	return inRecordings(add(oneEdge(), func(j, i int) float64 { return bump(float64(i%40 - 12 - 2*j)) }), 40)
}

func TestAConfoundAddsNoEdgeAndHidesNone(t *testing.T) {
	for finding, set := range map[string]*dataset.Set{
		"drift":    add(oneEdge(), func(j, i int) float64 { return float64(3+j) * math.Exp(-2*float64(i)/rows) }),
		"a season": add(oneEdge(), func(j, i int) float64 { return 2 * math.Sin(float64(i)/2.7+float64(j)) }),
		"offsets":  inRecordings(add(oneEdge(), func(j, i int) float64 { return 4 * num.Golden((j+3)*(i/300)) }), 300),
		"trial":    evoked(),
	} {
		t.Run(finding, func(t *testing.T) {
			m := fit(t, set, dcbn.Config{})
			wantEdges(t, m, "a1>b")
			if !found(m, finding) {
				t.Errorf("found %q", m.Findings)
			}
			if plain := between(fit(t, set, dcbn.Config{Plain: true})); len(plain) < 4 {
				t.Errorf("the published method is misled into only %d edges", len(plain))
			}
		})
	}
}

func TestNothingIsAdjustedForWithoutNeed(t *testing.T) {
	if m := fit(t, synth.Sparse(12, 1).Sample(rows, 1), dcbn.Config{}); len(m.Findings) > 0 {
		t.Errorf("found %q", m.Findings)
	}
}

func TestALongResponseToAStimulusJoinsNothing(t *testing.T) {
	set, stimulus := oneEdge(), make([]float64, rows)
	for k, onset := 0, 5; onset < rows-30; k++ {
		stimulus[onset] = 1
		for j, column := range set.Columns {
			for lag := range 30 {
				column[onset+lag] += bump(float64(lag - 10 - 2*j))
			}
		}
		onset += 35 + int(30*num.Golden(k))
	}
	set = dataset.New(append(set.Names, "stimulus"), append(set.Columns, stimulus))
	wantEdges(t, fit(t, set, dcbn.Config{Exogenous: []string{"stimulus"}}), "a1>b")
}

func TestResampledRowsKeepTheirPlaceInTheTrial(t *testing.T) {
	trainer := check.Must(dcbn.NewCatalog(dcbn.Builtins()).Trainer(evoked()))
	config := fit(t, evoked(), dcbn.Config{}).Config
	for k := range 3 {
		// Six edges are from a variable's own past, and a resample adds a few by chance.
		if draw := check.Must(stability.NewDraw(t.Context(), trainer, config, 0, k)); len(draw.Resampled) > 11 {
			t.Errorf("a draw has %d edges", len(draw.Resampled))
		}
	}
}

func TestGapsInventNoEdge(t *testing.T) {
	late := oneEdge()
	num.Fill(late.Columns[5][:rows-100], math.NaN())
	for _, set := range []*dataset.Set{synth.Hide(oneEdge(), 0.5, 1), late} {
		m := fit(t, set, dcbn.Config{})
		wantEdges(t, m, "a1>b")
		if found(m, "hidden") {
			t.Error("the law has factors that the gaps invented")
		}
	}
}

func TestManyShortSeriesAreNeitherJoinedNorOverfitted(t *testing.T) {
	set := synth.Independent(150, 0).Sample(80, 1)
	m := fit(t, set.Take(dataset.Span{End: 40}), dcbn.Config{})
	process, linear := m.Linear()
	parents := 0
	for _, r := range process.Transition {
		parents += len(r.Parents)
	}
	if !linear || len(between(m)) > 1 || parents > 75 {
		t.Errorf("linear: %v, with %d edges and %d parents", linear, len(between(m)), parents)
	}
}

func TestRareLargeShocksThatCoincideAreNoEdge(t *testing.T) {
	// In a few storms both are large, and their signs agree more often than not.
	set := unconnected(2, rows, 0, 1)
	for k, sign := range []float64{1, 1, -1, 1, 1, -1, 1} {
		set.Columns[0][100+300*k], set.Columns[1][100+300*k] = 12, 12*sign
	}
	normal := dcbn.Marginal("normal")
	wantEdges(t, fit(t, set, dcbn.Config{Marginals: normal, Copulas: []dcbn.Choice{{Name: "gaussian"}}}), "")
	if len(between(fit(t, set, dcbn.Config{Marginals: normal, Plain: true}))) == 0 {
		t.Error("the storm misleads nobody")
	}
}

// noisyChain is a → b → c, each slow and seen through noise.
func noisyChain() *dataset.Set {
	return noisy(simulate(3, 12000, 1, func(now, last []float64, random *rand.Rand) {
		now[0] = 0.85*last[0] + random.NormFloat64()
		now[1] = 0.7*last[1] + 0.4*last[0] + random.NormFloat64()
		now[2] = 0.7*last[2] - 0.4*last[1] + random.NormFloat64()
	}), 1.3)
}

func TestNoiseGivesNoArrowBackOrAcrossAndCostsNoBits(t *testing.T) {
	set := noisyChain()
	m, plain := fit(t, set, dcbn.Config{}), fit(t, set, dcbn.Config{Plain: true})
	wantEdges(t, m, "a1>b b1>c")
	if len(between(plain)) < 4 {
		t.Errorf("the published method is misled into only %d edges", len(between(plain)))
	}
	bits := func(m *dcbn.Model) float64 {
		return check.Must(m.Score(t.Context(), set)).Mean(num.Indices(set.Rows())[1:])
	}
	if bits(m) < bits(plain) {
		t.Errorf("%v bits, and %v as published", bits(m), bits(plain))
	}
}

func TestNegativeFeedbackSurvivesNoise(t *testing.T) {
	set := noisy(simulate(2, 6000, 1, func(now, last []float64, random *rand.Rand) {
		now[0] = 0.8*last[0] - 0.1*last[1] + random.NormFloat64()
		now[1] = 0.8*last[1] + 0.35*last[0] + random.NormFloat64()
	}), 0.7)
	wantEdges(t, fit(t, set, dcbn.Config{}), "a1>b b1>a")
}

func TestALaggedEffectOnSlowNoisySeriesKeepsItsLag(t *testing.T) {
	set := simulate(12, 5000, 1, func(now, last []float64, random *rand.Rand) {
		for j := range now { // four chains of three
			now[j] = 0.85*last[j] + random.NormFloat64()
			if j%3 > 0 {
				now[j] += 0.25 * last[j-1]
			}
		}
	})
	for _, x := range set.Columns {
		_, deviation := num.MeanDeviation(x)
		floats.Scale(1/deviation, x)
	}
	// The noise may leave a faint echo between the ends of a chain.
	m := fit(t, noisy(set, 0.5), dcbn.Config{})
	edges := slices.DeleteFunc(between(m), func(e sdk.Edge) bool { return e.Strength < 0.005 })
	misplaced := func(e sdk.Edge) bool { return e.Lag != 1 || e.To[0] != e.From[0]+1 }
	if len(edges) != 8 || slices.ContainsFunc(edges, misplaced) || len(between(m)) > 9 {
		t.Errorf("the edges are %+v", between(m))
	}
}
