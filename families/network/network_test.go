package network_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestTheScoreDecidesTheNumberOfParents(t *testing.T) {
	set := simulate(7, 1500, 1, func(now, last []float64, random *rand.Rand) {
		for j := range now {
			now[j] = random.NormFloat64()
		}
		now[6] += 0.4 * floats.Sum(last[:6])
	})
	wantEdges(t, fit(t, set, dcbn.Config{}), "a1>g b1>g c1>g d1>g e1>g f1>g")
	check.Near(t, "published parents", float64(len(fit(t, set, dcbn.Config{Plain: true}).Edges())), 4, 0)
	capped := fit(t, set, dcbn.Config{Search: dcbn.Choice{}.Set("max_parents", 3)})
	if len(capped.Edges()) != 3 || !found(capped, "1 of 7 variables would take more than the 3 parents") {
		t.Errorf("%d edges, and found %q", len(capped.Edges()), capped.Findings)
	}
}

func TestWeightIsThePartialCorrelationAndQItsTest(t *testing.T) {
	const n = 4000
	set := simulate(3, n, 1, func(now, last []float64, random *rand.Rand) {
		now[0], now[1] = random.NormFloat64(), random.NormFloat64()
		now[2] = 0.75*last[0] - 0.1*last[1] + random.NormFloat64()
	})
	m := fit(t, synth.Distort(set), dcbn.Config{})
	wantEdges(t, m, "a1>c b1>c")
	strong, weak := m.Edges()[0], m.Edges()[1]
	check.Near(t, "weight", *strong.Weight, 0.75/math.Hypot(1, 0.75), 0.02)
	check.Near(t, "weight", *weak.Weight, -0.1/math.Hypot(1, 0.1), 0.03)
	// The weak edge is the second of nine candidates. The robust test may add to its p.
	score, want := -num.Quantile(*weak.Q*2/9/2), math.Abs(*weak.Weight)*math.Sqrt(n)
	check.Near(t, "the normal score of q", score, 0.9*want, 0.11*want)
}

func curved() *dataset.Set {
	return simulate(5, 2000, 1, func(now, last []float64, random *rand.Rand) {
		x := last[0]
		now[0] = 0.4*x + random.NormFloat64()
		now[1] = 0.5*x*x + random.NormFloat64()
		now[2] = math.Exp(x/2) * random.NormFloat64()
		now[3] = -0.5*x + random.NormFloat64()
		now[4] = math.Cos(2*now[3]) + 0.5*random.NormFloat64()
	})
}

func TestCurvesAreFoundAndGoOnlyToTheirChildren(t *testing.T) {
	set := curved()
	m := fit(t, set, dcbn.Config{})
	wantEdges(t, m, "a1>b a1>c a1>d d0>e")
	for _, e := range between(m) {
		if linear := e.To == "d"; linear != (e.Family == "gaussian") || linear != (e.Weight != nil) || *e.Q > 1e-9 {
			t.Errorf("%s -> %s has the family %s, weight %v and q %v", e.From, e.To, e.Family, e.Weight, *e.Q)
		}
	}
	if _, linear := fit(t, set, dcbn.Config{Copulas: []dcbn.Choice{{Name: "gaussian"}}}).Linear(); !linear {
		t.Error("a copula was added to the one that was asked for")
	}
	drawn := check.Must(m.Start(1, num.Random(1, 0)).Draw(2000))
	squares := func(x []float64) []float64 { return floats.MulTo(make([]float64, len(x)), x, x) }
	bend := func(x [][]float64) float64 { return stat.Correlation(squares(x[0][:len(x[0])-1]), x[1][1:], nil) }
	check.Near(t, "the simulated bend", bend(drawn), bend(set.Columns), 0.1)
}

func TestAScaleThatAllShareLeavesTheModelLinear(t *testing.T) {
	m := fit(t, synth.Returns(6, 2500, 1), dcbn.Config{Process: dcbn.Choice{Name: "network"}})
	if strings.Contains(m.Description, "additive") {
		t.Error("a child took a curve")
	}
}

func TestDirectionWithinASlice(t *testing.T) {
	chain := func(shock func(*rand.Rand) float64) *dataset.Set {
		return simulate(3, 2000, 1, func(now, _ []float64, random *rand.Rand) {
			now[2] = shock(random)
			now[0] = 0.7*now[2] + shock(random)
			now[1] = -0.6*now[0] + shock(random)
		})
	}
	shared := func(variables int) *dataset.Set {
		return simulate(variables, 3000, 2, func(now, last []float64, random *rand.Rand) {
			input := random.NormFloat64()
			for j := range now {
				now[j] = 0.8*last[j] + input + random.NormFloat64()
			}
		})
	}
	const directed, undirected = "a0>b c0>a", "a0-b a0-c"
	for name, c := range map[string]struct {
		set  *dataset.Set
		want string
	}{
		"skewed to the right":        {chain((*rand.Rand).ExpFloat64), directed},
		"skewed to the left":         {chain(func(r *rand.Rand) float64 { return -r.ExpFloat64() }), directed},
		"uniform":                    {chain((*rand.Rand).Float64), directed},
		"normal":                     {chain((*rand.Rand).NormFloat64), undirected},
		"normal under skewed scales": {synth.Distort(chain((*rand.Rand).NormFloat64)), undirected},
		"an input that two share":    {shared(2), "a0-b"},
		"an input that three share":  {shared(3), "a0-b a0-c b0-c"},
	} {
		t.Run(name, func(t *testing.T) { wantEdges(t, fit(t, c.set, dcbn.Config{}), c.want) })
	}
	tiers := dcbn.Config{}
	tiers.Constraints.Tiers = [][]string{{"b"}, {"a"}, {"c"}}
	wantEdges(t, fit(t, chain((*rand.Rand).ExpFloat64), tiers), "a0>c b0>a")
}

func TestWeakDependenceAmongManySeriesIsKeptForTheirTotal(t *testing.T) {
	const variables, steps = 80, 200
	set := synth.Independent(variables, 0.3).Sample(steps, 1)
	common := unconnected(1, steps, 0.3, 2).Columns[0]
	m := fit(t, add(set, func(_, i int) float64 { return 0.3 * common[i] }), dcbn.Config{})
	deviation := func(columns [][]float64) float64 {
		total := make([]float64, len(columns[0]))
		for _, column := range columns {
			floats.Add(total, column)
		}
		return stat.StdDev(total, nil)
	}
	drawn := check.Must(m.Start(1, num.Random(1, 0)).Draw(1000))
	check.Near(t, "the total's deviation over the data's", deviation(drawn)/deviation(set.Columns), 1, 0.15)
	check.Near(t, "a series' deviation", stat.StdDev(drawn[40], nil)/stat.StdDev(set.Columns[40], nil), 1, 0.12)
}

// Among many pairs of short series some bend by chance, and more than a single test would allow.
func TestChanceBendsNoEdge(t *testing.T) {
	for seed := range uint64(12) {
		m := fit(t, synth.Independent(40, 0.3).Sample(150, seed), dcbn.Config{})
		if strings.Contains(m.Description, "additive") {
			t.Errorf("seed %d: %s", seed, m.Description)
		}
	}
}

func TestAFilteredSeriesTakesNoCurveFromItsOwnPast(t *testing.T) {
	changes := simulate(2, 3000, 1, func(now, last []float64, random *rand.Rand) {
		now[0] = 0.6*math.Abs(last[0]) + random.NormFloat64()
		now[1] = random.NormFloat64()
	})
	if m := fit(t, changes, dcbn.Config{}); !strings.Contains(m.Description, "additive") {
		t.Errorf("the changes get %s", m.Description)
	}
	floats.CumSum(changes.Columns[0], changes.Columns[0])
	if m := check.Must(dcbn.Fit(t.Context(), changes, dcbn.Config{})); strings.Contains(m.Description, "additive") {
		t.Errorf("their level gets %s", m.Description)
	}
}
