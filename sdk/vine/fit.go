package vine

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// negligible is the gain in log likelihood, in nats, that ends a fit.
const negligible = 0.005

// fit is a rotation and parameters, with their log likelihood.
type fit struct {
	rotation int
	theta    []float64
	logLik   float64
}

// fitter maximises the likelihood of one pair of columns.
type fitter struct {
	*Copula
	u, v Uniform
	// rows and bestRows hold the log densities of the last try and the best.
	rows, bestRows []float64
	// best is the best of all that was tried, and err the first failure.
	best fit
	err  error
}

func (c *Copula) fitPair(u, v Uniform, rotate bool) (fit, error) {
	f := &fitter{Copula: c, u: u, v: v, rows: make([]float64, len(u.U)), bestRows: make([]float64, len(u.U))}
	// Spearman's ρ gives Kendall's τ as it would under a Gaussian copula.
	tau := 0.99 * 2 / math.Pi * math.Asin(2*math.Sin(math.Pi/6*correlation(u.U, v.U)))
	rotations := []int{0}
	if rotate {
		rotations = []int{0, 180}
		if tau < 0 {
			rotations, tau = []int{90, 270}, -tau
		}
	}
	start, err := c.start(tau)
	if err != nil {
		return fit{}, err
	}
	if start == nil {
		for _, rotation := range rotations {
			f.search(rotation, nil)
		}
		return f.best, f.err
	}
	for _, rotation := range rotations {
		f.try(rotation, start)
	}
	improve := f.climb
	if len(start) > 1 {
		improve = f.score
	}
	if f.err == nil && !improve() {
		f.search(f.best.rotation, start)
	}
	return f.best, f.err
}

// correlation is 0 for a constant column.
func correlation(x, y []float64) float64 {
	if r := stat.Correlation(x, y, nil); !math.IsNaN(r) {
		return min(max(r, -1), 1)
	}
	return 0
}

// start returns the pair's own guess within the bounds, or nil.
func (c *Copula) start(tau float64) ([]float64, error) {
	starter, ok := c.pair.(Starter)
	if !ok {
		return nil, nil
	}
	theta, err := starter.Start(tau)
	if errors.Is(err, sdk.ErrUnsupported) {
		return nil, nil
	}
	if err == nil && (len(theta) != len(c.bounds) || num.HasNaN(theta)) {
		err = errors.New("the pair's Start must give a number for each of its Bounds")
	}
	if err != nil {
		return nil, err
	}
	theta = slices.Clone(theta)
	for k, b := range c.bounds {
		theta[k] = b.clamp(theta[k])
	}
	return theta, nil
}

func (b Bound) clamp(x float64) float64 { return min(max(x, b.Low), b.High) }

// evaluate returns the log likelihood of theta.
func (f *fitter) evaluate(rotation int, theta []float64) float64 {
	if f.err == nil {
		f.err = (&link{rotation: rotation, theta: theta}).logDensity(f.pair, f.u, f.v, f.rows)
	}
	if f.err != nil {
		return math.Inf(-1)
	}
	return floats.Sum(f.rows)
}

// try evaluates theta, and keeps it if it is the best.
func (f *fitter) try(rotation int, theta []float64) float64 {
	logLik := f.evaluate(rotation, theta)
	if f.best.theta == nil || logLik > f.best.logLik {
		f.best = fit{rotation, theta, logLik}
		f.bestRows, f.rows = f.rows, f.bestRows
	}
	return logLik
}
