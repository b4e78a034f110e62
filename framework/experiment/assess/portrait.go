package assess

import (
	"math"
	"slices"
	"sort"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
)

// Portrait shows what a model learned, beside the data.
type Portrait struct {
	Title string `json:"title"`
	Group string `json:"group"`
	// Traits are empty for a consensus of graphs.
	Traits []Trait `json:"traits,omitempty"`
	// Findings are what the fit found in the data, such as seasons.
	Findings []string `json:"findings,omitempty"`
	// Timeline says where they are, if any has dates.
	Timeline *Timeline `json:"timeline,omitempty"`
	// Filtered names the variables for which Marginals and Pair describe a filter's residuals.
	Filtered  []string     `json:"filtered"`
	Graph     *graph.Graph `json:"graph,omitempty"`
	Marginals []Marginal   `json:"marginals"`
	Pair      *Pair        `json:"pair,omitempty"`
}

// Marginal holds three distribution functions at the same values, as normal
// scores: on that scale the Gaussian is a line, and tails can be seen.
type Marginal struct {
	Name     string    `json:"name"`
	X        []float32 `json:"x"`
	Data     []float32 `json:"data"`
	Model    []float32 `json:"model"`
	Gaussian []float32 `json:"gaussian"`
}

// Pair holds rows of two variables, from the data and from the model.
type Pair struct {
	Names [2]string    `json:"names"`
	Data  [2][]float32 `json:"data"`
	Model [2][]float32 `json:"model"`
}

// NewPortrait describes the model beside the set, and marks the spells in it.
func NewPortrait(m *model.Model, r *registry.Registry, set *dataset.Set, spells ...model.Spell) (*Portrait, error) {
	set, err := set.Select(m.Names())
	if err != nil {
		return nil, err
	}
	p := &Portrait{Findings: m.Findings, Traits: Traits(m, r), Timeline: NewTimeline(m, set, spells)}
	const enough = 50000
	set = set.Take(dataset.Span{Start: max(set.Rows()-enough, 0), End: set.Rows()})
	residuals, err := m.Residuals(set)
	if err != nil {
		return nil, err
	}
	for _, f := range m.Filters {
		p.Filtered = append(p.Filtered, num.Pick(m.Names(), f.Variables)...)
	}
	if g, err := m.Graph(false); err == nil {
		p.Graph = &g
	}
	for _, name := range m.Columns {
		j := m.Index(name)
		marginal, err := newMarginal(&m.Variables[j], num.Sample(num.Observed(residuals[j]), 4000))
		if err != nil {
			return nil, err
		}
		p.Marginals = append(p.Marginals, marginal)
	}
	if len(m.Variables) > 1 {
		p.Pair, err = newPair(m, residuals, set.Steps())
	}
	return p, err
}

func newMarginal(v *margin.Variable, sorted []float64) (Marginal, error) {
	const points = 31
	n, m := float64(len(sorted)), Marginal{Name: v.Name}
	if n < 2 || sorted[0] == sorted[len(sorted)-1] {
		return m, nil
	}
	x, reach := make([]float64, points), num.Quantile(1-0.5/n)
	for k := range x {
		x[k] = sorted[int(num.Phi(reach*(2*float64(k)/(points-1)-1))*n)]
	}
	x = slices.Compact(x)
	z := make([]float64, len(x))
	err := v.Normalize(x, z, nil)
	mean, deviation := num.MeanDeviation(sorted)
	for k, value := range x {
		below := sort.SearchFloat64s(sorted, value)
		through := sort.SearchFloat64s(sorted, math.Nextafter(value, math.Inf(1)))
		m.X = append(m.X, num.Short(value))
		m.Model = append(m.Model, num.Short(z[k]))
		m.Data = append(m.Data, num.Short(num.Quantile(float64(below+through)/2/n)))
		m.Gaussian = append(m.Gaussian, num.Short((value-mean)/deviation))
	}
	return m, err
}

// newPair takes the ends of the strongest edge within a slice, or else the first
// two variables. The model draws at times spread over the clock of the data.
func newPair(m *model.Model, residuals [][]float64, clock []float64) (*Pair, error) {
	const paths, kept = 25, 20
	p, strongest := &Pair{Names: [2]string(m.Columns)}, 0.0
	for _, e := range m.Edges() {
		if e.Lag == 0 && e.Strength > strongest {
			p.Names, strongest = [2]string{e.From, e.To}, e.Strength
		}
	}
	steps := min(m.Depth(), 100) + 2*kept
	times := make([]float64, steps)
	for k := range times {
		times[k] = clock[k%kept*len(clock)/kept]
	}
	drawn, err := m.Start(paths, num.Random(m.Config.Seed, 0)).Expect(times).DrawResiduals(steps)
	if err != nil {
		return nil, err
	}
	pair := [2]int{m.Index(p.Names[0]), m.Index(p.Names[1])}
	take := func(columns [][]float64) (points [2][]float32) {
		n := len(columns[0])
		for k := range min(paths*kept, n) {
			i := k * n / min(paths*kept, n)
			if x, y := columns[pair[0]][i], columns[pair[1]][i]; !math.IsNaN(x + y) {
				points[0], points[1] = append(points[0], num.Short(x)), append(points[1], num.Short(y))
			}
		}
		return points
	}
	p.Data = take(residuals)
	p.Model = take(num.Rows(drawn, (steps-kept)*paths, steps*paths))
	return p, nil
}
