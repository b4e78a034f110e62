package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
)

// stamped returns a table with a row for each time, which spell writes under the heading.
func stamped(heading string, times []time.Time, spell func(time.Time) string) string {
	return lines(heading+",y", len(times), func(i int) string { return fmt.Sprintf("%s,%d", spell(times[i]), noise(i)) })
}

func timesBy(n int, at func(i int) time.Time) (times []time.Time) {
	for i := range n {
		times = append(times, at(i))
	}
	return times
}

func laidOut(layout string) func(time.Time) string {
	return func(t time.Time) string { return t.Format(layout) }
}

func weekAs(format string) func(time.Time) string {
	return func(t time.Time) string {
		year, week := t.ISOWeek()
		return fmt.Sprintf(format, year, week)
	}
}

// bars returns seven an hour apart on each business day in New York, in UTC.
func bars(from string, days int) (times []time.Time) {
	start := check.Must(time.ParseInLocation(time.DateOnly, from, check.Must(time.LoadLocation("America/New_York"))))
	for day := range days {
		date := start.AddDate(0, 0, day)
		for k := 0; k < 7 && date.Weekday()%6 != 0; k++ {
			times = append(times, date.Add(time.Duration(570+60*k)*time.Minute).UTC())
		}
	}
	return times
}

func TestWaysToWriteAClock(t *testing.T) {
	berlin := check.Must(time.LoadLocation("Europe/Berlin"))
	weeks := timesBy(80, func(i int) time.Time { return time.Date(2019, 12, 23+7*i, 0, 0, 0, 0, time.UTC) })
	days := timesBy(400, func(i int) time.Time { return time.Date(2019, 1, 23+i, 0, 0, 0, 0, time.UTC) })
	autumn := timesBy(100, func(i int) time.Time {
		return time.Date(2023, 10, 27, 0, 0, 0, 0, berlin).Add(time.Duration(i) * time.Hour)
	})
	newestFirst := slices.Clone(autumn)
	slices.Reverse(newestFirst)
	spring := bars("2023-02-20", 40)
	sixHours := timesBy(40, func(i int) time.Time { return time.Date(2023, 3, 20, 6*i, 0, 0, 0, berlin) })
	for name, c := range map[string]struct {
		text, next string
		rows       int
	}{
		"ISO weeks":       {stamped("week", weeks, weekAs("%d-W%02d")), "2021-07-05", 80},
		"year and week":   {stamped("year,week", weeks, weekAs("%d,%d")), "2021-07-05", 80},
		"weeks as digits": {stamped("yearweek", weeks, weekAs("%d%02d")), "2021-07-05", 80},
		"MMWR weeks":      {"year,week,y\n2014,52,1\n2014,53,7\n2015,1,2\n", "2015-01-11", 3},
		"quarters":        {"year,quarter,y\n2014,3,1\n2014,4,7\n2015,1,2\n", "2015-04-01", 3},
		"whole numbers":   {"ds,y\n1,5\n2,3\n3,9\n", "4", 3},
		"days of the year": {stamped("year,yday", days, func(t time.Time) string {
			return fmt.Sprint(t.Year(), ",", t.YearDay())
		}), "2020-02-27", 400},
		"a spreadsheet's hours": {"time,y\n44928,5\n44928.04167,3\n44928.08333,9\n", "2023-01-02T03:00:00", 3},
		"seconds":               {"time,y\n44928,5\n44928.004,3\n44928.008,9\n", "44928.012", 3},
		"names of zones":        {stamped("time", autumn, laidOut(time.DateTime+" MST")), "2023-10-31T03:00:00+01:00", 100},
		"local, newest first":   {stamped("time", newestFirst, laidOut(time.DateTime)), "2023-10-31T03:00:00", 100},
		"six local hours":       {stamped("time", sixHours, laidOut(time.RFC3339)), "2023-03-30T00:00:00+02:00", 40},
		"an exchange in UTC":    {stamped("time", spring, laidOut(time.RFC3339)), "2023-04-03T13:30:00Z", 210},
	} {
		s := read(t, write(t, "d.csv", c.text), options{})
		if got := s.FutureLabels(1); fmt.Sprint(got, s.Names) != "["+c.next+"] [y]" || s.Rows() != c.rows || s.Notes != nil {
			t.Errorf("%s: got %d rows of %v, then %v, with the notes %q", name, s.Rows(), s.Names, got, s.Notes)
		}
	}
	panel := lines("time,site,y", 200, func(i int) string {
		return fmt.Sprintf("%s,%c,%d", autumn[i/2].Format(time.DateTime), 'a'+i%2, noise(i))
	})
	if got := lengths(read(t, write(t, "d.csv", panel), options{Sequence: "site"})); !slices.Equal(got, []int{100, 100}) {
		t.Errorf("a panel in the order of local time has sequences of %v rows", got)
	}
}

func TestAnExchangeKeepsItsClockInNewData(t *testing.T) {
	of := func(times []time.Time) *dataset.Set {
		return read(t, write(t, "d.csv", stamped("time", times, laidOut(time.RFC3339))), options{})
	}
	friday := check.Must(of(bars("2023-11-03", 1)).On(of(bars("2023-02-20", 40)).Calendar()))
	if got := friday.FutureLabels(1)[0]; got != "2023-11-06T14:30:00Z" { // the clocks went back on Sunday
		t.Errorf("the next bar is at %s", got)
	}
}

func TestEventsAreNoOtherRate(t *testing.T) {
	at := 0
	text := lines("sequence,time,y", 400, func(i int) string {
		if at += 5 + (noise(i)+50)*(noise(i)+50)/10; i/10 == 3 {
			at += 300
		}
		return fmt.Sprintf("%d,%d,%d", i/10, at, noise(i+1))
	})
	if s := read(t, write(t, "d.csv", text), options{}); s.Rows() != 400 {
		t.Errorf("got %d rows", s.Rows())
	}
}

func TestSeveralColumnsOfSequence(t *testing.T) {
	const text = "store,item,y\n1700000000123456789,07,1\n1700000000123456790,07,5\n1700000000123456789,7,2\n"
	var got []string
	for _, q := range read(t, write(t, "d.csv", text+text[13:]), options{Sequence: "store, Item"}).Sequences {
		got = append(got, q.Name[17:]+"="+q.Tags["item"])
	}
	if strings.Join(got, " ") != "89:07=07 90:07=07 89:7=7" {
		t.Errorf("got %q", got)
	}
}

func TestAbsentTimesAsZeros(t *testing.T) {
	zero := options{Absent: "zero"}
	run(t, []example{
		{name: "days", options: zero, text: "date,y\n2024-01-05,2\n2024-01-08,\n2024-01-10,1\n",
			want: "date,y 2024-01-05,2 2024-01-06,0 2024-01-07,0 2024-01-08, 2024-01-09,0 2024-01-10,1"},
		{name: "months", options: zero, text: "date,y\n2024-01-31,2\n2024-04-30,4\n2024-06-30,1\n",
			want: "date,y 2024-01-31,2 2024-02-29,0 2024-03-31,0 2024-04-30,4 2024-05-31,0 2024-06-30,1"},
		{name: "a panel ends together, and a price is not 0",
			options: options{Absent: "zero", Exogenous: []string{"price"}},
			text:    "sequence,ds,y,price\na,1,2,9\nb,2,3,8\nb,3,4,7\nb,4,,7\n",
			want:    "sequence,ds,y,price a,1,2,9 a,2,0, a,3,0, b,2,3,8 b,3,4,7 b,4,,7"},
		{name: "long form", options: options{Absent: "zero", LongName: "item", LongValue: "y"},
			text: "ds,item,y\n1,a,2\n3,b,5\n4,a,1\n", want: "ds,a,b 1,2, 2,0, 3,0,5 4,1,0"},
		{name: "no time", options: zero, text: "y\n1\n5\n", fault: "--absent: the data have no time"},
	})
}

func TestTextAsIndicators(t *testing.T) {
	promo := options{Exogenous: []string{"promo"}}
	known := options{Levels: map[string][]string{"promo": {"none", "tv"}}, Columns: []string{"y", "promo=tv"}}
	run(t, []example{
		{name: "the commonest is the base, and a last row is the future", options: promo,
			text: "y,promo\n5,none\n3,tv\n9,none\n4,flyer\n,tv\n1,none\n,tv\n,none\n",
			want: "y,promo=flyer,promo=tv 5,0,0 3,0,1 9,0,0 4,1,0 ,0,1 1,0,0 ,0,1 ,0,0"},
		{name: "no step takes them", options: options{Exogenous: promo.Exogenous, Prepare: []string{"diff"}},
			text: "y,promo\n5,a\n3,b\n9,a\n", want: "y,promo=b -2,1 6,0"},
		{name: "a new level", options: known, text: "y,promo\n5,tv\n3,radio\n", want: "y,promo=tv 5,1 3,", note: `"radio"`},
		{name: "they are read back", options: known, text: "y,promo=tv\n5,1\n3,0\n", want: "y,promo=tv 5,1 3,0"},
	})
	rare := read(t, write(t, "d.csv", lines("y,promo", 3000, func(i int) string {
		return fmt.Sprintf("%d,%s", noise(i), map[int]string{2900: "Easter"}[i])
	})), promo)
	got := fmt.Sprint(rare.Names, slices.Index(rare.Columns[1], 1), slices.Max(rare.Columns[1][:2900]))
	if got != "[y promo=Easter] 2900 0" {
		t.Errorf("a column that is mostly empty gave %v", rare.Names)
	}
}

func TestRowsShuffledAmongParts(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"table/part-0.csv": "ds,y\n4,1\n1,5\n5,2\n", "table/part-1.csv": "ds,y\n2,7\n6,3\n3,9\n",
		"turns/a.csv": "ds,y\n1,1\n3,5\n5,2\n", "turns/b.csv": "ds,y\n2,7\n4,3\n6,9\n",
	}))
	if got := show(t, read(t, "table", options{Time: "ds"})); got != "ds,y 1,5 2,7 3,9 4,1 5,2 6,3" {
		t.Errorf("got %s", got)
	}
	if got := lengths(read(t, "turns", options{})); len(got) != 2 {
		t.Errorf("sensors that take turns have sequences of %v rows", got)
	}
}
