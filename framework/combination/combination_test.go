package combination

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func rowsOf(n int, value func(step float64) float64) Rows {
	r := Rows{Columns: num.Columns(1, n)}
	for i := range n {
		r.Steps = append(r.Steps, float64(i))
		r.Columns[0][i] = value(float64(i))
	}
	return r
}

func smoothingAlone(clock Clock) *Combination {
	return &Combination{Variables: []int{0}, Weights: []Weights{{Smoothing: 0.9}}, Clock: clock}
}

// median is that of the members alone.
func median(m *Marginal) float64 { return m.At(0, 0) / (1 - m.Own) }

func TestSmoothingKeepsTheSeasonInPhaseOverAHoliday(t *testing.T) {
	random := num.Random(1, 0)
	usual := func(step float64) float64 { return 100 + 20*math.Mod(step, 5) }
	r := rowsOf(110, func(step float64) float64 { return usual(step) + random.NormFloat64() })
	for i := 97; i < len(r.Steps); i++ {
		r.Steps[i]++
		r.Columns[0][i] = usual(r.Steps[i]) + random.NormFloat64()
	}
	for h, m := range smoothingAlone(Clock{Period: 5, Reach: 10}).Forecast(r, 10)[0] {
		check.Near(t, "median", median(m), usual(r.Steps[100+h]), 1.5)
	}
}

func TestSmoothingWidensARandomWalkAsTheRoot(t *testing.T) {
	random, level := num.Random(1, 0), 0.0
	r := rowsOf(316, func(float64) float64 {
		level += random.NormFloat64()
		return level
	})
	marginals := smoothingAlone(Clock{Period: 1, Reach: 16}).Forecast(r, 16)[0]
	for _, steps := range []float64{1, 4, 16} {
		m := marginals[int(steps)-1]
		check.Near(t, "deviation over the root", (m.At(1, 0)-m.At(-1, 0))/2/0.9/math.Sqrt(steps), 1, 0.3)
	}
}

func TestTheMembersFadeOut(t *testing.T) {
	random := num.Random(1, 0)
	r := rowsOf(200, func(float64) float64 { return random.NormFloat64() })
	before := 0.1
	for h, m := range smoothingAlone(Clock{Period: 1, Reach: 20}).Forecast(r, 60)[0] {
		own := 1.0
		if m != nil {
			own = m.Own
		}
		if own < before-1e-9 || own > before+0.07 || h >= 39 && m != nil {
			t.Fatalf("the model's weight goes from %v to %v at step %d", before, own, h+1)
		}
		before = own
	}
}

// The series is a weekly season and standard normal noise. The model knows that, or is off by two deviations.
func TestWeightsFollowTheEvidence(t *testing.T) {
	for bias, want := range map[float64][2]float64{0: {0.85, 1}, 2: {0.1, 0.3}} {
		random := num.Random(1, 0)
		usual := func(step float64) float64 { return 3 * math.Mod(step, 7) }
		training := &Training{Variables: []int{0}, Supports: make([]sdk.Support, 1)}
		training.Cycles = []sdk.Cycle{{Name: "weekly", Steps: 7}}
		training.Sequences = []Rows{rowsOf(2000, func(step float64) float64 { return usual(step) + random.NormFloat64() })}
		rehearsals := training.Rehearsals()
		for _, origin := range rehearsals[0].Origins {
			draws := make([]float64, rehearsals[0].Steps*Paths)
			for i := range draws {
				draws[i] = usual(float64(origin+i/Paths)) + bias + random.NormFloat64()
			}
			rehearsals[0].Record([][]float64{draws})
		}
		own := 1.0
		if c := training.Fit(rehearsals); c != nil {
			own = c.Weights[0].own()
		}
		if own < want[0] || own > want[1] {
			t.Errorf("with a bias of %v the model has the weight %.2f, want %v", bias, own, want)
		}
	}
}

func TestNoRowIsSeenBeforeItIsForecast(t *testing.T) {
	random := num.Random(1, 0)
	r := rowsOf(900, func(float64) float64 { return 10 + random.NormFloat64() })
	c := smoothingAlone(newClock([]sdk.Cycle{{Steps: 7}, {Steps: 365.25}}, 900))
	s := c.split(r)[0]
	describe := func(target int) inputs {
		o := c.origin(s, 800)
		return c.describeStep(c.describePast(o), o, target)
	}
	var before []inputs
	for target := 800; target < 900; target++ {
		before = append(before, describe(target))
	}
	num.Fill(s.y[800:], 1e6)
	for h, want := range before {
		if !slices.Equal(describe(800+h), want) {
			t.Fatalf("the inputs of step %d read the future", h+1)
		}
	}
}

func TestTheMembersGiveWayToWhatOnlyTheModelKnows(t *testing.T) {
	m := &Marginal{Own: 0.5, Scores: []float64{-1, 1}, Values: []float64{0.5 * 190, 0.5 * 210}}
	for _, c := range []struct{ mean, deviation, want float64 }{
		{210, 10, 205}, {350, 10, 350}, {350, 200, 275}, {199, 0, 199}, {190, 0.5, 190},
	} {
		own := func(score float64) float64 { return c.mean + c.deviation*score }
		check.Near(t, "median", m.Beside(own).At(0, c.mean), c.want, 0.7)
	}
}
