package margin

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/censored"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// Shift is the season and the trend of a variable that keeps its point masses, such as
// rain. Its normal score is N(μ, Deviation²), where μ is Intercept plus harmonics and
// polynomials of the clock. The process sees (z − μ)/Deviation.
type Shift struct {
	// Periods are in steps, and Cycles names those that they belong to.
	Periods []float64 `json:"periods,omitempty"`
	Cycles  []string  `json:"cycles,omitempty"`
	// Degree is that of the trend between the steps First and Last. Outside them it is level.
	Degree int     `json:"degree,omitempty"`
	First  float64 `json:"first"`
	Last   float64 `json:"last"`

	// Weights holds one for each of the terms.
	Weights   []float64 `json:"weights"`
	Intercept float64   `json:"intercept"`
	Deviation float64   `json:"deviation"`
}

// columns returns the regressors at those steps.
func (s *Shift) columns(steps []float64) [][]float64 {
	var all []terms.Term
	for _, period := range s.Periods {
		all = append(all, terms.Term{Kind: terms.Harmonic, Period: period})
	}
	for degree := 1; degree <= s.Degree; degree++ {
		all = append(all, s.polynomial(degree))
	}
	return terms.Columns(all, &terms.Rows{Steps: steps})
}

func (s *Shift) polynomial(degree int) terms.Term {
	return terms.Term{Kind: terms.Trend, Index: degree, From: s.First, To: s.Last}
}

// fitShift returns the harmonics of the cycles, and the trend, that the scores show, or nil. Without cycles, and so
// without a clock, it looks for neither. The terms must add to the score before, so that long spells are not taken
// for a season.
func fitShift(z []float64, ties sdk.Ties, steps []float64, cycles []sdk.Cycle) *Shift {
	// A cycle must pass BIC clearly. Once it has, a harmonic that refines it need only pass at 5%.
	const mostHarmonics, fewestCycles, highestDegree, refining = 6, 2, 3, 3
	var seen, when []float64
	for i := 0; i < len(z) && cycles != nil; i++ {
		if !math.IsNaN(z[i]) {
			seen = append(seen, z[i])
			when = append(when, steps[i])
		}
	}
	n := len(seen) - 1
	if n < 1 {
		return nil
	}
	s := &Shift{First: slices.Min(when), Last: slices.Max(when)}
	rows, strict := &terms.Rows{Steps: when[1:]}, math.Log(float64(n))+2
	candidates := []terms.Candidate{terms.Forced(slices.Repeat([]float64{1}, n), seen[:n])}
	offered := []terms.Term{{}}
	for family, cycle := range cycles {
		if s.Last-s.First+1 < fewestCycles*math.Floor(cycle.Steps) {
			continue
		}
		for _, term := range terms.Harmonics(cycle.Steps, mostHarmonics) {
			offered = append(offered, term)
			candidates = append(candidates, terms.Candidate{
				Columns: term.Columns(rows), Price: refining, Family: 1 + family, Entry: strict - refining,
			})
		}
	}
	for degree := 1; degree <= highestDegree && s.Last > s.First; degree++ {
		offered = append(offered, s.polynomial(degree))
		candidates = append(candidates, terms.Candidate{Columns: s.polynomial(degree).Columns(rows), Price: strict})
	}
	for k, weights := range terms.Select(seen[1:], candidates, float64(n)).Weights {
		switch {
		case k == 0 || weights == nil:
		case offered[k].Kind == terms.Trend:
			s.Degree = offered[k].Index
		default:
			cycle := cycles[candidates[k].Family-1]
			s.Periods = append(s.Periods, offered[k].Period)
			s.Cycles = slices.Compact(append(s.Cycles, cmp.Or(cycle.Name, fmt.Sprintf("%.4g-step", cycle.Steps))))
		}
	}
	if s.Periods == nil && s.Degree == 0 {
		return nil
	}
	r := censored.Regress(seen, &ties, s.columns(when))
	s.Weights, s.Intercept, s.Deviation = r.Weights, r.Intercept, r.Deviation
	return s
}

func (s *Shift) valid() bool {
	return s == nil || s.Degree >= 0 && len(s.Weights) == 2*len(s.Periods)+s.Degree && s.Deviation > 0
}

// Ties returns a variable's masses as the process sees them at those steps.
func (s *Shift) Ties(masses []sdk.Mass, steps []float64) sdk.Ties {
	if s == nil {
		return sdk.Ties{Masses: masses}
	}
	t := sdk.Ties{Shift: make([]float64, len(steps))}
	for _, m := range masses {
		t.Masses = append(t.Masses, newMass(m.Low/s.Deviation, m.High/s.Deviation))
	}
	num.Fill(t.Shift, s.Intercept/s.Deviation)
	for k, wave := range s.columns(steps) {
		num.AddScaled(t.Shift, s.Weights[k]/s.Deviation, wave)
	}
	return t
}

// apply turns normal scores and their ties into those that the process sees, and
// adds the season's share to logDensity unless that is nil.
func (s *Shift) apply(z, logDensity []float64, ties sdk.Ties, steps []float64) sdk.Ties {
	if s == nil {
		return ties
	}
	moved := s.Ties(ties.Masses, steps)
	if ties.Cells != nil {
		moved.Cells = make([]sdk.Mass, len(z))
	}
	for i, score := range z {
		if math.IsNaN(score) {
			continue
		}
		move := func(z float64) float64 { return z/s.Deviation - moved.Shift[i] }
		z[i] = move(score)
		gain := num.LogNormal(z[i]) - num.LogNormal(score) - math.Log(s.Deviation)
		if m, tied := ties.Find(i, score); tied {
			gain = num.LogMass(move(m.Low), move(m.High)) - num.LogMass(m.Low, m.High)
			if ties.Cells != nil && ties.Cells[i] == m {
				moved.Cells[i] = newMass(move(m.Low), move(m.High))
			}
			z[i] = moved.Snap(i, z[i])
		}
		if logDensity != nil {
			logDensity[i] += gain
		}
	}
	return moved
}

// Undo turns the process's scores back into normal scores, in place.
func (s *Shift) Undo(z []float64, ties sdk.Ties) {
	if s != nil {
		floats.Add(z, ties.Shift)
		floats.Scale(s.Deviation, z)
	}
}

// Findings says what the shift holds, if there is one.
func (s *Shift) Findings() (found []string) {
	if s == nil {
		return nil
	}
	for _, cycle := range s.Cycles {
		found = append(found, terms.SeasonName(sdk.Cycle{Name: cycle}))
	}
	if s.Degree > 0 {
		found = append(found, "a trend")
	}
	return found
}
