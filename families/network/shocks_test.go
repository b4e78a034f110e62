package network_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestReturnsGetOneLawWhateverIsSetOfTheGraph(t *testing.T) {
	set, held := synth.Returns(6, 2000, 1), synth.Returns(6, 1000, 2)
	bits := func(config dcbn.Config) float64 {
		m := reloaded(t, check.Must(dcbn.Fit(t.Context(), set, config)))
		return num.Sum(check.Must(m.Score(t.Context(), held)).Bits[1:])
	}
	usual := bits(dcbn.Config{})
	forbidding := dcbn.Config{}
	forbidding.Constraints.Forbid = []string{"v0000 -> v0001"}
	for name, config := range map[string]dcbn.Config{
		"the preset":       {Returns: true},
		"a forbidden edge": forbidding,
		"another search":   {Search: dcbn.Choice{Name: "greedy"}},
		"the factors":      {Process: dcbn.Choice{Name: "factor"}},
	} {
		check.Near(t, "bits under "+name, bits(config), usual, 5)
	}
}

func TestReturnsThatLeadOthersKeepTheirFactorsAndTheLead(t *testing.T) {
	sample := func(seed uint64) *dataset.Set {
		set := synth.Returns(4, 2500, seed)
		for i, leader := range set.Columns[0][:2499] {
			set.Columns[1][i+1] += 0.5 * leader
		}
		return set
	}
	m := reloaded(t, check.Must(dcbn.Fit(t.Context(), sample(1), dcbn.Config{})))
	drawn := check.Must(m.Start(1, num.Random(1, 0)).Draw(8000))
	lead := func(x [][]float64) float64 { return stat.Correlation(x[1][1:], x[0][:len(x[0])-1], nil) }
	check.Near(t, "the lead", lead(drawn), lead(sample(1).Columns), 0.07)

	without := check.Must(dcbn.Fit(t.Context(), sample(1), dcbn.Config{Process: dcbn.Choice{Name: "factor"}}))
	bits := func(m *dcbn.Model) float64 { return stat.Mean(check.Must(m.Score(t.Context(), sample(2))).Bits, nil) }
	if gain := bits(m) - bits(without); gain < 0.1 || !strings.Contains(m.Description, "around factor") {
		t.Errorf("%s gains %v bits by the lead", m.Description, gain)
	}
}

// Around a Gaussian process the law is Gaussian, so its density and its interventions have closed forms.
func TestANetworkAroundAnotherProcessIsADensityAndFollowsItsArrows(t *testing.T) {
	sample := func(seed uint64) *dataset.Set {
		return simulate(3, 8000, seed, func(now, last []float64, random *rand.Rand) {
			now[0] = 0.8*last[0] + random.NormFloat64()
			now[1] = 0.3*last[1] + 0.5*now[0] + random.NormFloat64()
			now[2] = random.NormFloat64()
		})
	}
	set := sample(1)
	process := dcbn.Choice{Name: "network", Inner: &dcbn.Choice{Name: "gaussian"}}
	m := reloaded(t, fit(t, set, dcbn.Config{Process: process, Marginals: dcbn.Marginal("normal")}))
	entropy := 3 * math.Log2(2*math.Pi*math.E) / 2
	check.Near(t, "bits", stat.Mean(check.Must(m.Score(t.Context(), sample(2))).Bits, nil), -entropy, 0.05)

	usual := means(t, m, set, 1)
	cause := means(t, m, set, 1, query.Assumption{Name: "a", Step: 1, Value: usual[0] + 2, Do: true})
	effect := means(t, m, set, 1, query.Assumption{Name: "b", Step: 1, Value: usual[1] + 2, Do: true})
	check.Near(t, "b when a is set", cause[1]-usual[1], 0.5*2, 0.1)
	check.Near(t, "a when b is set", effect[0]-usual[0], 0, 0.1)
}
