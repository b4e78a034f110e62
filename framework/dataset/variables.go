package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// chooseVariables moves the numeric columns that the options ask for to the set.
func (d *draft) chooseVariables() error {
	d.adoptSpellings()
	names := d.Names()
	for _, left := range d.set.LeftOut {
		names = append(names, left.Name)
	}
	// Indicators are made later, from their column of text.
	asked := slices.Clone(d.o.Columns)
	for k, name := range asked {
		if source := d.o.indicated(name); source != "" && !slices.Contains(names, name) {
			asked[k] = source
		}
	}
	wanted, err := wildcard.Mark(asked, names)
	if err != nil {
		return fmt.Errorf("%s: %w; the file has %s", d.File, err, frame.List(names))
	}
	// A column that is not asked for need not be there to be excluded.
	excluded := make([]bool, len(names))
	for _, pattern := range d.o.Exclude {
		matches := wildcard.Match(pattern, names)
		if matches == nil && len(d.o.Columns) == 0 {
			return fmt.Errorf("%s: --exclude: %q matches no column; the file has %s", d.File, pattern, frame.List(names))
		}
		for _, j := range matches {
			excluded[j] = true
		}
	}
	taken := map[string]*frame.Column{}
	for j, c := range slices.Clone(d.Columns) {
		literal := slices.Contains(d.o.Columns, c.Name)
		switch {
		case excluded[j]:
			d.leaveOut(c, "excluded")
		case len(d.o.Columns) > 0 && !wanted[j]:
			d.leaveOut(c, "not among the columns asked for")
		case d.o.Levels[c.Name] != nil, d.o.isExogenous(c.Name) && (c.Text != nil || c.Remarks):
			d.leaveOut(c, reasonText)
		case (c.RowNames || c.Index) && !literal:
			d.leaveOut(c, "row names")
		case c.Dated():
			d.leaveOut(c, "a time")
		case c.Text != nil:
			if err := d.leaveOutText(c, literal); err != nil {
				return err
			}
		case c.Remarks && !literal:
			d.leaveOut(c, reasonText)
		case taken[c.Name] != nil && floats.Same(taken[c.Name].Numbers, c.Numbers):
			d.leaveOut(c, "there twice")
		case taken[c.Name] != nil:
			return fmt.Errorf("%s: two columns are named %q; rename one", d.File, c.Name)
		default:
			if err := d.checkCells(c); err != nil {
				return err
			}
			taken[c.Name] = c
			d.set.units = append(d.set.units, c.Unit)
			d.set.Names = append(d.set.Names, c.Name)
			d.set.Columns = append(d.set.Columns, c.Numbers)
		}
	}
	d.set.Notes = d.Notes
	if len(d.set.Names) == 0 {
		return fmt.Errorf("%s: %w", d.File, d.set.errNoVariables())
	}
	return nil
}

// adoptSpellings renames the one column, if there is just one, that is asked for in
// another letter case, or with other spaces.
func (d *draft) adoptSpellings() {
	folded := func(name string) string { return strings.ToLower(PlainSpaces(name)) }
	byFolded := map[string][]*frame.Column{}
	for _, c := range d.Columns {
		byFolded[folded(c.Name)] = append(byFolded[folded(c.Name)], c)
	}
	for _, name := range slices.Concat(d.o.Columns, slices.Sorted(maps.Keys(d.o.Levels))) {
		if same := byFolded[folded(name)]; len(same) == 1 && !slices.Contains(d.o.Columns, same[0].Name) {
			same[0].Name = name
		}
	}
}

// checkCells refuses a column with a cell that is no finite number.
func (d *draft) checkCells(c *frame.Column) error {
	if d.Finite {
		return c.Bad
	}
	if row := firstInfinite(c.Numbers); row >= 0 {
		return d.CellError(row, c, "%g is not finite; use --missing=%[1]g if it marks a gap", c.Numbers[row])
	}
	return c.Bad
}

func firstInfinite(column []float64) int {
	for row, x := range column {
		if math.Abs(x) > math.MaxFloat64 {
			return row
		}
	}
	return -1
}

// leaveOutText warns where the text looks like numbers that were not read.
func (d *draft) leaveOutText(c *frame.Column, literal bool) error {
	row := max(0, slices.IndexFunc(c.Text, func(text string) bool {
		return !d.marks.Has([]byte(text)) && cell.Parse([]byte(text)).Valid == 0
	}))
	fault := d.CellError(row, c,
		"%.60q is not a number; keep only numbers in the column, or list the text under --missing if it marks a gap",
		c.Text[row])
	if literal {
		return fault
	}
	samples, numeric := min(len(c.Text), 1000), 0
	for k := range samples {
		text := c.Text[k*len(c.Text)/samples]
		if digits := strings.TrimLeft(text, "<>~+-. "); digits != "" && digits[0]-'0' <= 9 && !clock.Is(text) {
			numeric++
		}
	}
	if 10*numeric >= samples && !c.Remarks {
		d.Notes = append(d.Notes, fmt.Sprintf("%v; the column was left out", fault))
	}
	d.leaveOut(c, reasonText)
	return nil
}
