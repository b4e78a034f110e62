package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Scenario is the future rows, with NaN where nothing is assumed.
type Scenario struct {
	Rows [][]float64
	set  map[kalman.Cell]bool
	// steps, if set, are the rows' places on the clock. Otherwise they follow the history.
	Steps []float64
	// Marginals, if set, are the laws that some variables must have, as [variable][step − 1]. With a
	// Leveler they are of its totals.
	Marginals [][]*combination.Marginal
	Leveler   *Leveler
	// Shocks are the assumptions as they were understood, in the order of their steps.
	Shocks []Shock
	// Warnings say where the scenario asks more than the model knows.
	Warnings []string

	units Units
	// drifts holds, for some variables, the mean level that a step leads to from a level of 1.
	drifts map[int]float64
}

// New puts the assumptions in the model's units.
func New(m *model.Model, horizon int, assumptions []Assumption, units Units) (*Scenario, error) {
	assumptions, err := Indicate(m, assumptions)
	if err != nil {
		return nil, err
	}
	s := &Scenario{Rows: num.Unknown(len(m.Variables), horizon), set: map[kalman.Cell]bool{}, units: units}
	slices.SortStableFunc(assumptions, func(a, b Assumption) int { return a.Step - b.Step })
	for _, a := range assumptions {
		j := m.Index(a.Name)
		switch {
		case j < 0:
			return nil, errNoVariable(m, a.Name)
		case a.Step < 1 || a.last() > horizon:
			return nil, fmt.Errorf("%s@%d: the step must be between 1 and the horizon, %d", a.Name, a.last(), horizon)
		case !num.AllMissing(s.Rows[j][a.Step-1 : a.last()]):
			return nil, fmt.Errorf("%s@%d is assumed twice", a.Name, a.Step)
		}
		if err := s.assume(j, a); err != nil {
			return nil, fmt.Errorf("%s@%d: %w", a.Name, a.Step, err)
		}
		if a.Do {
			for row := a.Step - 1; row < a.last(); row++ {
				s.set[kalman.Cell{Variable: j, Row: row}] = true
			}
			s.doubt(m, a.Name)
		}
	}
	for j, v := range m.Variables {
		if v.Exogenous && num.HasNaN(s.Rows[j]) {
			s.Warnings = append(s.Warnings,
				fmt.Sprintf("%q is exogenous: where neither the last rows of the data nor an assumption give it, "+
					"it is drawn from its marginal alone", v.Name))
		}
	}
	return s, nil
}

func errNoVariable(m *model.Model, name string) error {
	return fmt.Errorf("the model has no variable %q; it has %s", name,
		strings.Join(m.Columns[:min(len(m.Columns), 12)], ", "))
}

// Warn adds a warning, once.
func (s *Scenario) Warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, text) {
		s.Warnings = append(s.Warnings, text)
	}
}

// doubt warns if an intervention rests on an arrow that the data cannot direct.
func (s *Scenario) doubt(m *model.Model, name string) {
	if g, err := m.Graph(false); err != nil || g.Note != "" {
		s.Warn("the process %q has no arrows within a step, so the effect of setting %q rests on the order of the names; "+
			"fit a network", m.Process.Name, name)
		return
	}
	for _, e := range m.Edges() {
		if e.Undirected && (e.From == name || e.To == name) {
			s.Warn("the effect of setting %q rests on the arrow %s -> %s, whose direction the data cannot tell; "+
				"fix it with --require or --tier", name, e.From, e.To)
		}
	}
}

// Samples returns the number of paths to draw: asked, in whole batches, unless it is
// 0. Then it is between least and most, and fewer where a path is costly, as one
// that is conditioned by particles is.
func (s *Scenario) Samples(m *model.Model, asked, least, most int) int {
	const effort, conditioning = 20e6, 40
	steps := len(s.Rows[0])
	if _, exact := m.Exact(); !exact && s.weighs(m) {
		steps += conditioning * s.last()
	}
	return RoundSamples(asked, RoundSamples(max(min(effort/(steps*len(s.Rows)), most), least), 0))
}

// weighs reports whether any assumption is evidence, as an exogenous or an imposed value is not.
func (s *Scenario) weighs(m *model.Model) bool {
	for j, column := range s.Rows {
		for row, value := range column {
			if !math.IsNaN(value) && !m.Variables[j].Exogenous && !s.set[kalman.Cell{Variable: j, Row: row}] {
				return true
			}
		}
	}
	return false
}

// last returns the number of steps up to the last assumption.
func (s *Scenario) last() (steps int) {
	for _, column := range s.Rows {
		for t, value := range column {
			if !math.IsNaN(value) {
				steps = max(steps, t+1)
			}
		}
	}
	return steps
}
