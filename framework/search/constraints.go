package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/internal/wildcard"
	"github.com/dcbn/dcbn/sdk"
)

// Constraints limit the graph.
type Constraints sdk.Constraints

// IsZero reports whether nothing is constrained.
func (c Constraints) IsZero() bool { return len(c.Require)+len(c.Forbid)+len(c.Tiers) == 0 }

type pattern struct {
	from, to string
	lag      int // −1 for every lag
}

func parsePattern(text string) (pattern, error) {
	from, to, ok := strings.Cut(text, "->")
	p := pattern{strings.TrimSpace(from), strings.TrimSpace(to), -1}
	if at := strings.LastIndex(p.from, "@"); at >= 0 {
		if lag, err := strconv.Atoi(p.from[at+1:]); err == nil && lag >= 0 {
			p.from, p.lag = strings.TrimSpace(p.from[:at]), lag
		}
	}
	if !ok || p.from == "" || p.to == "" {
		return p, fmt.Errorf(`%q is not an edge; write "FROM -> TO" or "FROM@LAG -> TO"`, text)
	}
	return p, nil
}

// Check reports a malformed edge.
func (c Constraints) Check() error {
	for _, text := range slices.Concat(c.Require, c.Forbid) {
		if _, err := parsePattern(text); err != nil {
			return err
		}
	}
	return nil
}

// Rules applies the constraints to a design, of which it reads the names, lags
// and exogenous variables. A contradiction is an error. The design of G0 skips
// the edges across slices.
func (c Constraints) Rules(d *sdk.Design) (*Rules, error) {
	r := openRules(len(d.Names), len(d.Names)*(1+len(d.Lags)))
	// bans calls visit for each forbidden edge, with the reason.
	bans := func(visit func(child, column int, reason string)) error {
		for child, outside := range d.Exogenous {
			for column := 0; outside && column < r.Columns; column++ {
				visit(child, column, "its child is exogenous")
			}
		}
		for _, text := range c.Forbid {
			reason := fmt.Sprintf("%q forbids it", text)
			if err := expand(text, d, func(child, column int) { visit(child, column, reason) }); err != nil {
				return fmt.Errorf("forbid: %w", err)
			}
		}
		return c.tierBans(d.Names, visit)
	}
	if err := bans(func(child, column int, _ string) { r.Forbid(child, column) }); err != nil {
		return nil, err
	}
	for _, text := range c.Require {
		if err := expand(text, d, r.Require); err != nil {
			return nil, fmt.Errorf("require: %w", err)
		}
	}
	var clash error
	_ = bans(func(child, column int, reason string) {
		if clash == nil && slices.Contains(r.Required[child], column) {
			from, lag := d.Source(column)
			clash = fmt.Errorf(`the edge "%s@%d -> %s" is required, but %s`, d.Names[from], lag, d.Names[child], reason)
		}
	})
	if cycle := r.Required.cycle(); clash == nil && cycle != nil {
		names := make([]string, len(cycle))
		for k, j := range cycle {
			names[k] = d.Names[j]
		}
		clash = fmt.Errorf("the required edges form a cycle within a slice: %s; give them a lag, as in \"%s@1 -> %s\"",
			strings.Join(names, " -> "), names[0], names[1])
	}
	return r, clash
}

func (c Constraints) tierBans(names []string, visit func(child, column int, reason string)) error {
	var earlier []int
	for _, tier := range c.Tiers {
		marks, err := wildcard.Mark(tier, names)
		if err != nil {
			return fmt.Errorf("tiers: %w", err)
		}
		before := earlier
		for j, marked := range marks {
			if !marked {
				continue
			}
			if slices.Contains(before, j) {
				return fmt.Errorf("tiers: %q is in two tiers", names[j])
			}
			for _, child := range before {
				visit(child, j, "it runs from a later tier to an earlier one")
			}
			earlier = append(earlier, j)
		}
	}
	return nil
}

// expand calls visit for each edge that text matches.
func expand(text string, d *sdk.Design, visit func(child, column int)) error {
	p, err := parsePattern(text)
	if err != nil {
		return err
	}
	from := wildcard.Match(p.from, d.Names)
	to := wildcard.Match(p.to, d.Names)
	if len(from) == 0 || len(to) == 0 {
		return fmt.Errorf("%q names a column that the data do not have", text)
	}
	if p.lag > 0 && !d.Initial && !slices.Contains(d.Lags, p.lag) {
		return fmt.Errorf("%q is at lag %d, but the model's lags are %v", text, p.lag, d.Lags)
	}
	if p.lag == 0 && len(from) == 1 && slices.Equal(from, to) {
		return fmt.Errorf("%q makes a variable its own parent", text)
	}
	for slice, lag := range slices.Concat([]int{0}, d.Lags) {
		if p.lag >= 0 && p.lag != lag {
			continue
		}
		for _, child := range to {
			for _, j := range from {
				if column := slice*len(d.Names) + j; column != child {
					visit(child, column)
				}
			}
		}
	}
	return nil
}
