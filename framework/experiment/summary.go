package experiment

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/experiment/assess"
)

// Summary is a variant's result over all held-out rows.
type Summary struct {
	Title    string            `json:"title"`
	Model    string            `json:"model"`
	Sweep    map[string]string `json:"sweep,omitempty"`
	Baseline bool              `json:"baseline"`
	Auto     bool              `json:"auto,omitempty"`
	// Traits are the parts of the models that were fitted in so many Folds.
	Traits []Trait `json:"traits,omitempty"`
	Folds  int     `json:"folds"`
	// MaxParents is nil unless the model is a network of a fixed bound.
	MaxParents  *int            `json:"max_parents,omitempty"`
	Steps       int             `json:"steps"`
	BitsPerStep float64         `json:"bits_per_step"`
	Gain        assess.Estimate `json:"gain"`
	// Behind is the best model's lead, paired row by row or, where units were held out whole, unit by unit.
	Behind assess.Estimate `json:"behind"`
	// TiedGain is the part of the gain from cells at a point mass.
	TiedGain float64 `json:"tied_gain"`
	// Edges is the mean over the folds, and nil if any was dense.
	Edges   *float64 `json:"edges"`
	Seconds float64  `json:"seconds"`
	// ByGroup is the gain in each of the groups.
	ByGroup []float64 `json:"by_group"`
	// ByUnit is the gain in each of those units.
	ByUnit []float64 `json:"by_unit,omitempty"`
	// Parts are the gains in each group or, if there is only one, in each fold. They are for the report.
	Parts []assess.Part `json:"-"`
	// The rest is only for the best variant of each model.
	Diagnostics *assess.Diagnostics `json:"diagnostics,omitempty"`
	Events      []assess.Point      `json:"events,omitempty"`
	// OverTime is the gain in equal parts of the held-out rows, in their order.
	OverTime []float32 `json:"over_time,omitempty"`

	whole      assess.Part
	groupSteps []float64
	curve      *assess.Curve
}

// Trait is a part that the models of so many folds had.
type Trait struct {
	assess.Trait
	Folds int `json:"folds"`
}

// count keeps traits of one kind together.
func (s *Summary) count(trait assess.Trait) {
	place := len(s.Traits)
	for k, known := range s.Traits {
		if known.Trait == trait {
			s.Traits[k].Folds++
			return
		}
		if known.Kind == trait.Kind {
			place = k + 1
		}
	}
	s.Traits = slices.Insert(s.Traits, place, Trait{trait, 1})
}

// add takes in one fold of a group, and the unit that it held out, if any.
func (s *Summary) add(group int, unit string, r scored) {
	for len(s.ByGroup) <= group {
		s.ByGroup = append(s.ByGroup, 0)
		s.groupSteps = append(s.groupSteps, 0)
	}
	s.ByGroup[group] += r.Gain
	s.groupSteps[group] += float64(r.Steps)
	s.Steps += r.Steps
	s.BitsPerStep += r.Bits
	s.TiedGain += r.TiedGain
	s.Seconds += r.Seconds
	s.MaxParents = r.MaxParents
	s.Folds++
	if s.Folds == 1 {
		s.Edges = new(0.0)
	}
	if r.Edges < 0 {
		s.Edges = nil
	} else if s.Edges != nil {
		*s.Edges += float64(r.Edges)
	}
	s.whole.Add(unit, r.Assessment)
	for _, trait := range r.Traits {
		s.count(trait)
	}
	if r.Diagnostics != nil {
		s.Diagnostics = s.Diagnostics.Add(r.Diagnostics)
	}
	if r.Curve != nil {
		s.curve = s.curve.Add(r.Curve)
	}
}

// rank turns the summaries' sums into means, and compares them with the best.
func (r *Results) rank() {
	for _, s := range r.Summaries {
		steps := float64(s.Steps)
		floats.Div(s.ByGroup, s.groupSteps)
		s.BitsPerStep /= steps
		s.TiedGain /= steps
		s.Gain = s.whole.Estimate()
		s.ByUnit, r.Units = s.whole.ByUnit(), s.whole.Units
		if s.Edges != nil {
			*s.Edges /= float64(s.Folds)
		}
	}
	slices.SortStableFunc(r.Summaries, func(a, b *Summary) int { return cmp.Compare(b.BitsPerStep, a.BitsPerStep) })
	for _, s := range r.Summaries {
		if s == r.best(s.Model) {
			s.detail(r.Rate)
		} else {
			s.Diagnostics = nil
		}
		s.Behind = r.Summaries[0].whole.Less(s.whole).Estimate()
	}
}

// best returns a model's best variant, or nil if the model is not ranked.
func (r *Results) best(model string) *Summary {
	for _, s := range r.Summaries {
		if s.Model == model {
			return s
		}
	}
	return nil
}

// detail adds the curves that a report draws.
func (s *Summary) detail(rate float64) {
	if s.curve != nil {
		s.Events = s.curve.Points(rate)
	}
	for _, gain := range s.whole.OverTime(100) {
		s.OverTime = append(s.OverTime, float32(gain))
	}
}
