package season

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/sdk"
)

// findings says what the shapes hold: "a yearly season in 4 of 4 columns".
func findings(t *sdk.Training, shapes []*shape) (said []string) {
	say := func(what string, has func(*shape) bool) {
		var names []string
		for _, s := range shapes {
			if has(s) {
				names = append(names, t.Names[s.variable])
			}
		}
		switch {
		case len(names) > 2:
			said = append(said, fmt.Sprintf("%s in %d of %d columns", what, len(names), len(t.Names)))
		case len(names) > 0:
			said = append(said, what+" in "+strings.Join(names, " and "))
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
