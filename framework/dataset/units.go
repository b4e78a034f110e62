package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// prefixes gives the power of ten of each prefix of a unit.
var prefixes = map[string]int{"k": 3, "": 0, "c": -2, "m": -3, "u": -6, "µ": -6, "μ": -6, "n": -9, "p": -12, "f": -15}

// convertUnits gives each variable one unit in all the files, and records it in the options.
func convertUnits(parts []*Set) error {
	units := map[string]string{}
	maps.Copy(units, parts[0].Options.Units)
	for _, part := range parts {
		for j, unit := range part.units {
			name := part.Names[j]
			if unit == "" {
				continue
			}
			units[name] = cmp.Or(units[name], unit)
			factor, ok := unitFactor(unit, units[name])
			if !ok {
				return fmt.Errorf("%s: column %q is in %q here, and in %q before; convert it, or leave it out",
					part.file(), name, unit, units[name])
			}
			if factor != 1 {
				floats.Scale(factor, part.Columns[j])
			}
		}
	}
	if len(units) > 0 {
		parts[0].Options.Units = units
	}
	return nil
}

// unitFactor returns the size of one unit in another that differs by its prefix alone.
func unitFactor(from, to string) (factor float64, ok bool) {
	for a, powerOfA := range prefixes {
		for b, powerOfB := range prefixes {
			baseOfA, hasA := strings.CutPrefix(from, a)
			baseOfB, hasB := strings.CutPrefix(to, b)
			if hasA && hasB && baseOfA != "" && strings.EqualFold(baseOfA, baseOfB) {
				return math.Pow10(powerOfA - powerOfB), true
			}
		}
	}
	return 0, false
}
