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
	// Misfits say how far they lie from the model, in each of several respects.
	Misfits []Misfit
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
		evidence[k] = Evidence{scores.Mean(steps) * float64(len(steps)), misfits(scores, steps, max(m.Config.MinLag, 1))}
	}
	return evidence, nil
}

// misfits measures how far the innovations are from standard white noise: in their means, their variances, their
// correlations at a lag, or those with one another.
func misfits(scores *model.Scores, steps []int, lag int) []Misfit {
	var means, variances, memories, pairs Misfit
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
	return []Misfit{means, variances, memories, pairs}
}

// Misfit sums statistics that are each χ² with one degree of freedom if the model is right.
type Misfit struct{ Sum, Count float64 }

func (m *Misfit) add(statistic float64) {
	m.Sum += statistic
	m.Count++
}

// odds returns those of a model whose log likelihood is Δ nats behind that of the model with this misfit.
//
// The dispersion φ is the mean of the statistics, less the two standard errors by which chance may have raised it. Were
// it known, the odds would be exp(−Δ/φ). But its excess over 1 rests on Count statistics, however many rows there are,
// which gives φ Satterthwaite's ν = Count (φ/(φ−1))² degrees of freedom. Averaging over 1/φ gives Student's tail,
//
//	(1 + 2Δ/(νφ))^(−ν/2),
//
// which tends to Bayes' exp(−Δ) as φ falls to 1.
func (m Misfit) odds(delta float64) float64 {
	count := max(m.Count, 1)
	phi := m.Sum/count - 2*math.Sqrt(2/count)
	if phi <= 1 {
		return math.Exp(-delta)
	}
	nu := count * math.Pow(phi/(phi-1), 2)
	return math.Exp(-nu / 2 * math.Log1p(2*delta/(nu*phi)))
}

// Posterior returns the classes' probabilities, with all equally likely beforehand.
//
// Recordings of one class differ among themselves, and more rows of one say nothing new of that. So the log likelihoods
// are divided by the dispersion under the likeliest model, as in quasi-likelihood. If a recording's parameters scatter
// about those of its class with τ² times the inverse of a row's information, n rows have the dispersion 1 + nτ², and
// this is Bayes' rule. Classes may differ in any one respect, so the misfit that leaves the most doubt counts.
func Posterior(evidence []Evidence) []float64 {
	likeliest := slices.MaxFunc(evidence, func(a, b Evidence) int { return cmp.Compare(a.Bits, b.Bits) })
	p := make([]float64, len(evidence))
	for k, e := range evidence {
		delta := (likeliest.Bits - e.Bits) * math.Ln2
		p[k] = math.Exp(-delta)
		for _, m := range likeliest.Misfits {
			p[k] = max(p[k], m.odds(delta))
		}
	}
	floats.Scale(1/floats.Sum(p), p)
	return p
}
