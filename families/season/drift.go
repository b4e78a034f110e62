package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// shrinkDrifts takes from each drift the share of it that may be chance. It shrinks toward the growth that most
// positive series of the group share, if they clearly do, and otherwise toward 0.
func shrinkDrifts(group []*learner) {
	const enough, clearly, even, significant, doubtful = 8, 3, 4, 2, 100
	var growths []float64
	for _, l := range group {
		if unit := l.growthUnit(); unit > 0 && l.driftVariance > 0 {
			growths = append(growths, l.drift/unit)
		}
	}
	shared, rising := 0.0, 0.0
	for _, growth := range growths {
		rising += math.Copysign(1, growth)
	}
	if n := float64(len(growths)); n >= enough {
		shared = num.Median(growths) * max(1-clearly*clearly*n/(2*rising*rising), 0)
	}
	for _, l := range group {
		if l.driftVariance == 0 {
			continue
		}
		l.trends = l.drift*l.drift > significant*significant*l.driftVariance
		prior := shared * l.growthUnit()
		// The drift is either the prior's or its own. A long series would have shown its own, if it had one.
		own := l.drift - prior
		squared := own * own / l.driftVariance
		belief := 1 - 1/(1+squared*squared/even)
		hidden := 0.1 + 0.9/(1+l.rows/doubtful)
		l.drift = prior + belief*own
		l.driftVariance = l.driftVariance*(belief+(1-belief)*hidden) + belief*(1-belief)*own*own
	}
}

// growthUnit returns the drift of a series that grows by all of its middle value in a row, to first order; or 0 for
// a series that has no such scale.
func (l *learner) growthUnit() float64 {
	if l.link.offset == 0 {
		return 0
	}
	return l.middle / l.link.slope(l.middle)
}

// slope returns the mean and the variance of the drift, over the models of all gains.
func (v levelled) slope() (mean, variance float64) {
	all := v.noises()
	var total, squares float64
	for _, n := range all {
		weight := math.Exp(all[0].loss - n.loss)
		total += weight
		mean += weight * n.drift
	}
	mean /= total
	for _, n := range all {
		squares += math.Exp(all[0].loss-n.loss) * (n.variance + (n.drift-mean)*(n.drift-mean))
	}
	return mean, squares / total
}

// drift returns the slope that lasts, and its variance. Where the last third of the rows is clearly more level,
// that third's holds.
func (v levelled) drift() (drift, variance float64) {
	const leastRows, clearly = 5, 3
	drift, variance = v.slope()
	for part := v.from(len(v.x) * 2 / 3); len(num.Observed(part.x)) >= leastRows; part = part.from(len(part.x) * 2 / 3) {
		recent, doubt := part.slope()
		recent = math.Copysign(max(recent*math.Copysign(1, drift), 0), drift)
		slowing := max(math.Abs(drift)-math.Abs(recent), 0) / math.Sqrt(doubt) / clearly
		weight := 1 - 1/(1+math.Pow(slowing, 4))
		if !(weight > 0.01) {
			break
		}
		drift += weight * (recent - drift)
		variance += weight * (doubt - variance)
	}
	return drift, variance
}
