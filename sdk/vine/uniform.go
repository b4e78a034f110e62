package vine

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Uniform is a column of probabilities in four forms, each to full precision.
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

var minTail, minLog = num.Phi(-maxScore), num.LogPhi(-maxScore)

// FromScores returns Φ(z).
func FromScores(z []float64) Uniform {
	u := newUniform(len(z))
	for i, score := range z {
		tail := num.Phi(-min(math.Abs(score), maxScore))
		u.set(i, score > 0, tail, math.Log(tail))
	}
	return u
}

// fromLogs returns exp(logs).
func fromLogs(logs []float64) Uniform {
	u := newUniform(len(logs))
	for i, l := range logs {
		if l > -math.Ln2 {
			tail := max(-math.Expm1(l), minTail)
			u.set(i, true, tail, math.Log(tail))
		} else {
			l = max(l, minLog)
			u.set(i, false, math.Exp(l), l)
		}
	}
	return u
}

func newUniform(n int) Uniform {
	c := num.Columns(4, n)
	return Uniform{c[0], c[1], c[2], c[3]}
}

// set fills row i from its smaller tail.
func (u *Uniform) set(i int, upper bool, tail, logTail float64) {
	if body, logBody := 1-tail, math.Log1p(-tail); upper {
		u.U[i], u.Rest[i], u.Log[i], u.LogRest[i] = body, tail, logBody, logTail
	} else {
		u.U[i], u.Rest[i], u.Log[i], u.LogRest[i] = tail, body, logTail, logBody
	}
}

// Score returns Φ⁻¹(uᵢ).
func (u Uniform) Score(i int) float64 { return num.Score(u.U[i], u.Rest[i]) }

// Flip returns 1−u. It shares u's columns.
func (u Uniform) Flip() Uniform { return Uniform{u.Rest, u.U, u.LogRest, u.Log} }

func (u Uniform) head(n int) Uniform { return Uniform{u.U[:n], u.Rest[:n], u.Log[:n], u.LogRest[:n]} }
