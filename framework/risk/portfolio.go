package risk

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// Returns says what kind of return the model's variables are.
type Returns string

// The kinds of return. Percent is a simple return times 100.
const (
	Log     Returns = "log"
	Simple  Returns = "simple"
	Percent Returns = "percent"
)

// ReturnsOf returns the kind of the prepared data. declared may be empty if the
// last step of preparation is log_returns.
func ReturnsOf(o dataset.Options, declared string) (Returns, error) {
	r := Returns(declared)
	switch made := len(o.Prepare) > 0 && o.Prepare[len(o.Prepare)-1] == dataset.LogReturns; {
	case o.ReadsAhead() != "":
		return r, fmt.Errorf("%s reads each sequence to its end, so risk cannot be measured after it", o.ReadsAhead())
	case made && (r == "" || r == Log):
		return Log, nil
	case len(o.Prepare) > 0:
		return r, errors.New(
			"the data must be prepared by log_returns last, without --returns; or be returns already, without --prepare")
	case r != Log && r != Simple && r != Percent:
		return r, errors.New(
			"say what the data are: --prepare log_returns for prices (when fitting), or --returns log, simple or percent")
	}
	return r, nil
}

// growth is the factor by which a return multiplies a value. It is never negative.
func (r Returns) growth(x float64) float64 {
	switch r {
	case Log:
		return fastmath.Exp(x)
	case Percent:
		x /= 100
	}
	return max(1+x, 0)
}

func (r Returns) fromPercent(percent float64) float64 {
	switch r {
	case Log:
		return math.Log1p(percent / 100)
	case Simple:
		return percent / 100
	}
	return percent
}

// fields are the columns of a price history that are not separate assets.
var fields = []string{"open", "high", "low", "close", "adj close", "adj_close", "adjusted", "volume", "vwap"}

// checkAssets refuses columns that are not the returns of different assets.
func (r Returns) checkAssets(set *dataset.Set) error {
	var seen []string
	for _, name := range set.Names {
		for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(c rune) bool { return c == '/' || c == '.' }) {
			if slices.Contains(fields, part) && !slices.Contains(seen, part) {
				seen = append(seen, part)
			}
		}
	}
	if len(seen) > 1 || slices.Contains(seen, "volume") {
		return fmt.Errorf(
			"the columns hold the fields %s, which are not assets; choose one price for each, as in --columns 'Close*'",
			strings.Join(seen, ", "))
	}
	for j, column := range set.Columns {
		x := num.Sample(num.Observed(column), 1000)
		if len(x) < 20 {
			continue
		}
		if x[0] > 0 && dataset.LooksLikePrices(column) {
			return fmt.Errorf("column %q looks like prices, not returns; use --prepare log_returns", set.Names[j])
		}
		if low, high := r.growth(x[len(x)/20]), r.growth(x[len(x)-1-len(x)/20]); low < 0.5 || high > 2 {
			return fmt.Errorf("column %q would halve or double in one step of twenty as %s returns; "+
				"use --returns percent, or --prepare log_returns for prices", set.Names[j], r)
		}
	}
	return nil
}

// Weights are the shares of the portfolio's value in each asset. A negative one is
// a short position, and what they leave of 1 is cash. Nil means equal weights.
type Weights map[string]float64

// ReadWeights reads a table of name,weight, with or without that header.
func ReadWeights(path string) (Weights, error) {
	rows, err := dataset.ReadTable(path, "weight", "weights")
	if err != nil {
		return nil, err
	}
	name := rows.Column("name", "asset", "ticker", "symbol")
	number := rows.Column("weight", "weights")
	switch {
	case len(rows[0]) == 2 && number == 0:
		name = 1
	case len(rows[0]) == 2:
		name, number = 0, 1
	case name < 0 || number < 0:
		return nil, fmt.Errorf("%s: weights need two columns, or a header with name and weight", path)
	}
	w, gross := Weights{}, 0.0
	for k, row := range rows {
		text, percent := strings.CutSuffix(row[number], "%")
		weight, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
		if _, twice := w[row[name]]; err != nil && k == 0 && text != "" && !strings.ContainsAny(text, "0123456789") {
			continue
		} else if err != nil || twice || math.IsNaN(weight-weight) {
			return nil, fmt.Errorf("%s: %q must be listed once, with a number such as 0.25 or 25%%, not %q",
				path, row[name], row[number])
		}
		if percent {
			weight /= 100
		}
		w[row[name]], gross = weight, gross+math.Abs(weight)
	}
	if gross == 0 || gross > 20 {
		return nil, fmt.Errorf(
			"%s: the weights' sizes add up to %g; give fractions of the portfolio's value, such as 0.25 or 25%%", path, gross)
	}
	return w, nil
}

// vector returns the weight of each of the names. Equal weights leave out the
// exogenous ones, which are not assets.
func (w Weights) vector(names []string, exogenous []bool) ([]float64, error) {
	v := make([]float64, len(names))
	if w == nil {
		held := assets(exogenous)
		for _, j := range held {
			v[j] = 1 / float64(len(held))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w)) {
		j := slices.Index(names, name)
		if same := slices.DeleteFunc(num.Indices(len(names)), func(j int) bool {
			return !strings.EqualFold(names[j], name)
		}); len(same) == 1 {
			j = same[0]
		}
		if j < 0 || exogenous[j] {
			return nil, fmt.Errorf("there is a weight for %q, but the assets are %s", name,
				strings.Join(num.Pick(names, assets(exogenous[:min(len(names), 12)])), ", "))
		}
		v[j] += w[name]
	}
	return v, nil
}

// assets returns the positions of the variables that are not exogenous.
func assets(exogenous []bool) []int {
	return slices.DeleteFunc(num.Indices(len(exogenous)), func(j int) bool { return exogenous[j] })
}

// hold returns the portfolio's weights for a set in a model's order, and checks its
// assets.
func (p Portfolio) hold(set *dataset.Set, exogenous []string) ([]float64, error) {
	marks, err := wildcard.Mark(exogenous, set.Names)
	if err != nil {
		return nil, fmt.Errorf("exogenous: %w", err)
	}
	weights, err := p.Weights.vector(set.Names, marks)
	held := assets(marks)
	return weights, errors.Join(err,
		p.Returns.checkAssets(dataset.New(num.Pick(set.Names, held), num.Pick(set.Columns, held))))
}
