package factor

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// dynamics are the few parameters of a law beside its loadings.
type dynamics struct {
	// Nu is that of W.
	Nu float64 `json:"nu"`
	// From one regime to the next, log v grows by Spread and μ by Skew.
	Spread float64 `json:"spread"`
	Skew   float64 `json:"skew"`
	// Market, Noise and Factors move hₘ, h₀ and each other h.
	Market  motion `json:"market"`
	Noise   motion `json:"noise"`
	Factors motion `json:"factors"`
	// Leverage is how much more a fall of the market raises hₘ than a rise.
	Leverage float64 `json:"leverage"`
	// Momentum is the market's autocorrelation, as in stale or averaged prices. Held here,
	// it moves an asset and its hedge alike.
	Momentum float64 `json:"momentum"`
	// Drift moves δ.
	Drift motion `json:"drift"`
}

// motion takes a state s to Decay·s + Reaction·(a surprise of mean 0). Level is the
// scale when s is 0.
type motion struct {
	Level    float64 `json:"level,omitempty"`
	Decay    float64 `json:"decay"`
	Reaction float64 `json:"reaction"`
}

func (m motion) valid() bool { return within(m.Decay, 0, 1) && within(m.Reaction, 0, m.Decay) }

func (p *dynamics) valid() bool {
	return within(p.Nu, 2, 400) && within(p.Spread, 0, 3) && within(p.Skew, -3, 3) && within(p.Leverage, -1, 1) &&
		within(p.Momentum, -1, 1) && within(p.Market.Level, 1e-9, 1e9) && within(p.Noise.Level, 1e-9, 1e9) &&
		p.Market.valid() && p.Noise.valid() && p.Factors.valid() && p.Drift.valid()
}

// regime is one part of the market's mixture, or of its posterior.
type regime struct{ weight, mean, variance float64 }

// shares are the weights of the regimes, from the calmest to the wildest.
var shares = [...]float64{0.27, 0.5, 0.19, 0.035, 0.005}

type regimes [len(shares)]regime

// regimes returns a mixture of mean 0 and variance 1.
func (p *dynamics) regimes() (all regimes) {
	var centre, variance float64
	for c, share := range shares {
		centre += share * float64(c)
	}
	for c, share := range shares {
		step := float64(c) - centre
		all[c] = regime{share, p.Skew * step, math.Exp(p.Spread * step)}
		variance += share * (all[c].mean*all[c].mean + all[c].variance)
	}
	for c := range all {
		all[c].mean /= math.Sqrt(variance)
		all[c].variance /= variance
	}
	return all
}

// scales are the first part of a state. Each h is a multiple of its Level.
type scales []float64

// The places in scales.
const (
	lastMarket   = iota // the last m, standardised and bounded
	logMarket           // about log hₘ
	noiseExcess         // h₀ − 1
	factorExcess        // h − 1 for each factor after the market
)

func scalesFor(factors int) int { return factorExcess + factors - 1 }

// prior returns the next row's regimes, with variances in units of h₀.
func (p *dynamics) prior(standard regimes, s scales) regimes {
	variance := p.market(s)
	deviation, relative := math.Sqrt(variance), variance/p.noise(s)
	for c := range standard {
		standard[c].mean = (standard[c].mean + p.Momentum*s[lastMarket]) * deviation
		standard[c].variance *= relative
	}
	return standard
}

// market levels off at twice its Level. In a crash the filter has raised every scale
// already, and all that is left to rise is correlation.
func (p *dynamics) market(s scales) float64 {
	return p.Market.Level * fastmath.Exp(s[logMarket]/(1+max(s[logMarket], 0)/math.Ln2))
}

func (p *dynamics) noise(s scales) float64 { return p.Noise.Level * (1 + s[noiseExcess]) }

// total returns the sum of the variances of d variables, but for W. strengths holds each |bₖ|².
func (p *dynamics) total(s scales, strengths []float64, d int) float64 {
	others := float64(d) + num.Sum(strengths[1:]) + num.Dot(strengths[1:], s[factorExcess:])
	return strengths[0]*p.market(s) + p.noise(s)*others
}

// shock is a row along the loadings.
type shock struct {
	// along[k] is the length along bₖ of what the factors before k leave, and rest is the
	// squared length of what all of them leave.
	along []float64
	rest  float64
}

// step moves the scales past a row of d variables. strengths holds each |bₖ|². It
// returns the row's squared distance outside the market, in units of h₀, and the
// determinant of the factors' part of it.
//
// Each surprise is weighted as under t errors, so no single row takes a scale over.
func (p *dynamics) step(s scales, e shock, strengths []float64, d int) (distance, logDeterminant float64) {
	const marketNu = 10
	noise, excess := p.noise(s), s[factorExcess:]
	variance := strengths[0]*p.market(s) + noise
	distance = e.rest / noise
	determinant := 1.0
	for k := 1; k < len(strengths); k++ {
		stretch := 1 + strengths[k]*(1+excess[k-1])
		distance += e.along[k] * e.along[k] / (noise * stretch)
		determinant *= stretch
		if determinant > 1e200 {
			logDeterminant += math.Log(determinant)
			determinant = 1
		}
	}

	weight := (p.Nu + float64(d-1)) / (p.Nu + distance)
	for k := 1; k < len(strengths); k++ {
		own := strengths[k] * (1 + excess[k-1])
		inverse := 1 / (1 + own)
		surprise := own * inverse * (weight*e.along[k]*e.along[k]*inverse/noise - 1)
		excess[k-1] = p.Factors.Decay*excess[k-1] + p.Factors.Reaction*(1+excess[k-1])*surprise
	}
	if d > 1 {
		surprise := max(weight*(distance/float64(d-1)-1), -1)
		s[noiseExcess] = p.Noise.Decay*s[noiseExcess] + p.Noise.Reaction*(1+s[noiseExcess])*surprise
	}
	size := e.along[0] * e.along[0]
	size *= (marketNu + 1) / (marketNu*variance + size)
	fall := math.Copysign(math.Sqrt(size), -e.along[0])
	s[lastMarket] = -fall
	s[logMarket] = min(max(p.Market.Decay*s[logMarket]+p.Market.Reaction*(size-1)+p.Leverage*fall, -9), 9)
	return distance, logDeterminant + fastmath.Log(determinant)
}
