package hidden

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// SeriesPerFactor is the number of series that each factor needs, beyond the first series.
const SeriesPerFactor = 4

// Problem is a design in which to look for factors.
type Problem struct {
	Design *sdk.Design
	// Given returns all of a child's regressors: its parents, and whatever every set of them has beside it.
	Given func(child int, parents []int) []int
	// Inflation is the number of rows that are worth an independent one.
	Inflation float64
	// Surcharge is what the search charges for an edge beyond its score.
	Surcharge float64
	// Most bounds the number of factors.
	Most int
	// Static keeps the factors from having a past.
	Static bool
	// Climb improves a graph under the moments that so many factors leave, with edges within a slice or without. It is
	// nil if the graph is fixed.
	Climb func(m *sdk.Moments, factors int, start search.Graph, within bool) search.Graph
	// Crowded says that the first graph is bounded and most children would take more parents, or that fewer lags showed
	// factors.
	Crowded bool
	// Promising reports whether a dense graph is worth the costly trial of a first factor in its place.
	Promising func() bool
	// Bare is the graph without edges between modelled variables.
	Bare search.Graph

	// rows counts those that are worth an independent one, and modelled the children.
	rows     float64
	modelled int
}

func (p *Problem) parameterPrice() float64 { return math.Log(p.rows+1) / 2 }

// affordable returns the most loadings that the rows can tell of one child.
func (p *Problem) affordable() int { return int(p.rows) / 10 }

// EdgePrice is what the default score charges for an edge, in nats for independent rows.
func (p *Problem) EdgePrice() float64 {
	return math.Log(float64(p.Design.Rows()*len(p.Design.Columns))) / 2
}

// Find returns the best model that it reaches from a graph.
func (p Problem) Find(graph search.Graph) *Model {
	const patience, hopeless = 2, 3 // models; and edges for each series
	p.rows = float64(p.Design.Rows()) / p.Inflation
	for _, outside := range p.Design.Exogenous {
		if !outside {
			p.modelled++
		}
	}
	most := min(p.Most, (p.modelled-1)/SeriesPerFactor, p.affordable())
	best := &Model{Problem: &p, Graph: graph, depth: 1}
	best.improve()
	without := best
	for last, misses := best, 0; last.Count < most && misses < patience; {
		next, shown := last.grown(most)
		if next == nil || next.score() < best.score()-hopeless*p.EdgePrice()*float64(p.modelled) {
			break
		}
		if best.Count == 0 && p.Climb != nil && next.score() > best.score() {
			without = best.rival()
			best = without
		}
		// One factor too few can score worse than none, as edges then have to serve beside it.
		last, misses = next, misses+1
		// Factors that the residuals do not show must spare many edges. Otherwise they only make up for what is not
		// linear, or is seen through noise.
		spared := without.edges() - next.edges()
		if next.score() > best.score() && (shown || 2*spared >= (2+next.Count)*p.modelled) {
			best, misses = next, 0
		}
	}
	return best
}

func (m *Model) edges() int { return len(slices.Concat(m.Graph...)) }

// within counts the edges within a slice.
func (m *Model) within() (edges int) {
	for child := range m.Graph {
		edges += len(m.Graph.Within(child))
	}
	return edges
}

// grown returns a model with more factors, and whether residuals that move together show them. Else the graph must be
// so dense that it may have taken a factor's place, or there is no such model.
func (m *Model) grown(most int) (*Model, bool) {
	var next *Model
	vectors := m.common(most - m.Count)
	if vectors != nil {
		next = m.with(vectors)
		next.climb(true)
	}
	if m.dense() && (m.Count > 0 || m.Promising()) {
		if fresh := m.fresh(m.Count+1, most); next == nil || fresh.score() > next.score() {
			next = fresh
		}
	}
	return next, vectors != nil
}

// common returns the directions along which many residuals move together. A small eigenvalue that lies on a few series
// is an edge that the graph lacks, and so may be one that is far below the largest.
func (m *Model) common(most int) (vectors [][]float64) {
	const material, many = 0.25, 6 // beyond chance, in the variance of a sum of residuals; and series
	const usually = 4
	residuals := m.residuals()
	values, all := residuals.Leading(min(usually, most))
	large := func(value float64) bool { return value > m.chance()+material && value-1 > (values[0]-1)/4 }
	if len(values) == usually && large(values[usually-1]) {
		values, all = residuals.Leading(most)
	}
	for k, value := range values {
		reached := 1 / math.Pow(floats.Norm(all[k], 4), 4)
		if broad := (value-1)*reached > min(many, float64(m.modelled)/3); broad && large(value) {
			vectors = append(vectors, all[k])
		}
	}
	return vectors
}

// fresh lets some factors settle before any edges compete with them.
func (m *Model) fresh(fewest, most int) *Model {
	bare := &Model{Problem: m.Problem, Graph: m.Bare}
	bare.maximize()
	_, vectors := bare.residuals().Leading(max(len(bare.common(most)), fewest))
	next := bare.with(vectors)
	next.climb(false)
	next.climb(false)
	next.climb(true)
	return next
}

// rival returns the best graph without factors. It also starts from any hub as a parent of all, since a factor can
// mimic one, and a climb may miss it.
func (m *Model) rival() *Model {
	bare := &Model{Problem: m.Problem, Graph: m.Bare}
	bare.maximize()
	starts := []search.Graph{m.Graph}
	if hub, found := bare.hub(); found {
		star := slices.Clone(m.Bare)
		for child := range star {
			if child != hub {
				star.Add(child, hub)
			}
		}
		starts = append(starts, star)
	}
	for _, start := range starts {
		other := &Model{Problem: m.Problem, Graph: start}
		other.climb(true)
		if other.score() > m.score() {
			m = other
		}
	}
	return m
}

// hub returns the series whose residual is most like the residuals' first principal component, if it is much like it.
func (m *Model) hub() (series int, found bool) {
	const much = 0.7 // of its variance
	values, vectors := m.residuals().Leading(1)
	if values == nil {
		return 0, false
	}
	shares := floats.MulTo(vectors[0], vectors[0], vectors[0])
	return floats.MaxIdx(shares), values[0]*floats.Max(shares) > much
}

// climb searches under the expected moments, and fits the graph that it finds.
func (m *Model) climb(within bool) {
	if m.Climb == nil {
		return
	}
	m.Graph = m.Climb(m.left(), m.Count, m.Graph, within)
	m.improve()
}

// with returns the model with further factors, along eigenvectors of its residuals. A factor may drive the
// series, and then starts well from their residuals. Or it is added to them, and starts well from their values. EM is
// slow to turn one into the other. The second start can mimic the first, so it wins unless it fits clearly worse.
// Otherwise false edges would make up for the first's misfit.
func (m *Model) with(vectors [][]float64) *Model {
	var sums [][]float64
	for _, vector := range vectors {
		for child, r := range m.regressions {
			vector[child] /= r.Deviation
		}
		sums = append(sums, mix(m.Design.Columns, vector, 1))
	}
	depth := max(m.depth, 1)
	if m.Climb != nil && !m.Static { // a few series that the last step reaches would otherwise take edges in its place
		depth = max(depth, 2)
	}
	driving := m.seeded(m.combine(vectors), depth)
	if m.Static {
		return driving
	}
	if added := m.seeded(sums, max(m.depth, 2)); added.logLik > driving.logLik-m.EdgePrice() {
		return added
	}
	return driving
}

// seeded fits the model with further factors, which start near the given series.
func (m *Model) seeded(series [][]float64, depth int) *Model {
	const doubt = 0.2 // without any, a series that made a factor would be certain of it
	factors := slices.Concat(m.states[:m.Count], series)
	states := num.Columns((depth+1)*len(factors), m.Design.Rows())
	for i, state := range states {
		factor, lag := factors[i%len(factors)], min(i/len(factors), len(state))
		_, deviation := num.MeanDeviation(factor)
		floats.ScaleTo(state[lag:], 1/max(deviation, num.Singular), factor[:len(state)-lag])
	}
	next := &Model{Problem: m.Problem, Graph: m.Graph, Count: len(factors), depth: depth}
	next.observe(states, mat.NewDiagDense(len(states), slices.Repeat([]float64{doubt}, len(states))))
	next.improve()
	return next
}

// left returns the moments that the factors are expected to leave of the design.
func (m *Model) left() *sdk.Moments {
	if m.Count == 0 {
		return m.Design.Covariances()
	}
	white, _ := m.whitened(m.loaded())
	return m.Design.Covariances().Less(white)
}

// residuals returns the correlations of what the parents and the factors leave of the modelled variables.
func (m *Model) residuals() *sdk.Moments {
	white, _ := m.whitened(m.loaded())
	sums, explained := make([]num.Weighted, len(m.Graph)), make([][]float64, len(m.Graph))
	for child, r := range m.regressions {
		if !m.Design.Exogenous[child] {
			sums[child] = linear.Residual(r)
			floats.Scale(1/r.Deviation, sums[child].Weights)
		}
		explained[child] = sums[child].Of(white)
	}
	return m.Design.Covariances().Mixed(sums).Less(explained)
}

// chance returns the eigenvalue that independent residuals seldom exceed: the edge of Marchenko and Pastur's law, and
// two of Tracy and Widom's units.
func (m *Model) chance() float64 {
	d, n := math.Sqrt(float64(m.modelled)), math.Sqrt(m.rows)
	return ((d+n)*(d+n) + 2*(d+n)*math.Cbrt(1/d+1/n)) / m.rows
}

// dense reports whether the graph may change, and may have taken a factor's place. Beside factors, many edges within a
// slice say so. Without any, the graph is Crowded, or a factor would explain much of what its many edges do.
func (m *Model) dense() bool {
	const much, moreInValues = 0.4, 4
	if m.Climb == nil {
		return false
	}
	if m.Count > 0 {
		return 2*m.within() > m.modelled
	}
	if m.Crowded {
		return true
	}
	bare := *m
	bare.Graph = m.Bare
	if m.edges()-bare.edges() <= m.modelled {
		return false
	}
	bare.maximize()
	byEdges := 0.0
	for child, r := range bare.regressions {
		byEdges += math.Log(r.Deviation / m.regressions[child].Deviation)
	}
	// A slow factor shows far more in the values than in what their own past leaves of them.
	empty := Model{Problem: m.Problem, Graph: make(search.Graph, len(m.Graph))}
	empty.maximize()
	return max(bare.byFactor(), empty.byFactor()/moreInValues) > much*byEdges
}

// byFactor returns what one factor would explain of the residuals, in nats a row.
func (m *Model) byFactor() float64 {
	values, _ := m.residuals().Leading(1)
	if values == nil {
		return 0
	}
	others := float64(m.modelled - 1)
	return -(math.Log(values[0]) + others*math.Log(max(1+(1-values[0])/others, num.Singular))) / 2
}
