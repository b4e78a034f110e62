package profile

import (
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Profile describes the columns of a set, in its order. The zero value stands for data that are not yet known.
type Profile struct {
	Names []string
	// Returns marks the columns that behave like the returns of assets, and Changes those that are the changes of a level.
	Returns, Changes []bool
}

// Diagnose returns the profile of a prepared set.
//
// Returns go either way, and their past says little of the next value. Among such columns, those are returns that were
// declared so, and those that have calm and stormy spells. Where a third of them are, the rest are taken to be too,
// since a scale that is followed in one asset and not in its hedge is worse than either.
func Diagnose(set *dataset.Set) Profile {
	const likely, certain = 3, 5 // z statistics
	p := Profile{Names: set.Names, Returns: make([]bool, len(set.Names)), Changes: make([]bool, len(set.Names))}
	changes, _ := set.Options.Changes(set.Names)
	evidence := spells(set)
	var candidates, shown, declared int
	for j, z := range evidence {
		p.Changes[j] = changes[j] != "" || set.Options.Returns != ""
		if math.IsNaN(z) {
			continue
		}
		candidates++
		if z > likely {
			shown++
		}
		if changes[j] == dataset.LogReturns || set.Options.Returns != "" {
			declared++
		}
	}
	all := shown >= 2 && 3*shown >= candidates
	for j, z := range evidence {
		p.Returns[j] = !math.IsNaN(z) && (all || z > certain || declared > 0 && p.Changes[j])
	}
	return p
}

// ReturnsNames returns the names of the columns that are returns.
func (p Profile) ReturnsNames() (names []string) {
	for j, is := range p.Returns {
		if is {
			names = append(names, p.Names[j])
		}
	}
	return names
}
