package relation

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// Derivation carries a column that has no density, because other columns
// determine it or because it never moves within a recording. It earns no bits.
type Derivation struct {
	// The column is Intercept + Σ Weights·Sources. Without sources it holds its last
	// value, which is Intercept until one is seen.
	Intercept float64   `json:"intercept"`
	Sources   []int     `json:"sources,omitempty"`
	Weights   []float64 `json:"weights,omitempty"`
	// Slack is the most that rounding moves it from that function.
	Slack float64 `json:"slack,omitempty"`
	// Varies says that it differs between recordings, and Empty that the training
	// rows had no value of it.
	Varies bool `json:"varies,omitempty"`
	Empty  bool `json:"empty,omitempty"`
}

// Held reports whether the column holds its last value.
func (d *Derivation) Held() bool { return d != nil && len(d.Sources) == 0 }

// Describe writes the derivation of the named column, given the names of all.
func (d *Derivation) Describe(name string, names []string) string {
	switch {
	case d.Empty:
		return name + " has no value"
	case d.Varies:
		return name + " is constant within each sequence"
	case d.Held():
		return fmt.Sprintf("%s is constant at %g", name, d.Intercept)
	}
	formula := ""
	if d.Intercept != 0 {
		formula = fmt.Sprintf(" + %.6g", d.Intercept)
	}
	for k, j := range d.Sources {
		formula += fmt.Sprintf(" + %.6g·", d.Weights[k]) + names[j]
	}
	formula = strings.NewReplacer(" + -1·", " − ", " + 1·", " + ", " + -", " − ").Replace(formula)
	return name + " = " + strings.TrimPrefix(strings.TrimSpace(formula), "+ ")
}

// Value returns the function in row i of x.
func (d *Derivation) Value(x [][]float64, i int) float64 {
	value := d.Intercept
	for k, j := range d.Sources {
		value += d.Weights[k] * x[j][i]
	}
	return value
}

// Breaches returns the rows of a sequence x in which column j is not what the derivation says. Its training rows had
// that mean and deviation: the further from those, the more the error of the weights can add to the slack.
func (d *Derivation) Breaches(x [][]float64, j int, mean, deviation float64) (rows []int) {
	slack, held := cmp.Or(d.Slack, mostSlack*deviation), d.Intercept
	if d.Varies || d.Empty {
		held = math.NaN()
	}
	for i, value := range x[j] {
		if math.IsNaN(held) && d.Varies {
			held = value
		}
		want, room := held, 1e-6*math.Abs(held) // a file may keep fewer digits
		if !d.Held() {
			want = d.Value(x, i)
			room = slack * (2 + math.Abs(want-mean)/deviation)
		}
		if math.Abs(value-want) > room {
			rows = append(rows, i)
		}
	}
	return rows
}
