package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// series gives each time a row. The times are separated by bars.
func series(header, times string) string {
	cells := strings.Split(times, "|")
	return lines(header+";a", len(cells), func(i int) string { return fmt.Sprintf("%s;%d", cells[i], noise(i+1)) })
}

func TestTimes(t *testing.T) {
	const days = "2024-01-30 2024-01-31 2024-02-01"
	for _, c := range []struct{ header, times, want, future string }{
		{"when", "30/01/2024|31/01/2024|01/02/2024", days, "2024-02-02"},
		{"when", "1/30/24|1/31/24|2/1/24", days, "2024-02-02"},
		{"when", "12/31/68|1/1/69", "1968-12-31 1969-01-01", "1969-01-02"},
		{"when", "01.02.2024|02.02.2024", "2024-02-01 2024-02-02", "2024-02-03"},
		{"when", "30 Jan 2024|31-JAN-24|February 1, 2024", days, "2024-02-02"},
		{"", "20240130|20240131|20240201", days, "2024-02-02"},
		{"Date", "45321|45322|45323", days, "2024-02-02"},
		{"timestamp", "1706572800000|1706659200000|1706745600000", days, "2024-02-02"},
		{"year;month;day", "2024;1;30|2024;1;31|2024;2;1", days, "2024-02-02"},
		{"", "202311|202312", "2023-11-01 2023-12-01", "2024-01-01"},
		{"when", "2023Q3|2023Q4", "2023-07-01 2023-10-01", "2024-01-01"},
		{"when", "2023-11-30|2023-12-31|2024-01-31", "2023-11-30 2023-12-31 2024-01-31", "2024-02-29"},
		{"when", "2023-12-29|2024-01-31|2024-02-29", "2023-12-29 2024-01-31 2024-02-29", "2024-03-29"},
		{"when", "2024-01-12|2024-01-16|2024-01-17|2024-01-18|2024-01-19",
			"2024-01-12 2024-01-16 2024-01-17 2024-01-18 2024-01-19", "2024-01-22"},
		{"when", "2024-01-05|2024-01-12", "2024-01-05 2024-01-12", "2024-01-19"},
		{"Date;Time", "30/01/2024;23.00.00|31/01/2024;00.00.00", "2024-01-30T23:00:00 2024-01-31T00:00:00",
			"2024-01-31T01:00:00"},
		{"date;hour", "2024-01-30;23|2024-01-31;0", "2024-01-30T23:00:00 2024-01-31T00:00:00", "2024-01-31T01:00:00"},
		{"when", "1/30/2024 11:30 PM|1/31/2024 12:00 AM", "2024-01-30T23:30:00 2024-01-31T00:00:00", "2024-01-31T00:30:00"},
		{"when", "2024-10-27T02:00:00+02:00|2024-10-27T02:00:00+01:00", "2024-10-27T02:00:00+02:00 2024-10-27T02:00:00+01:00",
			"2024-10-27T03:00:00+01:00"},
		{"when", "2024-03-09 00:00:00-05:00|2024-03-10 00:00:00-05:00|2024-03-11 00:00:00-04:00",
			"2024-03-09 2024-03-10 2024-03-11", "2024-03-12"},
		{"clock", "23:59:59.5|00:00:00.0", "86399.5 86400", "86400.5"},
		{"time", "0|0.1|0.2", "0 0.1 0.2", "0.3"},
		{"Year", "1999|2000", "1999 2000", "2001"},
	} {
		s := read(t, write(t, "d.csv", series(c.header, c.times)), options{})
		var labels []string
		for row := range s.Rows() {
			labels = append(labels, s.TimeLabel(row))
		}
		if got := strings.Join(labels, " "); got != c.want || !slices.Equal(s.FutureLabels(1), []string{c.future}) ||
			len(s.Sequences) != 1 || len(s.Names) != 1 {
			t.Errorf("%s: got %s, then %v, for %v in %d sequences", c.times, got, s.FutureLabels(1), s.Names, len(s.Sequences))
		}
	}
}

func TestDoubtfulTimes(t *testing.T) {
	twelve := series("date", "01/02/2024|02/02/2024|03/02/2024")
	run(t, []example{
		{
			name: "day or month", text: twelve,
			fault: `d.csv:2: column "date": in "01/02/2024", day and month cannot be told apart; use --date-order`,
		},
		{
			name: "order given", text: twelve, options: options{DateOrder: "mdy"},
			want: "date,a 2024-01-02,-2 2024-02-02,7 2024-03-02,-23",
		},
		{name: "order from the rhythm", text: lines("date,a", 24, func(i int) string {
			return fmt.Sprintf("%d/1/%d,%d", i%12+1, 2020+i/12, noise(i))
		}),
			options: options{From: "2021-11"}, want: fmt.Sprintf("date,a 2021-11-01,%d 2021-12-01,%d", noise(22), noise(23))},
		{name: "both orders", text: series("date", "13/02/2024|14/02/2024|02/15/2024"), fault: "d.csv:4"},
		{
			name: "no such day", text: series("date", "2024-02-28|2024-02-29|2024-02-30"),
			fault: `d.csv:4: column "date": "2024-02-30" is not a date`,
		},
		{
			name: "duplicate", text: series("date", "2024-01-30|2024-01-31|2024-01-31"),
			fault: `d.csv:4: column "date": the time 2024-01-31 is a duplicate`,
		},
		{name: "no time", text: series("date", "2024-01-30||2024-02-01"), fault: `d.csv:3: column "date": the cell is empty`},
		{name: "some zones", text: series("date", "2024-01-30 10:00|2024-01-30 11:00Z"), fault: "time zone"},
		{
			name: "shuffled dates", text: series("date", "2024-01-30|2024-02-01|2024-01-31"),
			want: "date,a 2024-01-30,-2 2024-01-31,-23 2024-02-01,7", note: "sorted",
		},
		{name: "shuffled numbers", text: series("time", "1|3|2"), fault: "--time none"},
		{name: "time ignored", text: series("date", "2024-01-31|2024-01-31"), options: options{Time: "none"}, want: "a -2 7"},
		{name: "temperature", text: series("T", "1|3|4"), want: "T,a 1,-2 3,7 4,-23"},
		{name: "uneven", text: series("time", "0|1|5|20|100"), note: "uneven"},
		{
			name: "range", text: clean, options: options{From: "2024-01-31", To: "2024-02-01"},
			want: "date,a,b 2024-01-31,-2.25,40 2024-02-01,1234.5,20",
		},
		{
			name: "to the end of a month", text: clean, options: options{To: "2024-01"},
			want: "date,a,b 2024-01-30,1.5,10 2024-01-31,-2.25,40",
		},
		{
			name: "empty range", text: clean, options: options{From: "2025"},
			fault: "the data run from 2024-01-30 to 2024-02-02",
		},
		{name: "range without time", text: "a\n1\n2\n", options: options{From: "2025"}, fault: "no time"},
		{
			name: "empty weekends", text: "date,a\n2024-01-11,1\n2024-01-12,3\n2024-01-13,\n2024-01-14,\n2024-01-15,2\n",
			want: "date,a 2024-01-11,1 2024-01-12,3 2024-01-15,2",
		},
		{
			name: "empty day", text: "date,a\n2024-01-09,1\n2024-01-10,\n2024-01-11,3\n",
			want: "date,a 2024-01-09,1 2024-01-10, 2024-01-11,3",
		},
		{
			name: "holiday", text: "date,a\n2024-01-11,1\n2024-01-12,3\n2024-01-15,\n2024-01-16,2\n2024-01-17,5\n",
			want: "date,a 2024-01-11,1 2024-01-12,3 2024-01-16,2 2024-01-17,5",
		},
	})
}

func TestHoles(t *testing.T) {
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	day := func(i int) string { return start.AddDate(0, 0, i).Format(time.DateOnly) }
	businessDay := func(i int) string { return day(i/5*7 + i%5) }
	for _, c := range []struct {
		name, header string
		label        func(int) string
		absent       int
		want         []int
		rate         float64
	}{
		{"hours", "date", func(i int) string {
			return start.Add(time.Duration(i) * time.Hour).Format(time.DateTime)
		}, 1, []int{41}, 1.0 / 3600},
		{"days", "date", day, 1, []int{41}, 1.0 / 86400},
		{"months", "date", func(i int) string { return start.AddDate(0, i, 0).Format(time.DateOnly) }, 1, []int{41}, 0},
		{"a fortnight of days", "date", day, 14, []int{12, 28}, 1.0 / 86400},
		{"holiday", "date", businessDay, 2, []int{40}, 0},
		{"a month of business days", "date", businessDay, 20, []int{12, 28}, 0},
		{"milliseconds", "time (ms)", func(i int) string { return fmt.Sprint(4 * i) }, 1, []int{41}, 250},
		{"rounded", "time", func(i int) string { return fmt.Sprintf("%.2f", float64(i)/80) }, 0, []int{40}, 0},
	} {
		s := read(t, write(t, "d.csv", lines(c.header+",a", 40, func(i int) string {
			if i >= 12 {
				i += c.absent
			}
			return fmt.Sprintf("%s,%d", c.label(i), noise(i))
		})), options{})
		if !slices.Equal(lengths(s), c.want) || !near([]float64{s.Rate}, []float64{c.rate}) ||
			s.Sequences[len(c.want)-1].Name != "d.csv" {
			t.Errorf("%s: got the sequences %v at rate %g", c.name, s.Sequences, s.Rate)
		}
		if steps := s.Steps(); steps[len(steps)-1]-steps[0] != float64(39+c.absent) {
			t.Errorf("%s: got the steps %v", c.name, steps)
		}
	}
}

func TestFlatStretch(t *testing.T) {
	path := write(t, "d.csv", lines("a,b", 300, func(i int) string {
		if i >= 100 && i < 160 {
			return "0,0"
		}
		return fmt.Sprintf("%d,%d", noise(i), noise(i+7))
	}))
	if got := lengths(read(t, path, options{})); !slices.Equal(got, []int{100, 140}) {
		t.Errorf("got sequences of %v", got)
	}
	if got := lengths(read(t, path, options{KeepFlat: true})); !slices.Equal(got, []int{300}) {
		t.Errorf("with KeepFlat, got sequences of %v", got)
	}
}

func TestLocate(t *testing.T) {
	s := read(t, write(t, "d.csv", clean), options{})
	for label, want := range map[string]int{
		"2020": 0, "2024-01-31": 1, "2024-01-31 09:00": 2, "2 Feb 2024": 3, "2024-02-03": -1, "soon": -1,
	} {
		if row, err := s.Locate(label); (err != nil) != (want < 0) || err == nil && row != want {
			t.Errorf("%s: got %d, %v", label, row, err)
		}
	}
}
