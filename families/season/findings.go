package season

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// findings says what the shapes hold.
func findings(t *sdk.Training, shapes []*shape) (said []sdk.Finding) {
	say := func(what string, has func(*shape) bool) {
		finding := sdk.Finding{What: what}
		for _, s := range shapes {
			if has(s) {
				finding.Variables = append(finding.Variables, s.variable)
			}
		}
		if finding.Variables != nil {
			said = append(said, finding)
		}
	}
	cycles := map[sdk.Cycle]bool{}
	for _, s := range shapes {
		for _, c := range s.cycles() {
			cycles[c] = true
		}
	}
	for _, c := range slices.SortedFunc(maps.Keys(cycles), func(a, b sdk.Cycle) int {
		return cmp.Compare(a.Steps, b.Steps)
	}) {
		what := "a " + c.Name + " season"
		switch c.Name {
		case "":
			what = fmt.Sprintf("a season of %.5g steps", c.Steps)
		case "hourly":
			what = "an hourly season"
		}
		say(what, func(s *shape) bool { return slices.Contains(s.cycles(), c) })
	}
	say("a trend", func(s *shape) bool { return s.trends })
	say("a wandering level", func(s *shape) bool { return s.wanders && !s.trends })
	say("a level for each sequence", func(s *shape) bool { return s.offset })
	for e, name := range t.Exogenous {
		say("an effect of "+name, func(s *shape) bool { return slices.Contains(s.exogenous, e) })
	}
	return said
}
