package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Assumption fixes one variable at one future step, or over several.
type Assumption struct {
	Name string
	// Step counts from 1.
	Step int
	// Through, unless 0, is the last of several steps. A percentage is then their total,
	// and a price is that after the last: both are reached in equal moves. Any other
	// value holds at each step.
	Through int
	Value   float64
	// Level stands in its place for a column of text.
	Level string
	// Percent makes Value a simple return over the steps, in percent.
	Percent bool
	// Do imposes the value. Otherwise it is observed, and so is evidence about
	// its causes too.
	Do bool
}

// ParseAssumption reads NAME@STEP=VALUE, where STEP may be FIRST..LAST and VALUE may
// end in %.
func ParseAssumption(text string, do bool) (Assumption, error) {
	at := strings.LastIndex(text, "@")
	step, value, _ := strings.Cut(text[at+1:], "=")
	a := Assumption{Name: text[:max(at, 0)], Do: do}
	written := strings.TrimSpace(value)
	value, a.Percent = strings.CutSuffix(written, "%")
	var badStep, badRange, badValue error
	step, through, several := strings.Cut(step, "..")
	a.Step, badStep = strconv.Atoi(step)
	if several {
		a.Through, badRange = strconv.Atoi(through)
	}
	a.Value, badValue = strconv.ParseFloat(value, 64)
	if errors.Is(badValue, strconv.ErrSyntax) && written != "" {
		a.Level, badValue = written, nil
	}
	if at < 1 || errors.Join(badStep, badRange, badValue) != nil || math.IsNaN(a.Value-a.Value) ||
		several && a.Through < a.Step {
		return a, fmt.Errorf("%q is not NAME@STEP=VALUE, as in wind@1=8.5, SPY@1=-10%% or SPY@1..10=-20%%", text)
	}
	return a, nil
}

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
	// Warnings say where the scenario asks more than the model knows.
	Warnings []string
}

// New puts the assumptions in the model's units. With a leveler a plain
// value is a level. fromPercent turns a simple return into those units, and is
// nil if they are not returns.
func New(m *model.Model, horizon int, assumptions []Assumption, l *Leveler,
	fromPercent func(float64) float64) (*Scenario, error) {
	assumptions, err := Indicate(m, assumptions)
	if err != nil {
		return nil, err
	}
	s := &Scenario{Rows: num.Unknown(len(m.Variables), horizon), set: map[kalman.Cell]bool{}}
	for _, a := range slices.SortedStableFunc(slices.Values(assumptions), func(a, b Assumption) int {
		return a.Step - b.Step
	}) {
		j, value := m.Index(a.Name), a.Value
		last := max(a.Through, a.Step)
		steps := float64(last - a.Step + 1)
		switch {
		case j < 0:
			return nil, fmt.Errorf("the model has no variable %q; it has %s", a.Name,
				strings.Join(m.Columns[:min(len(m.Columns), 12)], ", "))
		case a.Step < 1 || last > horizon:
			return nil, fmt.Errorf("%s@%d: the step must be between 1 and the horizon, %d", a.Name, last, horizon)
		case len(num.Observed(s.Rows[j][a.Step-1:last])) > 0:
			return nil, fmt.Errorf("%s@%d is assumed twice", a.Name, a.Step)
		case a.Percent && (fromPercent == nil || l != nil && l.Changes[j] != dataset.LogReturns):
			return nil, fmt.Errorf("%s@%d: a percentage needs a model of returns; give the value itself", a.Name, a.Step)
		case a.Percent && steps > 1:
			value = fromPercent(100 * math.Expm1(math.Log1p(a.Value/100)/steps))
		case a.Percent:
			value = fromPercent(a.Value)
		case l != nil && l.Changes[j] != "" && l.Ages[j] > 0:
			return nil, fmt.Errorf("%s@%d: its last %d rows have no value, so the move to a level is unknown; "+
				"give this step's change, as in %[1]s@%[2]d=-10%%", a.Name, a.Step, l.Ages[j])
		case l != nil && l.Changes[j] != "":
			level := l.Levels[j]
			for _, change := range s.Rows[j][:a.Step-1] {
				level = l.Changes[j].Next(level, change)
			}
			if math.IsNaN(level) {
				return nil, fmt.Errorf("%s@%d: the model is of changes, so a level needs the level at every earlier step too; "+
					"or give this step's change, as in %[1]s@%[2]d=-10%%", a.Name, a.Step)
			}
			value = l.Changes[j].Between(level, a.Value) / steps
		}
		if math.IsNaN(value - value) {
			return nil, fmt.Errorf("%s@%d: a price must stay above 0; give a price, or a change such as -10%%", a.Name, a.Step)
		}
		for row := a.Step - 1; row < last; row++ {
			s.Rows[j][row] = value
			if a.Do {
				s.set[kalman.Cell{Variable: j, Row: row}] = true
			}
		}
		if a.Do {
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
	if _, exact := m.Exact(); !exact {
		for j, column := range s.Rows { // an exogenous value needs no weighing
			if !m.Variables[j].Exogenous && len(num.Observed(column)) > 0 {
				steps += conditioning * s.last()
				break
			}
		}
	}
	return RoundSamples(asked, RoundSamples(max(min(effort/(steps*len(s.Rows)), most), least), 0))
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
