package network

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// settle keeps the law's weights among those of stable recursions. Least squares can leave that set, on rows that
// trend. Weighing each lag k by ρᵏ multiplies every root by ρ, and takes the largest to the slowest that the rows can
// tell from 1.
func (l *law) settle(d *sdk.Design) {
	regressions := l.linearForm()
	root := largestRoot(regressions, d)
	if root < 1 {
		return
	}
	rho := math.Exp(-1/float64(d.Rows())) / root
	for _, r := range regressions {
		for k, parent := range r.Parents {
			if parent < len(d.Columns) {
				_, lag := d.Source(parent)
				r.Weights[k] *= math.Pow(rho, float64(lag))
			}
		}
	}
}

// largestRoot returns the factor by which a disturbance grows in a step, in the long run, or 0 if it soon dies. It is
// the power method, on the recursion without its shocks.
func largestRoot(law sdk.Linear, d *sdk.Design) float64 {
	const rounds, dead = 4000, -8 // a log of the size
	if len(d.Lags) == 0 {
		return 0
	}
	// Lags that share a divisor make recursions that do not meet, and one of them will do.
	stride := num.Divisor(d.Lags...)
	variables, kept := len(law), d.Lags[len(d.Lags)-1]/stride+1
	past := make([]float64, variables*kept)
	for k := range past {
		past[k] = num.Golden(k) - 0.3
	}
	logSize, halfway, steps := 0.0, 0.0, max(rounds/kept, 8)*kept*2
	for step := range steps {
		row := func(lag int) []float64 { return past[(step+kept-lag/stride)%kept*variables:] }
		for _, r := range law {
			sum := 0.0
			for k, column := range r.Parents {
				if column < len(d.Columns) {
					j, lag := d.Source(column)
					sum += r.Weights[k] * row(lag)[j]
				}
			}
			row(0)[r.Child] = sum
		}
		if (step+1)%kept != 0 {
			continue
		}
		size := floats.Norm(past, 2)
		if logSize += math.Log(size); logSize < dead {
			return 0
		}
		floats.Scale(1/size, past)
		if 2*(step+1) == steps {
			halfway = logSize
		}
	}
	return math.Exp((logSize - halfway) / float64(steps/2*stride))
}
