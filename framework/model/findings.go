package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/internal/num"
)

// findings puts into words what the filters and the marginals found. What several
// stages found is said once.
func findings(m *margins, names []string) (found []string) {
	var phrases, formulas []string
	holders := map[string][]int{}
	note := func(phrase string, variables ...int) {
		if holders[phrase] == nil {
			phrases = append(phrases, phrase)
		}
		holders[phrase] = append(holders[phrase], variables...)
	}
	for _, f := range m.findings {
		note(f.What+" in", f.Variables...)
	}
	for j, v := range m.variables {
		for _, what := range v.Shift.Findings() {
			note(what+" in", j)
		}
	}
	for j, v := range m.variables {
		if v.Derived != nil {
			formulas = append(formulas, v.Derived.Describe(v.Name, names))
		} else if v.Rule != nil {
			formulas = append(formulas, v.Rule.Describe(v.Name, names))
		} else if holds := kind.Describe(v.Kind()); holds != kind.Real {
			note(holds+":", j)
		}
	}
	for _, phrase := range phrases {
		dates := listDates(m.episodes, strings.TrimSuffix(phrase, " in"))
		found = append(found, phrase+" "+listNames(holders[phrase], names)+dates)
	}
	return append(found, formulas...)
}

// mostNamed is the most columns that a line names one by one.
const mostNamed = 3

// listNames names a few variables, and counts more.
func listNames(variables []int, names []string) string {
	if len(variables) > mostNamed {
		return fmt.Sprintf("%d of %d columns", len(variables), len(names))
	}
	return strings.Join(num.Pick(names, slices.Sorted(slices.Values(variables))), ", ")
}
