package factor

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// belief is the posterior of a row's factors, given the cells seen so far. Within a
// regime the row is multivariate t, so a Kalman filter conditions it exactly. Variances
// are in units of W·h₀.
type belief struct {
	*law
	standard, prior regimes
	noise           float64
	// loadings holds each bₖ + δₖ.
	loadings [][]float64

	seen int
	// Given the market m, the other factors have this covariance, and the mean
	// mean − m·slope.
	covariance, mean, slope []float64
	// Whitened, the cells seen are w = m·a + noise, and these are a·a, a·w and w·w.
	aa, aw, ww float64

	// root is the Cholesky factor of covariance, once a cell has been seen.
	root                 []float64
	gain, shocks, common []float64
	source               *rand.PCG
	random               *rand.Rand
}

func newBelief(l *law) *belief {
	k := len(l.Loadings) - 1
	b := &belief{
		law: l, standard: l.regimes(), source: &rand.PCG{},
		covariance: make([]float64, k*k), root: make([]float64, k*k),
		mean: make([]float64, k), slope: make([]float64, k), gain: make([]float64, k), shocks: make([]float64, k),
	}
	b.loadings = append(num.Columns(l.Drifting, len(l.Units)), l.Loadings[l.Drifting:]...)
	b.common = make([]float64, len(l.Units))
	b.random = rand.New(b.source)
	return b
}

// reset forgets all cells.
func (b *belief) reset(state []float64) {
	s, drift := b.split(state)
	for k, moved := range b.loadings[:b.Drifting] {
		floats.AddTo(moved, b.Loadings[k], drift[k*len(moved):][:len(moved)])
	}
	b.noise = b.dynamics.noise(s)
	b.prior = b.standard.scaled(b.market(s), b.noise)
	if b.seen > 0 {
		clear(b.covariance)
		clear(b.mean)
		clear(b.slope)
	}
	b.seen = 0
	b.aa, b.aw, b.ww = 0, 0, 0
	for k, excess := range s[2:] {
		b.covariance[k*len(b.mean)+k] = 1 + excess
	}
}

// scaled returns the regimes of a market with the given variance, in units of noise.
func (all regimes) scaled(variance, noise float64) regimes {
	deviation := math.Sqrt(variance)
	for c := range all {
		all[c].mean *= deviation
		all[c].variance *= variance / noise
	}
	return all
}

// posterior is the market's law given some cells. Within each regime, W·h₀ is
// spreads/χ², with ν + (cells seen) degrees of freedom.
type posterior struct {
	regimes
	spreads [len(shares)]float64
	// logEvidence is the log density of the whitened cells, less normalizer's part.
	logEvidence float64
}

// update returns the posterior after cells with the given sums. dof counts them too, and
// base is ν·h₀.
func (all *regimes) update(aa, aw, ww, base, dof float64) (p posterior) {
	var logs [len(shares)]float64
	for c, r := range all {
		miss := aw - r.mean*aa
		kept := 1 / (1 + r.variance*aa)
		variance := r.variance * kept
		p.regimes[c] = regime{r.weight * math.Sqrt(kept), r.mean + variance*miss, variance}
		p.spreads[c] = base + max(ww-r.mean*(aw+miss)-variance*miss*miss, 0)
		logs[c] = -dof / 2 * fastmath.Log(p.spreads[c]/base)
	}
	most, total := max(logs[0], logs[1], logs[2], logs[3], logs[4]), 0.0
	for c := range logs {
		p.regimes[c].weight *= fastmath.Exp(logs[c] - most)
		total += p.regimes[c].weight
	}
	for c := range logs {
		p.regimes[c].weight /= total
	}
	p.logEvidence = most + fastmath.Log(total)
	return p
}

// normalizer is the log of the constant of an n-variate t density with unit scale.
func normalizer(nu float64, n int) float64 {
	whole, _ := math.Lgamma((nu + float64(n)) / 2)
	alone, _ := math.Lgamma(nu / 2)
	return whole - alone - float64(n)/2*math.Log(nu*math.Pi)
}

func (b *belief) dof() float64 { return b.Nu + float64(b.seen) }

func (b *belief) posterior() posterior {
	return b.prior.update(b.aa, b.aw, b.ww, b.Nu*b.noise, b.dof())
}

// forecast says that a cell is mean + m·slope + √(W·h₀·variance)·(standard normal).
type forecast struct{ mean, slope, variance float64 }

// predict returns the forecast of variable j, and readies observe.
func (b *belief) predict(j int) forecast {
	row := b.shocks
	for k := range row {
		row[k] = b.loadings[1+k][j]
	}
	for k := range b.gain {
		b.gain[k] = num.Dot(row, b.covariance[k*len(row):])
	}
	return forecast{
		mean:     num.Dot(row, b.mean),
		slope:    b.loadings[0][j] - num.Dot(row, b.slope),
		variance: 1 + num.Dot(row, b.gain),
	}
}

// observe takes in the value of the cell that was last predicted.
func (b *belief) observe(f forecast, y float64) {
	miss, precision := y-f.mean, 1/f.variance
	b.aa += f.slope * f.slope * precision
	b.aw += f.slope * miss * precision
	b.ww += miss * miss * precision
	for k, gain := range b.gain {
		gain *= precision
		b.mean[k] += gain * miss
		b.slope[k] += gain * f.slope
		floats.AddScaled(b.covariance[k*len(b.gain):][:len(b.gain)], -gain, b.gain)
	}
	b.seen++
}

// score takes in the known cells of row i, whose values are in y.
func (b *belief) score(r *sdk.Rows, i int, y []float64) {
	wanted := r.Ratio != nil || r.Innovation != nil
	before := b.posterior()
	for k, j := range b.Order {
		z := r.Z[j][i]
		if math.IsNaN(z) {
			continue
		}
		f, dof := b.predict(j), b.dof()
		b.observe(f, y[j])
		if !wanted {
			continue
		}
		after := b.posterior()
		innovation := func(z float64) float64 { return before.innovation(f, dof, b.table.Value(z)/b.Units[j]) }
		switch m, tied := r.Ties[j].Find(i, z); {
		case k < b.Given:
		case tied:
			r.Record(j, i, m, innovation(m.Low), innovation(m.High))
		default:
			constant := b.constants[b.seen-1] - fastmath.Log(b.noise*f.variance*b.Units[j]*b.Units[j])/2
			ratio := constant + after.logEvidence - before.logEvidence - b.table.LogDensity(y[j]*b.Units[j])
			if r.Innovation != nil {
				z = innovation(z)
			}
			r.Set(j, i, ratio, z)
		}
		before = after
	}
}

// innovation is Φ⁻¹ of a cell's distribution function at y.
func (p *posterior) innovation(f forecast, dof, y float64) float64 {
	const manyDegrees = 200 // from here on, neighbouring t differ too little for a table each
	nu := dof
	if dof > manyDegrees {
		nu = num.RoundNu(dof)
	}
	table := num.NewStudent(nu)
	var scores [len(shares)]float64
	var lower, upper float64
	for c, r := range p.regimes {
		variance := (f.variance + f.slope*f.slope*r.variance) * p.spreads[c] / dof
		scores[c] = table.Score((y - f.mean - f.slope*r.mean) / math.Sqrt(variance))
		lower += r.weight * num.Phi(scores[c])
		upper += r.weight * num.Phi(-scores[c])
	}
	if min(lower, upper) < 1e-300 { // the widest regime is all that is left
		return scores[len(scores)-1]
	}
	return num.Score(lower, upper)
}

// draw fills the gaps of row i, in r and in y. A cell's noise is its ε. The factors
// need further numbers, and take them from a generator that the row's noise seeds.
func (b *belief) draw(r *sdk.Rows, i int, gaps []int, y []float64) {
	b.source.Seed(math.Float64bits(r.Noise[gaps[0]][i]), math.Float64bits(r.Noise[gaps[len(gaps)-1]][i]))
	market, deviation := b.drawFactors()
	floats.ScaleTo(b.common, market, b.loadings[0])
	for k, factor := range b.shocks {
		floats.AddScaled(b.common, factor, b.loadings[1+k])
	}
	for _, j := range gaps {
		noise := r.Noise[j][i]
		y[j] = b.common[j] + deviation*noise
		z := b.table.Score(y[j] * b.Units[j])
		if m, tied := r.Ties[j].Find(i, z); tied {
			z = m.Mid
			y[j] = b.table.Value(z) / b.Units[j]
		}
		r.Z[j][i] = z
		r.Set(j, i, 0, noise)
	}
}

// drawFactors returns the market and √(W·h₀), and puts the other factors in shocks.
func (b *belief) drawFactors() (market, deviation float64) {
	all, c := &b.prior, 0
	var p posterior
	if b.seen > 0 {
		p = b.posterior()
		all = &p.regimes
	}
	for u := b.random.Float64(); c < len(all)-1 && u > all[c].weight; c++ {
		u -= all[c].weight
	}
	spread := max(p.spreads[c], b.Nu*b.noise)
	deviation = math.Sqrt(spread / distuv.ChiSquared{K: b.dof(), Src: b.source}.Rand())
	market = all[c].mean + deviation*math.Sqrt(all[c].variance)*b.random.NormFloat64()

	count := len(b.shocks)
	for k := range b.gain {
		b.gain[k] = deviation * b.random.NormFloat64()
	}
	if b.seen == 0 {
		for k, w := range b.gain {
			b.shocks[k] = w * math.Sqrt(b.covariance[k*count+k])
		}
		return market, deviation
	}
	copy(b.root, b.covariance)
	num.Cholesky(b.root, count)
	for k := range b.shocks {
		b.shocks[k] = b.mean[k] - market*b.slope[k] + num.Dot(b.gain[:k+1], b.root[k*count:])
	}
	return market, deviation
}
