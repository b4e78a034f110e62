package margin

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/censored"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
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

func (s *Shift) terms(steps []float64) [][]float64 {
	return append(harmonics(s.Periods, steps), s.polynomials(s.Degree, steps)...)
}

// polynomials returns Legendre's, from the first up to that degree.
func (s *Shift) polynomials(degree int, steps []float64) [][]float64 {
	columns := num.Columns(degree, len(steps))
	for i, step := range steps {
		u := min(max(2*(step-s.First)/(s.Last-s.First)-1, -1), 1)
		before, p := 1.0, u
		for k, column := range columns {
			column[i] = p
			n := float64(k + 1)
			before, p = p, ((2*n+1)*u*p-n*before)/(n+1)
		}
	}
	return columns
}

// harmonics returns a cosine and a sine of each period.
func harmonics(periods, steps []float64) [][]float64 {
	columns := num.Columns(2*len(periods), len(steps))
	for k, period := range periods {
		for i, step := range steps {
			if i > 0 && step == steps[i-1] { // the same step on another path
				columns[2*k][i], columns[2*k+1][i] = columns[2*k][i-1], columns[2*k+1][i-1]
				continue
			}
			turns := step / period
			columns[2*k+1][i], columns[2*k][i] = math.Sincos(2 * math.Pi * (turns - math.Floor(turns)))
		}
	}
	return columns
}

// fitShift returns the harmonics of the cycles, and the trend, that the scores show, or nil.
func fitShift(z []float64, ties sdk.Ties, steps []float64, cycles []sdk.Cycle) *Shift {
	const mostHarmonics, fewestCycles, highestDegree = 6, 2, 3
	if len(cycles) == 0 {
		return nil
	}
	var seen, when []float64
	for i, score := range z {
		if !math.IsNaN(score) {
			seen = append(seen, score)
			when = append(when, steps[i])
		}
	}
	s := &Shift{First: slices.Min(when), Last: slices.Max(when)}
	test, strict := newPeakTest(seen), 2*math.Log(float64(len(seen)))+4
	for _, cycle := range cycles {
		if s.Last-s.First+1 < fewestCycles*math.Floor(cycle.Steps) {
			continue
		}
		for k := 1.0; k <= min(mostHarmonics, cycle.Steps/2); k++ {
			// A cycle must pass BIC. Once it has, a harmonic that refines it need only pass at 5%.
			threshold := strict
			if slices.Contains(s.Cycles, cycle.Name) {
				threshold = 6
			}
			if period := cycle.Steps / k; test.passes(period, harmonics([]float64{period}, when), threshold) {
				s.Periods = append(s.Periods, period)
				s.Cycles = slices.Compact(append(s.Cycles, cycle.Name))
			}
		}
	}
	for k, polynomial := range s.polynomials(highestDegree, when) {
		if test.passes(math.Inf(1), [][]float64{polynomial}, strict) {
			s.Degree = k + 1
		}
	}
	if s.Periods == nil && s.Degree == 0 {
		return nil
	}
	r := censored.Regress(seen, &ties, s.terms(when))
	s.Weights, s.Intercept, s.Deviation = r.Weights, r.Intercept, r.Deviation
	return s
}

// peakTest compares the periodogram of a series with the spectrum of its own
// first-order autoregression, so that long spells are not taken for a season.
type peakTest struct {
	centred       []float64
	variance, rho float64
}

func newPeakTest(x []float64) *peakTest {
	mean, _ := num.MeanDeviation(x)
	t := &peakTest{centred: slices.Clone(x)}
	floats.AddConst(-mean, t.centred)
	t.measure()
	return t
}

func (t *peakTest) measure() {
	squares := floats.Dot(t.centred, t.centred)
	t.variance = squares / float64(len(t.centred))
	t.rho = num.Dot(t.centred[1:], t.centred) / squares
}

// passes reports whether the χ² of some waves of one period exceeds the threshold, and if so
// takes them out.
func (t *peakTest) passes(period float64, waves [][]float64, threshold float64) bool {
	n := float64(len(t.centred))
	rest := &peakTest{centred: slices.Clone(t.centred)}
	for _, wave := range waves {
		if squares := floats.Dot(wave, wave); squares > 1e-6*n {
			floats.AddScaled(rest.centred, -floats.Dot(wave, rest.centred)/squares, wave)
		}
	}
	rest.measure()
	rho := rest.rho
	inflation := max((1-rho*rho)/(1-2*rho*math.Cos(2*math.Pi/period)+rho*rho), 1)
	if n*(t.variance-rest.variance) <= threshold*inflation*rest.variance {
		return false
	}
	*t = *rest
	return true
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
	for k, wave := range s.terms(steps) {
		floats.AddScaled(t.Shift, s.Weights[k]/s.Deviation, wave)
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
		found = append(found, "a "+cycle+" season")
	}
	if s.Degree > 0 {
		found = append(found, "a trend")
	}
	return found
}
