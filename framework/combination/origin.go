package combination

import (
	"math"
	"slices"
)

// origin is a series as it was seen from one row, with its shortest season taken out.
// Both members read it.
type origin struct {
	*series
	// last is the position of the last value seen.
	last int
	// season holds, by position modulo its length, a share of the level if relative, and else an offset.
	season   []float64
	relative bool
	// adjusted are the last rows without the season.
	adjusted []float64
	// level is their recent mean, change the mean size of their changes, and spread that of their distance
	// from their mean. unit, a mixture of the two, is 0 only for a constant.
	level, change, spread, unit float64
	// effects are those of the covariates in the last rows, each by itself.
	effects []float64
}

// origin looks at the positions before end. It returns nil if the last rows show too little.
func (c *Clock) origin(s *series, end int) *origin {
	const fewest, memory = 4, 0.3
	for end > 0 && math.IsNaN(s.y[end-1]) {
		end--
	}
	first := max(end-c.window(), 0)
	y := s.y[first:end]
	o := &origin{series: s, last: end - 1, season: make([]float64, c.Period), adjusted: make([]float64, len(y))}
	o.relative = !slices.ContainsFunc(y, func(x float64) bool { return x <= 0 })
	o.findSeason(first)
	var all, change, spread mean
	phase := first % c.Period
	for i, x := range y {
		x = o.adjust(x, phase)
		if phase++; phase == c.Period {
			phase = 0
		}
		o.adjusted[i] = x
		if math.IsNaN(x) {
			continue
		}
		if all.count == 0 {
			o.level = x
		}
		o.level = x + memory*(o.level-x)
		all.add(x)
		change.add(math.Abs(x - at(o.adjusted, i-1)))
	}
	centre := all.value()
	for _, x := range o.adjusted {
		spread.add(math.Abs(x - centre))
	}
	o.change, o.spread = change.value(), spread.value()
	o.unit = o.change + o.spread/4
	if all.count < fewest || !(o.unit > 1e-9*math.Abs(centre)) {
		return nil
	}
	for _, x := range s.covariates {
		o.effects = append(o.effects, effectOf(x[first:end], y, c.Period))
	}
	return o
}

// effectOf returns the slope of the changes of y over a period on those of x.
func effectOf(x, y []float64, period int) float64 {
	var product, square mean
	for i := period; i < len(y); i++ {
		if dx, dy := x[i]-x[i-period], y[i]-y[i-period]; !math.IsNaN(dx + dy) {
			product.add(dx * dy)
			square.add(dx * dx)
		}
	}
	return product.sum / square.sum
}

// findSeason takes each phase's mean deviation from a centred moving mean, and shrinks
// them all by the share of their variance that is noise.
func (o *origin) findSeason(first int) {
	y, period := o.y[first:o.last+1], len(o.season)
	if period == 1 || len(y) < 2*period {
		return
	}
	phases := make([]mean, period)
	var moving, squares, centre mean
	phase := (first + period/2) % period
	for i, x := range y {
		moving.add(x)
		if old := at(y, i-period); !math.IsNaN(old) {
			moving.sum -= old
			moving.count--
		}
		if i < period-1 {
			continue
		}
		trend := moving.value()
		deviation := y[i-period+1+period/2] - trend
		if o.relative {
			deviation /= trend
		}
		phases[phase].add(deviation)
		squares.add(deviation * deviation)
		if phase++; phase == period {
			phase = 0
		}
	}
	within, between := squares.sum, 0.0
	for _, p := range phases {
		centre.add(p.value())
	}
	for k, p := range phases {
		if p.count > 0 {
			o.season[k] = p.value() - centre.value()
			within -= p.sum * p.value()
			between += p.count * o.season[k] * o.season[k]
		}
	}
	noise := within / max(squares.count-centre.count, 1) * centre.count
	kept := 0.0
	if between > noise {
		kept = min(1-noise/between, 1)
	}
	for k := range o.season {
		o.season[k] *= kept
		if o.relative {
			o.season[k] = max(o.season[k], -0.9) // a factor is positive
		}
	}
}

// adjust takes the season of a phase out of x.
func (o *origin) adjust(x float64, phase int) float64 {
	if o.relative {
		return x / (1 + o.season[phase])
	}
	return x - o.season[phase]
}

// restore puts the season of a position back into x.
func (o *origin) restore(x float64, position int) float64 {
	season := o.season[position%len(o.season)]
	if o.relative {
		return x * (1 + season)
	}
	return x + season
}

// seen returns the adjusted value at any position up to the last, or NaN.
func (o *origin) seen(position int) float64 {
	if position < 0 {
		return math.NaN()
	}
	return o.adjust(o.y[position], position%len(o.season))
}
