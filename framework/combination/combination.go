package combination

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Combination is the fitted members and their weights. Its methods may be called concurrently.
type Combination struct {
	// Variables are those of the model that it forecasts, and Weights has an element for each.
	Variables  []int       `json:"variables"`
	Weights    []Weights   `json:"weights"`
	Covariates []Covariate `json:"covariates,omitempty"`
	Clock
	// Network is nil if the rows held nothing to learn from.
	Network *network `json:"network,omitempty"`
}

// Covariate is an exogenous variable of the model.
type Covariate struct {
	Variable  int     `json:"variable"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

// Steps is the number of future steps in which the members have any say.
func (c *Combination) Steps() int { return 2*c.Reach - 1 }

// smooths reports whether exponential smoothing is a member. It would blur the effects of covariates.
func (c *Combination) smooths() bool { return len(c.Covariates) == 0 }

// opinion is what the members say of one cell. A member that has nothing to say is nil.
type opinion struct {
	smoothing, network *quantiles
	// presence is the share of their weights that they keep.
	presence float64
}

// opinions returns those of the rows of a series from first up to end, given the rows before.
func (c *Combination) opinions(s *series, first, end int) []opinion {
	opinions := make([]opinion, end-first)
	o := c.origin(s, s.places[first-1]+1)
	if o == nil {
		return opinions
	}
	steps := min(s.places[end-1]-o.last+1, c.Steps(), len(s.y)-1-o.last)
	if steps == 0 {
		return opinions
	}
	var smoothed, predicted []quantiles
	if c.smooths() {
		smoothed = o.smooth(steps)
	}
	if c.Network != nil {
		predicted = c.predict(o, steps)
	}
	for i, place := range s.places[first:end] {
		ahead := max(place-o.last, 1)
		if ahead > steps {
			break
		}
		// While a series was not seen, the model has learned of it from the others, and the members have not.
		unseen := s.places[first-1] - o.last
		opinions[i].presence = c.presence(ahead) * float64(ahead-unseen) / float64(ahead)
		if smoothed != nil {
			opinions[i].smoothing = &smoothed[ahead-1]
		}
		if predicted != nil && s.known(place) {
			opinions[i].network = &predicted[ahead-1]
		}
	}
	return opinions
}

// Forecast returns the marginals of the last so many rows, as [variable of the model][step − 1].
// They are nil where the members have no say.
func (c *Combination) Forecast(r Rows, steps int) [][]*Marginal {
	marginals := make([][]*Marginal, len(r.Columns))
	for k, s := range c.split(r) {
		for _, o := range c.opinions(s, len(r.Steps)-steps, len(r.Steps)) {
			var m *Marginal
			if own, rest := c.Weights[k].mix(o); own < 1 && num.Finite(rest[:]) {
				m = &Marginal{Own: own, Scores: scores, Values: rest[:]}
			}
			marginals[c.Variables[k]] = append(marginals[c.Variables[k]], m)
		}
	}
	return marginals
}

// Valid reports whether a combination that was read from a file suits a model of so many variables.
func (c *Combination) Valid(variables int) bool {
	outside := func(j int) bool { return j < 0 || j >= variables }
	badCovariate := func(x Covariate) bool { return outside(x.Variable) || x.Deviation <= 0 }
	if !c.valid() || len(c.Variables) == 0 || !num.Ascending(c.Variables) || slices.ContainsFunc(c.Variables, outside) ||
		slices.ContainsFunc(c.Covariates, badCovariate) ||
		len(c.Weights) != len(c.Variables) || slices.ContainsFunc(c.Weights, Weights.invalid) {
		return false
	}
	n := c.Network
	return n == nil || len(n[0]) == c.inputCount()*width && len(n[1]) == width*width && len(n[2]) == width*width
}

// inputCount is the length of a row for the network.
func (c *Combination) inputCount() int {
	s := &series{y: []float64{0, math.NaN()}, covariates: num.Columns(len(c.Covariates), 2)}
	o := &origin{series: s, season: make([]float64, c.Period), effects: make([]float64, len(c.Covariates))}
	return len(c.describeStep(c.describePast(o), o, 1))
}
