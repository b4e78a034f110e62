package filters

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Volatility is a score-driven scale (Harvey's Beta-t-EGARCH) in three parts:
//
//	log σ = level + gain·(slow + fast + common).
//
// With e the standardised error, u = (ν+1)·e²/(ν+e²) − 1 is the score of a t,
// and v = −sign(e)·(u+1). Each part decays at its own rate and adds multiples
// of u, v or their means over the variables. u is bounded, so one jump cannot
// blow the scale up. The rates are pooled over the variables; each has its own
// level and gain.
type Volatility struct{}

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

// A variable's parameters are {level, gain}, and its state is {slow, fast}.
// The state begins with common.
var volatilityLayout = layout{sharedParams: pooled, params: 2, sharedState: 1, state: 2}

// Info implements sdk.Family.
func (Volatility) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "volatility", Version: "1", Options: []sdk.Option{orderOption(12)},
		Summary: "autoregressive mean, and a score-driven scale with slow, fast and cross-series parts",
	}
}

// Start implements sdk.Filter.
func (Volatility) Start(p sdk.Params) ([]float64, error) { return volatilityLayout.start(p) }

// Advance implements sdk.Filter.
func (Volatility) Advance(p sdk.Params, r *sdk.Run) error {
	return volatilityLayout.advance(p, r, drivenScales, func(all []series, state, errors, scales []float64) {
		drive(p, all, state, errors, scales)
	})
}

// drivenScales sets each variable's next scale.
func drivenScales(all []series, state, scales []float64) {
	const ceiling = 1e12
	for j := range all {
		s := &all[j]
		scales[j] = s.scale[0] + s.scale[1]*(state[0]+state[s.at]+state[s.at+1])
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
		meanU, meanV = meanU+u, meanV+v
	}
	meanU, meanV = meanU/float64(len(all)), meanV/float64(len(all))
	state[0] = p[commonDecay]*state[0] + p[commonScore]*meanU + p[commonSign]*meanV
	for j := range all {
		state[all[j].at] += p[slowCommon] * meanU
	}
}

// Fit implements sdk.Filter.
func (Volatility) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	const enoughCells, enoughVariables = 50000, 40
	d := len(sequences[0])
	all := make([]series, d)
	parallel.Each(d, func(j int) { all[j] = series{mean: fitMean(sequences, j, o.Int("order")), scale: []float64{0, 1}} })
	whole := newTrack(all, sample(sequences, 20000), num.Indices(d))
	whole.level()

	some := make([]int, min(d, enoughVariables))
	for k := range some {
		some[k] = k * d / len(some)
	}
	part := newTrack(all, sample(sequences, enoughCells/len(some)), some)
	best, _ := num.Descend(func(v []float64) float64 { return part.loss(decodePooled(v), v[pooled]/4) },
		[]float64{
			dof: 1.5, slowDecay: 4.5, fastDecay: 1.5, commonDecay: 2, slowOwn: -3, fastOwn: -2, commonScore: -2.5, pooled: 0,
		}, 5e-4)
	p := decodePooled(best)
	for j := range all {
		all[j].scale[0] += best[pooled] / 4
	}
	whole.chooseGains(p)
	for _, s := range all {
		p = slices.Concat(p, s.mean, s.scale)
	}
	return p, nil
}

func decodePooled(v []float64) []float64 {
	p := make([]float64, pooled)
	p[dof] = 2 + math.Exp(min(v[dof], 4))
	for _, k := range []int{slowDecay, fastDecay, commonDecay} {
		p[k] = num.Logistic(v[k], 0, 0.9995)
	}
	for _, k := range []int{slowOwn, fastOwn, commonScore} {
		p[k] = num.Logistic(v[k], 0, 0.4)
	}
	p[slowCommon] = p[slowOwn] * math.Tanh(v[slowCommon])
	p[fastSign] = 0.1 * math.Tanh(v[fastSign]/3)
	p[commonSign] = 0.1 * math.Tanh(v[commonSign]/3)
	return p
}
