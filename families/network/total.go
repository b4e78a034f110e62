package network

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Among many series, correlations that are each too weak to pay for an edge add up, and
// a sparse law makes their total far too sure. So every linear child also leans on an
// index of a few series that follow the total closely, for the price of one parameter.
const (
	indexSize = 24
	// tolerable is the least ratio of the law's deviation of the total to the data's.
	tolerable = 0.9
)

// keepTotal gives the nodes, which are by child, the index as stand-ins if the total needs it.
func (l *learner) keepTotal(nodes []node) {
	quick, ok := l.linear.Family.(momentFitter)
	leastSquares := ok && quick.Itself(l.linear.Family) && len(l.costly) == 0
	if !l.adapts() || l.maxParents() >= 0 || !leastSquares {
		return
	}
	m, order := l.design.Moments(), l.parents.Order()
	sparse := make(sdk.Linear, len(nodes))
	parallel.Each(len(nodes), func(child int) { sparse[child] = linear.Regress(m, child, l.parents[child]) })
	chance := 3 / math.Sqrt(2*float64(m.Rows))
	if l.totalRatio(sparse, order) > min(tolerable, 1-chance) {
		return
	}
	loadings := l.loadings()
	order = ancestorsFirst(l.parents, loadings)
	steps := make([]step, len(nodes))
	parallel.Each(len(order), func(k int) {
		child := order[k]
		if nodes[child].isLinear() {
			steps[child] = l.stepToward(sparse[child], order[:min(k, indexSize)], loadings)
		}
	})
	// The index is a noisy measure of what all share, so least squares leans too little.
	length := 1.0
	for ; length < 1.5; length += 0.1 {
		leaning := slices.Clone(sparse)
		for child, s := range steps {
			leaning[child] = s.apply(sparse[child], length)
		}
		if l.totalRatio(leaning, order) > 0.97 {
			break
		}
	}
	l.parents = slices.Clone(l.parents)
	for child, s := range steps {
		if s.columns != nil {
			nodes[child].setLinear(l.linear.Family, s.apply(nodes[child].regression(), length))
			l.parents[child] = nodes[child].Parents
		}
	}
	l.findings = append(l.findings, "weak dependence among many series, which the model keeps for their total")
}

// totalRatio returns the deviation that the law gives the surprise in the total of the
// scores, over the deviation that it has in the data. The law is by child.
func (l *learner) totalRatio(law sdk.Linear, order []int) float64 {
	// reach is the effect of each variable's shock on the total, and weights make that
	// surprise from the design's columns.
	reach, weights := make([]float64, len(law)), make([]float64, len(l.design.Columns))
	claimed, found := 0.0, 0.0
	for _, child := range slices.Backward(order) {
		if l.design.Exogenous[child] {
			continue
		}
		r := law[child]
		reach[child]++
		claimed += reach[child] * reach[child] * r.Deviation * r.Deviation
		weights[child] += reach[child]
		for k, parent := range r.Parents {
			weights[parent] -= reach[child] * r.Weights[k]
			if parent < len(law) {
				reach[parent] += reach[child] * r.Weights[k]
			}
		}
	}
	for column, weight := range weights {
		if weight != 0 {
			found += weight * num.Dot(weights, l.design.Moments().Row(column))
		}
	}
	return math.Sqrt(claimed / found)
}

// loadings returns each variable's covariance with the total of the others, or 0 if that
// is negative.
func (l *learner) loadings() []float64 {
	loadings := make([]float64, len(l.parents))
	for j := range loadings {
		if row := l.design.Moments().Row(j); !l.design.Exogenous[j] {
			loadings[j] = max(num.Sum(row[:len(loadings)])-row[j], 0)
		}
	}
	return loadings
}

// ancestorsFirst returns the variables by falling priority, each after its ancestors.
func ancestorsFirst(g search.Graph, priority []float64) (order []int) {
	placed := make([]bool, len(g))
	var place func(j int)
	place = func(j int) {
		if placed[j] {
			return
		}
		placed[j] = true
		for _, parent := range g.Within(j) {
			place(parent)
		}
		order = append(order, j)
	}
	ranked := num.Indices(len(g))
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(priority[b], priority[a]) })
	for _, j := range ranked {
		place(j)
	}
	return order
}

// step is the change in a regression that the index brings.
type step struct {
	columns   []int
	weights   []float64
	intercept float64
	// explained is the share of the residual's variance that it takes.
	explained float64
}

// stepToward regresses a child on its parents, on the index of the members and, if that
// pays, on the index at the first lag.
func (l *learner) stepToward(before sdk.Regression, members []int, loadings []float64) (s step) {
	m, child := l.design.Moments(), before.Child
	// Each regressor is a combination of the step's columns.
	s.columns = slices.Clone(before.Parents)
	slicesSeen := 1 + min(len(l.design.Lags), 1)
	indices := num.Columns(slicesSeen, len(before.Parents)+slicesSeen*len(members)+1)
	var best sdk.Regression
	for slice, index := range indices {
		for _, j := range members {
			column := slice*len(l.parents) + j
			if loadings[j] == 0 || !l.raw.Rules.Allowed(child, column) || slices.Contains(before.Parents, column) {
				continue
			}
			index[len(s.columns)] = loadings[j]
			s.columns = append(s.columns, column)
		}
		fit := regressCombined(m, child, s.columns, len(before.Parents), indices[:slice+1])
		if slice > 0 && float64(m.Rows)*math.Log(best.Deviation/fit.Deviation) < math.Log(float64(m.Rows))/2 {
			s.columns = s.columns[:len(best.Weights)]
			break
		}
		best = fit
	}
	if len(s.columns) == len(before.Parents) || 2*(len(before.Parents)+slicesSeen) > m.Rows {
		return step{}
	}
	s.weights = best.Weights
	floats.Sub(s.weights[:len(before.Weights)], before.Weights)
	s.intercept = best.Intercept - before.Intercept
	s.explained = 1 - best.Deviation*best.Deviation/(before.Deviation*before.Deviation)
	return s
}

// regressCombined regresses the child on the first few of the columns, and on some
// combinations of them all. It returns a weight for each column.
func regressCombined(m *sdk.Moments, child int, columns []int, few int, combinations [][]float64) sdk.Regression {
	all := append(slices.Clip(columns), child)
	terms := num.Columns(few+len(combinations)+1, len(all))
	for k := range few {
		terms[k][k] = 1
	}
	for k, combination := range combinations {
		copy(terms[few+k], combination[:len(columns)])
	}
	last := len(terms) - 1
	terms[last][len(columns)] = 1
	cov := num.Submatrix(nil, m.Cov, len(m.Mean), all)
	combined := &sdk.Moments{Rows: m.Rows}
	product := make([]float64, len(all))
	for _, term := range terms {
		combined.Mean = append(combined.Mean, num.Dot(term, num.Pick(m.Mean, all)))
		for i := range product {
			product[i] = num.Dot(term, cov[i*len(all):])
		}
		for _, other := range terms {
			combined.Cov = append(combined.Cov, num.Dot(other, product))
		}
	}
	fit := linear.Regress(combined, last, num.Indices(last))
	weights := make([]float64, len(all))
	for k, weight := range fit.Weights {
		floats.AddScaled(weights, weight, terms[k])
	}
	fit.Weights = weights[:len(columns)]
	return fit
}

// apply returns the regression after so much of the step, with its parents ascending.
func (s step) apply(r sdk.Regression, length float64) sdk.Regression {
	if s.columns == nil {
		return r
	}
	weights := make([]float64, len(s.columns))
	copy(weights, r.Weights)
	floats.AddScaled(weights, length, s.weights)
	// What the index adds to the child's variance is taken from its own shock.
	left := max(1-s.explained*length*length, (1-s.explained)/2)
	order := num.Indices(len(weights))
	slices.SortFunc(order, func(a, b int) int { return s.columns[a] - s.columns[b] })
	return sdk.Regression{
		Child: r.Child, Parents: num.Pick(s.columns, order), Weights: num.Pick(weights, order),
		Intercept: r.Intercept + length*s.intercept, Deviation: r.Deviation * math.Sqrt(left),
	}
}
