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
//	log σ = level + x,   x = gain·(slow + fast + share·common) + leaning.
//
// With e the standardised error, u = (ν+1)·e²/(ν+e²) − 1 is the score of a t,
// and v = −sign(e)·(u+1). Each part decays at its own rate and adds multiples
// of u, v or their means over the variables. The rates are pooled over the
// variables. Each has its own level and gain, and
//
//   - a lean: the multiple of its own v in leaning, since falls stir stocks, but not gold or bonds;
//   - a share: its weight in the means over the variables, and how far it heeds them. For the rest it puts
//     its own u and v in their place, so the storms of unrelated columns pass it by;
//   - a knee and a bend: an excess e of x over the knee counts as e/(1 + bend·e).
//
// u is bounded and every part decays, so x is a stable autoregression whatever the errors. Real errors also
// shrink as the scale outgrows them, but drawn ones do not, which is why the scale must level off by itself.
type volatility struct{}

// The pooled rates, which come first in the Params.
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
	rates
)

// After the rates, the Params say how many parameters and states each variable has.
const (
	parameterCount = rates + iota
	stateCount
	sharedParameters
)

// A variable's parameters.
const (
	level = iota
	gain
	lean
	bend
	share
	knee
	ownParameters
)

// A variable's state. The whole state begins with common. The earliest models have no leaning.
const (
	slow = iota
	fast
	leaning
	ownStates
)

func volatilityLayout(p sdk.Params) (layout, error) {
	if len(p) < sharedParameters {
		return layout{}, sdk.ErrParams
	}
	l := layout{sharedParams: sharedParameters, params: int(p[parameterCount]), sharedState: 1, state: int(p[stateCount])}
	if l.params != ownParameters && l.params != boundedParameters || l.state != ownStates && l.state != leaning {
		return l, sdk.ErrParams
	}
	return l, nil
}

// Info implements sdk.Family.
func (volatility) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "volatility", Version: "2",
		Summary: "volatility that rises and falls, in calm and stormy spells that series may share",
		Options: []sdk.Option{orderOption(12), {
			Name: "where_needed", Doc: "filter only the variables that behave like returns, with calm and stormy spells",
			Default: false,
		}, {
			Name: "alone", Default: false,
			Doc: "leave the variables that an earlier filter has taken, lest two moving scales build on each other",
		}, {
			Name: "bounded", Doc: "has no effect; earlier specs may set it", Default: false,
		}},
	}
}

// Start implements sdk.Filter.
func (volatility) Start(p sdk.Params) ([]float64, error) {
	l, err := volatilityLayout(p)
	if err != nil {
		return nil, err
	}
	return l.start(p)
}

// Advance implements sdk.Filter.
func (volatility) Advance(p sdk.Params, r *sdk.Run) error {
	l, err := volatilityLayout(p)
	if err != nil {
		return err
	}
	if l.params == boundedParameters {
		return advanceBounded(l, p, r)
	}
	return l.advance(p, r, drivenScales, drive)
}

// drivenScales sets each variable's next scale.
func drivenScales(all []series, state, scales []float64) {
	for j := range all {
		s := &all[j]
		own := state[s.at:s.end]
		x := s.scale[gain] * (own[slow] + own[fast] + s.scale[share]*state[0])
		if len(own) > leaning {
			x += own[leaning]
		}
		if excess := x - s.scale[knee]; excess > 0 {
			x = s.scale[knee] + excess/(1+s.scale[bend]*excess)
		}
		scales[j] = s.scale[level] + x
	}
	fastmath.ExpAll(scales)
	for j, scale := range scales {
		if floor := all[j].mean.floor(); scale < floor {
			scales[j] = floor
		}
	}
}

// drive updates the state with one row. A gap, and a small error when the scale
// is already at its floor, count for nothing.
func drive(p []float64, all []series, state, errors, scales []float64) {
	p = p[:rates]
	var meanU, meanV, heeding float64
	for j := range all {
		s, e := &all[j], errors[j]
		u := (p[dof]+1)*e*e/(p[dof]*scales[j]*scales[j]+e*e) - 1
		v := math.Copysign(u+1, -e)
		if math.IsNaN(u) || scales[j] == s.mean.floor() && u < 0 {
			u, v = 0, 0
		}
		own, apart := state[s.at:s.end], 1-s.scale[share]
		own[slow] = p[slowDecay]*own[slow] + (p[slowOwn]+apart*p[slowCommon])*u
		own[fast] = p[fastDecay]*own[fast] + p[fastOwn]*u + p[fastSign]*v
		if len(own) > leaning { // it decays as common does, so it can hold what stands in for that
			standIn := s.scale[gain] * apart * (p[commonScore]*u + p[commonSign]*v)
			own[leaning] = p[commonDecay]*own[leaning] + s.scale[lean]*v + standIn
		}
		meanU += s.scale[share] * u
		meanV += s.scale[share] * v
		heeding += s.scale[share]
	}
	if heeding > 0 {
		meanU, meanV = meanU/heeding, meanV/heeding
	}
	state[0] = p[commonDecay]*state[0] + p[commonScore]*meanU + p[commonSign]*meanV
	for j := range all {
		state[all[j].at+slow] += all[j].scale[share] * p[slowCommon] * meanU
	}
}

// Fit implements sdk.Filter.
func (volatility) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	const enoughCells, enoughVariables = 50000, 40
	d := len(sequences[0])
	all := make([]series, d)
	parallel.Each(d, func(j int) {
		all[j] = series{mean: fitMean(sequences, j, o.Int("order")), scale: make([]float64, ownParameters)}
	})
	rows := sample(sequences, 20000)
	whole := newTrack(all, rows, num.Indices(d))
	whole.level()
	lively := slices.DeleteFunc(num.Indices(d), whole.still)
	if len(lively) == 0 {
		lively = num.Indices(d)
	}
	if len(lively) < d { // the others keep a gain and a share of 0
		whole = newTrack(all, rows, lively)
	}
	for _, s := range whole.all {
		s.scale[gain], s.scale[share] = 1, 1
	}

	some := make([]int, min(len(lively), enoughVariables))
	for k := range some {
		some[k] = lively[k*len(lively)/len(some)]
	}
	part := newTrack(all, sample(sequences, enoughCells/len(some)), some)
	start := make([]float64, coordinates)
	// A scale that keeps still must not hold the pooled rates back.
	part.weigh(decodePooled(start), decodeTrial(start), gain, stillOrNot)
	tolerance := max(0.1, 2e-5*num.Sum(part.counts))
	best, _ := num.Mode(func(v []float64) float64 {
		losses, _, _ := part.run(decodePooled(v), decodeTrial(v))
		return num.Sum(losses) + num.Dot(v, v)/2
	}, start, tolerance)
	p, found := decodePooled(best), decodeTrial(best)
	for _, s := range whole.all {
		s.scale[level] += found.shift
	}
	found.shift = 0
	whole.centre(p, found)
	if len(lively) > 1 {
		whole.weigh(p, found, share, shares)
	}
	whole.weigh(p, found, lean, leans)
	whole.weigh(p, found, gain, gains)
	whole.levelOff(p, found)
	return join(append(p, ownParameters, ownStates), all), nil
}

// The priors of a variable's own parameters. Their tails are long enough for a scale
// that plainly keeps still, or swings twice as far as the others.
var (
	gains      = grid{[]float64{0, 0.4, 0.75, 1, 1.3, 1.7, 2.3}, []float64{-7, -6, -2, 0, -2, -7, -11}}
	stillOrNot = grid{[]float64{0, 1}, []float64{-7, 0}}
	shares     = grid{[]float64{0, 0.5, 1}, []float64{-1, -1, 0}}
	leans      = grid{[]float64{-0.03, -0.012, 0, 0.012, 0.03}, []float64{-2.5, -0.7, 0, -0.7, -2.5}}
)

// The coordinates of the search, after those of the pooled parameters.
const (
	levelShift = rates + iota
	errorDof
	errorScale
	coordinates
)

func decodeTrial(v []float64) trial {
	return trial{
		shift: v[levelShift], nu: 2 + math.Exp(min(1.5+v[errorDof], 4)), scale: math.Exp(v[errorScale] / 4),
	}
}

// decodePooled maps coordinates with standard normal priors to the pooled parameters.
// The likelihood is nearly flat where one part can stand in for another, and without
// the priors a refit would land anywhere along there.
func decodePooled(v []float64) []float64 {
	const slowest, strongest = 0.9995, 0.4
	p := make([]float64, rates)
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
