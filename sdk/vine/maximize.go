package vine

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/dcbn/dcbn/internal/num"
)

// score improves several parameters from a good start by the method of
// scoring, with the rows' own gradients for the information matrix. It reports
// whether that converged.
func (f *fitter) score() bool {
	for range 20 {
		from, rows := f.best, f.bestRows
		gradients := num.Columns(len(f.bounds), len(rows))
		for k, b := range f.bounds {
			theta, step := slices.Clone(from.theta), 1e-7*(b.High-b.Low)
			if theta[k]+step > b.High {
				step = -step
			}
			theta[k] += step
			f.evaluate(from.rotation, theta)
			floats.Scale(1/step, floats.SubTo(gradients[k], f.rows, rows))
		}
		move, gain := f.direction(from.theta, gradients)
		if !(gain >= negligible) || math.IsInf(gain, 0) {
			return gain < negligible
		}
		for length := 1.0; ; length /= 3 {
			theta := floats.AddScaledTo(make([]float64, len(move)), from.theta, length, move)
			for k, b := range f.bounds {
				theta[k] = b.clamp(theta[k])
			}
			if f.try(from.rotation, theta) > from.logLik+length*gain/10 {
				break
			}
			if length*gain < negligible {
				return length > 0.01
			}
		}
	}
	return false
}

// direction returns the step from theta, and the gain that it promises. A
// parameter stays at a bound that the step would cross.
func (f *fitter) direction(theta []float64, gradients [][]float64) (move []float64, gain float64) {
	n := len(theta)
	information := mat.NewSymDense(n, nil)
	slope := mat.NewVecDense(n, nil)
	for k, column := range gradients {
		slope.SetVec(k, floats.Sum(column))
		for m := range k + 1 {
			information.SetSym(m, k, floats.Dot(column, gradients[m]))
		}
	}
	for {
		var factor mat.Cholesky
		step := mat.NewVecDense(n, nil)
		if !factor.Factorize(information) || factor.SolveVecTo(step, slope) != nil {
			return nil, math.NaN()
		}
		held := -1
		for k, b := range f.bounds {
			crosses := theta[k] == b.Low && step.AtVec(k) < 0 || theta[k] == b.High && step.AtVec(k) > 0
			// One whose own slope points outwards is held first.
			if crosses && (held < 0 || step.AtVec(k)*slope.AtVec(k) > 0) {
				held = k
			}
		}
		if held < 0 {
			return step.RawVector().Data, mat.Dot(slope, step) / 2
		}
		for m := range n {
			information.SetSym(m, held, 0)
		}
		information.SetSym(held, held, 1)
		slope.SetVec(held, 0)
	}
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
		p := points[0]
		q := points[1]
		r := points[2]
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
		num.Minimize(func(t float64) float64 {
			return -f.try(rotation, []float64{b.clamp(math.Sinh(t))})
		}, low, high, 1e-4*(high-low))
		return
	}
	// The simplex moves freely in t, and sin² t folds that into the bounds.
	t := make([]float64, len(f.bounds))
	for k, b := range f.bounds {
		t[k] = 0.5
		if start != nil {
			low, high := math.Asinh(b.Low), math.Asinh(b.High)
			t[k] = math.Asin(math.Sqrt((math.Asinh(start[k]) - low) / (high - low)))
		}
	}
	problem := optimize.Problem{Func: func(t []float64) float64 {
		theta := make([]float64, len(t))
		for k, b := range f.bounds {
			low := math.Asinh(b.Low)
			high := math.Asinh(b.High)
			sin := math.Sin(t[k])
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
