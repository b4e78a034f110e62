package scenario

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
)

// Assumption fixes one variable at one future step, or over several.
type Assumption struct {
	Name string
	// Step counts from 1.
	Step int
	// Through, unless 0, is the last of several steps. A change is then their total, and
	// a price is that after the last: both are reached in equal moves. Any other value
	// holds at each step.
	Through int
	Value   float64
	// Level stands in its place for a column of text.
	Level string
	// Percent makes Value a return over the steps, in percent. BasisPoints makes it a change in
	// hundredths of a percent, and Change one in the variable's own units. Set one at most.
	Percent, BasisPoints, Change bool
	// Do imposes the value. Otherwise it is observed, and so is evidence about
	// its causes too.
	Do bool
}

// ParseAssumption reads NAME@STEP=VALUE, where STEP may be FIRST..LAST. VALUE is a change if
// it ends in % or bp, or begins with +, as +3 and +-3 do.
func ParseAssumption(text string, do bool) (Assumption, error) {
	at := strings.LastIndex(text, "@")
	steps, value, _ := strings.Cut(text[at+1:], "=")
	a, badValue := parseValue(value)
	if written := strings.TrimSpace(value); errors.Is(badValue, strconv.ErrSyntax) && written != "" {
		a, badValue = Assumption{Level: written}, nil
	}
	a.Name, a.Do = text[:max(at, 0)], do
	var badStep, badRange error
	step, through, several := strings.Cut(steps, "..")
	a.Step, badStep = strconv.Atoi(step)
	if several {
		a.Through, badRange = strconv.Atoi(through)
	}
	if at < 1 || errors.Join(badStep, badRange, badValue) != nil || several && a.Through < a.Step {
		return a, fmt.Errorf("%q is not NAME@STEP=VALUE, as in wind@1=8.5, Y10@1=+25bp or SPY@1..10=-20%%", text)
	}
	return a, nil
}

// parseValue reads the Value of an assumption, and what kind it is.
func parseValue(text string) (a Assumption, err error) {
	text = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")))
	text, signed := strings.CutPrefix(text, "+")
	text, a.Percent = strings.CutSuffix(text, "%")
	for _, unit := range []string{"bp", "bps"} {
		if !a.Percent && !a.BasisPoints {
			text, a.BasisPoints = strings.CutSuffix(text, unit)
		}
	}
	a.Change = signed && !a.Percent && !a.BasisPoints
	a.Value, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
	if math.IsNaN(a.Value) || math.IsInf(a.Value, 0) {
		return a, strconv.ErrRange
	}
	return a, err
}

func (a Assumption) last() int { return max(a.Through, a.Step) }

func (a Assumption) isChange() bool { return a.Percent || a.BasisPoints || a.Change }

// Shock is an assumption as it was understood.
type Shock struct {
	Name    string `json:"name"`
	Step    int    `json:"step"`
	Through int    `json:"through"`
	// From and To are the levels before the first step and after the last, if they are known.
	From *float64 `json:"from"`
	To   *float64 `json:"to"`
	// Return is that of a price over the steps, as a fraction. Any other variable has a Change, in its own
	// units, if that is known.
	Return *float64 `json:"return"`
	Change *float64 `json:"change"`
	Do     bool     `json:"do"`
}

// known returns nil for NaN.
func known(x float64) *float64 {
	if math.IsNaN(x) {
		return nil
	}
	return &x
}

// assume enters an assumption about variable j, after those of its earlier steps.
func (s *Scenario) assume(j int, a Assumption) error {
	u, rows := s.units[j], s.Rows[j][a.Step-1:a.last()]
	from := u.level
	if u.kind == level && a.Step > 1 {
		from = s.Rows[j][a.Step-2]
	}
	for t := 0; t < a.Step-1 && u.kind != level && !math.IsNaN(from); t++ {
		from = u.next(from, s.Rows[j][t])
	}
	values, err := u.values(a, from)
	if err != nil {
		return err
	}
	copy(rows, values)
	to, gain := from, 1.0
	for _, x := range rows {
		to = u.next(to, x)
		gain = u.next(gain, x)
	}
	shock := Shock{Name: a.Name, Step: a.Step, Through: a.last(), From: known(from), To: known(to), Do: a.Do}
	switch {
	case u.isPrice():
		shock.Return = known(gain - 1)
	case u.kind == diff:
		shock.Change = known(num.Sum(rows))
	default:
		shock.Change = known(to - from)
	}
	if u.kind == diff && u.plainLevels && !a.isChange() && a.Value < 0 && from > 0 {
		s.Warn("%s@%d=%v is the level %[3]v, down from %v; a fall is written -25bp or +-0.25", a.Name, a.Step, a.Value, from)
	}
	s.Shocks = append(s.Shocks, shock)
	return nil
}
