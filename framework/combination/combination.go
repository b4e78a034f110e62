package combination

// Combination is the fitted members and their weights.
type Combination struct {
	// Variables are those of the model that it forecasts.
	Variables []int `json:"variables"`
}

// Valid reports whether a combination that was read from a file suits a model of so many variables.
func (c *Combination) Valid(variables int) bool {
	return c == nil || len(c.Variables) <= variables
}
