package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

var (
	// timeKeys name the time, and perhapsTimeKeys do if their values rise.
	timeKeys = []string{"date", "datetime", "date time", "timestamp", "time stamp",
		"time", "observation date", "datum"}
	perhapsTimeKeys = []string{"t", "times", "dates", "year", "month", "week", "day", "hour", "step", "frame",
		"sample", "epoch", "unix", "yyyymm", "yyyymmdd", "elapsed", "period", "timestep", "time step",
		"time idx", "time index"}
	digitKeys = []string{"yearweek", "year week", "yyyyww", "week", "epiweek", "yyyymm", "yyyymmdd", "ds"}
	// secondIn gives the length of a second in the unit that ends a name.
	secondIn = map[string]float64{
		"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e3, "msec": 1e3, "milliseconds": 1e3,
		"us": 1e6, "min": 1.0 / 60, "minutes": 1.0 / 60,
	}
)

// timeUnit reads names such as "time (ms)" and "seconds".
func timeUnit(name string) float64 {
	words := key(name)
	at := strings.LastIndexByte(words, ' ')
	if at < 0 && len(words) < len("seconds") ||
		at >= 0 && !slices.Contains([]string{"t", "time", "timestamp", "elapsed", "elapsed time"}, words[:at]) {
		return 0
	}
	return secondIn[words[at+1:]]
}

// findTime sets the time of each row: NaN where a row has none, nor any value.
func (d *draft) findTime() error {
	if d.o.Time == none {
		return nil
	}
	columns, err := d.timeColumns()
	if err != nil || columns == nil {
		return err
	}
	s, c := &d.set, columns[0]
	for _, part := range columns {
		if part.Bad != nil {
			return part.Bad
		}
		d.leaveOut(part, "the time")
		s.TimeColumns = append(s.TimeColumns, part.Name)
	}
	s.TimeName, d.timeColumn = c.Name, c
	if c.RowNames {
		s.TimeName = "time"
	}
	switch {
	case c.Axis != nil && len(columns) == 1:
		s.times, s.axis = c.Numbers, *c.Axis
	case c.Dated() && len(columns) == 2:
		s.axis = *c.Axis
		s.times, err = withHours(c, columns[1])
	case c.Text == nil && len(columns) == 1:
		s.times, s.axis = numericTimes(c)
	case c.Text == nil && slices.Contains(yearKeys, key(c.Name)):
		s.TimeName = "time"
		s.axis = clock.Dates
		s.times, err = timesFromParts(columns)
	default:
		s.times, s.axis, err = d.textTimes(columns)
	}
	if fault, ok := errors.AsType[*clock.RowError](err); ok {
		return d.CellError(fault.Row, c, "%w", err)
	}
	if row := firstInfinite(s.times); row >= 0 {
		return d.CellError(row, c, "%g is not a time", s.times[row])
	}
	if err != nil {
		return err
	}
	s.axis = clock.Settle(s.times, s.axis, d.rowsInOrder)
	return d.requireFilled(c, func(row int) bool { return math.IsNaN(s.times[row]) })
}

// timeColumns returns the column of the time, with those that complete it.
func (d *draft) timeColumns() ([]*frame.Column, error) {
	if d.o.Time != "" {
		columns, err := d.allNamed("--time", d.o.Time)
		if err != nil {
			return nil, err
		}
		return d.withTimeOfDay(columns), nil
	}
	dated := func(c *frame.Column) bool { return c.Dated() || mostly(c, isDate) }
	for _, test := range []func(*frame.Column) bool{
		func(c *frame.Column) bool { return c.Index && dated(c) },
		func(c *frame.Column) bool { return dated(c) && slices.Contains(timeKeys, key(c.Name)) },
		dated,
		func(c *frame.Column) bool { return d.mayBeDigits(c) && d.rises(c) },
	} {
		if c := d.find(test); c != nil {
			return d.withTimeOfDay([]*frame.Column{c}), nil
		}
	}
	if parts := d.calendarParts(); parts != nil {
		return parts, nil
	}
	for _, test := range []func(*frame.Column) bool{
		func(c *frame.Column) bool { return mostly(c, isTimeOfDay) },
		func(c *frame.Column) bool {
			return (slices.Contains(timeKeys, key(c.Name)) || timeUnit(c.Name) > 0) &&
				(c.Text != nil || !num.AllMissing(c.Numbers))
		},
		func(c *frame.Column) bool {
			return c.Text == nil && slices.Contains(perhapsTimeKeys, key(c.Name)) && d.rises(c)
		},
		func(c *frame.Column) bool { return c.Text == nil && c.Name == "ds" && isWhole(c.Numbers) },
		func(c *frame.Column) bool { return c.Axis != nil && (c.Index || c == d.all[0]) && d.rises(c) },
		func(c *frame.Column) bool { return c.Index && c.Text == nil && !isWhole(c.Numbers) && d.rises(c) },
	} {
		if c := d.find(test); c != nil {
			return []*frame.Column{c}, nil
		}
	}
	return nil, nil
}

// rowsInOrder returns the rows of one series after another's, each turned round if it comes newest first.
func (d *draft) rowsInOrder() (rows []int) {
	series := d.group()
	if j := slices.Index(d.Names(), d.o.LongName); j >= 0 && d.labels == nil {
		series = (&draft{Frame: d.Frame, set: d.set, labels: texts(d.Columns[j])}).group()
	}
	for _, r := range series {
		if d.set.times[r.rows[0]] > d.set.times[r.rows[len(r.rows)-1]] {
			slices.Reverse(r.rows)
		}
		rows = append(rows, r.rows...)
	}
	return rows
}

// withTimeOfDay adds the column of hours to a column of dates alone.
func (d *draft) withTimeOfDay(columns []*frame.Column) []*frame.Column {
	date := columns[0]
	hasTime := func(text string) bool { return strings.Contains(text, ":") }
	if len(columns) > 1 || mostly(date, hasTime) || date.Text == nil && !date.Dated() && !d.mayBeDigits(date) {
		return columns
	}
	// Beside dates that differ, a time of day is a measurement unless its name says otherwise.
	hours := d.find(func(c *frame.Column) bool {
		if c.Text == nil && c.Axis == nil {
			return c != date && slices.Contains([]string{"hour", "hr"}, key(c.Name))
		}
		named := slices.Contains(timeKeys, key(c.Name))
		return c != date && (mostly(c, isTimeOfDay) && (named || d.repeats(date)) || named && c.Axis != nil && !c.Dated())
	})
	if hours != nil && date.Dated() && !atMidnight(date) {
		return columns
	}
	if hours != nil {
		columns = append(columns, hours)
	}
	return columns
}

// repeats reports whether two rows of one recording share a cell.
func (d *draft) repeats(c *frame.Column) bool {
	seen := map[[2]string]bool{}
	for row := range d.Rows {
		cell := [2]string{c.Cell(row)}
		if d.labels != nil {
			cell[1] = d.labels[row]
		}
		if seen[cell] {
			return true
		}
		seen[cell] = cell[0] != ""
	}
	return false
}

func atMidnight(c *frame.Column) bool {
	return !slices.ContainsFunc(c.Numbers, func(t float64) bool {
		return math.Abs(math.Mod(c.Axis.Wall(t), clock.Day)) > 0
	})
}

func isDate(text string) bool { return clock.Is(text) && !isTimeOfDay(text) }

func isTimeOfDay(text string) bool {
	s, ok := clock.Parse(text, clock.DayFirst)
	if !ok && strings.Count(text, ".") == 2 {
		_, ok = clock.Parse("2000-01-01 "+text, clock.DayFirst)
		return ok
	}
	return ok && !s.Dated
}

// mostly reports whether most of the first texts of a column pass a test.
func mostly(c *frame.Column, test func(string) bool) bool {
	seen, passed := 0, 0
	for row := 0; row < len(c.Text) && seen < 25; row++ {
		if c.Text[row] != "" {
			seen++
			if test(c.Text[row]) {
				passed++
			}
		}
	}
	return 2*passed > seen
}

// mayBeDigits reports whether a column holds dates such as 20240131.
func (d *draft) mayBeDigits(c *frame.Column) bool {
	named := slices.Contains(timeKeys, key(c.Name)) || slices.Contains(digitKeys, key(c.Name))
	return c.Text == nil && (named || len(d.Columns) > 0 && c == d.Columns[0]) && digitReader(c) != nil
}

// convertible reports whether a column has values, and convert takes them all.
func convertible(column []float64, convert func(float64) (float64, bool)) bool {
	return !num.AllMissing(column) && !slices.ContainsFunc(column, func(x float64) bool {
		_, ok := convert(x)
		return !ok && !math.IsNaN(x)
	})
}

// rises reports whether a column runs one way within each recording, as time
// does. In long form, or with a name such as "date", it need not.
func (d *draft) rises(c *frame.Column) bool {
	if d.o.LongName != "" || slices.Contains(timeKeys, key(c.Name)) {
		return true
	}
	up, down := false, false
	for row := 1; row < d.Rows; row++ {
		if d.labels == nil || d.labels[row] == d.labels[row-1] {
			up = up || c.Numbers[row] >= c.Numbers[row-1]
			down = down || c.Numbers[row] <= c.Numbers[row-1]
		}
	}
	// Only dates come newest first: a falling t is a temperature.
	return up && !down && (key(c.Name) != "t" || d.Rows >= 10) || down && !up && d.mayBeDigits(c)
}

// numericTimes reads numbers as dates where their form and name say so.
func numericTimes(c *frame.Column) ([]float64, clock.Axis) {
	conversions := []func(float64) (float64, bool){clock.FromUnix}
	if timeUnit(c.Name) == 0 {
		conversions = []func(float64) (float64, bool){digitReader(c), clock.FromUnix}
		if strings.Contains(key(c.Name), "dat") {
			conversions = append(conversions, fromSerial)
		}
		if slices.Contains(timeKeys, key(c.Name)) && !isWhole(c.Numbers) {
			conversions = slices.Insert(conversions, 0, fromSerialMinutes)
		}
	}
	for _, convert := range conversions {
		if convert != nil && convertible(c.Numbers, convert) {
			times := slices.Clone(c.Numbers)
			for row, x := range times {
				if !math.IsNaN(x) {
					times[row], _ = convert(x)
				}
			}
			return times, clock.Dates
		}
	}
	return c.Numbers, clock.Axis{Unit: timeUnit(c.Name)}
}

func fromSerial(days float64) (float64, bool) {
	return clock.FromSerial(days), days >= 10_000 && days < 80_000
}

// fromSerialMinutes reads a spreadsheet's count of days if it is a whole minute between 1990 and 2050, to its digits.
func fromSerialMinutes(days float64) (float64, bool) {
	const minute = 60 * clock.Second
	exact := clock.FromSerial(days)
	date := math.Round(exact/minute) * minute
	return date, days >= 32_874 && days < 54_789 && math.Abs(exact-date) < clock.Second/2
}

// withHours adds a column of hours, durations or times of day to typed dates.
func withHours(dates, hours *frame.Column) ([]float64, error) {
	times := make([]float64, len(dates.Numbers))
	for row, date := range dates.Numbers {
		s, ok := clock.Parse(hours.Cell(row), clock.DayFirst)
		switch {
		case hours.Text == nil && hours.Axis == nil:
			s.Wall = hours.Numbers[row] * clock.Hour
		case hours.Text == nil:
			s.Wall = hours.Numbers[row] * clock.Second
		case (!ok || s.Dated) && !math.IsNaN(date):
			return nil, &clock.RowError{Row: row, Message: fmt.Sprintf("%.60q is not a time of day", hours.Cell(row))}
		}
		times[row] = dates.Axis.Instant(dates.Axis.Wall(date) + math.Round(s.Wall))
	}
	return times, nil
}

// textTimes reads dates, and the time of day from a second column.
func (d *draft) textTimes(columns []*frame.Column) ([]float64, clock.Axis, error) {
	cells := texts(columns[0])
	for row, text := range cells {
		if text != "" && text[0]-'0' > 9 && d.marks.Has([]byte(text)) {
			cells[row] = ""
		}
	}
	for _, c := range columns[1:] {
		for row, text := range texts(c) {
			if c.Axis != nil && text != "" {
				text = clock.ToTime(c.Numbers[row] * clock.Second).Format("15:04:05.999999")
			} else if c.Text == nil {
				text += ":00"
			}
			if cells[row] != "" {
				cells[row] += " " + text
			}
		}
	}
	return clock.ParseColumn(cells, d.o.order())
}
