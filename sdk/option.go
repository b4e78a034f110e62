package sdk

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Option declares one setting of a family.
type Option struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// Default is a float64, a bool or a string, and gives the option its type.
	Default any `json:"default"`
	// Integer restricts a number to whole values.
	Integer bool `json:"integer,omitempty"`
	// Min and Max bound a number, unless they are equal.
	Min float64 `json:"min,omitempty"`
	Max float64 `json:"max,omitempty"`
	// Choices, if any, are the values that a string may take.
	Choices []string `json:"choices,omitempty"`
}

// Check reports why value does not suit the option.
func (o Option) Check(value any) error {
	switch o.Default.(type) {
	case bool:
		if _, ok := value.(bool); !ok {
			return fmt.Errorf("%s must be true or false, not %v", o.Name, value)
		}
	case string:
		s, ok := value.(string)
		if !ok {
			return fmt.Errorf("%s must be text, not %v", o.Name, value)
		}
		if len(o.Choices) > 0 && !slices.Contains(o.Choices, s) {
			return fmt.Errorf("%s must be one of %s, not %q", o.Name, strings.Join(o.Choices, ", "), s)
		}
	case float64:
		x, ok := value.(float64)
		switch {
		case !ok || math.IsNaN(x) || math.IsInf(x, 0):
			return fmt.Errorf("%s must be a number, not %v", o.Name, value)
		case o.Integer && x != math.Trunc(x):
			return fmt.Errorf("%s must be a whole number, not %v", o.Name, x)
		case o.Min != o.Max && (x < o.Min || x > o.Max):
			return fmt.Errorf("%s must be between %v and %v, not %v", o.Name, o.Min, o.Max, x)
		}
	default:
		return fmt.Errorf("the default of %s must be a float64, a bool or a string, not %T", o.Name, o.Default)
	}
	return nil
}

// Options are the values of a family's options. A family receives them
// checked and complete.
type Options map[string]any

// Float returns a numeric option.
func (o Options) Float(name string) float64 { x, _ := o[name].(float64); return x }

// Int returns a whole-number option.
func (o Options) Int(name string) int { return int(o.Float(name)) }

// Bool returns a true-or-false option.
func (o Options) Bool(name string) bool { b, _ := o[name].(bool); return b }

// Text returns a string option.
func (o Options) Text(name string) string { s, _ := o[name].(string); return s }

// Complete checks given against the family's options and adds the defaults.
func (i Info) Complete(given Options) (Options, error) {
	all := make(Options, len(i.Options))
	names := make([]string, len(i.Options))
	for k, option := range i.Options {
		value, ok := given[option.Name]
		if !ok {
			value = option.Default
		}
		if n, ok := value.(int); ok {
			value = float64(n)
		}
		if err := option.Check(value); err != nil {
			return nil, fmt.Errorf("%s %q: %w", i.Kind, i.Name, err)
		}
		all[option.Name], names[k] = value, option.Name
	}
	for name := range given {
		if _, ok := all[name]; !ok {
			return nil, fmt.Errorf("%s %q has no option %q; its options are [%s]", i.Kind,
				i.Name, name, strings.Join(names, ", "))
		}
	}
	return all, nil
}
