package model

import (
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/search"
)

// Config declares a model. What it leaves out comes from the Catalog, so the
// zero value is the default model.
type Config struct {
	// Lags are the earlier slices that the process sees. Nil means the
	// default, and an empty list none.
	Lags []int `json:"lags"`
	// Horizon is the age of the newest row that any part of the model may
	// use. It defaults to the smallest lag.
	Horizon int `json:"horizon,omitempty"`

	// Filter has no name if there is none.
	Filter registry.Choice `json:"filter,omitzero"`
	// Marginals: a variable takes the last entry that lists it or else the
	// entry that lists nothing.
	Marginals []MarginalChoice `json:"marginals,omitempty"`
	// NoPointMasses treats heavily repeated values like any others.
	NoPointMasses bool `json:"no_point_masses,omitempty"`
	// Exogenous lists names or globs of variables that may be parents but
	// are not modelled.
	Exogenous []string `json:"exogenous,omitempty"`

	// Process defaults to the sparse network, which the fields after it set.
	Process     registry.Choice    `json:"process,omitzero"`
	Copulas     []registry.Choice  `json:"copulas,omitempty"`
	Scorer      registry.Choice    `json:"scorer,omitzero"`
	Search      registry.Choice    `json:"search,omitzero"`
	Constraints search.Constraints `json:"constraints,omitzero"`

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
