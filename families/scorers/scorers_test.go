package scorers

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

func TestScoresEqualTheirFormulas(t *testing.T) {
	// The sets are the empty one, two parents with three parameters, and one that cannot be fitted.
	evidence := sdk.Evidence{
		Fits: sdk.Fits{
			LogLik: []float64{0, 50, math.Inf(-1)}, Validation: []float64{0, 12, 7}, Params: []float64{0, 3, 4},
		},
		Parents: []float64{0, 2, 3}, Rows: 400, EffectiveRows: 100, Candidates: 9,
	}
	for scorer, want := range map[sdk.Scorer]float64{
		aic{}:       47,
		bic{}:       41.012803179338026, // 50 − 3·log 20
		serialBIC{}: 5.262314408007232,  // 50 − 4·(3·log 20 + 2·log 3)
		heldout{}:   9,
	} {
		name, scores := scorer.Info().Name, make([]float64, 3)
		check.NoError(t, scorer.Score(nil, evidence, scores))
		check.Near(t, name+" of no parents", scores[0], 0, 0)
		check.Near(t, name, scores[1], want, 1e-9)
		if !math.IsInf(scores[2], -1) {
			t.Errorf("%s gives %v to a set that cannot be fitted", name, scores[2])
		}
	}
}

func TestScorersDeclareWhatTheyRead(t *testing.T) {
	if !(serialBIC{}).Info().NeedsEffectiveRows || !(heldout{}).Info().NeedsValidation {
		t.Error("a scorer would be given no evidence to read")
	}
	if info := (bic{}).Info(); info.NeedsEffectiveRows || info.NeedsValidation {
		t.Error("the paper's score asks for more than the paper gives it")
	}
}
