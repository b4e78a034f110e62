package vine

import (
	"math"
	"testing"
)

func TestUniformKeepsBothTails(t *testing.T) {
	var z []float64
	for x := -36.9; x < 36.9; x += 0.0037 {
		z = append(z, x)
	}
	direct := FromScores(z)
	for _, u := range []Uniform{direct, fromLogs(direct.Log)} {
		for i, x := range z {
			lower := math.Erfc(-x/math.Sqrt2) / 2
			upper := math.Erfc(x/math.Sqrt2) / 2
			logLower, logUpper := math.Log(lower), math.Log1p(-lower)
			if x > 0 {
				logLower, logUpper = math.Log1p(-upper), math.Log(upper)
			}
			for _, c := range [][2]float64{{u.U[i], lower}, {u.Rest[i], upper}, {u.Log[i], logLower}, {u.LogRest[i], logUpper}} {
				if !(math.Abs(c[0]/c[1]-1) < 1e-12) {
					t.Fatalf("at the score %v: got %v, want %v", x, c[0], c[1])
				}
			}
		}
	}
}
