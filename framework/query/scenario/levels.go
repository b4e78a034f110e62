package scenario

import (
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/model"
)

// Indicate replaces each assumption about a column of text by those about its indicators.
func Indicate(m *model.Model, assumptions []Assumption) (all []Assumption, err error) {
	for _, a := range assumptions {
		levels := m.Data.Levels[a.Name]
		level := slices.Index(levels, a.level())
		switch {
		case levels == nil && a.Level != "" && m.Index(a.Name) >= 0:
			return nil, fmt.Errorf("%s@%d: %q is not a number", a.Name, a.Step, a.Level)
		case levels == nil:
			all = append(all, a)
		case level < 0:
			return nil, fmt.Errorf("%s@%d: the model has not met %q; it knows %q", a.Name, a.Step, a.level(), levels)
		}
		for k, name := range m.Data.Indicators(a.Name) {
			indicator := Assumption{Name: name, Step: a.Step, Through: a.Through, Do: a.Do}
			if level == k+1 {
				indicator.Value = 1
			}
			all = append(all, indicator)
		}
	}
	return all, nil
}

// level returns the value as it was written. An empty cell is written as a pair of quotes.
func (a Assumption) level() string {
	switch {
	case a.Level == `""`:
		return ""
	case a.Level != "":
		return a.Level
	case a.Percent:
		return fmt.Sprint(a.Value, "%")
	case a.BasisPoints:
		return fmt.Sprint(a.Value, "bp")
	case a.Change:
		return fmt.Sprint("+", a.Value)
	}
	return fmt.Sprint(a.Value)
}
