package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// maxLevels is the most values that a column of text may have, if it is to become indicators.
const maxLevels = 100

// Indicators returns the names of the variables that stand for a column of text: NAME=LEVEL for each of its Levels but
// the first, which they all being 0 stands for. It returns nil for any other column.
func (o Options) Indicators(name string) (names []string) {
	for k, level := range o.Levels[name] {
		if k > 0 {
			names = append(names, name+wildcard.LevelMark+level)
		}
	}
	return names
}

// indicated returns the column of text that a variable is an indicator of, or "".
func (o Options) indicated(variable string) string {
	for name, levels := range o.Levels {
		if level, ok := strings.CutPrefix(variable, name+wildcard.LevelMark); ok && slices.Contains(levels, level) {
			return name
		}
	}
	return ""
}

// WithIndicators returns the set with Indicators for each column of text that o.Levels lists or o.Exogenous matches.
// Reading does this by its own options.
func (s *Set) WithIndicators(o Options) (*Set, error) {
	var names []string
	for _, left := range s.LeftOut {
		if left.Reason == reasonText && o.asksIndicators(left.Name) && !slices.Contains(names, left.Name) {
			names = append(names, left.Name)
		}
	}
	if names == nil {
		return s, nil
	}
	out := *s.AsRead()
	out.Options.Levels = map[string][]string{}
	maps.Copy(out.Options.Levels, s.Options.Levels)
	indicated := func(left LeftOut) bool { return slices.Contains(names, left.Name) }
	out.LeftOut = slices.DeleteFunc(slices.Clone(s.LeftOut), indicated)
	for _, name := range names {
		if err := out.indicate(name, o.Levels[name]); err != nil {
			return nil, err
		}
	}
	if s.origin != nil {
		return out.PreparedAs(out.Options)
	}
	return &out, nil
}

func (o Options) asksIndicators(name string) bool {
	return o.Levels[name] != nil || o.isExogenous(name)
}

func (o Options) isExogenous(name string) bool {
	return slices.ContainsFunc(o.Exogenous, func(pattern string) bool {
		return wildcard.Match(pattern, []string{name}) != nil
	})
}

// indicate adds the indicators of a column. An empty cell is a level, as on a day without an event.
func (s *Set) indicate(name string, levels []string) error {
	cells, err := s.givenText(name)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for row, text := range cells {
		if cells[row] = frame.CleanName(text); !math.IsNaN(s.ids[row]) {
			counts[cells[row]]++
		}
	}
	seen := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	if levels == nil && (len(seen) < 2 || len(seen) > maxLevels) {
		return fmt.Errorf("exogenous: the column of text %q must have from 2 to %d different values, and has %d; "+
			"group them, or leave it out", name, maxLevels, len(seen))
	}
	if levels == nil {
		levels = slices.Concat(seen[:1], slices.Sorted(slices.Values(seen[1:])))
	}
	s.Options.Levels[name] = levels
	unknown := slices.DeleteFunc(seen, func(text string) bool { return text == "" || slices.Contains(levels, text) })
	if len(unknown) > 0 {
		s.Notes = slices.Clip(s.Notes)
		s.notef("the model has not met %s in the column %q, so they count as missing; it knows %s",
			frame.List(unknown), name, frame.List(levels))
	}
	columns := make([][]float64, len(levels)-1)
	for row, text := range cells {
		level := slices.Index(levels, text)
		for k := range columns {
			x := 0.0
			if level < 0 || math.IsNaN(s.ids[row]) {
				x = math.NaN()
			} else if level == k+1 {
				x = 1
			}
			columns[k] = append(columns[k], x)
		}
	}
	s.Names = slices.Concat(s.Names, s.Options.Indicators(name))
	s.Columns = slices.Concat(s.Columns, columns)
	return nil
}

// givenText is Text, also of a column that was taken for numbers as its first rows are empty.
func (s *Set) givenText(name string) ([]string, error) {
	cells := s.Text(name)
	if !slices.ContainsFunc(s.sheets, func(h sheet) bool { return h.rest[name] != nil && h.rest[name].Bad != nil }) {
		return cells, nil
	}
	texts := make([][]string, len(s.sheets))
	for k, h := range s.sheets {
		if j := slices.Index(h.names, name); j >= 0 {
			f, err := h.again()
			if err != nil {
				return nil, err
			}
			texts[k] = f.Columns[j].AsGiven().Text
		}
	}
	for row, id := range s.ids {
		if math.IsNaN(id) {
			continue
		}
		if at := s.place(id); texts[at.Part] != nil {
			cells[row] = texts[at.Part][at.Row]
		}
	}
	return cells, nil
}
