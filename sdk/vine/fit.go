package vine

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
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
	u, v   Uniform
	buffer []float64
	// best is the best of all that was tried, and err the first failure.
	best fit
	err  error
}

func (c *Copula) fitPair(u, v Uniform, rotate bool) (fit, error) {
	f := &fitter{Copula: c, u: u, v: v, buffer: make([]float64, len(u.U))}
	// Spearman's ρ gives Kendall's τ as it would under a Gaussian copula.
	tau := 0.99 * 2 / math.Pi * math.Asin(2*math.Sin(math.Pi/6*correlation(u.U, v.U)))
	rotations := []int{0}
	if rotate {
		if rotations = []int{0, 180}; tau < 0 {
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
	if f.err == nil && (len(start) > 1 || !f.climb()) {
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

// try returns the log likelihood of theta, and keeps it if it is the best.
func (f *fitter) try(rotation int, theta []float64) float64 {
	if f.err == nil {
		f.err = (&link{rotation: rotation, theta: theta}).logDensity(f.pair, f.u, f.v, f.buffer)
	}
	if f.err != nil {
		return math.Inf(-1)
	}
	logLik := floats.Sum(f.buffer)
	if f.best.theta == nil || logLik > f.best.logLik {
		f.best = fit{rotation, theta, logLik}
	}
	return logLik
}

// climb improves one parameter from a good start, by parabolas through the
// three best points. It reports whether they converged.
func (f *fitter) climb() bool {
	type point struct{ x, y float64 }
	b, rotation := f.bounds[0], f.best.rotation
	at := func(x float64) point { return point{x, f.try(rotation, []float64{x})} }

	first := point{f.best.theta[0], f.best.logLik}
	step := -min(0.025+0.1*min(math.Abs(first.x), first.x-b.Low), (b.High-b.Low)/16)
	if first.x+step < b.Low {
		step = -step
	}
	second := at(first.x + step)
	next := first.x - step
	if second.y > first.y {
		next = second.x + step
	}
	if next != b.clamp(next) {
		next = (first.x + second.x) / 2
	}
	points := []point{first, second}
	for range 8 {
		points = append(points, at(next))
		slices.SortStableFunc(points, func(p, q point) int { return cmp.Compare(q.y, p.y) })
		p, q, r := points[0], points[1], points[2]
		chord := (q.y - p.y) / (q.x - p.x)
		curve := ((r.y-p.y)/(r.x-p.x) - chord) / (r.x - q.x)
		slope := chord + curve*(p.x-q.x)
		if !(curve < 0) || math.IsInf(curve, 0) {
			return false
		}
		next = b.clamp(p.x - slope/(2*curve))
		if move := next - p.x; move*(slope+curve*move) < negligible {
			return true
		}
	}
	return false
}

// search covers the whole of the bounds. It works in asinh θ, since a wide
// range is usually wanted on a log scale.
func (f *fitter) search(rotation int, start []float64) {
	if len(f.bounds) == 1 {
		b := f.bounds[0]
		low, high := math.Asinh(b.Low), math.Asinh(b.High)
		num.Minimize(func(t float64) float64 { return -f.try(rotation, []float64{b.clamp(math.Sinh(t))}) }, low, high, 1e-4*(high-low))
		return
	}
	// The simplex moves freely in t, and sin² t folds that into the bounds.
	t := make([]float64, len(f.bounds))
	for k, b := range f.bounds {
		if t[k] = 0.5; start != nil {
			low, high := math.Asinh(b.Low), math.Asinh(b.High)
			t[k] = math.Asin(math.Sqrt((math.Asinh(start[k]) - low) / (high - low)))
		}
	}
	problem := optimize.Problem{Func: func(t []float64) float64 {
		theta := make([]float64, len(t))
		for k, b := range f.bounds {
			low, high, sin := math.Asinh(b.Low), math.Asinh(b.High), math.Sin(t[k])
			theta[k] = b.clamp(math.Sinh(low + (high-low)*sin*sin))
		}
		return -f.try(rotation, theta)
	}}
	settings := &optimize.Settings{
		FuncEvaluations: 200 * len(t),
		Converger:       &optimize.FunctionConverge{Absolute: negligible, Iterations: 8 * len(t)},
	}
	// The result, even of a search that gave up, is in f.best.
	_, _ = optimize.Minimize(problem, t, settings, &optimize.NelderMead{SimplexSize: 0.1})
}
