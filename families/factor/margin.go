package factor

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// margin is the law of one variable's value in a row, which links that to its normal score.
type margin interface {
	Score(u float64) float64
	Value(z float64) float64
	LogDensity(u float64) float64
}

// mixture is the margin of u = r·m + √(W·(1 − r²))·ε, for a standard market m: a t in each regime.
//
// Its score is a cubic in each of some equal cells of u/(knee + |u|). Beyond them z² is linear in
// log |u|, as it is in any tail that falls as a power. Value and LogDensity are those of that
// very curve, so draws and densities agree however coarse the cells are.
type mixture struct {
	cubics    [cells]cubic
	low, high powerTail
}

const (
	cells = 64
	knee  = 3
	// The cells cover ±edge in u, and ±reach in u/(knee + |u|).
	edge      = 27.0
	reach     = edge / (knee + edge)
	cellWidth = 2 * reach / cells
)

// cubic holds the coefficients of a polynomial on [0, 1], the constant first.
type cubic [4]float64

func (c *cubic) at(t float64) float64    { return c[0] + t*(c[1]+t*(c[2]+t*c[3])) }
func (c *cubic) slope(t float64) float64 { return c[1] + t*(2*c[2]+3*t*c[3]) }

// powerTail says that z² = start² + growth·log(|u|/edge).
type powerTail struct{ start, growth float64 }

// place returns where u lies, in cells from the first, and the derivative of that.
func place(u float64) (at, slope float64) {
	inverse := 1 / (knee + math.Abs(u))
	return u*inverse*(1/cellWidth) + cells/2, knee / cellWidth * inverse * inverse
}

// valueAt is the inverse of place.
func valueAt(at float64) float64 {
	squeezed := (at - cells/2) * cellWidth
	return knee * squeezed / (1 - math.Abs(squeezed))
}

// newMixture returns the margin of a variable in which the market has the weight r.
func newMixture(standard regimes, t *num.Student, r float64) *mixture {
	var scores, slopes [cells + 1]float64
	for i := range scores {
		u := valueAt(float64(i))
		var lower, upper, density float64
		for _, c := range standard {
			scale := math.Sqrt(r*r*c.variance + 1 - r*r)
			y := (u - r*c.mean) / scale
			below, above := num.Tails(t.Score(y))
			lower += c.weight * below
			upper += c.weight * above
			density += c.weight * fastmath.Exp(t.LogDensity(y)) / scale
		}
		_, stretch := place(u)
		scores[i] = num.Score(lower, upper)
		slopes[i] = density / fastmath.Exp(num.LogNormal(scores[i])) / stretch
	}
	m := &mixture{}
	for i := range m.cubics {
		rise := scores[i+1] - scores[i]
		m.cubics[i] = cubic{scores[i], slopes[i], 3*rise - 2*slopes[i] - slopes[i+1], slopes[i] + slopes[i+1] - 2*rise}
	}
	_, stretch := place(edge)
	m.low = powerTail{scores[0], -2 * scores[0] * slopes[0] * stretch * edge}
	m.high = powerTail{scores[cells], 2 * scores[cells] * slopes[cells] * stretch * edge}
	return m
}

// tail returns that on the side of x.
func (m *mixture) tail(x float64) powerTail {
	if x < 0 {
		return m.low
	}
	return m.high
}

// Score returns the normal score of u.
func (m *mixture) Score(u float64) float64 {
	if at, _ := place(u); at >= 0 && at < cells {
		return m.cubics[int(at)].at(at - float64(int(at)))
	}
	t := m.tail(u)
	return math.Copysign(math.Sqrt(t.start*t.start+t.growth*math.Log(math.Abs(u)/edge)), u)
}

// LogDensity is the log density at u.
func (m *mixture) LogDensity(u float64) float64 {
	z := m.Score(u)
	if at, stretch := place(u); at >= 0 && at < cells {
		return num.LogNormal(z) + fastmath.Log(stretch*m.cubics[int(at)].slope(at-float64(int(at))))
	}
	return num.LogNormal(z) + math.Log(m.tail(u).growth/(2*z*u))
}

// Value returns the quantile whose normal score is z, up to about ±1e70.
func (m *mixture) Value(z float64) float64 {
	const newtonSteps, mostGrowth = 4, 160
	if z <= m.low.start || z >= m.high.start {
		t := m.tail(z)
		return math.Copysign(edge*math.Exp(min((z*z-t.start*t.start)/t.growth, mostGrowth)), z)
	}
	cell := 0
	for stride := cells / 2; stride > 0; stride /= 2 {
		if m.cubics[cell+stride][0] <= z {
			cell += stride
		}
	}
	c, t := &m.cubics[cell], 0.5
	for range newtonSteps {
		t -= (c.at(t) - z) / c.slope(t)
	}
	return valueAt(float64(cell) + t)
}

// shareSteps is the number of steps in which the market's share of a variance is tabulated, for each sign.
const shareSteps = 32

// mixtures holds a margin for each share r·|r|, from −1 to 1.
type mixtures [2*shareSteps + 1]*mixture

func (p *dynamics) mixtures() *mixtures {
	all, t := &mixtures{}, num.NewStudent(p.Nu)
	standard := p.regimes()
	for k := range all {
		share := float64(k)/shareSteps - 1
		all[k] = newMixture(standard, t, math.Copysign(math.Sqrt(math.Abs(share)), share))
	}
	return all
}

// standardize sets each variable's margin and unit to those of the next row, whose scales are s.
func (b *belief) standardize(s scales) {
	variances := b.units
	num.Fill(variances, 1)
	for k, excess := range s[factorExcess:] {
		for j, loading := range b.loadings[1+k][:len(variances)] {
			variances[j] += (1 + excess) * loading * loading
		}
	}
	// The last row's part of m counts as variance, so the scores are standard over all that it may have been.
	market := b.market(s) * (1 + b.Momentum*b.Momentum)
	for j, loading := range b.loadings[0] {
		signed := market * loading * math.Abs(loading)
		precision := 1 / (math.Abs(signed) + b.noise*variances[j])
		step := int((signed*precision+1)*shareSteps + 0.5)
		b.margins[j] = b.byShare[min(max(step, 0), 2*shareSteps)]
		b.units[j] = math.Sqrt(precision)
	}
}
