package sdk

// Copula is a family of local copulas: the distribution of a child's normal
// score given its parents' scores. There is at least one parent, parents come
// in the same order in every call, and no value is NaN.
type Copula interface {
	Family
	Fit(o Options, child []float64, parents [][]float64) (Params, error)
	// LogDensity sets out[i] to the log of the copula ratio: the child's
	// conditional density over its standard normal density.
	LogDensity(p Params, child []float64, parents [][]float64, out []float64) error
	// Normalize sets w[i] = Φ⁻¹(P(Z ≤ child[i] | parents)), the innovation.
	Normalize(p Params, child []float64, parents [][]float64, w []float64) error
}

// CopulaInverter is a Copula with its own inverse of Normalize.
type CopulaInverter interface {
	Invert(p Params, w []float64, parents [][]float64, child []float64) error
}

// InvertCopula sets child[i] to the score whose innovation is w[i], by the
// family's own Invert or else by root finding.
func InvertCopula(c Copula, p Params, w []float64, parents [][]float64, child []float64) error {
	if own, ok := c.(CopulaInverter); ok {
		if err := own.Invert(p, w, parents, child); !unsupported(err) {
			return err
		}
	}
	return Solve(func(child, w []float64) error { return c.Normalize(p, child, parents, w) }, w, child)
}
