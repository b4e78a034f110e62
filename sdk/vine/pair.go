package vine

import "github.com/dcbn/dcbn/sdk"

// Pair is a family of bivariate copulas C(u, v; θ). Its Info has the kind
// [sdk.KindCopula], and no option but [Rotate]. Methods may be called
// concurrently, and θ always lies within the bounds.
type Pair interface {
	sdk.Family
	// Bounds declares the parameters.
	Bounds() []Bound
	// LogDensity sets out[i] = log c(uᵢ, vᵢ; θ).
	LogDensity(theta []float64, u, v Uniform, out []float64) error
	// LogConditional sets out[i] = log P(U ≤ uᵢ | V = vᵢ) = log ∂C/∂v.
	LogConditional(theta []float64, u, v Uniform, out []float64) error
}

// Bound is the closed, finite range of one parameter.
type Bound struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Starter is a Pair that can guess its parameters, which shortens a fit.
type Starter interface {
	// Start returns parameters for which Kendall's τ is about tau. They may
	// lie outside the bounds.
	Start(tau float64) ([]float64, error)
}

// Rotate returns the option that lets a fit choose among the four rotations.
// It is on unless a Pair lists Rotate(false), as one that covers negative
// dependence and treats both tails alike should.
func Rotate(byDefault bool) sdk.Option {
	return sdk.Option{
		Name: "rotate", Doc: "choose the best of the rotations by 0, 90, 180 and 270 degrees", Default: byDefault,
	}
}
