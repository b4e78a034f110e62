package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
)

// Units say how the values of each of a model's variables stand to the levels and changes that people speak of.
type Units []unit

// The kinds of variable, as in dataset.Options.Returns.
const (
	level         = ""
	logReturn     = "log"
	simpleReturn  = "simple"
	percentReturn = "percent"
	diff          = "diff"
)

type unit struct {
	kind string
	// level is that of the history's last row, or NaN.
	level float64
	// plainLevels says that a plain number is a level, although the variable is a change.
	plainLevels bool
	// mean and deviation are those of the training rows.
	mean, deviation float64
}

// NewUnits returns those of a model after a history, which may be nil. returns, unless empty, is the kind of
// the columns that were read as moves. With changes, a plain number is in the model's units, and never a price.
func NewUnits(m *model.Model, h *model.History, returns string, changes bool) Units {
	options := m.Data
	if h != nil {
		returns = cmp.Or(returns, h.Set.Options.Returns)
		if len(h.Set.Options.Prepare) > 0 {
			options = h.Set.Options
		}
	}
	prepared, plain := options.Changes(m.Names())
	units := make(Units, len(m.Variables))
	for j, v := range m.Variables {
		u := unit{level: math.NaN(), mean: v.Mean, deviation: v.Deviation}
		u.kind = map[dataset.Change]string{dataset.LogReturns: logReturn, dataset.Diff: diff}[prepared[j]]
		if plain {
			u.kind = cmp.Or(u.kind, returns, m.Data.Returns)
		}
		switch {
		case h == nil:
		case prepared[j] != "" && h.Levels != nil:
			u.plainLevels = !changes
			if h.Ages[j] == 0 {
				u.level = h.Levels[j]
			}
		case u.kind == level && len(h.X[j]) > 0:
			u.level = h.X[j][len(h.X[j])-1]
		}
		units[j] = u
	}
	return units
}

func (u unit) isPrice() bool { return u.kind != level && u.kind != diff }

// next returns the level that a value leads to.
func (u unit) next(from, x float64) float64 {
	switch u.kind {
	case logReturn:
		return from * math.Exp(x)
	case simpleReturn:
		return from * (1 + x)
	case percentReturn:
		return from * (1 + x/100)
	case diff:
		return from + x
	}
	return x
}

// fromRatio returns the value that multiplies a price by ratio.
func (u unit) fromRatio(ratio float64) float64 {
	switch u.kind {
	case logReturn:
		return math.Log(ratio)
	case percentReturn:
		return 100 * (ratio - 1)
	}
	return ratio - 1
}

var errUnknownLevel = errors.New("the level before that step is unknown, so the move to a level is too; " +
	"give the level at every earlier step too, or a change such as -10% or +25bp")

// values returns those of the steps of an assumption. from is the level before them, or NaN.
func (u unit) values(a Assumption, from float64) ([]float64, error) {
	values := make([]float64, a.last()-a.Step+1)
	steps := float64(len(values))
	if !a.isChange() && !u.plainLevels {
		return slices.Repeat([]float64{a.Value}, len(values)), nil
	}
	if u.isPrice() {
		ratio, err := u.ratio(a, from)
		return slices.Repeat([]float64{u.fromRatio(math.Pow(ratio, 1/steps))}, len(values)), err
	}
	change, err := u.change(a, from)
	for t := range values {
		values[t] = change / steps
		if u.kind == level {
			values[t] = from + change*float64(t+1)/steps
		}
	}
	return values, err
}

// ratio returns the factor by which an assumption multiplies a price.
func (u unit) ratio(a Assumption, from float64) (ratio float64, err error) {
	switch {
	case a.Percent:
		ratio = 1 + a.Value/100
	case a.BasisPoints:
		ratio = 1 + a.Value/1e4
	case !u.plainLevels:
		ratio = u.next(1, a.Value)
	case math.IsNaN(from):
		return 0, errUnknownLevel
	case a.Change:
		ratio = 1 + a.Value/from
	default:
		ratio = a.Value / from
	}
	if ratio < 0 || ratio == 0 && u.kind == logReturn {
		return 0, errors.New("a price must stay above 0; give a price, or a change such as -10%")
	}
	return ratio, nil
}

// change returns what an assumption adds to a variable that is no price.
func (u unit) change(a Assumption, from float64) (float64, error) {
	switch {
	case u.kind == level && math.IsNaN(from):
		return 0, errors.New("the value before that step is unknown, so a change from it is too; " +
			"begin at step 1 and after a row that has a value, or give the value itself, without a +")
	case a.Percent && u.kind == level:
		return from * a.Value / 100, nil
	case a.Percent:
		return 0, errors.New("a percentage of a rate can be read in two ways; give basis points, as in +25bp")
	case a.BasisPoints && !u.inPercent():
		return 0, fmt.Errorf("basis points need a rate in percent, and this does not look like one; "+
			"give the change in its own units, as in +%.2g or +-%.2[1]g", u.deviation)
	case a.BasisPoints:
		return a.Value / 100, nil
	case a.Change:
		return a.Value, nil
	case math.IsNaN(from):
		return 0, errUnknownLevel
	}
	return a.Value - from, nil
}

// inPercent reports whether a rate has the size of one in percent, and not of a fraction or of basis points,
// of which a basis point would be a hundred times too much or too little.
func (u unit) inPercent() bool {
	const least, most, stepsToCross = 0.2, 50, 30
	size := math.Abs(u.mean) + u.deviation
	if u.kind == diff {
		size = stepsToCross * u.deviation
	}
	if math.Abs(u.level) > size {
		size = math.Abs(u.level)
	}
	return size > least && size < most
}

// Temper gives the drawn rises of prices a finite mean. A log return x with a tail that falls as a power has
// none once it is compounded, so beyond c it becomes c + log(1 + x − c): the price itself then has that tail.
// c is a rise of about 22%, or more where such rises are common. The steps that are assumed, if any, stay.
func (units Units) Temper(x, assumed [][]float64) {
	const rise, deviations = 0.2, 4
	for j, u := range units {
		if u.kind != logReturn {
			continue
		}
		c := max(rise, u.mean+deviations*u.deviation)
		for i, value := range x[j] {
			if value > c && (assumed == nil || math.IsNaN(assumed[j][i*len(assumed[j])/len(x[j])])) {
				x[j][i] = c + math.Log1p(value-c)
			}
		}
	}
}
