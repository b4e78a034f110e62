package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
)

// NoFilter is the name that asks for no filter.
const NoFilter = "none"

// Config declares a model. What it leaves out comes from the Catalog, so the
// zero value is the default model.
type Config struct {
	// Lags are the earlier slices that the process sees. Nil means the
	// default, and an empty list none.
	Lags []int `json:"lags"`
	// MinLag is the age of the newest row that any part of the model may
	// use. It defaults to the smallest lag. Files keep its key from format 1.
	MinLag int `json:"horizon,omitempty"`
	// Reach is the longest lag that the process may add to a single lag of 1, where the data show it.
	Reach int `json:"reach,omitempty"`

	// Season is the first filter, for levels, trends, seasons and the effects of
	// exogenous columns. NoFilter leaves all those out.
	Season registry.Choice `json:"season,omitzero"`
	// Filters follow it in order. Nil means the default, and an empty list none.
	Filters []registry.Choice `json:"filters"`
	// Marginals: a variable takes the last entry that lists it or else the
	// entry that lists nothing.
	Marginals []MarginalChoice `json:"marginals,omitempty"`
	// NoPointMasses gives heavily repeated values no weight of their own.
	NoPointMasses bool `json:"no_point_masses,omitempty"`
	// Bounds declare what columns can hold, as NAMES=LOW..HIGH (either may be left
	// out), NAMES=whole or NAMES=real. NAMES is a name or a glob.
	Bounds []string `json:"bounds,omitempty"`
	// Exogenous lists names or globs of variables that may be parents but
	// are not modelled.
	Exogenous []string `json:"exogenous,omitempty"`

	// Process is made of the parts after it, as far as it takes them.
	Process     registry.Choice    `json:"process,omitzero"`
	Copulas     []registry.Choice  `json:"copulas,omitempty"`
	Scorer      registry.Choice    `json:"scorer,omitzero"`
	Search      registry.Choice    `json:"search,omitzero"`
	Constraints search.Constraints `json:"constraints,omitzero"`

	// NoCombination leaves forecasts to the model alone, without the other members.
	NoCombination bool `json:"no_combination,omitempty"`
	// Returns asks for the model of returns, whatever the columns look like.
	Returns bool `json:"returns,omitempty"`
	// Plain adapts nothing to the data: the model is the one declared, without
	// the default filters, and its values are real numbers.
	Plain bool `json:"plain,omitempty"`
	// Auto chooses what the config leaves out by validation inside the
	// training rows.
	Auto bool   `json:"auto,omitempty"`
	Seed uint64 `json:"seed,omitempty"`
}

// MarginalChoice is the marginal of the variables that Columns names or
// matches, or of all if it is empty.
type MarginalChoice struct {
	registry.Choice
	Columns []string `json:"columns,omitempty"`
}

func (m MarginalChoice) general() bool { return len(m.Columns) == 0 }

// Over returns c, with base supplying what it leaves out. A choice without a
// name adds its options to base's. Parts go with their process: c drops base's
// by naming another.
func (c Config) Over(base Config) Config {
	if c.Process.Name != "" && base.Process.Name != "" && c.Process.Name != base.Process.Name {
		base.Copulas = nil
		base.Scorer = registry.Choice{}
		base.Search = registry.Choice{}
	}
	c.Lags = listOver(c.Lags, base.Lags)
	c.Filters = listOver(c.Filters, base.Filters)
	c.Bounds = listOver(c.Bounds, base.Bounds)
	c.Exogenous = listOver(c.Exogenous, base.Exogenous)
	c.Copulas = listOver(c.Copulas, base.Copulas)
	if c.Constraints.IsZero() {
		c.Constraints = base.Constraints
	}
	if !slices.ContainsFunc(c.Marginals, MarginalChoice.general) {
		c.Marginals = slices.Concat(base.Marginals, c.Marginals)
	}
	c.Season = choiceOver(c.Season, base.Season)
	c.Process = choiceOver(c.Process, base.Process)
	c.Scorer = choiceOver(c.Scorer, base.Scorer)
	c.Search = choiceOver(c.Search, base.Search)
	c.MinLag = cmp.Or(c.MinLag, base.MinLag)
	c.Reach = cmp.Or(c.Reach, base.Reach)
	c.Returns = c.Returns || base.Returns
	c.Seed = cmp.Or(c.Seed, base.Seed)
	c.NoPointMasses = c.NoPointMasses || base.NoPointMasses
	c.NoCombination = c.NoCombination || base.NoCombination
	c.Plain = c.Plain || base.Plain
	c.Auto = c.Auto || base.Auto
	return c
}

func listOver[T any](own, base []T) []T {
	if own == nil {
		return base
	}
	return own
}

func choiceOver(own, base registry.Choice) registry.Choice {
	if own.Name != "" {
		return own
	}
	for _, option := range slices.Sorted(maps.Keys(own.Options)) {
		base = base.Set(option, own.Options[option])
	}
	return base
}

// setsParts reports whether the config sets any part of a process.
func (c Config) setsParts() bool {
	return c.Copulas != nil || !c.Scorer.IsZero() || !c.Search.IsZero() || !c.Constraints.IsZero()
}
