package sdk

import "errors"

// ErrUnsupported is returned by an optional method to ask for the fallback.
var ErrUnsupported = errors.New("not supported by this family")

// Kind names a contract.
type Kind string

// The kinds of family.
const (
	KindMarginal Kind = "marginal"
	KindCopula   Kind = "copula"
	KindScorer   Kind = "scorer"
	KindFilter   Kind = "filter"
	KindProcess  Kind = "process"
	KindSearch   Kind = "search"
)

// Family is what all kinds have in common.
type Family interface {
	Info() Info
}

// Info describes a family. Capabilities are declared here because a type
// assertion cannot cross a process boundary.
type Info struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// Version changes when the meaning of the family's Params does. A model
	// file is refused by any other version, unless that is a [Migrator].
	Version string   `json:"version"`
	Summary string   `json:"summary"`
	Options []Option `json:"options,omitempty"`

	// Parts lists the kinds of family that a process is made of. See [Composer].
	Parts []Kind `json:"parts,omitempty"`

	// Whole marks a marginal that is fitted to the whole column. Any other
	// gets the column without its point masses, which dcbn models itself.
	Whole bool `json:"whole,omitempty"`
	// Linear marks a copula under which the child's score is normal, with
	// Params {intercept, deviation, one coefficient for each parent}. Such
	// models are conditioned exactly, and their search needs no shortlist.
	Linear bool `json:"linear,omitempty"`
	// Symmetric marks a copula that scores a → b as it scores b → a.
	Symmetric bool `json:"symmetric,omitempty"`
	// Screened marks a copula that, beside others, goes only to the children in which a
	// screen finds dependence that is not monotone, or is in scale alone.
	Screened bool `json:"screened,omitempty"`
	// ReadsValues marks a filter, in the program itself, that learns from Run.Values and not from its residuals.
	ReadsValues bool `json:"-"`
	// NeedsValidation marks a scorer that reads Fits.Validation.
	NeedsValidation bool `json:"needs_validation,omitempty"`
	// NeedsEffectiveRows marks a scorer that reads Evidence.EffectiveRows.
	NeedsEffectiveRows bool `json:"needs_effective_rows,omitempty"`
}

// Params are a family's fitted parameters. They are finite, and only the
// family interprets them. They may come from a damaged model file, so a family
// checks their length.
type Params []float64

// Migrator is a family that reads what its earlier versions fitted.
type Migrator interface {
	// Migrate returns the Params of that version in today's form, or ErrUnsupported. A process has no Params: it
	// gets nil, and its Load reads the earlier law.
	Migrate(version string, p Params) (Params, error)
}

// ErrParams is the error for Params that the family cannot have produced.
var ErrParams = errors.New("the family's parameters are malformed")
