package sdktest

import (
	"fmt"
	"math"

	"github.com/dcbn/dcbn/sdk"
)

type scorer struct {
	sdk.Scorer
	options sdk.Options
}

// The parent sets that a scorer is shown.
const (
	emptySet = iota
	plainSet
	betterSet
	largerSet
	unfitSet
)

func evidence(rows, candidates float64) sdk.Evidence {
	return sdk.Evidence{
		Fits: sdk.Fits{
			LogLik:     []float64{0, 40, 55, 40, math.Inf(-1)},
			Validation: []float64{0, 8, 11, 8, math.Inf(-1)},
			Params:     []float64{0, 1, 1, 2, 2},
		},
		Parents: []float64{0, 1, 1, 2, 2},
		Rows:    rows, EffectiveRows: rows, Candidates: candidates,
	}
}

func (s scorer) score(e sdk.Evidence) []float64 {
	return column("Score", len(e.LogLik), [][]float64{e.LogLik, e.Validation, e.Params, e.Parents},
		func(out []float64) error {
			return s.Score(s.options, e, out)
		})
}

func (s scorer) checks() []check {
	on := func(test func(e sdk.Evidence, scores []float64)) func() {
		return func() {
			for _, e := range []sdk.Evidence{evidence(1000, 60), evidence(10, 5), evidence(1e9, 1e5)} {
				within(fmt.Sprintf("with %g rows and %g candidates", e.Rows, e.Candidates), func() { test(e, s.score(e)) })
			}
		}
	}
	return []check{
		{"range", on(func(e sdk.Evidence, scores []float64) {
			for i, score := range scores[:unfitSet] {
				require(finite(score), "a set of %v parents scores %v", e.Parents[i], score)
			}
			require(math.IsInf(scores[unfitSet], -1),
				"a set that cannot be fitted scores %v; its log likelihood of -Inf must carry through", scores[unfitSet])
		})},
		{"order", on(func(_ sdk.Evidence, scores []float64) {
			require(scores[betterSet] > scores[plainSet],
				"a better fit scores %.4g against %.4g; the search maximises the score", scores[betterSet], scores[plainSet])
			require(scores[largerSet] <= scores[plainSet],
				"a parent that explains nothing raises the score from %.4g to %.4g; subtract the penalty",
				scores[plainSet], scores[largerSet])
		})},
		{"batches", on(func(e sdk.Evidence, scores []float64) {
			for i, score := range scores[:unfitSet] {
				one := e
				one.Fits, one.Parents = e.Slice(i, i+1), e.Parents[i:i+1]
				require(near(s.score(one)[0], score, 1e-12),
					"a set scores differently alone than among others; each entry must depend on itself only")
			}
		})},
		{"capabilities", on(func(e sdk.Evidence, scores []float64) {
			e.Validation = make([]float64, len(scores))
			require(s.Info().NeedsValidation || identical(s.score(e), scores),
				"it reads the validation log likelihood, which is zero unless it declares that it needs it")
		})},
	}
}
