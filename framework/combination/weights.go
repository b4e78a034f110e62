package combination

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Weights are the shares of the members in a variable's quantiles. The model has the rest.
type Weights struct {
	Smoothing float64 `json:"smoothing"`
	Network   float64 `json:"network"`
}

func (w Weights) own() float64 { return 1 - w.Smoothing - w.Network }

func (w Weights) invalid() bool { return w.Smoothing < 0 || w.Network < 0 || w.own() <= 0 }

func (w Weights) scaled(factor float64) Weights {
	return Weights{factor * w.Smoothing, factor * w.Network}
}

// mix returns the model's weight in a cell, and the weighted sum of the members' quantiles.
func (w Weights) mix(o opinion) (own float64, rest quantiles) {
	own = 1
	add := func(weight float64, q *quantiles) {
		if q == nil {
			return
		}
		weight *= o.presence
		own -= weight
		for k, x := range q {
			rest[k] += weight * x
		}
	}
	add(w.Smoothing, o.smoothing)
	add(w.Network, o.network)
	return own, rest
}

// prior gives the first candidate, the model alone, a chance of its own: it may describe the data exactly. The
// others share the rest by a Dirichlet law, which favours a mixture to any one forecaster, and little of the network
// unless that has learned from enough values.
func prior(candidates []Weights, values int) []float64 {
	const exact, enough = 0.5, 1000
	const half = 0.05 // of the candidates' spacing
	p := make([]float64, len(candidates))
	for i, w := range candidates {
		p[i] = w.own() * (w.Network + half) * math.Sqrt(w.Smoothing+half) * math.Exp(-w.Network*enough/float64(values))
	}
	floats.Scale((1-exact)/num.Sum(p), p)
	p[0] += exact
	return p
}

// candidates returns the weights to try: all tenths that leave the model one, for its tails.
func (c *Combination) candidates() (all []Weights) {
	for smoothing := range 10 {
		for network := range 10 - smoothing {
			if (smoothing == 0 || c.smooths()) && (network == 0 || c.Network != nil) {
				all = append(all, Weights{float64(smoothing) / 10, float64(network) / 10})
			}
		}
	}
	return all
}

// record is how the candidates did on some series. Each series adds its losses over their mean, so that its
// size does not matter, times the number of its forecasts that do not overlap.
type record struct {
	losses    []float64
	forecasts float64
}

func (r *record) add(other record, share float64) {
	if other.losses == nil {
		return
	}
	if r.losses == nil {
		r.losses = make([]float64, len(other.losses))
	}
	num.AddScaled(r.losses, share, other.losses)
	r.forecasts += share * other.forecasts
}

// judge scores the candidates on the rehearsed rows of a series. Near steps count more, as their luck is less alike.
func (c *Combination) judge(candidates []Weights, s *series, support sdk.Support, r *Rehearsal) record {
	losses := make([]float64, len(candidates))
	for k, own := range r.own {
		first := r.Origins[k]
		for h, o := range c.opinions(s, first, first+r.Steps) {
			actual, q := s.y[s.places[first+h]], &own[c.Variables[s.member]][h]
			if math.IsNaN(actual) {
				continue
			}
			worth := 1 / math.Sqrt(float64(h+1))
			for i, w := range candidates {
				share, mixed := w.mix(o)
				for level := range mixed {
					mixed[level] = support.Nearest(mixed[level] + share*q[level])
				}
				losses[i] += worth * mixed.loss(actual)
			}
		}
	}
	if !(floats.Min(losses) > 0) || !num.Finite(losses) {
		return record{}
	}
	for i, w := range candidates { // so few paths add this much to the model's loss
		losses[i] /= 1 + w.own()*w.own()/Paths
	}
	forecasts := float64(r.Origins[len(r.own)-1]+r.Steps-r.Origins[0]) / float64(r.Steps)
	floats.Scale(forecasts*float64(len(losses))/num.Sum(losses), losses)
	return record{losses, forecasts}
}

// weigh returns each variable's posterior mean of the candidates. A candidate's likelihood is its loss to the
// power −n, as if its errors had the asymmetric Laplace law whose estimate is a quantile.
func weigh(candidates []Weights, prior []float64, records []record) []Weights {
	// A forecast is worth several errors, but the future is not quite like the past: however many there are, they
	// count for no more than most. The other variables lend as many.
	const errorsPerForecast, most = 10, 30
	var pooled record
	for _, r := range records {
		pooled.add(r, 1)
	}
	weights := make([]Weights, len(records))
	if pooled.losses == nil {
		return weights
	}
	for j, own := range records {
		lent := most / (most + pooled.forecasts - own.forecasts)
		var r record
		r.add(own, 1-lent)
		r.add(pooled, lent)
		n := errorsPerForecast * r.forecasts * most / (most + r.forecasts)
		posterior := make([]float64, len(prior))
		for i, p := range prior {
			posterior[i] = math.Log(p) - n*math.Log(r.losses[i])
		}
		total := floats.LogSumExp(posterior)
		for i, w := range candidates {
			w = w.scaled(math.Exp(posterior[i] - total))
			weights[j].Smoothing += w.Smoothing
			weights[j].Network += w.Network
		}
	}
	return weights
}

// Finding says how much each forecaster counts, on average over the variables.
func (c *Combination) Finding() string {
	var mean Weights
	for _, w := range c.Weights {
		mean.Smoothing += 100 * w.Smoothing / float64(len(c.Weights))
		mean.Network += 100 * w.Network / float64(len(c.Weights))
	}
	smoothing, network := math.Round(mean.Smoothing), math.Round(mean.Network)
	text := fmt.Sprintf("forecasts of up to %d steps are %.0f%% the model's", c.Reach, 100-smoothing-network)
	if c.smooths() {
		text += fmt.Sprintf(", %.0f%% exponential smoothing's", smoothing)
	}
	return text + fmt.Sprintf(" and %.0f%% a neural network's", network)
}
