package marginals

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// studentFamily is Student's t with a location and a scale, fitted by maximum
// likelihood.
type studentFamily struct{ twoPiece }

// skewStudentFamily is the two-piece t of Fernández and Steel: each side of the mode
// has its own scale.
type skewStudentFamily struct{ twoPiece }

// Info implements sdk.Family.
func (studentFamily) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindMarginal, Name: "student", Version: "1", Summary: "Student's t"}
}

// Info implements sdk.Family.
func (skewStudentFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "skew_student", Version: "1", Summary: "Student's t with a scale for each side",
	}
}

// Fit implements sdk.Marginal.
func (studentFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	return fitStudent(x, false), nil
}

// Fit implements sdk.Marginal.
func (skewStudentFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	return fitStudent(x, true), nil
}

// twoPiece has Params {mode, left scale, right scale, ν}, and the density
// 2/(left+right)·t_ν((x − mode)/scale), with the scale of x's side.
type twoPiece struct{}

const leastNu, mostNu = 1.2, 200

func fitStudent(x []float64, skew bool) sdk.Params {
	s := newSorted(x)
	defer s.release()
	values, weights := s.summary()
	median, unit := s.x[len(x)/2], s.spread()
	floor := num.Resolution(x) / 2
	decode := func(v []float64) sdk.Params {
		scale, tilt := unit*math.Exp(v[1]), 1.0
		if skew {
			tilt = math.Exp(num.Logistic(v[3], -2, 2))
		}
		return sdk.Params{median + unit*v[0], max(scale/tilt, floor), max(scale*tilt, floor),
			1 / num.Logistic(v[2], 1.0/mostNu, 1/leastNu)}
	}
	start := []float64{0, -0.1, -1.5, 0}
	if !skew {
		start = start[:3]
	}
	best, _ := num.Descend(func(v []float64) float64 {
		p := decode(v)
		sum := 0.0
		for i, value := range values {
			y := max((p[0]-value)/p[1], (value-p[0])/p[2])
			sum += weights[i] * fastmath.Log(1+y*y/p[3])
		}
		return (p[3]+1)/2*sum - num.StudentConstant(p[3]) + math.Log((p[1]+p[2])/unit)
	}, start, 1e-7)
	p := decode(best)
	p[3] = num.RoundNu(p[3])
	return p
}

type student struct {
	mode, left, right, logHeight float64
	// middle is the normal score of the mode.
	middle float64
	t      *num.Student
}

func newStudent(p sdk.Params) (*student, bool) {
	if len(p) != 4 || !(p[1] > 0 && p[2] > 0 && p[3] >= 1 && p[3] <= 1000) {
		return nil, false
	}
	return &student{p[0], p[1], p[2], math.Log(2 / (p[1] + p[2])), num.Quantile(p[1] / (p[1] + p[2])),
		num.NewStudent(p[3])}, true
}

// side returns the scale and the sign of the side on which offset lies.
func (s *student) side(offset float64) (scale, sign float64) {
	if offset < 0 {
		return s.left, -1
	}
	return s.right, 1
}

func (s *student) logDensity(x float64) float64 {
	scale, _ := s.side(x - s.mode)
	return s.logHeight + s.t.LogDensity((x-s.mode)/scale)
}

// reweigh multiplies the tail probability of a score by factor.
func reweigh(z, factor float64) float64 {
	if factor == 1 {
		return z
	}
	if z > -30 {
		return num.Quantile(factor * num.Phi(z))
	}
	return num.LogQuantile(math.Log(factor) + num.LogPhi(z))
}

func (s *student) score(x float64) float64 {
	scale, sign := s.side(x - s.mode)
	return -sign * reweigh(s.t.Score(-math.Abs(x-s.mode)/scale), 2*scale/(s.left+s.right))
}

func (s *student) value(z float64) float64 {
	scale, sign := s.side(z - s.middle)
	return s.mode - sign*scale*s.t.Value(reweigh(-sign*z, (s.left+s.right)/(2*scale)))
}

// LogDensity implements sdk.Marginal.
func (twoPiece) LogDensity(p sdk.Params, x, out []float64) error {
	return apply(newStudent, (*student).logDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (twoPiece) Normalize(p sdk.Params, x, z []float64) error {
	return apply(newStudent, (*student).score, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (twoPiece) Invert(p sdk.Params, z, x []float64) error {
	return apply(newStudent, (*student).value, p, z, x)
}
