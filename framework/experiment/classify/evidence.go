package classify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Evidence is what one model makes of one recording.
type Evidence struct {
	// Bits is log₂ p of its rows.
	Bits float64
	// Dispersion is how many times further they lie from the model than its own draws would: 1 or more.
	Dispersion float64
}

// Weigh returns the evidence of each of the set's recordings, from the rows that have history rows before them.
func Weigh(ctx context.Context, m *model.Model, set *dataset.Set, history int) ([]Evidence, error) {
	recordings, err := set.Groups(dataset.Recording)
	if err != nil {
		return nil, err
	}
	evidence := make([]Evidence, len(recordings))
	for k, g := range recordings {
		recording := set.Take(g.Spans...)
		steps := model.Steps(recording, history)
		if len(steps) == 0 {
			return nil, fmt.Errorf("%q has no row with the %d earlier rows that the models need", g.Value, history)
		}
		scores, err := m.Diagnose(ctx, recording, 0)
		if err != nil {
			return nil, err
		}
		evidence[k] = Evidence{scores.Mean(steps) * float64(len(steps)), dispersion(scores, steps, max(m.Config.MinLag, 1))}
	}
	return evidence, nil
}

// dispersion measures how far the innovations are from standard white noise: in their means, their variances, their
// correlations at a lag, or those with one another. Classes may differ in any one of these, so the worst counts.
func dispersion(scores *model.Scores, steps []int, lag int) float64 {
	var means, variances, memories, pairs misfit
	var standardized [][]float64
	for _, innovations := range scores.Innovation {
		w := num.Pick(innovations, steps)
		seen := num.Observed(w)
		mean, variance := stat.PopMeanVariance(seen, nil)
		if !(variance > 0 && variance < math.Inf(1)) {
			continue
		}
		n := float64(len(seen))
		means.add(n * mean * mean)
		variances.add(n * (variance - 1 - math.Log(variance)))
		memories.add(n * math.Pow(num.Autocorrelation(w, mean, variance, lag), 2))
		for row, x := range w {
			w[row] = 0
			if !math.IsNaN(x) {
				w[row] = (x - mean) / math.Sqrt(n*variance)
			}
		}
		for _, other := range standardized {
			pairs.add(float64(len(w)) * math.Pow(num.Dot(w, other), 2))
		}
		standardized = append(standardized, w)
	}
	return max(1, means.dispersion(), variances.dispersion(), memories.dispersion(), pairs.dispersion())
}

// misfit sums statistics that are each χ² with one degree of freedom if the model is right.
type misfit struct{ sum, count float64 }

func (m *misfit) add(statistic float64) {
	m.sum += statistic
	m.count++
}

// dispersion is their mean, less the two standard errors by which chance may have raised it.
func (m misfit) dispersion() float64 {
	count := max(m.count, 1)
	return m.sum/count - 2*math.Sqrt(2/count)
}

// Posterior returns the classes' probabilities, with all equally likely beforehand.
//
// Recordings of one class differ among themselves, and more rows of one say nothing new of that. So the log likelihoods
// are divided by the dispersion under the likeliest model, as in quasi-likelihood. If a recording's parameters scatter
// about those of its class with τ² times the inverse of a row's information, n rows have the dispersion 1 + nτ², and
// this is Bayes' rule.
func Posterior(evidence []Evidence) []float64 {
	likeliest := slices.MaxFunc(evidence, func(a, b Evidence) int { return cmp.Compare(a.Bits, b.Bits) })
	p := make([]float64, len(evidence))
	for k, e := range evidence {
		p[k] = math.Exp2((e.Bits - likeliest.Bits) / likeliest.Dispersion)
	}
	floats.Scale(1/floats.Sum(p), p)
	return p
}
