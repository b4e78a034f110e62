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
	// MaxParents is nil unless the model is a network of a fixed bound.
	MaxParents  *int            `json:"max_parents,omitempty"`
	Steps       int             `json:"steps"`
	BitsPerStep float64         `json:"bits_per_step"`
	Gain        assess.Estimate `json:"gain"`
	// Behind is the best model's lead, paired row by row.
	Behind assess.Estimate `json:"behind"`
	// TiedGain is the part of the gain from cells at a point mass.
	TiedGain float64 `json:"tied_gain"`
	// Edges is the mean over the folds, and nil if any was dense.
	Edges   *float64 `json:"edges"`
	Seconds float64  `json:"seconds"`
	// ByGroup is the gain in each of the groups.
	ByGroup []float64 `json:"by_group"`
	// Parts are the gains in each group or, if there is only one, in each fold. They are for the report.
	Parts assess.Parts `json:"-"`
	// The rest is only for the best variant of each model.
	Diagnostics *assess.Diagnostics `json:"diagnostics,omitempty"`
	Events      []assess.Point      `json:"events,omitempty"`
	// OverTime is the gain in equal parts of the held-out rows, in their order.
	OverTime []float32 `json:"over_time,omitempty"`

	sums, sizes []float64
	groupSteps  []float64
	curve       *assess.Curve
	folds       int
}

// add takes in one fold of a group.
func (s *Summary) add(group int, r scored) {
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
	s.folds++
	if s.folds == 1 {
		s.Edges = new(0.0)
	}
	if r.Edges < 0 {
		s.Edges = nil
	} else if s.Edges != nil {
		*s.Edges += float64(r.Edges)
	}
	for _, sum := range r.Blocks {
		s.sums = append(s.sums, float64(sum))
	}
	// Merging neighbours keeps memory bounded, and alike for every model.
	s.sizes = append(s.sizes, r.Sizes()...)
	if len(s.sums) > 4000 {
		s.sums, s.sizes = assess.Coarsen(s.sums, 2000), assess.Coarsen(s.sizes, 2000)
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
		s.Gain = assess.NewEstimate(s.sums, s.sizes)
		if s.Edges != nil {
			*s.Edges /= float64(s.folds)
		}
	}
	slices.SortStableFunc(r.Summaries, func(a, b *Summary) int { return cmp.Compare(b.BitsPerStep, a.BitsPerStep) })
	for _, s := range r.Summaries {
		if s == r.best(s.Model) {
			s.detail(r.Rate)
		} else {
			s.Diagnostics = nil
		}
		s.Behind = assess.NewEstimate(floats.SubTo(make([]float64, len(s.sums)), r.Summaries[0].sums, s.sums), s.sizes)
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
	sizes := assess.Coarsen(s.sizes, 100)
	for k, sum := range assess.Coarsen(s.sums, 100) {
		s.OverTime = append(s.OverTime, float32(sum/sizes[k]))
	}
}
