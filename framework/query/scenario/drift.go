package scenario

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// Drift sets the expected return of some prices, or the expected change of some rates, which a history cannot tell.
type Drift struct {
	// Name may hold the wildcards * and ?. A later Drift overrides an earlier one.
	Name string
	// Value is in percent for a price. For a rate it is in basis points, or else in the rate's own units.
	Value                float64
	Percent, BasisPoints bool
	// PerStep makes it that of one step. Otherwise it is that of a year.
	PerStep bool
}

// ParseDrift reads NAME=VALUE/y or NAME=VALUE/step, where VALUE may end in % or bp.
func ParseDrift(text string) (Drift, error) {
	at := strings.LastIndex(text, "=")
	value, period, _ := strings.Cut(text[at+1:], "/")
	a, err := parseValue(value)
	if at < 1 || err != nil || !slices.Contains([]string{"y", "yr", "year", "step"}, period) {
		return Drift{}, fmt.Errorf("%q is not NAME=VALUE/y or NAME=VALUE/step, as in SPY=6%%/y or Y10=0bp/y", text)
	}
	return Drift{
		Name: text[:at], Value: a.Value, Percent: a.Percent, BasisPoints: a.BasisPoints, PerStep: period == "step",
	}, nil
}

// SetDrifts makes the scenario's paths have these drifts.
func (s *Scenario) SetDrifts(m *model.Model, h *model.History, drifts []Drift) error {
	for _, d := range drifts {
		steps := 1.0
		if !d.PerStep {
			steps = stepsInYear(h.Set)
		}
		matched := wildcard.Match(d.Name, m.Names())
		switch {
		case len(matched) == 0:
			return fmt.Errorf("drift: %w", errNoVariable(m, d.Name))
		case steps == 0:
			return fmt.Errorf("drift of %q: the data have no calendar that says how long a year is; "+
				"give the drift of a step, as in %[1]s=0.02%%/step", d.Name)
		case s.drifts == nil:
			s.drifts = map[int]float64{}
		}
		for _, j := range matched {
			var err error
			if s.drifts[j], err = s.units[j].expected(d, steps); err != nil {
				return fmt.Errorf("drift of %q: %w", m.Variables[j].Name, err)
			}
		}
	}
	return nil
}

// stepsInYear is 0 for data without dates.
func stepsInYear(set *dataset.Set) float64 {
	for _, cycle := range set.Cycles() {
		if cycle.Name == "yearly" {
			return cycle.Steps
		}
	}
	_, _, year := set.Calendar().Periods() // a step of a year is no cycle
	return year
}

// expected returns the mean level that one step leads to from a level of 1, under a drift over so many steps.
func (u unit) expected(d Drift, steps float64) (float64, error) {
	a := Assumption{Value: d.Value, Percent: d.Percent, BasisPoints: d.BasisPoints, Change: true}
	switch {
	case u.kind == level:
		return 0, errors.New("the model is of its levels; fit with --prepare log_returns for a price, or diff for a rate")
	case u.kind == diff:
		change, err := u.change(a, 1)
		return 1 + change/steps, err
	case !d.Percent && !d.BasisPoints:
		return 0, errors.New("that of a price is a percentage, as in 6%/y")
	}
	ratio, err := u.ratio(a, 1)
	return math.Pow(ratio, 1/steps), err
}

// drift moves each step of the n paths x by what gives paths without assumptions the expected move. So
// an assumption keeps its effect on the others.
func (s *Scenario) drift(ctx context.Context, m *model.Model, h *model.History, x [][]float64, n int,
	seed uint64) (err error) {
	free := x
	if s.last() > 0 {
		unassumed := *s
		unassumed.Rows, unassumed.set, unassumed.drifts = num.Unknown(len(s.Rows), len(s.Rows[0])), nil, nil
		if free, err = Sample(ctx, m, h, &unassumed, n, seed); err != nil {
			return err
		}
	}
	m.Settle(x, func() { s.shift(x, free, n) })
	return nil
}

// shift adds to each step of x what gives the free paths the wanted drift.
func (s *Scenario) shift(x, free [][]float64, n int) {
	for j, wanted := range s.drifts {
		u := s.units[j]
		for t, assumed := range s.Rows[j] {
			if !math.IsNaN(assumed) {
				continue
			}
			mean := 0.0
			for _, value := range free[j][t*n:][:n] {
				mean += u.next(1, value) / float64(n)
			}
			shift := wanted - mean
			if u.isPrice() {
				shift = u.fromRatio(wanted) - u.fromRatio(mean)
			}
			floats.AddConst(shift, x[j][t*n:][:n])
		}
	}
}
