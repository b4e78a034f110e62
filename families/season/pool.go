package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// pool is a group of series of one shape. Their logits are taken to be normal
// around a centre, with a spread for each rate. Both are estimated from the group,
// so a short series leans on the others as far as they are alike.
type pool struct {
	members       []*learner
	usual, centre logits
	precision     logits
}

// centreSpread is the deviation of a pool's centre around the usual logits, and
// usualSpread that of a series around the centre, before any data.
const centreSpread, usualSpread = 1.0, 0.45

// fitRates fits those of a group of series. Each pool learns its centre and its spreads from some of its members.
// The others start there, and take as many steps of their own as the size of the group allows.
func fitRates(group []*learner) {
	const enough, rounds, cellsForStep, rowsForSeries, settled = 32, 5, 400000, 50, 0.002
	cells := 0
	for _, l := range group {
		cells += len(l.y) - l.fitFrom + rowsForSeries
	}
	for _, p := range newPools(group) {
		some := make([]*learner, min(len(p.members), enough))
		for k := range some {
			some[k] = p.members[k*len(p.members)/len(some)]
		}
		for range rounds {
			if p.improve(some) < settled {
				break
			}
		}
		parallel.Each(len(p.members), func(j int) {
			l := p.members[j]
			if slices.Contains(some, l) {
				return
			}
			l.logits = p.centre
			for range min(2*cellsForStep/max(cells, 1), 2) {
				l.score()
				post := p.posterior(l)
				l.target = p.target(&post)
				l.step()
			}
		})
	}
}

func newPools(learners []*learner) (pools []*pool) {
	for _, l := range learners {
		k := slices.IndexFunc(pools, func(p *pool) bool { return p.usual == l.logits })
		if k < 0 {
			k = len(pools)
			pools = append(pools, &pool{usual: l.logits, centre: l.logits})
			num.Fill(pools[k].precision[:], 1/(usualSpread*usualSpread))
		}
		l.pool = pools[k]
		l.pool.members = append(l.pool.members, l)
	}
	return pools
}

// improve takes a step of Fisher scoring for some members, and returns what that gained for each row.
func (p *pool) improve(members []*learner) float64 {
	parallel.Each(len(members), func(j int) { members[j].score() })
	p.update(members)
	gains, rows := make([]float64, len(members)), 0
	parallel.Each(len(members), func(j int) { gains[j] = members[j].step() })
	for _, l := range members {
		rows += len(l.y) - l.fitFrom
	}
	return num.Sum(gains) / float64(rows)
}

// penalty returns minus the log prior of some logits.
func (p *pool) penalty(at *logits) (sum float64) {
	for k, x := range at {
		sum += p.precision[k] * (x - p.centre[k]) * (x - p.centre[k]) / 2
	}
	return sum
}

// posterior is that of one series' logits under its tangent, for a centre of zero.
type posterior struct {
	mean       logits
	covariance [rateCount]logits
}

func (p *pool) posterior(l *learner) (post posterior) {
	precision := l.tangent.information
	var pull logits
	for k := range pull {
		pull[k] = l.tangent.gradient[k] + num.Dot(precision[k*rateCount:][:rateCount], l.logits[:])
		precision[k*rateCount+k] += p.precision[k]
	}
	factor, _ := num.Cholesky(precision[:], rateCount)
	for k := range post.covariance {
		row := post.covariance[k][:]
		row[k] = 1
		factor.Forward(row)
		factor.Backward(row)
		post.mean[k] = num.Dot(row, pull[:])
	}
	return post
}

// target returns the mean of a posterior, for the pool's centre.
func (p *pool) target(post *posterior) (at logits) {
	var pull logits
	floats.MulTo(pull[:], p.precision[:], p.centre[:])
	for k := range at {
		at[k] = post.mean[k] + num.Dot(post.covariance[k][:], pull[:])
	}
	return at
}

// update estimates the centre and the spreads from the members' tangents, and sets
// their targets.
func (p *pool) update(members []*learner) {
	// The usual spread is worth so many series.
	const rounds, prior = 2, 4
	posteriors := make([]posterior, len(members))
	for range rounds {
		parallel.Each(len(posteriors), func(j int) { posteriors[j] = p.posterior(members[j]) })
		p.findCentre(posteriors)
		var squares, determined logits
		for j, l := range members {
			post := &posteriors[j]
			l.target = p.target(post)
			for k := range l.target {
				squares[k] += math.Pow(l.target[k]-p.centre[k], 2)
				determined[k] += 1 - p.precision[k]*post.covariance[k][k]
			}
		}
		for k := range p.precision { // MacKay's update
			p.precision[k] = (determined[k] + prior) / (squares[k] + prior*usualSpread*usualSpread)
		}
	}
}

// findCentre maximises the likelihood of the centre, with each series' own logits
// integrated out. With the precision T and a posterior covariance C, a series'
// information about the centre is T − TCT.
func (p *pool) findCentre(posteriors []posterior) {
	information := make([]float64, rateCount*rateCount)
	for a := range rateCount {
		information[a*rateCount+a] = 1/(centreSpread*centreSpread) + float64(len(posteriors))*p.precision[a]
		p.centre[a] = p.usual[a] / (centreSpread * centreSpread)
		for j := range posteriors {
			p.centre[a] += p.precision[a] * posteriors[j].mean[a]
			for b, c := range &posteriors[j].covariance[a] {
				information[a*rateCount+b] -= p.precision[a] * c * p.precision[b]
			}
		}
	}
	factor, _ := num.Cholesky(information, rateCount)
	factor.Forward(p.centre[:])
	factor.Backward(p.centre[:])
}
