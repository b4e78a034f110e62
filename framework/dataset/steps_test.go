package dataset_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/dcbn/dcbn/framework/dataset"
)

// ticks returns the first n times from the start of 2023 that lie a multiple of step
// after it, and that keep accepts.
func ticks(n int, zone *time.Location, step time.Duration, keep func(time.Time) bool) (times []time.Time) {
	for t := time.Date(2023, 1, 1, 0, 0, 0, 0, zone); len(times) < n; t = t.Add(step) {
		if keep == nil || keep(t) {
			times = append(times, t)
		}
	}
	return times
}

func onTimes(t testing.TB, times []time.Time, layout string) *dataset.Set {
	t.Helper()
	when, a := dataset.Column{Name: "when"}, dataset.Column{Name: "a"}
	for i, at := range times {
		when.Text = append(when.Text, at.Format(layout))
		a.Numbers = append(a.Numbers, float64(noise(i)))
	}
	s, err := dataset.FromColumns([]dataset.Column{when, a}, options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func weekday(t time.Time) bool { return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday }

// Each calendar is built by filtering plain times. The first rows must foretell the
// rest, and the two parts must agree on their steps.
func TestCalendars(t *testing.T) {
	const day, local = 24 * time.Hour, "2006-01-02T15:04:05"
	berlin, _ := time.LoadLocation("Europe/Berlin")
	chicago, _ := time.LoadLocation("America/Chicago")
	last := func(t time.Time) bool { return t.AddDate(0, 0, 1).Day() == 1 }
	for _, c := range []struct {
		clock, cycles string
		step          time.Duration
		keep          func(time.Time) bool
		rows          int
		zone          *time.Location
		layout        string
	}{
		{clock: "daily", cycles: "[{weekly 7} {yearly 365.25}]", step: day},
		{clock: "every 7 days", cycles: "[{yearly 52.179}]", step: 7 * day},
		{clock: "every 14 days", cycles: "[{yearly 26.089}]", step: 14 * day},
		{clock: "every 28 days", cycles: "[{yearly 13.045}]", step: 28 * day},
		{clock: "business days", cycles: "[{weekly 5} {yearly 260.89}]", step: day, keep: weekday},
		{clock: "business days", cycles: "[{weekly 6} {yearly 313.07}]", step: day,
			keep: func(t time.Time) bool { return t.Weekday() != time.Sunday }},
		{clock: "monthly", cycles: "[{yearly 12}]", step: day, keep: last},
		{clock: "monthly", cycles: "[{yearly 12}]", step: day,
			keep: func(t time.Time) bool { return t.Day() == 30 || t.Month() == 2 && last(t) }},
		{clock: "monthly", cycles: "[{yearly 12}]", step: day,
			keep: func(t time.Time) bool { return t.Day() == 1 && weekday(t) || t.Day() <= 3 && t.Weekday() == 1 }},
		{clock: "monthly", cycles: "[{yearly 12}]", step: day,
			keep: func(t time.Time) bool { return t.Weekday() == time.Friday && (t.Day()-1)/7 == 2 }},
		{clock: "every 3 months", cycles: "[{yearly 4}]", step: day,
			keep: func(t time.Time) bool { return t.Month()%3 == 0 && last(t) }},
		{clock: "every 12 months", cycles: "[]", step: day, keep: func(t time.Time) bool { return t.YearDay() == 1 }},
		{clock: "2 times a month", cycles: "[{yearly 24}]", step: day,
			keep: func(t time.Time) bool { return t.Day() == 1 || t.Day() == 15 }},
		{clock: "2 times a month", cycles: "[{yearly 24}]", step: day,
			keep: func(t time.Time) bool { return t.Day() == 15 || last(t) }},
		{clock: "3 times a month", cycles: "[{yearly 36}]", step: day,
			keep: func(t time.Time) bool { return t.Day()%10 == 1 && t.Day() < 31 }},
		{clock: "every 30m0s", cycles: "[{daily 48} {weekly 336} {yearly 17532}]", step: time.Hour / 2, layout: local},
		{clock: "every 1h0m0s in business hours", cycles: "[{daily 8} {weekly 40} {yearly 2087.1}]", step: time.Hour,
			keep: func(t time.Time) bool { return weekday(t) && t.Hour() >= 9 && t.Hour() < 17 }, layout: local},
		{clock: "every 30m0s in business hours", cycles: "[{daily 10} {weekly 50} {yearly 2608.9}]", step: time.Hour / 2,
			keep: func(t time.Time) bool { return weekday(t) && t.Hour() >= 9 && t.Hour() < 15 && t.Hour() != 12 },
			rows: 600, zone: chicago, layout: time.RFC3339},
		{clock: "every 1h0m0s", cycles: "[{daily 24} {weekly 168} {yearly 8766}]", step: time.Hour,
			rows: 4000, zone: berlin, layout: time.RFC3339},
		{clock: "every 1h0m0s", cycles: "[{daily 24} {weekly 168} {yearly 8766}]", step: time.Hour,
			rows: 4000, zone: chicago, layout: local},
	} {
		n := max(c.rows, 62)
		times := ticks(2*n, cmp.Or(c.zone, time.UTC), c.step, c.keep)
		c.layout = cmp.Or(c.layout, time.DateOnly)
		early, late := onTimes(t, times[:n], c.layout), onTimes(t, times[n:], c.layout)
		if early.Clock() != c.clock || len(early.Sequences) != 1 {
			t.Errorf("%s: got %s in %d sequences", c.clock, early.Clock(), len(early.Sequences))
		}
		var cycles []string
		for _, cycle := range early.Cycles() {
			cycles = append(cycles, fmt.Sprintf("{%s %.5g}", cycle.Name, cycle.Steps))
		}
		if fmt.Sprint(cycles) != c.cycles {
			t.Errorf("%s: got the cycles %v", c.clock, cycles)
		}
		for k, label := range early.FutureLabels(n) {
			if want := times[n+k].Format(c.layout); label != want {
				t.Fatalf("%s: step %d is at %s, want %s", c.clock, k+1, label, want)
			}
		}
		steps := late.Steps()
		if !slices.Equal(early.FutureSteps(n), steps) || c.zone == nil && steps[n-1] != early.Steps()[0]+float64(2*n-1) {
			t.Errorf("%s: the steps %v do not follow %v", c.clock, steps, early.Steps())
		}
		for k := 0; c.step == time.Hour && c.keep == nil && k < n; k++ {
			if int(steps[k])%24 != times[n+k].Hour() {
				t.Fatalf("%v has step %v", times[n+k], steps[k])
			}
		}
	}
}

func TestStepsWithoutClock(t *testing.T) {
	path := write(t, "d.csv", lines("a", 12, func(i int) string { return fmt.Sprint(noise(i)) }))
	for _, c := range []struct {
		prepare []string
		want    string
	}{{nil, "[0 1 3] [4 5]"}, {[]string{"diff"}, "[1 2 4] [5 6]"}, {[]string{"downsample:3"}, "[0 1 3] [4 5]"}} {
		s := read(t, path, options{Prepare: c.prepare}).Take(dataset.Span{End: 2}, dataset.Span{Start: 3, End: 4})
		if got := fmt.Sprint(s.Steps(), s.FutureSteps(2)); got != c.want {
			t.Errorf("%v: got %s, want %s", c.prepare, got, c.want)
		}
	}
}

func TestFromColumns(t *testing.T) {
	days := ticks(2, time.FixedZone("", 9*3600), 24*time.Hour, nil)
	columns := []dataset.Column{
		{Name: "day", Times: []time.Time{days[1], days[0], days[0], days[1]}},
		{Name: "shop", Text: []string{"x", "x", "y", "y"}},
		{Name: "a", Numbers: []float64{1, 2, -9, 4}},
	}
	s, err := dataset.FromColumns(columns, options{Sequence: "shop", Missing: []string{"-9"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := show(t, s); got != "shop,day,a x,2023-01-01,2 x,2023-01-02,1 y,2023-01-01, y,2023-01-02,4" {
		t.Errorf("got %s", got)
	}
	if columns[2].Numbers[2] != -9 {
		t.Error("the caller's column was changed")
	}
	columns[2].Numbers = columns[2].Numbers[:3]
	if _, err := dataset.FromColumns(columns, options{}); err == nil {
		t.Error("a short column was accepted")
	}
}

func TestOnAModelsCalendar(t *testing.T) {
	const day = 24 * time.Hour
	business := ticks(80, time.UTC, day, weekday)
	trained := onTimes(t, business[:40], time.DateOnly)
	var calendar dataset.Calendar
	stored, _ := json.Marshal(trained.Calendar())
	if err := json.Unmarshal(stored, &calendar); err != nil {
		t.Fatal(err)
	}
	for start := 40; start < 45; start++ {
		for _, n := range []int{1, 2, 3, 6, 30} {
			s, err := onTimes(t, business[start:start+n], time.DateOnly).On(calendar)
			if err != nil || !slices.Equal(s.Steps(), trained.FutureSteps(40)[start-40:][:n]) ||
				s.FutureLabels(1)[0] != business[start+n].Format(time.DateOnly) {
				t.Fatalf("%d rows from %v: %v", n, business[start], err)
			}
		}
	}
	for name, times := range map[string][]time.Time{
		"days": ticks(30, time.UTC, day, nil), "a week of days": ticks(8, time.UTC, day, nil),
		"three weeks": ticks(3, time.UTC, 7*day, nil), "hours": ticks(5, time.UTC, time.Hour, nil),
	} {
		if _, err := onTimes(t, times, time.DateTime).On(calendar); err == nil {
			t.Errorf("%s passed for business days", name)
		}
	}
	if _, err := trained.On(onTimes(t, ticks(30, time.UTC, day, nil), time.DateOnly).Calendar()); err == nil {
		t.Error("business days passed for days")
	}
	at := func(rate float64) *dataset.Set { return read(t, write(t, "d.csv", "a\n1\n3\n"), options{Rate: rate}) }
	if _, err := at(256).On(at(250).Calendar()); err == nil {
		t.Error("256 Hz passed for 250 Hz")
	}
	if s, err := trained.On(dataset.Calendar{}); err != nil || s.Steps()[3] != 3 || s.Cycles() != nil {
		t.Errorf("a model without a clock must count positions: %v", err)
	}
}

func TestMostRowsAbsent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	times := ticks(200, time.UTC, 24*time.Hour, func(time.Time) bool { return random.Float64() < 0.4 })
	s := onTimes(t, times, time.DateOnly)
	if days := int(times[199].Sub(times[0]).Hours()/24) + 1; s.Clock() != "daily" || s.Rows() < days-30 {
		t.Errorf("got %d of %d rows, %s", s.Rows(), days, s.Clock())
	}
}

func TestLocalTimesThatRepeatAnHour(t *testing.T) {
	run(t, []example{
		{
			name: "London", text: series("date", "2023-10-29 01:00|2023-10-29 01:30|2023-10-29 01:00|2023-10-29 01:30"),
			want: "date,a 2023-10-29T01:00:00,-2 2023-10-29T01:30:00,7 2023-10-29T01:00:00,-23 2023-10-29T01:30:00,9",
		},
		{
			name: "nowhere", text: series("date", "2023-06-29 00:00|2023-06-29 01:00|2023-06-29 01:00"),
			fault: "clocks went back",
		},
	})
}

func TestTheFutureOfABusinessClockSkipsDeclaredHolidays(t *testing.T) {
	days := ticks(40, time.UTC, 24*time.Hour, weekday)
	s, open := onTimes(t, days[:30], time.DateOnly), onTimes(t, slices.Concat(days[:31], days[32:]), time.DateOnly)
	s.Options.Holidays = []string{days[31].Format(time.DateOnly)}
	labels, steps := s.FutureLabels(9), s.FutureSteps(9)
	for k := range 9 {
		if labels[k] != open.TimeLabel(30+k) || steps[k] != open.Steps()[30+k] {
			t.Errorf("row %d is %s, at step %g", k, labels[k], steps[k])
		}
	}
	if (dataset.Options{Holidays: []string{"7/4/2025"}}).Check() == nil {
		t.Error("a holiday that no label can equal was taken")
	}
}
