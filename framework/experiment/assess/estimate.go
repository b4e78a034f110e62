package assess

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"

	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a mean per step with its 95% interval, and the p-value of its
// being zero.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	P    float64 `json:"p"`
}

// NewEstimate takes the sums of consecutive blocks of steps, and their sizes.
// On paired differences it is the Diebold–Mariano test.
func NewEstimate(sums, sizes []float64) Estimate {
	return CosineEstimate(sums, sizes, 0.4*math.Pow(float64(len(sums)), 2.0/3))
}

// CosineEstimate is NewEstimate for blocks that amount to ν independent ones, or more.
//
// The long-run variance is the equal-weighted cosine estimate of Lazarus,
// Lewis, Stock and Watson (2018): the mean square of the lowest ν cosine
// coefficients, which makes the statistic t with ν degrees of freedom.
func CosineEstimate(sums, sizes []float64, nu float64) Estimate {
	const mostNu = 30
	n, steps := float64(len(sums)), num.Sum(sizes)
	mean := num.Sum(sums) / steps
	nu = math.Floor(min(max(nu, 1), mostNu))
	variance := 0.0
	for k := 1.0; k <= nu; k++ {
		coefficient := 0.0
		for b, sum := range sums {
			coefficient += (sum - mean*sizes[b]) * math.Cos(math.Pi*k*(float64(b)+0.5)/n)
		}
		variance += 2 * coefficient * coefficient / nu
	}
	return studentEstimate(mean, math.Sqrt(variance)/steps, nu, len(sums))
}

// UnitEstimate takes the sums and the sizes of two or more independent units. For equal sizes it is Student's test.
func UnitEstimate(sums, sizes []float64) Estimate {
	n, steps := float64(len(sums)), num.Sum(sizes)
	mean := num.Sum(sums) / steps
	squares := 0.0
	for k, sum := range sums {
		squares += math.Pow(sum-mean*sizes[k], 2)
	}
	return studentEstimate(mean, math.Sqrt(squares*n/(n-1))/steps, n-1, len(sums))
}

func studentEstimate(mean, standardError, nu float64, blocks int) Estimate {
	const mostNu = 100 // gonum's quantile fails above it
	t := distuv.StudentsT{Sigma: 1, Nu: min(nu, mostNu)}
	margin := t.Quantile(0.975) * standardError
	e := Estimate{Mean: mean, Low: mean - margin, High: mean + margin, P: 1}
	// A difference that never varies has an infinite t. A single block says nothing of its variance.
	if mean != 0 && blocks > 1 {
		e.P = 2 * t.CDF(-math.Abs(mean)/standardError)
	}
	return e
}
