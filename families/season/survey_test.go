package season

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

// found returns the findings in some columns, each with the number that show it.
func found(cycles []sdk.Cycle, x ...[]float64) map[string]int {
	counts := map[string]int{}
	for _, f := range check.Must(Filter{}.Adapt(usualOptions, training(cycles, sequence(0, x...)))).Findings {
		counts[f.What] = len(f.Variables)
	}
	return counts
}

func returns(rows int, seed uint64) []float64 {
	variance := 1.0
	return generate(rows, seed, func(_, z float64) float64 {
		r := math.Sqrt(variance) * z
		variance = 0.02 + 0.1*r*r + 0.88*variance
		return r
	})
}

func TestNothingIsFoundWhereNothingIs(t *testing.T) {
	const rows, files, columns = 1200, 12, 3
	for name, kind := range map[string]func(seed uint64) []float64{
		"white noise":    func(seed uint64) []float64 { return autoregression(rows, seed, 0, 0) },
		"autoregression": func(seed uint64) []float64 { return autoregression(rows, seed, 0.9, 0) },
		"rhythm":         func(seed uint64) []float64 { return autoregression(rows, seed, 1.5, -0.85) },
		"returns":        func(seed uint64) []float64 { return returns(rows, seed) },
		"random walk":    func(seed uint64) []float64 { return autoregression(rows, seed, 1, 0) },
	} {
		others, wandering := 0, 0
		for file := range uint64(3 * files) {
			x := [][]float64{kind(columns * file), kind(columns*file + 1), kind(columns*file + 2)}
			for what, count := range found([][]sdk.Cycle{nil, daily, hourly}[file%3], x...) {
				if what == "a trend" || what == "a wandering level" {
					wandering += count
				} else {
					others += count
				}
			}
		}
		want := 0
		if name == "random walk" {
			want = 3 * files * columns
			wandering = min(wandering+2, want) // a few look stationary
		}
		if others > want/50 || wandering != want {
			t.Errorf("%s: %d other findings and %d wandering levels, want 0 and %d", name, others, wandering, want)
		}
	}
}

func TestPeriodsAreFoundWithoutDates(t *testing.T) {
	for _, c := range []struct {
		rows   int
		period float64
	}{{48, 4}, {144, 12}, {400, 7}, {1000, 24}, {3000, 50}, {20000, 1000}} {
		for name, profile := range map[string]func(t float64) float64{
			"wave":  func(t float64) float64 { return 3 * wave(t+0.5, c.period) },
			"pulse": func(t float64) float64 { return 8 * math.Floor(math.Mod(t, c.period)/c.period+0.3) },
		} {
			x := generate(c.rows, 1, func(t, z float64) float64 { return profile(t) + z + 0.002*t })
			if got := modelOf(t, adapt(t, training(nil, sequence(0, x)))).first.period; math.Abs(got/c.period-1) > 0.002 {
				t.Errorf("%s of %v in %d rows: found %v", name, c.period, c.rows, got)
			}
		}
	}
}

func TestABurstOfARhythmIsNoSeason(t *testing.T) {
	x := generate(8000, 1, func(t, z float64) float64 { return 2*math.Floor(t/6900)*wave(t, 20) + z })
	if all := found(nil, x); len(all) > 0 {
		t.Errorf("found %v", all)
	}
}

func TestOnlyTheVariablesThatShowItAreTaken(t *testing.T) {
	const rows = 1100
	a := adapt(t, training(daily, sequence(0,
		generate(rows, 1, func(_, z float64) float64 { return z }),
		generate(rows, 2, func(t, z float64) float64 { return 3*wave(t, 365.25) + z }),
		generate(rows, 3, func(t, z float64) float64 { return max(wave(t, 7)+wave(t, 365.25)/2+z, 0) }), // rain
		generate(rows, 4, func(t, z float64) float64 { return wave(t, 7) + 0.01*t + z }),
		generate(rows, 5, func(t, _ float64) float64 { return math.Floor(math.Mod(t, 7) / 5) }), // a flag
		generate(rows, 6, func(t, z float64) float64 { return z * (1.2 + wave(t, 7)) }),
	)), "a weekly season in d and f", "a yearly season in b", "a trend in d")
	if !slices.Equal(a.Variables, []int{1, 3, 5}) {
		t.Errorf("took the variables %v", a.Variables)
	}
}

func TestPeriodsAreParsed(t *testing.T) {
	business := []sdk.Cycle{{Name: "weekly", Steps: 5}, {Name: "yearly", Steps: 260.9}}
	for _, c := range []struct {
		text     string
		calendar []sdk.Cycle
		want     []sdk.Cycle
		fault    string
	}{
		{text: "7d 24", calendar: hourly, want: hourly[:2]},
		{text: "12h,1y,yearly", calendar: hourly, want: []sdk.Cycle{{Steps: 12}, hourly[2]}},
		{text: "1w", calendar: business, want: business[:1]},
		{text: "3mo", calendar: monthly, want: []sdk.Cycle{{Steps: 3}}},
		{text: "52.18", want: []sdk.Cycle{{Steps: 52.18}}},
		{text: "1d", calendar: daily, fault: "is 1 steps"},
		{text: "-7", fault: "from 2"},
		{text: "7d", fault: "needs data with dates"},
		{text: "5m", calendar: hourly, fault: "not a period"},
	} {
		got, err := parsePeriods(c.text, c.calendar)
		if !slices.Equal(got, c.want) || (err == nil) != (c.fault == "") ||
			err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%q: %v, %v", c.text, got, err)
		}
	}
}

func TestPeriodsAreImposedOrLeftOut(t *testing.T) {
	data := training(daily, sequence(0, generate(300, 1, func(t, z float64) float64 { return 3*wave(t, 7) + 0.1*t + z })))
	for periods, want := range map[string][]string{
		"10":      {"a season of 10 steps in a", "a trend in a"},
		noPeriods: {"a trend in a"},
	} {
		a := check.Must(Filter{}.Adapt(sdk.Options{"periods": periods}, data))
		if got := phrases(data, a); !slices.Equal(got, want) {
			t.Errorf("%s: found %q", periods, got)
		}
	}
}

func BenchmarkScreen(b *testing.B) {
	var x [][]float64
	for seed := range uint64(100) {
		x = append(x, autoregression(10000, seed, 0.5, 0))
	}
	data := training(nil, sequence(0, x...))
	for b.Loop() {
		check.Must(Filter{}.Adapt(usualOptions, data))
	}
}
