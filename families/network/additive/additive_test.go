package additive

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// truth is the child's law given three parents: one bends its mean, one sets its scale,
// and one is linear.
func truth(a, b, c float64) distuv.Normal {
	return distuv.Normal{Mu: 0.8*math.Abs(a) - 0.6 + 0.3*c, Sigma: 0.5 * math.Exp(0.4*b)}
}

func draw(rows int, seed uint64) (child []float64, parents [][]float64) {
	random := num.Random(seed, 0)
	child, parents = make([]float64, rows), num.Columns(3, rows)
	for i := range child {
		for _, parent := range parents {
			parent[i] = random.NormFloat64()
		}
		law := truth(parents[0][i], parents[1][i], parents[2][i])
		child[i] = law.Mu + law.Sigma*random.NormFloat64()
	}
	return child, parents
}

func TestAKnownLawIsRecoveredWithTheTermsThatItNeeds(t *testing.T) {
	child, parents := draw(10000, 1)
	p := check.Must(Copula{}.Fit(nil, child, parents))
	const bentParent, spreadParent, linearParent = 7, 4, 2
	check.Near(t, "parameters", float64(len(p)), header+bentParent+spreadParent+linearParent, 0)

	child, parents = draw(10000, 2)
	ratios, divergence := make([]float64, len(child)), 0.0
	check.NoError(t, Copula{}.LogDensity(p, child, parents, ratios))
	for i, z := range child {
		want := truth(parents[0][i], parents[1][i], parents[2][i]).LogProb(z) - distuv.UnitNormal.LogProb(z)
		divergence += (want - ratios[i]) / float64(len(child))
	}
	check.Near(t, "held-out divergence", divergence, 0, 0.003)
}

func TestFarParentsLeaveTheChildInRange(t *testing.T) {
	child, parents := draw(1000, 1)
	p := check.Must(Copula{}.Fit(nil, child, parents))
	drawn := make([]float64, 2)
	check.NoError(t, Copula{}.Invert(p, []float64{1, -1}, [][]float64{{50, -50}, {50, 50}, {50, -50}}, drawn))
	if math.Abs(drawn[0]) > 6 || math.Abs(drawn[1]) > 6 {
		t.Errorf("drew %v", drawn)
	}
}

func TestDamagedParametersAreRefused(t *testing.T) {
	child, parents := draw(1000, 1)
	p := check.Must(Copula{}.Fit(nil, child, parents))
	unknownCode := slices.Clone(p)
	unknownCode[header] = 5
	for _, damaged := range []sdk.Params{nil, p[:len(p)-1], p[:header+3], append(slices.Clip(p), 0), unknownCode} {
		if err := (Copula{}).Normalize(damaged, child, parents, slices.Clone(child)); !errors.Is(err, sdk.ErrParams) {
			t.Errorf("%d parameters: %v", len(damaged), err)
		}
	}
}
