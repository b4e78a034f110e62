package marginals

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// returnsFamily is a skewed t whose far tails fall no faster than the inverse cube, as those of
// prices do. Its Params are {median, scale, skew, ν}, and
//
//	x = median + scale·(t + skew·(√(1 + t²) − 1)),
//
// where t is Student's, but generalised Pareto in the last half percent on either side.
//
// A few years of returns hold no crash. Fitted to them, an index would have a thinner tail
// than its stocks, and a stress scenario that is rare for it would be absurd for them.
type returnsFamily struct{}

// The far tails begin at the normal score of 99.5%.
const crashScore, crashIndex = 2.5758293035489004, 3

// Info implements sdk.Family.
func (returnsFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "returns", Version: "1",
		Summary: "a skewed Student's t, with tails heavy enough for crashes",
	}
}

// Fit implements sdk.Marginal. It fits the t, as the far tails hold too few values to tell.
func (returnsFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	s := newSorted(x)
	defer s.release()
	values, weights := s.summary()
	median, unit := s.x[len(x)/2], s.spread()
	floor := num.Resolution(x) / 2
	decode := func(v []float64) sdk.Params {
		return sdk.Params{
			median + unit*v[0], max(unit*math.Exp(v[1]-0.1), floor), 0.8 * math.Tanh(v[2]/4),
			1 / num.Logistic(v[3]-1.5, 1.0/mostNu, 1/leastNu),
		}
	}
	best, _ := num.Mode(func(v []float64) float64 {
		p := decode(v)
		loss := math.Log(p[1]/unit) - num.StudentConstant(p[3])
		for i, value := range values {
			t, slope := unbend((value-p[0])/p[1], p[2])
			loss += weights[i] * ((p[3]+1)/2*fastmath.Log(1+t*t/p[3]) + fastmath.Log(slope))
		}
		return float64(len(x))*loss + num.Dot(v, v)/2
	}, make([]float64, 4), 0.02)
	p := decode(best)
	p[3] = num.RoundNu(p[3])
	return p, nil
}

// unbend solves u = t + skew·(√(1 + t²) − 1), and returns du/dt too.
func unbend(u, skew float64) (t, slope float64) {
	u = min(max(u+skew, -1e150), 1e150)
	t = (u - skew*math.Sqrt(u*u+1-skew*skew)) / (1 - skew*skew)
	return t, 1 + skew*t/math.Sqrt(1+t*t)
}

type bent struct {
	median, scale, skew float64
	t                   *num.Grafted
}

func newBent(p sdk.Params) (*bent, bool) {
	if len(p) != 4 || !(p[1] > 0 && math.Abs(p[2]) <= 0.8 && p[3] >= 1 && p[3] <= 1000) {
		return nil, false
	}
	return &bent{p[0], p[1], p[2], num.NewGrafted(p[3], crashScore, crashIndex)}, true
}

func (b *bent) logDensity(x float64) float64 {
	t, slope := unbend((x-b.median)/b.scale, b.skew)
	return b.t.LogDensity(t) - fastmath.Log(b.scale*slope)
}

func (b *bent) score(x float64) float64 {
	t, _ := unbend((x-b.median)/b.scale, b.skew)
	return b.t.Score(t)
}

// LogDensity implements sdk.Marginal.
func (returnsFamily) LogDensity(p sdk.Params, x, out []float64) error {
	return apply(newBent, (*bent).logDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (returnsFamily) Normalize(p sdk.Params, x, z []float64) error {
	return apply(newBent, (*bent).score, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (returnsFamily) Invert(p sdk.Params, z, x []float64) error {
	b, ok := newBent(p)
	if !ok {
		return sdk.ErrParams
	}
	for i, score := range z {
		x[i] = b.t.Value(score)
	}
	for i, t := range x[:len(z)] { // apart, the roots overlap
		x[i] = b.median + b.scale*(t+b.skew*(math.Sqrt(1+t*t)-1))
	}
	return nil
}
