package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// screen leaves out the columns that are no measurements, unless the options
// name them, and points out what is suspect in the rest.
func (s *Set) screen() (*Set, error) {
	if s.Rows() == 0 {
		return nil, errors.New("no row has values")
	}
	reasons := make([]string, len(s.Names))
	parallel.Each(len(s.Names), func(j int) {
		if !slices.Contains(s.Options.Columns, s.Names[j]) && s.Options.indicated(s.Names[j]) == "" {
			reasons[j] = s.whyNoVariable(s.Names[j], s.Columns[j])
		}
	})
	var names []string
	for j, name := range s.Names {
		if reasons[j] == "" {
			names = append(names, name)
			delete(s.screened, name)
			if s.times == nil && onlyRises(s.Columns[j]) && !slices.Contains(s.Options.Columns, name) {
				s.notef("column %q only rises; if it is the time, use --time %[1]q", name)
			}
			continue
		}
		if row := s.firstJump(s.Columns[j]); row > 0 {
			s.notef("column %q was left out as an index, but it jumps from %g to %g; "+
				"if rows are absent there, use --time %[1]q, and if a recording starts, --sequence or --split",
				name, s.Columns[j][row-1], s.Columns[j][row])
		}
		s.LeftOut = append(s.LeftOut, LeftOut{name, reasons[j]})
		if reasons[j] == identifier && s.SequenceName == "" && s.comesInBlocks(s.Columns[j]) {
			s.notef("column %q was left out as an identifier; if each of its values is a recording, use --sequence %[1]q", name)
		}
	}
	if names == nil {
		return nil, s.errNoVariables()
	}
	s, err := s.Select(names)
	if err == nil {
		s.noteSentinels()
		s.notePrices()
	}
	return s, err
}

func (s *Set) errNoVariables() error {
	var reasons []string
	for _, left := range s.LeftOut[:min(len(s.LeftOut), 8)] {
		reasons = append(reasons, fmt.Sprintf("%.60q is %s", left.Name, left.Reason))
	}
	return fmt.Errorf("no column is left to model (%s); name any numeric one with --columns to keep it",
		strings.Join(append(reasons, s.Notes...), "; "))
}

// Reasons to leave a column out.
const (
	identifier = "an identifier"
	reasonText = "text"
)

func (s *Set) whyNoVariable(name string, column []float64) string {
	switch {
	case num.AllMissing(column):
		return "empty"
	case indexStep(column) != 0:
		return "an index"
	case isIdentifier(name) && isWhole(column), areSerialNumbers(column):
		return identifier
	case slices.Contains(calendarKeys, key(name)) &&
		isWhole(column), slices.Contains(timeKeys, key(name)), timeUnit(name) > 0:
		return "a time"
	}
	return ""
}

func isConstant(column []float64) bool {
	first := lastSeen(column)
	return !slices.ContainsFunc(column, func(x float64) bool { return x != first && !math.IsNaN(x) })
}

var (
	identifierKeys = strings.Fields("id idx index row rownames subject participant patient animal session trial run " +
		"recording sequence replicate permno")
	calendarKeys = strings.Fields(
		"year quarter month week weekday day dayofweek dayofyear doy hour minute second frame step sample")
)

func isIdentifier(name string) bool {
	words := key(name)
	return slices.Contains(identifierKeys, words) || strings.HasSuffix(words, " id") || words == "unnamed 0"
}

// areSerialNumbers reports whether numbers are too long for a float, and differ in their last digits alone.
func areSerialNumbers(column []float64) bool {
	if !(lastSeen(column) >= 1<<53) {
		return false
	}
	low, high := extremes(column, math.NaN())
	return high-low < 1e-6*low
}

func isWhole(column []float64) bool {
	return !slices.ContainsFunc(column, func(x float64) bool { return x > math.Floor(x) })
}

// indexStep returns the amount of nine in ten steps of a column, as an index
// has even if it starts again or skips. It returns 0 if there is none.
func indexStep(column []float64) float64 {
	n := len(column)
	if n < 8 {
		return 0
	}
	around := []float64{column[1] - column[0], column[n/2+1] - column[n/2], column[n-1] - column[n-2]}
	slices.Sort(around)
	step, jumps := around[1], 0
	for row := 1; row < n; row++ {
		if isJump(column, row, step) {
			jumps++
			if 10*jumps > n {
				return 0
			}
		}
	}
	return step
}

func isJump(column []float64, row int, step float64) bool {
	return !(math.Abs(column[row]-column[row-1]-step) < 0.02*math.Abs(step))
}

// firstJump returns the first row at which an index jumps within a sequence,
// or 0. With a time column, it does not matter.
func (s *Set) firstJump(column []float64) int {
	step := indexStep(column)
	for _, q := range s.Sequences {
		for row := q.Start + 1; row < q.End && step != 0 && s.times == nil; row++ {
			if isJump(column, row, step) {
				return row
			}
		}
	}
	return 0
}

func onlyRises(column []float64) bool {
	for row := 1; row < len(column); row++ {
		if !(column[row] > column[row-1]) {
			return false
		}
	}
	return len(column) >= 30
}

// comesInBlocks reports whether a column changes within sequences, but seldom.
func (s *Set) comesInBlocks(column []float64) bool {
	changes := 0
	for _, q := range s.Sequences {
		for row := q.Start + 1; row < q.End; row++ {
			if column[row] != column[row-1] {
				changes++
			}
		}
	}
	return changes > 0 && 2*changes < len(column)
}
