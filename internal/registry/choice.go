package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/sdk"
)

// Choice names a family and sets some of its options.
type Choice struct {
	Name    string      `json:"name"`
	Options sdk.Options `json:"options,omitempty"`
	// Inner is the process that a process wraps. It defaults to the default process, for any but that one.
	Inner *Choice `json:"inner,omitempty"`
}

// ParseChoice reads NAME or NAME:OPTION=VALUE,OPTION=VALUE, and for a process also OUTER around INNER.
func ParseChoice(text string) (Choice, error) {
	if outer, inner, wraps := strings.Cut(text, " around "); wraps {
		choice, badOuter := ParseChoice(outer)
		wrapped, badInner := ParseChoice(inner)
		choice.Inner = &wrapped
		return choice, cmp.Or(badOuter, badInner)
	}
	name, list, ok := strings.Cut(text, ":")
	choice := Choice{Name: name}
	if !ok {
		return choice, nil
	}
	choice.Options = sdk.Options{}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return choice, fmt.Errorf("%q: write options as %s:OPTION=VALUE,OPTION=VALUE", text, name)
		}
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			choice.Options[key] = x
		} else if value == "true" || value == "false" {
			choice.Options[key] = value == "true"
		} else {
			choice.Options[key] = value
		}
	}
	return choice, nil
}

// IsZero reports whether the choice says nothing.
func (c Choice) IsZero() bool { return c.Name == "" && len(c.Options) == 0 }

// Set returns the choice with one more option set.
func (c Choice) Set(option string, value any) Choice {
	options := sdk.Options{}
	maps.Copy(options, c.Options)
	options[option] = value
	c.Options = options
	return c
}

// String returns the form that ParseChoice reads.
func (c Choice) String() string {
	text, separator := c.Name, ":"
	for _, key := range slices.Sorted(maps.Keys(c.Options)) {
		text += fmt.Sprintf("%s%s=%v", separator, key, c.Options[key])
		separator = ","
	}
	return text
}
