package factor

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// sampler draws the gaps of rows from a belief. A cell's noise is its ε. The factors need
// further numbers, which come from a generator that the row's noise seeds.
//
// Alternatives for one step take their weightiest numbers from a shifted lattice instead.
// Each is still an exact draw, and together they cover the tail more evenly.
type sampler struct {
	*belief
	source *rand.PCG
	random *rand.Rand
	// bare says that the rows have no ties, and want nothing but the draws.
	bare bool
	// uniform holds the row's weightiest numbers.
	uniform [len(strides)]float64
	// given is the market's posterior, and root the Cholesky factor of the covariance, once a cell has been seen.
	given                 posterior
	root, normals, common []float64
}

// strides are those of the lattice: for the market, its regime, W and two more factors.
// They are the fractional parts of the golden ratio, √2, √3, √7 and √11.
var strides = [...]float64{
	0.6180339887498949, 0.41421356237309515, 0.7320508075688772, 0.6457513110645907, 0.3166247903553998,
}

const (
	forMarket = iota
	forRegime
	forMixing
	forFactors
)

func newSampler(b *belief, r *sdk.Rows) *sampler {
	s := &sampler{belief: b, source: &rand.PCG{}}
	s.random = rand.New(s.source)
	s.bare = r.Ratio == nil && r.Innovation == nil &&
		!slices.ContainsFunc(r.Ties, func(t sdk.Ties) bool { return !t.None() })
	s.root = make([]float64, len(b.covariance))
	s.normals = make([]float64, len(b.mean))
	s.common = make([]float64, len(b.Units))
	return s
}

// ready follows any change of the belief.
func (s *sampler) ready() {
	if s.seen == 0 {
		s.given = posterior{regimes: s.prior}
		num.Fill(s.given.spreads[:], s.Nu*s.noise)
		return
	}
	s.given = s.posterior()
	copy(s.root, s.covariance)
	num.Cholesky(s.root, len(s.normals))
}

// draw fills the gaps of row i.
func (s *sampler) draw(r *sdk.Rows, i int, gaps []int) {
	s.source.Seed(math.Float64bits(r.Noise[gaps[0]][i]), math.Float64bits(r.Noise[gaps[len(gaps)-1]][i]))
	for k, u := range s.uniform {
		if r.Frozen && u > 0 {
			u += strides[k]
			s.uniform[k] = u - math.Floor(u)
		} else {
			s.uniform[k] = s.random.Float64()
		}
	}
	market, deviation := s.market()
	floats.ScaleTo(s.common, market, s.loadings[0])
	s.addFactors(market, deviation)

	for _, j := range gaps {
		y := s.common[j] + deviation*r.Noise[j][i]
		r.Z[j][i] = s.margins[j].Score(y * s.units[j])
	}
	if s.bare {
		return
	}
	for _, j := range gaps {
		r.Z[j][i] = r.Ties[j].Snap(i, r.Z[j][i])
		r.Set(j, i, 0, r.Noise[j][i])
	}
}

// market draws m and √(W·h₀).
func (s *sampler) market() (market, deviation float64) {
	all, c := &s.given.regimes, 0
	for u := s.uniform[forRegime]; c < len(all)-1 && u > all[c].weight; c++ {
		u -= all[c].weight
	}
	deviation = math.Sqrt(s.given.spreads[c] / s.chiSquared(s.dof()))
	return all[c].mean + deviation*math.Sqrt(all[c].variance)*num.Quantile(s.uniform[forMarket]), deviation
}

// chiSquared is Marsaglia and Tsang's method for two or more degrees of freedom. It nearly
// always accepts its first proposal, which is why it is not left to gonum: that one is
// from the lattice.
func (s *sampler) chiSquared(dof float64) float64 {
	shape := dof/2 - 1.0/3
	for x := num.Quantile(s.uniform[forMixing]); ; x = s.random.NormFloat64() {
		v := 1 + x/math.Sqrt(9*shape)
		v *= v * v
		u := s.random.Float64()
		if v > 0 && (u < 1-0.0331*x*x*x*x || fastmath.Log(u) < x*x/2+shape*(1-v+fastmath.Log(v))) {
			return 2 * shape * v
		}
	}
}

// addFactors draws the factors after the market, and adds their part to common.
func (s *sampler) addFactors(market, deviation float64) {
	count := len(s.normals)
	for k := range s.normals {
		if forFactors+k < len(s.uniform) {
			s.normals[k] = num.Quantile(s.uniform[forFactors+k])
		} else {
			s.normals[k] = s.random.NormFloat64()
		}
		factor := deviation * math.Sqrt(s.covariance[k*count+k]) * s.normals[k]
		if s.seen > 0 {
			factor = s.mean[k] - market*s.slope[k] + deviation*num.Dot(s.normals[:k+1], s.root[k*count:])
		}
		num.AddScaled(s.common, factor, s.loadings[1+k])
	}
}
