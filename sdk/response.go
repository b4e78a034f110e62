package sdk

// Responder is a Filter that declares how its predictions follow from earlier values, so that dcbn can fill a gap from
// both sides. Over a gap it widens its scale as its response implies: k rows after the last value, by
// √(ψ₀² + … + ψₖ₋₁²). dcbn measures the response of any other filter. Respond may be called concurrently.
type Responder interface {
	// Respond returns a Response of so many rows for each of the filter's variables, in a recording as in [Known].
	Respond(p Params, recording string, rows int) ([]Response, error)
}

// Response is what an error does to a variable's later values, once the filter has settled.
type Response struct {
	// Impulse holds ψ: an error of 1 moves the value k rows later by ψₖ, and ψ₀ is 1.
	Impulse []float64
	// Relative says that errors and moves are shares of the predicted mean, as under a log link.
	Relative bool
}
