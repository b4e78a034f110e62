package sdk

// Marginal is a family of continuous distributions for one variable. Its
// density is positive everywhere. It never sees NaN.
type Marginal interface {
	Family
	// Fit estimates the distribution from x, which holds at least two
	// different values and may hold ties.
	Fit(o Options, x []float64) (Params, error)
	// LogDensity sets out[i] = log f(x[i]).
	LogDensity(p Params, x, out []float64) error
	// Normalize sets z[i] = Φ⁻¹(F(x[i])). See [Score].
	Normalize(p Params, x, z []float64) error
}

// MarginalInverter is a Marginal with its own inverse of Normalize.
type MarginalInverter interface {
	Invert(p Params, z, x []float64) error
}

// InvertMarginal sets x[i] to the value whose normal score is z[i], by the
// family's own Invert or else by root finding.
func InvertMarginal(m Marginal, p Params, z, x []float64) error {
	if own, ok := m.(MarginalInverter); ok {
		if err := own.Invert(p, z, x); !unsupported(err) {
			return err
		}
	}
	return Solve(func(x, z []float64) error { return m.Normalize(p, x, z) }, z, x)
}
