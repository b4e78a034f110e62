package sdk

// Composer is a Process that is made of other families: those of the kinds that
// its Info lists under Parts. dcbn composes it before it fits or loads.
type Composer interface {
	Compose(p Parts) (Process, error)
}

// Parts are what a Composer is made of.
type Parts struct {
	// Chosen holds the families of each kind that the process takes. Only copulas
	// can be several. To load a law it holds the inner process alone.
	Chosen map[Kind][]Part
	// Constraints go to a process that takes a search.
	Constraints Constraints
	// Library finds the families that a saved law names.
	Library Library
}

// Part is a family with its options, checked and complete.
type Part struct {
	Family  Family
	Options Options
}

// Library is a set of families.
type Library interface {
	Find(kind Kind, name string) (Family, error)
	// Builtin returns those that need no plugin.
	Builtin() []Family
}

// Constraints limit a graph. An edge is written "FROM -> TO" or, for one lag
// only, "FROM@LAG -> TO". Names may hold the wildcards * and ?.
type Constraints struct {
	Require []string `json:"require,omitempty"`
	Forbid  []string `json:"forbid,omitempty"`
	// Tiers group the variables. Within a slice, no edge runs from a later
	// tier to an earlier one.
	Tiers [][]string `json:"tiers,omitempty"`
}
