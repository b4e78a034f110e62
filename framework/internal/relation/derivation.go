package relation

import (
	"fmt"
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
