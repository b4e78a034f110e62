package hidden

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/framework/search"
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
	// Most bounds the number of factors.
	Most int
	// Static keeps the factors from having a past.
	Static bool
	// Climb improves a graph under some moments, with edges within a slice or without. It is nil if the graph is fixed.
	Climb func(m *sdk.Moments, start search.Graph, within bool) search.Graph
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
	most := min(p.Most, (p.modelled-1)/SeriesPerFactor, int(p.rows)/10)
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
	values, all := num.Leading(m.residualCorrelation(), len(m.Graph), most)
	for k, value := range values {
		reached := 1 / math.Pow(floats.Norm(all[k], 4), 4)
		broad := (value-1)*reached > min(many, float64(m.modelled)/3)
		if value > m.chance()+material && broad && value-1 > (values[0]-1)/4 {
			vectors = append(vectors, all[k])
		}
	}
	return vectors
}

// fresh lets some factors settle before any edges compete with them.
func (m *Model) fresh(fewest, most int) *Model {
	bare := &Model{Problem: m.Problem, Graph: m.Bare}
	bare.maximize()
	_, vectors := num.Leading(bare.residualCorrelation(), len(m.Graph), max(len(bare.common(most)), fewest))
	next := bare.with(vectors)
	next.climb(false)
	next.climb(false)
	next.climb(true)
	return next
}

// rival returns the best graph without factors. It also starts from the best connected series as a parent of all,
// since a factor can mimic such a hub, and a climb may miss it.
func (m *Model) rival() *Model {
	bare := &Model{Problem: m.Problem, Graph: m.Bare}
	bare.maximize()
	correlation, d := bare.residualCorrelation(), len(m.Graph)
	ties := make([]float64, d)
	for j := range ties {
		ties[j] = floats.Norm(correlation[j*d:][:d], 2)
	}
	hub, star := floats.MaxIdx(ties), slices.Clone(m.Bare)
	for child := range star {
		if child != hub {
			star.Add(child, hub)
		}
	}
	for _, start := range []search.Graph{m.Graph, star} {
		other := &Model{Problem: m.Problem, Graph: start}
		other.climb(true)
		if other.score() > m.score() {
			m = other
		}
	}
	return m
}

// climb searches under the expected moments, and fits the graph that it finds.
func (m *Model) climb(within bool) {
	if m.Climb == nil {
		return
	}
	moments := m.Design.Moments()
	if m.Count > 0 {
		white, _ := m.whitened(m.loaded())
		moments = m.partial(white, num.Indices(len(white)))
	}
	m.Graph = m.Climb(moments, m.Graph, within)
	m.improve()
}

// with returns the model with further factors, along eigenvectors of its residualCorrelation. A factor may drive the
// series, and then starts well from their residuals. Or it is added to them, and starts well from their values. EM is
// slow to turn one into the other.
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
	if added := m.seeded(sums, max(m.depth, 2)); added.score() > driving.score() {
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

// residualCorrelation returns that of what the parents and the factors leave of the modelled variables.
func (m *Model) residualCorrelation() []float64 {
	d, all := len(m.Graph), m.Design.Moments()
	white, _ := m.whitened(m.loaded())
	correlation, explained := make([]float64, d*d), num.Columns(d, m.loaded())
	columns, weights := make([][]int, d), make([][]float64, d)
	for child, r := range m.regressions {
		if m.Design.Exogenous[child] {
			continue
		}
		columns[child], weights[child] = terms(r)
		floats.Scale(1/r.Deviation, weights[child])
		for k, c := range columns[child] {
			floats.AddScaled(explained[child], weights[child][k], white[c])
		}
	}
	along := make([]float64, len(all.Mean))
	for i := range d {
		clear(along)
		for k, c := range columns[i] {
			floats.AddScaled(along, weights[i][k], all.Row(c))
		}
		for j := range i + 1 {
			sum := -num.Dot(explained[i], explained[j])
			for k, c := range columns[j] {
				sum += weights[j][k] * along[c]
			}
			correlation[i*d+j], correlation[j*d+i] = sum, sum
		}
	}
	return correlation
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
	values, _ := num.Leading(m.residualCorrelation(), len(m.Graph), 1)
	if values == nil {
		return 0
	}
	others := float64(m.modelled - 1)
	return -(math.Log(values[0]) + others*math.Log(max(1+(1-values[0])/others, num.Singular))) / 2
}
