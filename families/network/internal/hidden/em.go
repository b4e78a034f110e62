package hidden

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// deepest is the most steps over which a factor's effect is spread.
const deepest = 4

// quietest is the least deviation of a noise. A child that has none would tell all of any factor.
const quietest = 1e-3

// Model is a graph with its factors, possibly none. A step of EM makes a new one.
type Model struct {
	*Problem
	Graph search.Graph
	// Count is K.
	Count int
	depth int
	dynamics
	// regressions and loadings are by child. A Deviation is that of the noise, and the loadings are λ₀, λ₁, ….
	regressions []sdk.Regression
	loadings    [][]float64
	// states are the factors as the rows show them, at one step more than the depth, and moments their expected second
	// moments. covariances holds theirs with the columns, as [column][state].
	states, covariances [][]float64
	moments             *mat.Dense
	logLik              float64
}

// loaded returns the number of states that have loadings.
func (m *Model) loaded() int { return m.Count * m.depth }

// observe takes some series for the states, with a doubt about them.
func (m *Model) observe(states [][]float64, doubt mat.Matrix) {
	size, share := len(states), 1/float64(m.Design.Rows())
	for _, state := range states {
		floats.AddConst(-num.Sum(state)*share, state)
	}
	m.states = states
	m.moments = mat.NewDense(size, size, num.Gram(states))
	m.moments.Scale(share, m.moments)
	m.moments.Add(m.moments, doubt)
	m.covariances = make([][]float64, len(m.Design.Columns))
	parallel.EachBlock(len(m.covariances), 96, func(start, end int) {
		products := num.Cross(nil, m.Design.Columns[start:end], states)
		floats.Scale(share, products)
		for c := start; c < end; c++ {
			m.covariances[c] = products[(c-start)*size:][:size]
		}
	})
}

// whitened returns each column's covariances with the first states, once those are made independent.
func (m *Model) whitened(size int) (white [][]float64, root num.Factor) {
	white = num.Columns(len(m.Design.Columns), size)
	if size == 0 {
		return white, root
	}
	root = cholesky(m.moments, size)
	for c, row := range white {
		copy(row, m.covariances[c])
		root.Forward(row)
	}
	return white, root
}

// regress fits each child to its parents and so many states.
func (m *Model) regress(size int) (regressions []sdk.Regression, loadings [][]float64) {
	white, root := m.whitened(size)
	regressions, loadings = make([]sdk.Regression, len(m.Graph)), num.Columns(len(m.Graph), size)
	for child, parents := range m.Graph {
		given := m.Given(child, parents)
		if size == 0 || m.Design.Exogenous[child] {
			regressions[child] = linear.Regress(m.Design.Covariances(), child, given)
			continue
		}
		family := append(slices.Clip(given), child)
		partial := m.Design.Covariances().Among(family).Less(num.Pick(white, family))
		r := linear.Regress(partial, len(given), num.Indices(len(given)))
		r.Child, r.Parents = child, given
		regressions[child] = r
		copy(loadings[child], white[child])
		for k, parent := range given {
			num.AddScaled(loadings[child], -r.Weights[k], white[parent])
		}
		root.Backward(loadings[child])
	}
	for child := range regressions {
		regressions[child].Deviation = max(regressions[child].Deviation, quietest)
	}
	return regressions, loadings
}

// maximize is the M step.
func (m *Model) maximize() {
	m.regressions, m.loadings = m.regress(m.loaded())
	if m.Count == 0 {
		return
	}
	price := m.parameterPrice() / m.rows
	if m.Static {
		price = math.Inf(1)
	}
	m.dynamics = regressDynamics(m.moments, m.Count, price)
}

// deepen lets the factors reach one step further, and reports whether that pays.
func (m *Model) deepen() bool {
	if m.depth == deepest || m.Static || m.loaded()+m.Count > m.affordable() {
		return false
	}
	regressions, loadings := m.regress(m.loaded() + m.Count)
	gain := 0.0
	for child, r := range regressions {
		gain += m.rows * math.Log(m.regressions[child].Deviation/r.Deviation)
	}
	if !(gain > loadingPrice(2*gain, float64(m.Count*m.modelled))+m.parameterPrice()) {
		return false
	}
	m.depth++
	m.regressions, m.loadings = regressions, loadings
	return true
}

// information returns ΛᵀD⁻¹Λ, as the leading block of a matrix of that size.
func (m *Model) information(size int) *mat.Dense {
	information := mat.NewDense(size, size, nil)
	for child, loadings := range m.loadings {
		variance := math.Pow(m.regressions[child].Deviation, 2)
		for i, loading := range loadings {
			num.AddScaled(information.RawRowView(i)[:len(loadings)], loading/variance, loadings)
		}
	}
	return information
}

// expect is the E step, which also gives the likelihood.
func (m *Model) expect() {
	rows := m.Design.Rows()
	m.logLik = 0
	for _, r := range m.regressions {
		m.logLik -= m.rows * (math.Log(r.Deviation) + m.variance(r)/(2*r.Deviation*r.Deviation))
	}
	if m.Count == 0 {
		return
	}
	information := m.information(m.loaded() + m.Count)
	filter := m.settle(information)
	gain, doubt := filter.smoother()
	states, added := filter.smooth(information, gain, m.combine(m.precise()), m.Design.Starts)
	m.logLik += added / 2 * m.rows / float64(rows)
	m.observe(states, doubt)
}

// precise returns ΛᵀD⁻¹, as [state][child].
func (m *Model) precise() [][]float64 {
	weights := num.Columns(m.loaded(), len(m.Graph))
	for child, loadings := range m.loadings {
		for i, loading := range loadings {
			weights[i][child] = loading / math.Pow(m.regressions[child].Deviation, 2)
		}
	}
	return weights
}

// variance returns that of what a regression's parents alone leave of its child.
func (m *Model) variance(r sdk.Regression) float64 {
	residual := linear.Residual(r)
	family, sum := m.Design.Covariances().Among(residual.Columns), 0.0
	for i, weight := range residual.Weights {
		sum += weight * num.Dot(residual.Weights, family.Row(i))
	}
	return sum
}

// combine returns series that are each a weighted sum of what the children's parents leave of them.
func (m *Model) combine(weights [][]float64) [][]float64 {
	const cached = 512 // rows
	series := num.Columns(len(weights), m.Design.Rows())
	parallel.EachBlock(m.Design.Rows(), cached, func(start, end int) {
		residual, columns := make([]float64, end-start), num.Rows(m.Design.Columns, start, end)
		for child, r := range m.regressions {
			linear.Subtract(residual, columns, r)
			for i, x := range series {
				num.AddScaled(x[start:end], weights[i][child], residual)
			}
		}
	})
	return series
}

// improve takes steps of EM until they gain little, and then again for as long as the factors deepen.
func (m *Model) improve() {
	const rounds = 8
	little := 0.5 + 1e-5*m.rows*float64(m.modelled) // nats
	m.maximize()
	m.expect()
	for round := 1; m.Count > 0; round++ {
		before := m.logLik
		m.maximize()
		m.expect()
		if round < rounds && m.logLik-before > little {
			continue
		}
		m.maximize()
		if !m.deepen() {
			break
		}
		m.expect()
		round = 0
	}
}

// loadingPrice returns what so many loadings cost, in nats, if their squared t statistics add up to that. It is the
// Bayesian price under a normal prior of the loadings' own size, so a weak factor among many series pays little.
func loadingPrice(squares, count float64) float64 {
	return count * (math.Log(max(squares/count, 1)) + 1) / 2
}

// score is the likelihood less the price of the edges and the factors.
func (m *Model) score() float64 {
	score := m.logLik - (m.EdgePrice()+m.Surcharge)*float64(m.edges())
	if m.Count == 0 {
		return score
	}
	// In units of independent states, a step's information holds the squared t statistics of its loadings.
	root := cholesky(m.moments, m.loaded())
	for i := range m.loaded() {
		squares := 0.0
		for child, loadings := range m.loadings {
			white := loadings[i] * root.Diagonal(i)
			for j := i + 1; j < len(loadings); j++ {
				white += loadings[j] * root.Row(j)[i]
			}
			squares += m.rows * math.Pow(white/m.regressions[child].Deviation, 2)
		}
		score -= loadingPrice(squares, float64(m.modelled))
	}
	if m.remembers() {
		score -= m.parameterPrice() * float64(m.Count*m.Count)
	}
	return score - m.parameterPrice()*float64(m.Count)
}
