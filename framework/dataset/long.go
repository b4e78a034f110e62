package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// spreading is how a table in long form was spread out.
type spreading struct {
	// sources[name][row] is the row of the long table, plus one.
	sources map[string][]int
	// values names its columns of values.
	values []string
}

// variable returns the name of the values of one name in one column: close/AAPL, if there are several columns.
func (l *spreading) variable(column, name string) string {
	if len(l.values) > 1 {
		return column + "/" + name
	}
	return name
}

// spread turns long form into a row for each time and a column for each name.
func (d *draft) spread(recordings []recording, nameColumn, valuePattern string) ([]recording, error) {
	if d.set.times == nil {
		return nil,
			fmt.Errorf("%s: long form needs a time, to tell which values share a row; name its column with --time", d.File)
	}
	names, err := d.named("--long", nameColumn)
	if err != nil {
		return nil, err
	}
	d.leaveOut(names, "the names of long form")
	if err := d.requireFilled(names, names.Empty); err != nil {
		return nil, err
	}
	values, err := d.valueColumns(valuePattern)
	if err != nil {
		return nil, err
	}
	cells := d.labelsOf(names)
	target, times := d.alignByTime(recordings)
	sources := map[string][]int{}
	d.sheet.long = &spreading{sources: sources, values: (&frame.Frame{Columns: values}).Names()}
	for row, name := range cells {
		if name == "" || math.IsNaN(d.set.times[row]) {
			continue
		}
		if sources[name] == nil {
			if err := checkSpread(len(times), (len(sources)+1)*len(values), d.Rows*len(values)); err != nil {
				return nil, fmt.Errorf("%s: %w", d.File, err)
			}
			sources[name] = make([]int, len(times))
		}
		if earlier := sources[name][target[row]]; earlier > 0 {
			return nil, d.CellError(row, names,
				"%q at %s is a duplicate of %s; remove one, or name the column that parts the recordings with --sequence",
				name, d.set.axis.Label(d.set.times[row]), d.Where(earlier-1))
		}
		sources[name][target[row]] = row + 1
	}
	for _, c := range slices.Clone(d.Columns) {
		d.leaveOut(c, "not the values of long form")
	}
	for _, value := range values {
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			c := &frame.Column{Name: d.sheet.long.variable(value.Name, name), Numbers: make([]float64, len(times))}
			zeros := d.o.takesZeros(c.Name)
			for _, r := range recordings {
				absent := math.NaN()
				for _, row := range r.rows {
					c.Numbers[row] = absent
					if source := sources[name][row]; source > 0 {
						c.Numbers[row] = value.Numbers[source-1]
						if zeros {
							absent = 0
						}
					}
				}
			}
			d.Columns = append(d.Columns, c)
		}
	}
	d.Detailf("long form, with names in %q", names.Name)
	d.Rows, d.set.times = len(times), times
	d.set.LongName = names.Name
	return recordings, nil
}

// checkSpread refuses a table that would be nearly all gaps.
func checkSpread(rows, columns, values int) error {
	if rows*columns > 1<<20+100*values {
		return fmt.Errorf("long form gives over %d columns of %d rows for only %d values; check --long and --time",
			columns, rows, values)
	}
	return frame.CheckSize(rows, columns)
}

func (d *draft) valueColumns(pattern string) ([]*frame.Column, error) {
	values := elements(d.Columns, wildcard.Match(pattern, d.Names()))
	if len(values) > 1 {
		values = slices.DeleteFunc(values, func(c *frame.Column) bool { return c.Text != nil || c.RowNames || c.Dated() })
	}
	if len(values) == 0 {
		c, err := d.named("--long", pattern)
		if err != nil {
			return nil, err
		}
		values = append(values, c)
	}
	for _, c := range values {
		if c.Text != nil {
			return nil, d.leaveOutText(c, true)
		}
		if err := d.checkCells(c); err != nil {
			return nil, err
		}
		d.leaveOut(c, "the values of long form")
	}
	return values, nil
}

// alignByTime gives each recording one row for each of its times. It returns
// the new row of each old one, and the new times.
func (d *draft) alignByTime(recordings []recording) (target []int, times []float64) {
	target = make([]int, d.Rows)
	for k, r := range recordings {
		d.sort(r.rows)
		var rows []int
		for _, row := range r.rows {
			if t := d.set.times[row]; rows == nil || t != times[len(times)-1] {
				rows, times = append(rows, len(times)), append(times, t)
				d.sheet.order = append(d.sheet.order, row)
			}
			target[row] = len(times) - 1
		}
		recordings[k].rows = rows
	}
	return target, times
}
