package risk

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// assets are the variables of a prepared set, as things to hold.
type assets struct {
	*dataset.Set
	// kinds has "" for a variable that cannot be held: an exogenous one, or a level.
	kinds []Returns
}

// newAssets refuses columns that are not the moves of different assets.
func newAssets(set *dataset.Set, declared Returns, exogenous []string) (a assets, err error) {
	a.Set = set
	if a.kinds, err = kindsOf(set, declared); err != nil {
		return a, err
	}
	outside, err := wildcard.Mark(exogenous, set.Names)
	if err != nil {
		return a, fmt.Errorf("exogenous: %w", err)
	}
	for j := range a.kinds {
		if outside[j] {
			a.kinds[j] = ""
		}
	}
	if err := checkFields(num.Pick(set.Names, a.prices())); err != nil {
		return a, err
	}
	for _, j := range a.prices() {
		if err := a.kinds[j].check(set.Names[j], set.Columns[j]); err != nil {
			return a, err
		}
	}
	return a, nil
}

// prices returns the positions of the assets that have a price.
func (a assets) prices() []int {
	return slices.DeleteFunc(num.Indices(len(a.kinds)), func(j int) bool { return !a.kinds[j].isPrice() })
}

// The columns of a price history, which are not separate assets.
var (
	adjustedFields = []string{"adj close", "adj_close", "adjusted"}
	otherFields    = []string{"open", "high", "low", "close", "volume", "vwap"}
)

func checkFields(names []string) error {
	var seen []string
	best := "Close"
	for _, name := range names {
		for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return c == '/' || c == '.' }) {
			field := strings.ToLower(part)
			adjusted := slices.Contains(adjustedFields, field)
			if adjusted {
				best = part
			}
			if (adjusted || slices.Contains(otherFields, field)) && !slices.Contains(seen, field) {
				seen = append(seen, field)
			}
		}
	}
	if len(seen) > 1 || slices.Contains(seen, "volume") {
		return fmt.Errorf("the columns hold the fields %s, which are not assets; choose one price for each, "+
			"adjusted for splits if there is one, as in --columns '*%s*'", strings.Join(seen, ", "), best)
	}
	return nil
}

// check refuses a column that cannot be returns of this kind.
func (r Returns) check(name string, column []float64) error {
	x := num.Sample(num.Observed(column), 200)
	if len(x) < 20 {
		return nil
	}
	if x[0] > 0 && dataset.LooksLikePrices(column) {
		return fmt.Errorf("column %q looks like prices, not returns; use --prepare log_returns", name)
	}
	if r.gain(x[len(x)/20]) < -0.5 || r.gain(x[len(x)-1-len(x)/20]) > 1 {
		return fmt.Errorf("column %q would halve or double in one step of twenty as %s returns; "+
			"use --returns percent, or --prepare log_returns for prices", name, r)
	}
	return nil
}

// doubts says what may be wrong with the prices of the assets that are held.
func (a assets) doubts(held func(j int) bool) (warnings []string) {
	const most, tiny = 3, 0.0005
	var splits []string
	percents, largest := false, 0.0
	for _, j := range a.prices() {
		x := num.Sample(num.Observed(a.Columns[j]), 64)
		if !held(j) || len(x) < 20 {
			continue
		}
		usual := (a.kinds[j].gain(x[len(x)*9/10]) - a.kinds[j].gain(x[len(x)/10])) / 2
		percents = percents || a.kinds[j] == Percent
		largest = max(largest, usual)
		splits = append(splits, a.splits(j, usual)...)
	}
	if percents && largest < tiny {
		warnings = append(warnings, fmt.Sprintf("as percentages, no asset usually moves by more than %.2g%%; "+
			"if they are fractions, they are simple returns", 100*largest))
	}
	if len(splits) > most {
		splits = append(splits[:most], fmt.Sprintf("and %d more", len(splits)-most))
	}
	if splits != nil {
		warnings = append(warnings, "some moves look like splits, and count as real gains and losses: "+
			strings.Join(splits, "; ")+". Use adjusted prices, such as Adj Close")
	}
	return warnings
}

// splits describes the moves of an asset that are far beyond its usual size, and within
// that of a split's ratio.
func (a assets) splits(j int, usual float64) (found []string) {
	ratios := [][2]float64{{3, 2}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {7, 1}, {8, 1}, {10, 1}, {15, 1}, {20, 1}}
	smallest := 0.22 / a.kinds[j].unit()
	for row, x := range a.Columns[j] {
		if !(math.Abs(x) > smallest) {
			continue
		}
		gain := a.kinds[j].gain(x)
		size := math.Abs(math.Log1p(gain))
		k := slices.IndexFunc(ratios, func(r [2]float64) bool { return math.Abs(size-math.Log(r[0]/r[1])) < 0.02+2*usual })
		if k < 0 || size < 10*max(usual, a.around(j, row)) || a.shared(row, gain) {
			continue
		}
		more, fewer := ratios[k][0], ratios[k][1]
		if gain > 0 {
			more, fewer = fewer, more
		}
		found = append(found,
			fmt.Sprintf("%s by %+.1f%% at %s (%v for %v)", a.Names[j], 100*gain, a.TimeLabel(row), more, fewer))
	}
	return found
}

// around is the median size of an asset's moves in the rows about one.
func (a assets) around(j, row int) float64 {
	const reach = 5
	var sizes []float64
	for _, x := range num.Observed(a.Columns[j][max(row-reach, 0):min(row+reach+1, a.Rows())]) {
		sizes = append(sizes, math.Abs(a.kinds[j].gain(x)))
	}
	return num.Median(sizes)
}

// shared reports whether most assets went a fair part of the same way in a row, as they do
// in a crash.
func (a assets) shared(row int, gain float64) bool {
	along, all := 0, a.prices()
	for _, j := range all {
		if a.kinds[j].gain(a.Columns[j][row])/gain > 0.25 {
			along++
		}
	}
	return along > 1 && 2*along > len(all)
}

// list names the first few.
func list(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
