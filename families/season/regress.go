package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// regress sets the weights of the harmonics and the responses, by generalised least
// squares: the recursion is nearly linear, so it whitens each regressor as it does
// the series. Terms enter one by one while BIC favours them.
func (l *learner) regress() {
	candidates, forced := l.candidates()
	if len(candidates) == 0 {
		return
	}
	weights := l.rowWeights()
	columns := make([][]float64, len(candidates)+1)
	for c, k := range candidates {
		columns[c] = l.whiten(weights, func(sequence, i int) float64 { return l.known[sequence].regressors[i][k] })
	}
	columns[len(candidates)] = l.whiten(weights, func(sequence, i int) float64 {
		return l.x[sequence][i] - l.drift*float64(i) - l.centre - l.shared[l.places[sequence][i].first]
	})
	if len(columns[0]) == 0 {
		return
	}
	chosen, coefficients := selectTerms(num.Gram(columns), len(columns), forced, float64(len(columns[0])))
	l.weights = make([]float64, l.model.regressors())
	for c, k := range chosen {
		l.weights[candidates[k]] = coefficients[c]
	}
	l.place()
	l.describe()
}

// candidates returns the regressors that the shape allows. The first few of them are
// forced: each cycle's first harmonic.
func (l *learner) candidates() (candidates []int, forced int) {
	var others []int
	for _, c := range l.shape.waves {
		for order, f := range frequencies(c) {
			w := slices.Index(l.model.waves, f)
			if order == 0 {
				candidates = append(candidates, 2*w, 2*w+1)
			} else {
				others = append(others, 2*w, 2*w+1)
			}
		}
	}
	// The screen did not know the seasons, which can hide an effect.
	for k := 2 * len(l.model.waves); k < l.model.regressors(); k++ {
		others = append(others, k)
	}
	return append(candidates, others...), len(candidates)
}

// acting returns the exogenous series whose responses have kept a weight.
func (l *learner) acting() (series []int) {
	if l.weights == nil {
		return nil
	}
	for e := range l.model.exogenous {
		own := l.weights[2*len(l.model.waves)+responses*e:][:responses]
		if slices.ContainsFunc(own, func(weight float64) bool { return weight != 0 }) {
			series = append(series, e)
		}
	}
	return series
}

// rowWeights returns, for each row, the root of its Student weight over its scale.
// It is 0 for a row that says nothing of the regressors.
func (l *learner) rowWeights() [][]float64 {
	weights := make([][]float64, len(l.x))
	for k, x := range l.x {
		weights[k] = make([]float64, len(x))
	}
	t := l.runAll()
	for _, r := range t.rows {
		if r.kind == counted {
			weights[r.sequence][r.row] = 1 / r.scale / math.Sqrt(r.kernel())
		}
	}
	return weights
}

// whiten returns the weighted errors of the mean's recursion, without its drift and
// its caution, over a column of values.
func (l *learner) whiten(weights [][]float64, value func(sequence, i int) float64) (errors []float64) {
	s := l.series
	s.rates = l.logits.rates()
	s.rates[trust], s.unit = 1, 0
	s.centre, s.drift, s.idle, s.loose = 0, 0, nil, true
	s.floor = 1e100 // no error is far out
	s.derive()
	memory := make([]float64, s.stateSize())
	st := s.view(memory)
	for k, x := range l.x {
		clear(memory)
		s.begin(&st, false)
		for i := range x {
			at := l.places[k][i]
			at.effect = 0
			var f prediction
			s.predict(&st, &at, &f)
			v := value(k, i)
			if math.IsNaN(x[i]) || len(l.idle) > 0 && x[i] == 0 && weights[k][i] == 0 {
				v = math.NaN()
			} else if weights[k][i] > 0 {
				errors = append(errors, (v-f.mean)*weights[k][i])
			}
			s.update(&st, &at, &f, v)
		}
	}
	return errors
}

// selectTerms regresses the last of n columns on the forced first ones and on those
// that BIC adds, given their Gram matrix over some rows.
func selectTerms(gram []float64, n, forced int, rows float64) (chosen []int, coefficients []float64) {
	solve := func(terms []int) (squares float64, factor num.Factor) {
		index := append(slices.Clone(terms), n-1)
		factor, full := num.Cholesky(num.Submatrix(nil, gram, n, index), len(index))
		for c := range terms {
			if pivot := factor.Diagonal(c); !full && !(pivot*pivot > 1e-8*gram[terms[c]*(n+1)]) {
				return math.Inf(1), factor
			}
		}
		return math.Pow(factor.Diagonal(len(terms)), 2), factor
	}
	least, factor := solve(nil)
	for k := range forced {
		if squares, f := solve(append(slices.Clone(chosen), k)); squares <= least {
			chosen, least, factor = append(chosen, k), squares, f
		}
	}
	for float64(len(chosen)) < rows/4 {
		best, limit := -1, least*math.Exp(-math.Log(rows)/rows)
		for k := range n - 1 {
			if slices.Contains(chosen, k) || !(gram[k*(n+1)] > 0) {
				continue
			}
			if squares, f := solve(append(slices.Clone(chosen), k)); squares < limit {
				best, limit, factor = k, squares, f
			}
		}
		if best < 0 {
			break
		}
		chosen, least = append(chosen, best), limit
	}
	return chosen, factor.Weights(len(chosen), len(chosen))
}
