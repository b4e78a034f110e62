package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

// arrange returns the recordings of a file, each in the order of time. A table
// in long form is spread out first.
func (d *draft) arrange() ([]recording, error) {
	recordings := d.group()
	if len(recordings) == 0 {
		return nil, fmt.Errorf("%s: the table has no rows with values", d.File)
	}
	if d.set.times == nil && d.o.LongName == "" {
		return recordings, nil
	}
	if d.o.LongName != "" {
		return d.spread(recordings, d.o.LongName, d.o.LongValue)
	}
	times := d.set.times
	reversed, shuffled := false, -1
	for _, r := range recordings {
		if times[r.rows[0]] > times[r.rows[len(r.rows)-1]] {
			slices.Reverse(r.rows)
			reversed = true
		}
		if k := d.sort(r.rows); k >= 0 && shuffled < 0 {
			shuffled = k
		}
		for k := 1; k < len(r.rows); k++ {
			if times[r.rows[k]] == times[r.rows[k-1]] {
				return d.explainRepeat(recordings, min(r.rows[k-1], r.rows[k]), max(r.rows[k-1], r.rows[k]))
			}
		}
	}
	if shuffled >= 0 && !d.set.axis.Dated && d.o.Time == "" {
		return nil,
			fmt.Errorf("%s: column %q is out of order; use --time %[2]q to sort by it, or --time none to keep the file's order",
				d.Where(shuffled), d.set.TimeName)
	}
	if shuffled >= 0 {
		d.Notes = append(d.Notes,
			fmt.Sprintf("%s: %q is out of order, so the rows were sorted by it; use --time none to keep the file's order",
				d.Where(shuffled), d.set.TimeName))
	} else if reversed {
		d.Detailf("newest row first, put in order")
	}
	return recordings, nil
}

// group gathers the rows of each label, but for those without label or time.
func (d *draft) group() []recording {
	times := d.set.times
	if d.labels == nil && times == nil {
		return []recording{{}}
	}
	var recordings []recording
	position, k := map[string]int{}, 0
	for row := range d.Rows {
		label := ""
		if d.labels != nil {
			label = d.labels[row]
		}
		if d.labels != nil && label == "" || times != nil && math.IsNaN(times[row]) {
			continue
		}
		if recordings == nil || recordings[k].label != label {
			var known bool
			if k, known = position[label]; !known {
				k, position[label] = len(recordings), len(recordings)
				recordings = append(recordings, recording{label: label})
				if d.labels == nil {
					recordings[k].rows = make([]int, 0, d.Rows)
				}
			}
		}
		recordings[k].rows = append(recordings[k].rows, row)
	}
	return recordings
}

// sort orders rows by time, and returns the first that was out of order, or -1.
func (d *draft) sort(rows []int) int {
	times := d.set.times
	for k := 1; k < len(rows); k++ {
		if row := rows[k]; times[row] < times[rows[k-1]] {
			slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(times[a], times[b]), a-b) })
			return row
		}
	}
	return -1
}

// explainRepeat deals with two rows of one time. Names beside one column of
// values are long form; anything else is for the user to say.
func (d *draft) explainRepeat(recordings []recording, first, second int) ([]recording, error) {
	var names, values []*frame.Column
	for _, c := range d.Columns {
		switch {
		case c.RowNames || c.Text == nil && num.AllMissing(c.Numbers):
		case c.Text == nil && !isIdentifier(c.Name) && !c.Index && !c.Dated():
			values = append(values, c)
		case texts(c)[first] != texts(c)[second]:
			names = append(names, c)
		}
	}
	advice := "remove one, name the column that parts the recordings with --sequence, or use --time none"
	if axis := d.set.axis; axis.Timed && axis.Zone == nil && clock.ToTime(d.set.times[second]).Hour() < 4 {
		advice = "if the clocks went back then, write the times with their offsets; if not, " + advice
	}
	if len(names) > 0 && len(values) > 0 {
		name := names[0].Name
		if len(names) == 1 && len(values) == 1 && !isIdentifier(name) {
			return d.spread(recordings, name, values[0].Name)
		}
		advice = fmt.Sprintf(
			"use --long %q if each %s is a variable (the values may be any of %s), or --sequence %[2]q if each is a recording",
			name+","+values[0].Name, name, frame.List((&frame.Frame{Columns: values}).Names()))
	}
	return nil, fmt.Errorf("%s: column %q: the time %s is a duplicate of that at %s; %s",
		d.Where(second), d.set.TimeName, d.set.axis.Label(d.set.times[second]), d.Where(first), advice)
}
