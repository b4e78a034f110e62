package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// Marginal is another forecaster's quantiles of one variable at one step.
type Marginal struct {
	// Sequence names the recording, if there are several. Variable may be left out if the model forecasts only one,
	// or if Sequence holds its name.
	Sequence, Variable string
	// Time, in ISO 8601, is that of the step. Where it or the data have none, Step counts from 1.
	Time string
	Step int
	// Levels ascend, and are at least two. Quantiles that cross are put in order.
	Levels, Quantiles []float64
}

// named returns the marginal with its Variable.
func (g Marginal) named(m *model.Model) (Marginal, error) {
	if g.Variable == "" && m.Index(g.Sequence) >= 0 {
		g.Variable, g.Sequence = g.Sequence, ""
	}
	if g.Variable == "" {
		for _, v := range m.Variables {
			if v.Scored() && g.Variable != "" {
				return g, fmt.Errorf("marginals: a row of %q names none of the model's variables; add a column \"variable\"",
					cmp.Or(g.Sequence, g.Time, fmt.Sprint("step ", g.Step)))
			}
			if v.Scored() {
				g.Variable = v.Name
			}
		}
	}
	alike := func(name string) bool { return dataset.PlainSpaces(name) == dataset.PlainSpaces(g.Variable) }
	if m.Index(g.Variable) < 0 && slices.ContainsFunc(m.Columns, alike) {
		g.Variable = m.Columns[slices.IndexFunc(m.Columns, alike)]
	}
	if m.Index(g.Variable) < 0 {
		return g, fmt.Errorf("marginals: the model has no variable %q; it has %s", g.Variable,
			strings.Join(m.Columns[:min(len(m.Columns), 12)], ", "))
	}
	return g, nil
}

// marginalsByRecording gives each recording its own marginals. All must have some, if any has.
func marginalsByRecording(m *model.Model, all []Marginal, recordings []dataset.Group) (map[string][]Marginal, error) {
	each := map[string][]Marginal{}
	for _, g := range all {
		g, err := g.named(m)
		if err != nil {
			return nil, err
		}
		each[g.Sequence] = append(each[g.Sequence], g)
	}
	for _, r := range recordings {
		if all != nil && each[r.Value] == nil {
			return nil, fmt.Errorf("marginals: there are none of the recording %q; name each in a column \"sequence\"", r.Value)
		}
	}
	return each, nil
}

// stepsOf returns the most steps that the marginals give any variable.
func stepsOf(marginals []Marginal) (steps int) {
	counts := map[[2]string]int{}
	for _, g := range marginals {
		series := [2]string{g.Sequence, g.Variable}
		counts[series]++
		steps = max(steps, counts[series])
	}
	return steps
}

// setMarginals hands the question's marginals to a scenario whose steps have these times. l is nil if
// the marginals are in the model's units.
func (q Question) setMarginals(m *model.Model, s *scenario.Scenario, times []string, l *scenario.Leveler) error {
	if q.Marginals == nil {
		return nil
	}
	steps := map[string]int{}
	for t, label := range times {
		steps[instant(label)] = t + 1
	}
	s.Marginals, s.Leveler = make([][]*combination.Marginal, len(m.Variables)), l
	for _, g := range q.Marginals {
		g, err := g.named(m)
		if err != nil {
			return err
		}
		j := m.Index(g.Variable)
		if v := &m.Variables[j]; v.Exogenous || v.Derived.Held() { // what forecast writes has their rows too
			continue
		}
		if s.Marginals[j] == nil {
			s.Marginals[j] = make([]*combination.Marginal, q.Horizon)
		}
		if g.Time != "" && times != nil {
			g.Step = steps[instant(dataset.AsDate(g.Time, times[0]))]
		}
		if g.Step < 1 || g.Step > q.Horizon {
			continue
		}
		if s.Marginals[j][g.Step-1] != nil {
			return fmt.Errorf("marginals: %q has two rows for step %d", g.Variable, g.Step)
		}
		if s.Marginals[j][g.Step-1], err = g.law(func(x float64) float64 { return l.Total(j, x) }); err != nil {
			return fmt.Errorf("marginals: %q at step %d: %w", g.Variable, g.Step, err)
		}
	}
	return checkMarginals(m, s, times)
}

// checkMarginals refuses those that leave out a step, and drops those of a variable that the others determine.
func checkMarginals(m *model.Model, s *scenario.Scenario, times []string) error {
	free := func(j int) bool { return s.Marginals[j] == nil && !m.Variables[j].Exogenous }
	for j, marginals := range s.Marginals {
		if d := m.Variables[j].Derived; marginals != nil && d != nil && !slices.ContainsFunc(d.Sources, free) {
			s.Warn("the marginals of %q are not used, since it follows from columns that have their own", m.Variables[j].Name)
			s.Marginals[j] = nil
		}
		if t := slices.Index(marginals, nil); t >= 0 {
			step := fmt.Sprint("step ", t+1)
			if times != nil {
				step += ", at " + times[t]
			}
			return fmt.Errorf("marginals: %q has no row for %s; they must cover each step from the end of the data to "+
				"the horizon", m.Variables[j].Name, step)
		}
	}
	return nil
}

// law returns the marginal in other units.
func (g Marginal) law(convert func(float64) float64) (*combination.Marginal, error) {
	if len(g.Levels) < 2 || len(g.Levels) != len(g.Quantiles) {
		return nil, fmt.Errorf("it needs two quantiles or more, and has %d", min(len(g.Levels), len(g.Quantiles)))
	}
	law := &combination.Marginal{}
	for k, level := range g.Levels {
		value := convert(g.Quantiles[k])
		switch {
		case !(level > 0 && level < 1) || k > 0 && level <= g.Levels[k-1]:
			return nil, fmt.Errorf("the levels %v must ascend between 0 and 1", g.Levels)
		case math.IsNaN(value) || math.IsInf(value, 0):
			return nil, fmt.Errorf("%v cannot be its quantile; each must be finite, and a price above 0", g.Quantiles[k])
		}
		law.Scores = append(law.Scores, num.Quantile(level))
		law.Values = append(law.Values, value)
	}
	slices.Sort(law.Values)
	return law, nil
}

// instant returns the same text for all ways to write a time in ISO 8601.
func instant(label string) string {
	label = strings.Replace(label, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, "2006-01"} {
		if t, err := time.Parse(layout, label); err == nil {
			return t.UTC().Format(time.RFC3339Nano)
		}
	}
	return label
}
