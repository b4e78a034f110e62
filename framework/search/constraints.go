package search

// Constraints limit the graph. An edge is written "FROM -> TO" or, for one lag
// only, "FROM@LAG -> TO". Names may hold the wildcards * and ?.
type Constraints struct {
	Require []string `json:"require,omitempty"`
	Forbid  []string `json:"forbid,omitempty"`
	// Tiers group the variables. Within a slice, no edge runs from a later
	// tier to an earlier one.
	Tiers [][]string `json:"tiers,omitempty"`
}
