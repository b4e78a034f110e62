package risk

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// Portfolio is what is held, and at what confidence its risk is stated.
type Portfolio struct {
	// Weights are nil for equal ones, in all that has a price.
	Weights Weights
	// Dated takes their place in a book that changes. Each is held from the close of its
	// date, in ISO 8601, until the next.
	Dated map[string]Weights
	// Money makes the weights exposures: money held in a price, or money gained for each
	// unit that a rate rises.
	Money bool
	// Returns is the kind of the variables that are moves already. It defaults to what
	// the data's options say.
	Returns Returns
	// Level is the confidence, such as 0.99.
	Level float64
	// MaxAge is the most rows that a position may go without a price. Default 7.
	MaxAge int
}

// Weights are the shares of the portfolio's value in each asset. A negative one is
// a short position, and what they leave of 1 is cash.
type Weights map[string]float64

func (p Portfolio) maxAge() int { return cmp.Or(p.MaxAge, 7) }

// leastSamples puts twenty in the tail.
func leastSamples(level float64) int { return int(math.Round(min(20/(1-level), scenario.MaxCells))) }

// levels returns the portfolio's Level and then the others, each once, if so many samples can tell them.
func (p Portfolio) levels(others []float64, samples int) (levels []float64, err error) {
	for _, level := range slices.Concat([]float64{p.Level}, others) {
		switch {
		case !(level >= 0.5 && level < 1):
			return nil, fmt.Errorf("the level must be at least 0.5 and below 1, as in 0.99, not %g", level)
		case samples > 0 && samples < leastSamples(level):
			return nil, fmt.Errorf("a level of %g needs at least %d samples; raise --samples", level, leastSamples(level))
		case !slices.Contains(levels, level):
			levels = append(levels, level)
		}
	}
	return levels, nil
}

// book is a Portfolio laid over some assets.
type book struct {
	// dates ascend, and are nil unless the weights change. weights has an entry for each,
	// or else one.
	dates   []string
	weights [][]float64
	equal   bool
}

// book takes the time of any row, to see that the dates are of its kind.
func (p Portfolio) book(a assets, time string) (*book, error) {
	dated := map[string]Weights{}
	for date, weights := range p.Dated {
		dated[dataset.AsDate(date, time)] = weights
	}
	p.Dated = dated
	b := &book{dates: slices.SortedFunc(maps.Keys(p.Dated), compareTimes), equal: p.Weights == nil && len(p.Dated) == 0}
	all := []Weights{p.Weights}
	if b.dates != nil {
		all = nil
	}
	for _, date := range b.dates {
		if isNumber(date) != isNumber(time) {
			return nil, fmt.Errorf("there are weights for %s, but the data's times are like %s", date, time)
		}
		all = append(all, p.Dated[date])
	}
	find := newFinder(a.Names)
	for _, w := range all {
		weights := make([]float64, len(a.Names))
		for _, name := range slices.Sorted(maps.Keys(w)) {
			j := find(name)
			if err := p.checkPosition(a, j, name, w[name]); err != nil {
				return nil, err
			}
			weights[j] += w[name]
		}
		b.weights = append(b.weights, weights)
	}
	if b.equal {
		held := a.prices()
		if len(held) == 0 {
			return nil, fmt.Errorf("no variable is a price, so there are no equal weights; %s", exposureAdvice)
		}
		for _, j := range held {
			b.weights[0][j] = 1 / float64(len(held))
		}
	}
	return b, nil
}

const exposureAdvice = "give weights headed name,exposure: the money gained for each unit that it rises"

func (p Portfolio) checkPosition(a assets, j int, name string, weight float64) error {
	switch {
	case j < 0 || a.kinds[j] == "" && weight != 0:
		var held []string
		for j, kind := range a.kinds {
			if kind != "" {
				held = append(held, a.Names[j])
			}
		}
		return fmt.Errorf("there is a weight for %q, but the assets are %s", name, list(held))
	case math.IsNaN(weight - weight):
		return fmt.Errorf("the weight of %q is %v", name, weight)
	case a.kinds[j] == Diff && !p.Money && weight != 0:
		return fmt.Errorf("%q is a change, not a price, so it cannot be a share of value; %s", name, exposureAdvice)
	}
	return nil
}

// newFinder returns a function that finds a name, or else the only one that differs from
// it in case or by a field before it, as Adj Close/SPY does from spy. It gives -1 for none.
func newFinder(names []string) func(string) int {
	exact, loose := map[string]int{}, map[string][]int{}
	for j, name := range names {
		exact[name] = j
		name = strings.ToLower(dataset.PlainSpaces(name))
		loose[name] = append(loose[name], j)
		if _, ticker, ok := strings.Cut(name, "/"); ok {
			loose[ticker] = append(loose[ticker], j)
		}
	}
	return func(name string) int {
		if j, ok := exact[name]; ok {
			return j
		}
		if found := loose[strings.ToLower(dataset.PlainSpaces(name))]; len(found) == 1 {
			return found[0]
		}
		return -1
	}
}

// at returns the position of the weights that are held after the close at a time, or -1.
func (b *book) at(time string) int {
	if b.dates == nil {
		return 0
	}
	k, exact := slices.BinarySearchFunc(b.dates, time, compareTimes)
	if exact {
		return k
	}
	return k - 1
}

func (b *book) holds(j int) bool {
	return slices.ContainsFunc(b.weights, func(weights []float64) bool { return weights[j] != 0 })
}

// compareTimes orders numbers, or times in ISO 8601. A date alone stands for its close,
// which follows every time of that day.
func compareTimes(a, b string) int {
	x, notX := strconv.ParseFloat(a, 64)
	y, notY := strconv.ParseFloat(b, 64)
	if notX == nil && notY == nil {
		return cmp.Compare(x, y)
	}
	return strings.Compare(a+"~", b+"~")
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// pathLosses returns the loss of some weights on each of n paths of moves.
func pathLosses(weights []float64, kinds []Returns, x [][]float64, n int) []float64 {
	both := num.Columns(2, n)
	total, gains := both[0], both[1]
	for j, weight := range weights {
		if weight != 0 {
			kinds[j].gains(gains, x[j])
			num.AddScaled(total, -weight, gains)
		}
	}
	return total
}
