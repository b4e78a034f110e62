package num

import "math"

// Minimize returns the minimum of f on [low, high] and its value, to within
// tolerance, by parabolic steps guarded by golden sections. gonum's optimize
// has no bounded method for one dimension.
func Minimize(f func(float64) float64, low, high, tolerance float64) (x, fx float64) {
	const section = 0.3819660112501051
	x = low + section*(high-low)
	fx = f(x)
	second := x
	third := x
	fSecond := fx
	fThird := fx
	var step, before float64
	for range 100 {
		if max(x-low, high-x) <= 2*tolerance {
			break
		}
		far := high - x
		if x-low > far {
			far = low - x
		}
		a, b := (x-second)*(fx-fThird), (x-third)*(fx-fSecond)
		vertex := ((x-third)*b - (x-second)*a) / (2 * (a - b))
		if math.Abs(vertex) < math.Abs(before)/2 && x+vertex > low && x+vertex < high {
			before, step = step, vertex
			if min(x+step-low, high-x-step) < 2*tolerance {
				step = math.Copysign(tolerance, far)
			}
		} else {
			before, step = far, section*far
		}
		u := x + math.Copysign(max(math.Abs(step), tolerance), step)
		fu := f(u)
		if fu <= fx || math.IsNaN(fx) {
			u, fu, x, fx = x, fx, u, fu
		}
		if u < x {
			low = u
		} else {
			high = u
		}
		if fu <= fSecond || second == x {
			second, fSecond, third, fThird = u, fu, second, fSecond
		} else if fu <= fThird || third == x || third == second {
			third, fThird = u, fu
		}
	}
	return x, fx
}
