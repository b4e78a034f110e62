package filters

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// volatility is a score-driven scale (Harvey's Beta-t-EGARCH) in four parts:
//
//	log σ = level + x/(1 + bend·max(x, 0)),   x = gain·(slow + fast + common) + leaning.
//
// With e the standardised error, u = (ν+1)·e²/(ν+e²) − 1 is the score of a t,
// and v = −sign(e)·(u+1). Each part decays at its own rate and adds multiples
// of u, v or their means over the variables. u is bounded, so one jump cannot
// blow the scale up. The rates are pooled over the variables. Each has its own
// level, gain, and lean: the multiple of its own v in leaning, since falls stir
// stocks, but not gold or bonds. bend keeps a run of shocks, which multiply the
// scale, from taking it further than any storm goes.
type volatility struct{}

// The pooled parameters, which come first in the Params.
const (
	dof = iota
	slowDecay
	fastDecay
	commonDecay
	slowOwn
	slowCommon
	fastOwn
	fastSign
	commonScore
	commonSign
	pooled
)

// A variable's parameters.
const (
	level = iota
	gain
	lean
	bend
	top
	reach
)

// leaningMark comes before the Params that hold a lean and a bend. The earlier form has
// neither, and begins with ν, which is positive.
// boundedMark comes before those that also hold a top, the largest log σ, and a reach, the
// farthest that the mean goes from its centre.
const leaningMark, boundedMark = -1, -2

// A variable's state is {slow, fast, leaning}. The state begins with common.
var (
	leaningLayout = layout{sharedParams: pooled, params: 4, sharedState: 1, state: 3}
	boundedLayout = layout{sharedParams: pooled, params: 6, sharedState: 1, state: 3, bounded: true}
	uprightLayout = layout{sharedParams: pooled, params: 2, sharedState: 1, state: 2}
)

// volatilityLayout returns the layout of p, and p without its mark.
func volatilityLayout(p sdk.Params) (layout, sdk.Params) {
	if len(p) > 0 && p[0] == leaningMark {
		return leaningLayout, p[1:]
	}
	if len(p) > 0 && p[0] == boundedMark {
		return boundedLayout, p[1:]
	}
	return uprightLayout, p
}

// Info implements sdk.Family.
func (volatility) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "volatility", Version: "1",
		Summary: "autoregressive mean, and a score-driven scale with slow, fast and cross-series parts",
		Options: []sdk.Option{orderOption(12), {
			Name: "where_needed", Doc: "filter only the variables that behave like returns, with calm and stormy spells",
			Default: false,
		}, {
			Name: "bounded", Doc: "keep the mean and the scale within what the training rows showed",
			Default: false,
		}},
	}
}

// Start implements sdk.Filter.
func (volatility) Start(p sdk.Params) ([]float64, error) {
	l, p := volatilityLayout(p)
	return l.start(p)
}

// Advance implements sdk.Filter.
func (volatility) Advance(p sdk.Params, r *sdk.Run) error {
	l, p := volatilityLayout(p)
	return l.advance(p, r, drivenScales, func(all []series, state, errors, scales []float64) {
		drive(p, all, state, errors, scales)
	})
}

// drivenScales sets each variable's next scale.
func drivenScales(all []series, state, scales []float64) {
	const ceiling = 1e12
	for j := range all {
		s := &all[j]
		x := s.scale[gain] * (state[0] + state[s.at] + state[s.at+1])
		if len(s.scale) > lean {
			x += state[s.at+2]
			x /= 1 + s.scale[bend]*(x+math.Abs(x))/2
		}
		scales[j] = s.scale[level] + x
		if len(s.scale) > top {
			scales[j] = min(scales[j], s.scale[top])
		}
	}
	fastmath.ExpAll(scales)
	for j, scale := range scales {
		if floor := all[j].mean.floor(); scale < floor {
			scales[j] = floor
		} else if scale > ceiling {
			scales[j] = ceiling
		}
	}
}

// drive updates the state with one row. A gap, and a small error when the scale
// is already at its floor, count for nothing.
func drive(p []float64, all []series, state, errors, scales []float64) {
	p = p[:pooled]
	var meanU, meanV float64
	for j := range all {
		s, e := &all[j], errors[j]
		u := (p[dof]+1)*e*e/(p[dof]*scales[j]*scales[j]+e*e) - 1
		v := math.Copysign(u+1, -e)
		if math.IsNaN(u) || scales[j] == s.mean.floor() && u < 0 {
			u, v = 0, 0
		}
		state[s.at] = p[slowDecay]*state[s.at] + p[slowOwn]*u
		state[s.at+1] = p[fastDecay]*state[s.at+1] + p[fastOwn]*u + p[fastSign]*v
		if len(s.scale) > lean {
			state[s.at+2] = p[commonDecay]*state[s.at+2] + s.scale[lean]*v
		}
		meanU, meanV = meanU+u, meanV+v
	}
	meanU, meanV = meanU/float64(len(all)), meanV/float64(len(all))
	state[0] = p[commonDecay]*state[0] + p[commonScore]*meanU + p[commonSign]*meanV
	for j := range all {
		state[all[j].at] += p[slowCommon] * meanU
	}
}

// Fit implements sdk.Filter.
func (volatility) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	const enoughCells, enoughVariables = 50000, 40
	d := len(sequences[0])
	all := make([]series, d)
	parallel.Each(d, func(j int) {
		all[j] = series{mean: fitMean(sequences, j, o.Int("order")), scale: []float64{gain: 1, bend: 0}}
	})
	whole := newTrack(all, sample(sequences, 20000), num.Indices(d))
	whole.level()

	some := make([]int, min(d, enoughVariables))
	for k := range some {
		some[k] = k * d / len(some)
	}
	part := newTrack(all, sample(sequences, enoughCells/len(some)), some)
	start := make([]float64, coordinates)
	// A scale that keeps still must not hold the pooled rates back.
	part.weigh(decodePooled(start), decodeTrial(start), gain, stillOrNot)
	tolerance := max(0.1, 2e-5*num.Sum(part.counts))
	best, _ := num.Mode(func(v []float64) float64 {
		losses, _ := part.run(decodePooled(v), decodeTrial(v))
		return num.Sum(losses) + num.Dot(v, v)/2
	}, start, tolerance)
	p, found := decodePooled(best), decodeTrial(best)
	for j := range all {
		all[j].scale[level] += found.shift
		all[j].scale[bend] = found.bend
	}
	found.shift = 0
	whole.centre(p, found)
	whole.weigh(p, found, lean, leans)
	whole.weigh(p, found, gain, gains)
	p = slices.Insert(p, 0, leaningMark)
	if o.Bool("bounded") {
		p[0] = boundedMark
		for j := range all {
			all[j].scale = append(all[j].scale, whole.top(j), all[j].mean.farthest(sequences, j))
		}
	}
	for _, s := range all {
		p = append(append(p, s.mean...), s.scale...)
	}
	return p, nil
}

// The priors of a variable's own parameters. Their tails are long enough for a scale
// that plainly keeps still, or swings twice as far as the others.
var (
	gains      = grid{[]float64{0, 0.4, 0.75, 1, 1.3, 1.7, 2.3}, []float64{-7, -6, -2, 0, -2, -7, -11}}
	stillOrNot = grid{[]float64{0, 1}, []float64{-7, 0}}
	leans      = grid{[]float64{-0.03, -0.012, 0, 0.012, 0.03}, []float64{-2.5, -0.7, 0, -0.7, -2.5}}
)

// The coordinates of the search, after those of the pooled parameters.
const (
	levelShift = pooled + iota
	sharedBend
	errorDof
	errorScale
	coordinates
)

func decodeTrial(v []float64) trial {
	return trial{
		shift: v[levelShift], bend: num.Logistic(v[sharedBend]-0.5, 0, 0.6),
		nu: 2 + math.Exp(min(1.5+v[errorDof], 4)), scale: math.Exp(v[errorScale] / 4),
	}
}

// decodePooled maps coordinates with standard normal priors to the pooled parameters.
// The likelihood is nearly flat where one part can stand in for another, and without
// the priors a refit would land anywhere along there.
func decodePooled(v []float64) []float64 {
	const slowest, strongest = 0.9995, 0.4
	p := make([]float64, pooled)
	p[dof] = num.Logistic(v[dof], 2, 18) // beyond that, one jump would blow the scale up
	p[slowDecay] = num.Logistic(4.5+v[slowDecay], 0, slowest)
	p[fastDecay] = num.Logistic(1.5+v[fastDecay], 0, slowest)
	p[commonDecay] = num.Logistic(2+v[commonDecay], 0, slowest)
	p[slowOwn] = num.Logistic(v[slowOwn]-3, 0, strongest)
	p[fastOwn] = num.Logistic(v[fastOwn]-2.3, 0, strongest)
	p[commonScore] = num.Logistic(v[commonScore]-2.5, 0, strongest)
	p[slowCommon] = p[slowOwn] * math.Tanh(v[slowCommon]/2)
	p[fastSign] = 0.1 * math.Tanh(v[fastSign]/3)
	p[commonSign] = 0.1 * math.Tanh(v[commonSign]/3)
	return p
}
