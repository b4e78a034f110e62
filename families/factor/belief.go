package factor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	// A variable's y times its unit has its margin.
	margins []margin
	units   []float64

	seen int
	// Given the market m, the other factors have this covariance, and the mean
	// mean − m·slope.
	covariance, mean, slope []float64
	// Whitened, the cells seen are w = m·a + noise, and these are a·a, a·w and w·w.
	aa, aw, ww float64

	// gain is that of the variable that was last predicted, and row is room for as many numbers.
	row, gain []float64
}

func newBelief(l *law) *belief {
	k := len(l.Loadings) - 1
	return &belief{
		law: l, standard: l.regimes(),
		loadings:   append(num.Columns(l.Drifting, len(l.Units)), l.Loadings[l.Drifting:]...),
		margins:    slices.Repeat([]margin{l.table}, len(l.Units)),
		units:      slices.Clone(l.Units),
		covariance: make([]float64, k*k), mean: make([]float64, k), slope: make([]float64, k),
		row: make([]float64, k), gain: make([]float64, k),
	}
}

// reset forgets all cells.
func (b *belief) reset(state []float64) {
	s, drift := b.split(state)
	for k, moved := range b.loadings[:b.Drifting] {
		floats.AddTo(moved, b.Loadings[k], drift[k*len(moved):][:len(moved)])
	}
	b.noise = b.dynamics.noise(s)
	b.prior = b.dynamics.prior(b.standard, s)
	if b.Copula {
		b.standardize(s)
	}
	if b.seen > 0 {
		clear(b.covariance)
		clear(b.mean)
		clear(b.slope)
	}
	b.seen = 0
	b.aa, b.aw, b.ww = 0, 0, 0
	for k, excess := range s[factorExcess:] {
		b.covariance[k*len(b.mean)+k] = 1 + excess
	}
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
	row := b.row
	for k := range row {
		row[k] = b.loadings[1+k][j]
	}
	num.Dots(b.gain, b.covariance, row)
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
		b.row[k] = -gain
	}
	num.AddOuter(b.covariance, b.row, b.gain)
	b.seen++
}

// score takes in the known cells of row i.
func (b *belief) score(r *sdk.Rows, i int) {
	wanted := r.Ratio != nil || r.Innovation != nil
	before := b.posterior()
	for k, j := range b.Order {
		z := r.Z[j][i]
		if math.IsNaN(z) {
			continue
		}
		own, unit := b.margins[j], b.units[j]
		f, dof := b.predict(j), b.dof()
		u := own.Value(z)
		b.observe(f, u/unit)
		if !wanted {
			continue
		}
		after := b.posterior()
		innovation := func(z float64) float64 { return before.innovation(f, dof, own.Value(z)/unit) }
		switch m, tied := r.Ties[j].Find(i, z); {
		case k < b.Given:
		case tied:
			r.Record(j, i, m, innovation(m.Low), innovation(m.High))
		default:
			constant := b.constants[b.seen-1] - fastmath.Log(b.noise*f.variance*unit*unit)/2
			ratio := constant + after.logEvidence - before.logEvidence - own.LogDensity(u)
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
	var scores [len(shares)]float64
	var lower, upper float64
	for c, r := range p.regimes {
		variance := (f.variance + f.slope*f.slope*r.variance) * p.spreads[c] / dof
		scores[c] = num.StudentScore((y-f.mean-f.slope*r.mean)/math.Sqrt(variance), dof)
		below, above := num.Tails(scores[c])
		lower += r.weight * below
		upper += r.weight * above
	}
	if min(lower, upper) < 1e-300 { // the widest regime is all that is left
		return scores[len(scores)-1]
	}
	return num.Score(lower, upper)
}
