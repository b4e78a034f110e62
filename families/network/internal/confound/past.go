package confound

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// enough rows show any autocorrelation that matters.
const enough = 1 << 13

// windows are the spans of lags, beyond the design's first, whose means stand for a
// variable's longer past.
var windows = [...][2]int{{1, 1}, {2, 2}, {3, 3}, {4, 7}, {8, 15}, {16, 31}}

// ownPast is the name of that confound.
const ownPast = "the series' own longer past"

// FindPast adds a column for each child that its longer past predicts better than
// its parents do alone. Otherwise any slow or noisy series would borrow that past
// from its neighbours. widen returns a child's parents with those that the graph lacks.
func (a *Adjusted) FindPast(graph [][]int, widen func(child int) []int) {
	if len(a.Lags) == 0 {
		return
	}
	predictors := make([][]float64, len(graph))
	parallel.Each(len(graph), func(child int) {
		parents := graph[child]
		if a.Exogenous[child] || !remembers(a.Residual(child, parents), a.Lags[0]) {
			return
		}
		if widen != nil { // a parent that the graph lacks leaves a memory too
			parents = widen(child)
			residual := make([]float64, min(a.Rows(), enough*a.Lags[0]))
			linear.Subtract(residual, a.Columns, linear.Regress(a.Covariances(), child, parents))
			if !remembers(residual, a.Lags[0]) {
				return
			}
		}
		predictors[child] = a.predictor(child, parents)
	})
	columns := slices.Clip(a.Columns)
	for child, predictor := range predictors {
		if predictor != nil {
			a.Past[child] = []int{len(columns)}
			columns = append(columns, predictor)
		}
	}
	if len(columns) > len(a.Columns) {
		a.replace(columns)
		a.Found = append(a.Found, ownPast)
	}
}

// predictor returns the part of the child's regression on its parents and windows
// that the windows make, or nil if they do not pay.
func (a *Adjusted) predictor(child int, parents []int) []float64 {
	const material = 0.001 // nats a row
	own := len(a.Names) + child
	given := slices.Clone(parents)
	if !slices.Contains(given, own) {
		given = append(given, own)
	}
	columns := a.Pick(given, 0, a.Rows())
	for _, window := range windows {
		mean := a.Recent(a.Whole.Columns[own], window[0], window[1])
		a.Remove(mean)
		columns = append(columns, mean)
	}
	last := len(columns)
	m := num.NewMoments(append(columns, a.Columns[child]))
	for k := len(given); k < last; k++ {
		m.Row(k)[k] *= 1 + 1e-6 // in short stretches the windows coincide
	}
	// Weak noise shows in the first window alone, and a slow signal only in all of them.
	without, n := linear.Regress(m, last, num.Indices(len(given))), float64(a.Rows())
	with, pays := without, false
	for count := 1; count <= len(windows); count++ {
		with = linear.Regress(m, last, num.Indices(len(given)+count))
		price := max(float64(count)*math.Log(n)/2, material*n, 2*math.Log(float64(len(a.Columns))))
		pays = pays || n*math.Log(without.Deviation/with.Deviation) > price
	}
	if !pays {
		return nil
	}
	predictor := make([]float64, a.Rows())
	for k := len(given); k < last; k++ {
		num.AddScaled(predictor, with.Weights[k], columns[k])
	}
	return predictor
}

// remembers reports whether a residual is autocorrelated, at the first few lags from
// the given one or in the means of blocks of rows.
func remembers(x []float64, lag int) bool {
	const lags, block, surprise = 3, 32, 3
	x = x[:min(len(x), enough*lag)]
	n, squares := len(x), num.Dot(x, x)
	if n < 2*(lag+lags) || !(squares > 0) {
		return false
	}
	near := 0.0
	for h := lag; h < lag+lags; h++ {
		rho := num.Dot(x[h:], x) / squares
		near += float64(n) * rho * rho
	}
	if num.ChiSquareScore(near, lags) > surprise {
		return true
	}
	far := 0.0
	for rows := range slices.Chunk(x, block) {
		sum := num.Sum(rows)
		far += sum * sum / float64(len(rows))
	}
	return num.ChiSquareScore(far*float64(n)/squares, math.Ceil(float64(n)/block)) > surprise
}
