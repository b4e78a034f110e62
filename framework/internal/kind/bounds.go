package kind

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/sdk"
)

// Declaration is what the user says that some columns can hold.
type Declaration struct {
	text, Columns string
	support       sdk.Support
	// anything says that the columns can hold any number, whatever the data show.
	anything bool
}

// ParseBounds reads declarations such as "humidity=0..100".
func ParseBounds(texts []string) (all []Declaration, err error) {
	for _, text := range texts {
		d, ok := parseDeclaration(text)
		if !ok {
			return nil, fmt.Errorf("bounds: write %q as COLUMN=LOW..HIGH (either may be left out), "+
				"COLUMN=whole or COLUMN=real", text)
		}
		all = append(all, d)
	}
	return all, nil
}

func parseDeclaration(text string) (d Declaration, ok bool) {
	at := strings.LastIndex(text, "=")
	if at < 1 {
		return d, false
	}
	d = Declaration{text: text, Columns: strings.TrimSpace(text[:at])}
	value := strings.TrimSpace(text[at+1:])
	d.support.Whole = value == "whole"
	d.anything = value == "real"
	if d.support.Whole || d.anything {
		return d, true
	}
	low, high, ok := strings.Cut(value, "..")
	bound := func(text string) *float64 {
		if text = strings.TrimSpace(text); text == "" {
			return nil
		}
		x, err := strconv.ParseFloat(text, 64)
		ok = ok && err == nil && !math.IsNaN(x-x)
		return &x
	}
	d.support.Low, d.support.High = bound(low), bound(high)
	return d, ok && ordered(d.support) && d.support != sdk.Support{}
}

func ordered(s sdk.Support) bool { return s.Low == nil || s.High == nil || *s.Low < *s.High }

// Frees reports whether it lets its columns hold any number.
func (d Declaration) Frees() bool { return d.anything }

// Apply returns the kind of the column x as declared.
func (d Declaration) Apply(k Kind, name string, x []float64) (Kind, error) {
	if at := slices.IndexFunc(x, func(value float64) bool { return d.support.Nearest(value) != value }); at >= 0 {
		return k, fmt.Errorf("bounds: column %q holds %g, against %q; mend the data or the bounds", name, x[at], d.text)
	}
	switch {
	case d.anything:
		k = Kind{Masses: k.Masses}
	case d.support.Whole:
		k.Support.Whole = true
	default:
		k.Support.Low, k.Support.High = d.support.Low, d.support.High
		k.Levels = nil
	}
	return k, nil
}
