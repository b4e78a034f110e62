package combination

import "math"

// smoother is exponential smoothing in its error-correction form:
//
//	guess = level + damping·slope + drift
//	level = guess + alpha·error
//	slope = damping·slope + beta·error
//
// With beta = 0 and half the slope of a fitted line as its drift, it is the Theta method.
type smoother struct {
	alpha, beta, damping float64
	level, slope, drift  float64
	// squares and count are those of the errors, of which the old ones fade.
	squares, count float64
}

// see takes in the next value, which may be a gap.
func (s *smoother) see(value float64) {
	const memory = 0.985
	if s.count == 0 {
		s.level = value
	} else {
		s.slope *= s.damping
		s.level += s.slope + s.drift
	}
	if miss := value - s.level; !math.IsNaN(miss) {
		s.level += s.alpha * miss
		s.slope += s.beta * miss
		s.squares = memory*s.squares + miss*miss
		s.count = memory*s.count + 1
	}
}

// smooth returns the quantiles of the next steps: the mean of those of Theta and of a damped trend.
func (o *origin) smooth(steps int) []quantiles {
	const mostRows = 200
	x := o.adjusted[max(len(o.adjusted)-mostRows, 0):]
	line := slopeOf(x)
	alphas := []float64{0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1}
	shares, dampings := []float64{0.03, 0.1, 0.3}, []float64{0.85, 0.97}
	theta, damped := make([]smoother, 0, len(alphas)), make([]smoother, 0, len(alphas)*len(shares)*len(dampings))
	for _, alpha := range alphas {
		theta = append(theta, smoother{alpha: alpha, drift: line / 2})
		for _, share := range shares {
			for _, damping := range dampings {
				damped = append(damped, smoother{alpha: alpha, beta: alpha * share, damping: damping, slope: line})
			}
		}
	}
	freedom := float64(len(x) - 2)
	forecast := make([]quantiles, steps)
	for _, grid := range [][]smoother{theta, damped} {
		means, variances := average(grid, x, steps)
		for h := range forecast {
			for k, z := range scores {
				z *= 1 + (z*z+1)/(4*freedom) // Student's, since the variance is an estimate
				forecast[h][k] += o.restore(means[h]+z*math.Sqrt(variances[h]), o.last+1+h) / 2
			}
		}
	}
	return forecast
}

// average runs the smoothers over x, and averages their forecasts by their likelihoods.
func average(grid []smoother, x []float64, steps int) (means, variances []float64) {
	const negligible = 1e-3
	for _, value := range x {
		for k := range grid { // which do not wait for each other
			grid[k].see(value)
		}
	}
	least := math.Inf(1)
	for k := range grid {
		grid[k].squares += math.SmallestNonzeroFloat32
		least = min(least, grid[k].squares)
	}
	means, variances = make([]float64, steps), make([]float64, steps)
	total := 0.0
	for _, s := range grid {
		weight := math.Exp(-s.count / 2 * math.Log(s.squares/least))
		if weight < negligible {
			continue
		}
		total += weight
		noise := s.squares / max(s.count-2, 1)
		// The slope has moved the level reach times, and earlier errors add echoes to the variance.
		reach, echoes := 0.0, 0.0
		for h := range steps {
			ahead := float64(h + 1)
			reach = s.damping * (1 + reach)
			variance := 1 + echoes
			if s.beta == 0 { // the drift is an estimate
				variance += s.alpha * s.alpha * ahead * ahead / float64(len(x))
			}
			means[h] += weight * (s.level + reach*s.slope + ahead*s.drift)
			variances[h] += weight * noise * variance
			echoes += (s.alpha + s.beta*reach) * (s.alpha + s.beta*reach)
		}
	}
	for h := range means {
		means[h] /= total
		variances[h] /= total
	}
	return means, variances
}

// slopeOf returns the slope of the least-squares line through x, which may have gaps.
func slopeOf(x []float64) float64 {
	var time, value, square, product mean
	for i, y := range x {
		if t := float64(i); !math.IsNaN(y) {
			time.add(t)
			value.add(y)
			square.add(t * t)
			product.add(t * y)
		}
	}
	return (product.value() - time.value()*value.value()) / (square.value() - time.value()*time.value())
}
