package season

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// sales has a weekly season, and noise of deviation 3.
func sales(t, z float64) float64 { return 100 + 10*wave(t, 7) + 3*z }

// dated lists the findings that have dates, with their rows.
func dated(a sdk.Adapted) (all []string) {
	for _, f := range a.Findings {
		for _, s := range f.Stretches {
			all = append(all, fmt.Sprint(f.What, " ", s.Start, "-", s.End))
		}
	}
	return all
}

func TestBreaksAreNamedAndSpoilNothing(t *testing.T) {
	const rows, steps = 600, 10
	for want, c := range map[string]struct {
		spoil func(x []float64)
		shift float64
	}{
		"an outlier 200-201":         {spoil: func(x []float64) { x[200] *= 1000 }},
		"a shift in level 400-401":   {spoil: func(x []float64) { floats.AddConst(40, x[400:]) }, shift: 40},
		"a temporary change 300-340": {spoil: func(x []float64) { floats.AddConst(80, x[300:340]) }},
		"a temporary change 570-590": {spoil: func(x []float64) { clear(x[570:590]) }},
		"a launch 350-351":           {spoil: func(x []float64) { clear(x[:350]) }},
	} {
		x := generate(rows, 1, sales)
		c.spoil(x)
		a := adapt(t, training(daily, sequence(0, x)))
		if got := dated(a); !slices.Equal(got, []string{want}) {
			t.Errorf("found %q, want %q", got, want)
		}
		check.Near(t, want+": the largest residual", floats.Norm(taught(t, a, sequence(0, x)), math.Inf(1)), 4, 1.5)
		mean, deviation := outlook(t, daily, x, x, steps)
		check.Near(t, want+": mean", mean, sales(rows+steps-1, 0)+c.shift, 1.5)
		check.Near(t, want+": deviation", deviation, 3.1, 0.6)
	}
}

// The marginals do not learn from an outlier, but its score must show it.
func TestAnOutlierIsStillSurprising(t *testing.T) {
	x := generate(300, 1, sales)
	x[100] *= 2
	q := sequence(0, x)
	if u := residuals(follow(t, adapt(t, training(daily, q)), q))[100]; u < 20 {
		t.Errorf("its residual is %v", u)
	}
}

func TestAHeavyTailIsNoOutlier(t *testing.T) {
	named := 0
	for seed := range uint64(30) {
		tail := num.NewStudent(3)
		x := generate(1000, seed, func(t, z float64) float64 { return sales(t, tail.Value(z)) })
		named += len(dated(adapt(t, training(daily, sequence(0, x)))))
	}
	if named > 4 {
		t.Errorf("%d breaks were named in 30 series", named)
	}
}

func TestAChangedPatternIsFollowed(t *testing.T) {
	const rows, changed = 875, 805
	calls := func(t, z float64) float64 {
		return sales(t, z) - 50*math.Floor(math.Mod(t, 7)/5)*math.Floor(t/changed)
	}
	x := generate(rows, 1, calls)
	for _, steps := range []int{2, 6} {
		mean, _ := outlook(t, daily, x, x, steps)
		check.Near(t, "mean", mean, calls(float64(rows+steps-1), 0), 3)
	}
}

func TestATrendThatHasLevelledOffStaysLevel(t *testing.T) {
	for name, curve := range map[string]func(t float64) float64{
		"an S":   func(t float64) float64 { return 100 / (1 + math.Exp((20-t)/6)) },
		"a kink": func(t float64) float64 { return 4 * min(t, 25) },
	} {
		x := generate(60, 1, func(t, z float64) float64 { return curve(t) + z/2 })
		mean, _ := outlook(t, monthly, x, x, 24)
		check.Near(t, name, mean, 100, 4)
	}
}

func day(date string) int { return int(check.Must(time.Parse(time.DateOnly, date)).Unix() / 86400) }

func TestSpecialDaysAreForeseen(t *testing.T) {
	start := day("2018-01-01")
	rows, x := day("2023-01-01")-start, generate(day("2024-01-01")-start, 1, sales)
	effects := map[string]float64{"2023-12-24": 60, "2023-06-01": 20, "2023-11-23": -50, "2023-11-24": 30}
	for i := range x {
		at := time.Unix(int64(start+i)*86400, 0).UTC()
		thanksgiving := at.Month() == time.November && at.Weekday() == time.Thursday && (at.Day()-1)/7 == 3
		switch {
		case at.Day() == 1:
			x[i] += 20
		case at.Format("01-02") == "12-24":
			x[i] += 60
		case thanksgiving:
			x[i] -= 50
			x[i+1] += 30
		}
	}
	data := training(daily, sequence(start, x[:rows]))
	options := sdk.Options{"periods": findPeriods, "country": "US"}
	a := check.Must(Filter{}.Adapt(options, data))
	means := follow(t, a, sequence(start, x)).Mean[0]
	for date, effect := range effects {
		i := day(date) - start
		check.Near(t, date, means[i], sales(float64(i), 0)+effect, 5)
	}
	if got := phrases(data, a); !slices.Contains(got, "an effect of Thanksgiving Day in a") {
		t.Errorf("found %q", got)
	}
	if _, err := (Filter{}).Adapt(options, training(nil, sequence(0, x))); err == nil {
		t.Error("holidays were taken without dates")
	}
}

func TestCyclesBeyondTheCalendarAreFound(t *testing.T) {
	tide := generate(720, 1, func(t, z float64) float64 { return wave(t, 12.42) + z/10 })
	adapt(t, training(hourly, sequence(0, tide)), "a season of 12.42 steps in a")
	minutes := []sdk.Cycle{{Name: "daily", Steps: 1440}, {Name: "weekly", Steps: 10080}}
	batch := generate(3000, 1, func(t, z float64) float64 { return 30*math.Floor(math.Mod(t, 60)/55) + z })
	adapt(t, training(minutes, sequence(0, batch)), "an hourly season in a")
}
