package filters

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// garch is GJR-GARCH(1,1), fitted to each variable under t errors:
//
//	σ²(t+1) = ω + (α + γ·[e < 0])·e² + β·σ²(t).
type garch struct{ quadratic }

// ewma is the same recursion with ω = γ = 0 and α = 1 − β, and nothing fitted.
type ewma struct{ quadratic }

var limitOption = sdk.Option{
	Name: "limit", Doc: "the scale stays below this many times the largest training error, and above the least " +
		"training scale over this", Default: 1.0, Min: 1, Max: 1e12,
}

// Info implements sdk.Family.
func (garch) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindFilter, Name: "garch", Version: "2", Summary: "GJR-GARCH(1,1) for each variable",
		Options: []sdk.Option{
			{Name: "asymmetric", Doc: "let falls raise the variance more than rises", Default: true}, orderOption(0),
			limitOption,
		}}
}

// Info implements sdk.Family.
func (ewma) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindFilter, Name: "ewma", Version: "2", Summary: "exponentially weighted moving variance",
		Options: []sdk.Option{
			{Name: "decay", Doc: "weight on the previous variance", Default: 0.94, Min: 0.01, Max: 1}, orderOption(0),
			limitOption,
		}}
}

// Fit implements sdk.Filter.
func (ewma) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	return fitEach(o, sequences, func(mean, int) []float64 {
		return []float64{alpha: 1 - o.Float("decay"), beta: o.Float("decay"), most: math.Inf(1)}
	}), nil
}

// Fit implements sdk.Filter.
func (garch) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	decode := func(v []float64) (p []float64, nu float64) {
		persistence := num.Logistic(v[1], 0, 0.9995)
		reaction, tilt := persistence*num.Logistic(v[2], 0, 1), 0.0
		if len(v) > 4 {
			tilt = math.Tanh(v[4])
		}
		return []float64{
			omega: math.Exp(v[0]) * (1 - persistence), alpha: reaction * (1 - tilt), gamma: 2 * reaction * tilt,
			beta: persistence - reaction, most: math.Inf(1),
		}, 2.05 + math.Exp(min(v[3], 5))
	}
	start := []float64{0, 3, -2.5, 1.5}
	if o.Bool("asymmetric") {
		start = append(start, 0)
	}
	return fitEach(o, sequences, func(m mean, j int) []float64 {
		var errors [][]float64
		for _, s := range sample(sequences, 8000) {
			errors = append(errors, m.errors(s[j]))
		}
		best, _ := num.Descend(func(v []float64) float64 {
			p, nu := decode(v)
			s, count := series{mean: m, scale: p}, 0.0
			variances, kernels := num.NewLogSum(), num.NewLogSum()
			for _, sequence := range errors {
				excess := 0.0
				for _, e := range sequence {
					if variance := s.variance(excess); !math.IsNaN(e) {
						variances.Add(variance)
						kernels.Add(1 + e*e/((nu-2)*variance))
						count++
					}
					excess = s.next(excess, e)
				}
			}
			return (variances.Total()+(nu+1)*kernels.Total())/(2*count) - num.StudentConstant(nu) + math.Log(1-2/nu)/2
		}, start, 1e-6)
		p, _ := decode(best)
		return p
	}), nil
}

func fitEach(o sdk.Options, sequences [][][]float64, scale func(m mean, j int) []float64) sdk.Params {
	all := make([]series, len(sequences[0]))
	parallel.Each(len(all), func(j int) {
		m := fitMean(sequences, j, o.Int("order"))
		all[j] = series{mean: m, scale: scale(m, j)}
		all[j].setRange(sequences, j, o.Float("limit"))
	})
	return join(nil, all)
}

// quadratic runs the recursion. A variable's state is σ² − 1.
//
// Whether such a recursion is stable depends on the tails of the marginal, which a filter does not know, and
// an ewma never is: its log variance is a random walk. So the variance has a range.
type quadratic struct{}

// A variable's parameters.
const (
	omega = iota
	alpha
	gamma
	beta
	least
	most
	quadraticParameters
)

var quadraticLayout = layout{params: quadraticParameters, state: 1}

// setRange sets it from the least variance and the largest error of variable j, so that it binds in no training row.
func (s *series) setRange(sequences [][][]float64, j int, limit float64) {
	lowest, highest := 1.0, 1.0
	for _, sequence := range sequences {
		excess := 0.0
		for _, e := range s.mean.errors(sequence[j]) {
			excess = s.next(excess, e)
			lowest = min(lowest, 1+excess)
			highest = max(highest, 1+excess)
			if e*e > highest {
				highest = e * e
			}
		}
	}
	s.scale[least], s.scale[most] = lowest/(limit*limit), highest*limit*limit
}

func (s *series) variance(excess float64) float64 {
	if floor := s.mean.floor() * s.mean.floor(); 1+excess < floor {
		return floor
	}
	return 1 + excess
}

func (s *series) next(excess, e float64) float64 {
	p := s.scale[:quadraticParameters]
	variance := p[omega] + p[beta]*(1+excess)
	if math.IsNaN(e) {
		variance += (p[alpha] + p[gamma]/2) * (1 + excess)
	} else {
		fall := (e - math.Abs(e)) / 2
		variance += p[alpha]*e*e + p[gamma]*fall*fall
	}
	switch {
	case variance < p[least]:
		return p[least] - 1
	case variance > p[most]:
		return p[most] - 1
	}
	return variance - 1
}

// Start implements sdk.Filter.
func (quadratic) Start(p sdk.Params) ([]float64, error) { return quadraticLayout.start(p) }

// Advance implements sdk.Filter.
func (quadratic) Advance(p sdk.Params, r *sdk.Run) error {
	return quadraticLayout.advance(p, r,
		func(all []series, state, scales []float64) {
			for j := range all {
				scales[j] = math.Sqrt(all[j].variance(state[all[j].at]))
			}
		},
		func(_ []float64, all []series, state, errors, _ []float64) {
			for j := range all {
				state[all[j].at] = all[j].next(state[all[j].at], errors[j])
			}
		})
}
