package vine

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Below tableEnd, log Φ(−z) is a Taylor series about the nearest of the knots.
const knotsPerUnit, tableEnd, terms = 16, 8, 8

// With m = φ(z)/Φ(−z), the derivative of log Φ(−z) is −m, and m′ = m(m − z).
var series = func() (series [knotsPerUnit*tableEnd + 1][terms]float64) {
	for j := range series {
		z := float64(j) / knotsPerUnit
		series[j][0] = num.LogPhi(-z)
		m := []float64{math.Exp(num.LogNormal(z) - series[j][0])}
		for n := range terms - 1 {
			series[j][n+1] = -m[n] / float64(n+1)
			next := -z * m[n]
			for k := range m {
				next += m[k] * m[n-k]
			}
			if n > 0 {
				next -= m[n-1]
			}
			m = append(m, next/float64(n+1))
		}
	}
	return series
}()

// logTail is num.LogPhi(−z) for z ≥ 0, without its branches.
func logTail(z float64) float64 {
	if !(z < tableEnd) {
		return num.LogPhi(-z)
	}
	j := int(z*knotsPerUnit + 0.5)
	c, d := &series[j], z-float64(j)/knotsPerUnit
	d2 := d * d
	return c[0] + (c[1]*d + d2*(c[2]+c[3]*d) + d2*d2*(c[4]+c[5]*d+d2*(c[6]+c[7]*d)))
}
