package cointegration

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// mostVariables is the most wandering series among which every pair is tried.
const mostVariables = 500

// pair is the gap between the levels i and j of a table, in its own deviation, with its pull on each.
type pair struct {
	ends    [2]int
	weights [2]float64
	pulls   [2]float64
	// gain is in nats, beyond what each level's own reversion explains.
	gain float64
}

// Adapt implements sdk.Adapter. It ties the pair that gains most, for as long as one beats the luckiest of as many
// pairs of random walks, and joins two groups that were apart.
func (Filter) Adapt(_ sdk.Options, training *sdk.Training) (a sdk.Adapted, err error) {
	if len(training.Names) < 2 {
		return a, nil
	}
	t := newTable(training)
	count := len(t.variables)
	if count < 2 || count > mostVariables {
		return a, nil
	}
	t.measure()
	groups := num.Indices(count)
	var ties []tie
	for {
		best := t.best(groups)
		q := chance(best.gain) * float64(count*(count-1)/2)
		if !(q < 0.05) {
			break
		}
		for end, pull := range best.pulls {
			if pull > 0 {
				ties = append(ties, t.tie(best, end))
				a.Edges = append(a.Edges, t.edge(best, end, q, training.Names))
			}
		}
		joined := groups[best.ends[1]]
		for k, group := range groups {
			if group == joined {
				groups[k] = groups[best.ends[0]]
			}
		}
	}
	if ties == nil {
		return a, nil
	}
	a.Variables, a.Params = encode(ties, training)
	a.Findings = []sdk.Finding{{What: "levels that move together", Variables: a.Variables}}
	return a, nil
}

// chance returns how often two independent random walks gain as much. A test holds it to simulated ones.
func chance(gain float64) float64 { return math.Exp(1 - gain) }

// best returns the pair from different groups that gains most.
func (t *table) best(groups []int) (best pair) {
	// A level that reverts by itself makes any of its gaps revert. Dickey and Fuller's test says from what gain it does.
	const ownPrice = 2.5
	own := make([]float64, len(groups))
	for i := range own {
		own[i] = max(t.gain(math.Pow(min(t.ofBoth(i, i), 0), 2)/t.ofResiduals(i, i))-ownPrice, 0)
	}
	for i, group := range groups {
		for j, other := range groups[:i] {
			if group == other {
				continue
			}
			p := t.weigh(i, j)
			for end, pull := range p.pulls {
				if pull > 0 {
					p.gain -= own[p.ends[end]]
				}
			}
			if p.gain > best.gain {
				best = p
			}
		}
	}
	return best
}

// gain returns the nats of explaining a share of a variance.
func (t *table) gain(share float64) float64 { return -t.rows / 2 * math.Log1p(-min(share, 0.99)) }

// weigh fits the pulls of a pair's gap on one end, on the other or on both, beside each other's residual.
func (t *table) weigh(i, j int) (best pair) {
	const secondPull = 1 // nats
	together := t.ofLevels(i, j)
	unit := 1 / math.Sqrt(max(2-2*math.Abs(together), num.Singular))
	best = pair{ends: [2]int{i, j}, weights: [2]float64{unit, -math.Copysign(unit, together)}}
	var moved, deviation [2]float64 // of each residual: its correlation with the gap, and its size
	for end, k := range best.ends {
		deviation[end] = math.Sqrt(t.ofResiduals(k, k))
		moved[end] = (best.weights[0]*t.ofBoth(i, k) + best.weights[1]*t.ofBoth(j, k)) / deviation[end]
	}
	shared := t.ofResiduals(i, j) / deviation[0] / deviation[1]
	restoring := func(end int, slope float64) float64 {
		return -slope * deviation[end] * math.Copysign(1, best.weights[end])
	}
	offer := func(pulls [2]float64, gain float64) {
		if min(pulls[0], pulls[1]) >= 0 && gain > best.gain {
			best.pulls, best.gain = pulls, gain
		}
	}
	apart := max(1-shared*shared, num.Singular)
	for end := range moved {
		var pulls [2]float64
		left, news := 1-moved[1-end]*moved[1-end], moved[end]-shared*moved[1-end]
		pulls[end] = restoring(end, news/left)
		offer(pulls, t.gain(news*news/left/apart))
	}
	both := (moved[0]*moved[0] - 2*shared*moved[0]*moved[1] + moved[1]*moved[1]) / apart
	offer([2]float64{restoring(0, moved[0]), restoring(1, moved[1])}, t.gain(both)-secondPull)
	return best
}

// tie takes a pair's pull on one end out of that residual, and returns it in the units of the data.
func (t *table) tie(p pair, end int) tie {
	i, j := p.ends[end], p.ends[1-end]
	sign := math.Copysign(1, p.weights[end])
	own, opposite := sign*p.weights[end], sign*p.weights[1-end]
	num.AddScaled(t.residuals[i], p.pulls[end]*own, t.levels[i])
	num.AddScaled(t.residuals[i], p.pulls[end]*opposite, t.levels[j])
	t.remeasure(i)
	return tie{
		pulled: t.variables[i], other: t.variables[j], pull: p.pulls[end] * t.residualUnits[i],
		own: own / t.levelUnits[i], opposite: opposite / t.levelUnits[j],
	}
}

// edge returns the arrow into one end of a pair.
func (t *table) edge(p pair, end int, q float64, names []string) sdk.Edge {
	weight := math.Copysign(min(p.pulls[end], 1), -p.weights[0]*p.weights[1])
	return sdk.Edge{
		From: names[t.variables[p.ends[1-end]]], To: names[t.variables[p.ends[end]]], Lag: 1,
		Strength: p.gain * p.pulls[end] / (p.pulls[0] + p.pulls[1]) / t.rows / math.Ln2,
		Weight:   &weight, Q: &q, Family: Filter{}.Info().Name,
	}
}

// encode returns the variables that have ties, and the Params over those alone.
func encode(ties []tie, training *sdk.Training) (variables []int, p sdk.Params) {
	for _, t := range ties {
		variables = append(variables, t.pulled, t.other)
	}
	variables = slices.Compact(slices.Sorted(slices.Values(variables)))
	m := model{changes: make([]float64, len(variables))}
	for k, j := range variables {
		if training.Changes[j] {
			m.changes[k] = 1
		}
	}
	for _, t := range ties {
		t.pulled, t.other = slices.Index(variables, t.pulled), slices.Index(variables, t.other)
		m.ties = append(m.ties, t)
	}
	return variables, m.encode()
}
