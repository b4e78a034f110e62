package vine

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// Uniform is a column of probabilities in four forms, each to 12 digits or more.
// Neither u nor 1−u is below 5e-300; the larger of the two may round to 1.
type Uniform struct {
	// U is u, and Rest is 1−u.
	U, Rest []float64
	// Log is log u, and LogRest is log(1−u).
	Log, LogRest []float64
}

// maxScore is the largest normal score whose tail is a normal float64 with
// room to be multiplied.
const maxScore = 37

var minLog, maxLog = num.LogPhi(-maxScore), num.LogPhi(maxScore)

// FromScores returns Φ(z).
func FromScores(z []float64) Uniform {
	u := newUniform(len(z))
	for i, score := range z {
		u.Log[i] = logTail(min(math.Abs(score), maxScore))
	}
	copy(u.U, u.Log)
	fastmath.ExpAll(u.U)
	fastmath.Log1pAll(floats.ScaleTo(u.LogRest, -1, u.U))
	for i, score := range z { // the forms are those of −|z| so far
		negative := math.Float64bits(score) >> 63
		plain := [2]float64{1 - u.U[i], u.U[i]}
		logs := [2]float64{u.LogRest[i], u.Log[i]}
		u.U[i] = plain[negative]
		u.Rest[i] = plain[negative^1]
		u.Log[i] = logs[negative]
		u.LogRest[i] = logs[negative^1]
	}
	return u
}

// fromLogs returns exp(logs).
func fromLogs(logs []float64) Uniform {
	u := newUniform(len(logs))
	for i, l := range logs {
		u.Log[i] = min(max(l, minLog), maxLog)
	}
	copy(u.U, u.Log)
	copy(u.Rest, u.Log)
	fastmath.ExpAll(u.U)
	fastmath.Expm1All(u.Rest)
	floats.Scale(-1, u.Rest)
	fastmath.Log1mExpTo(u.LogRest, u.Log)
	return u
}

func newUniform(n int) Uniform {
	c := num.Columns(4, n)
	return Uniform{c[0], c[1], c[2], c[3]}
}

// Score returns Φ⁻¹(uᵢ).
func (u Uniform) Score(i int) float64 { return num.Score(u.U[i], u.Rest[i]) }

// Flip returns 1−u. It shares u's columns.
func (u Uniform) Flip() Uniform { return Uniform{u.Rest, u.U, u.LogRest, u.Log} }

// Place describes row i of a pair's arguments, for an error message.
func Place(theta []float64, u, v Uniform, i int) string {
	text := func(u Uniform) string {
		if u.Rest[i] < 0.001 {
			return fmt.Sprintf("1 − %.3g", u.Rest[i])
		}
		return fmt.Sprintf("%.4g", u.U[i])
	}
	return fmt.Sprintf("at θ = %.6g, u = %s, v = %s", theta, text(u), text(v))
}

func (u Uniform) head(n int) Uniform { return Uniform{u.U[:n], u.Rest[:n], u.Log[:n], u.LogRest[:n]} }
