package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// tangent is the quadratic that approximates the log likelihood around some logits.
type tangent struct {
	// information is Fisher's, row by row.
	information [rateCount * rateCount]float64
	gradient    logits
	loss        float64
}

// fitted lists the rates that the series' shape uses.
func (l *learner) fitted() []int {
	const fewRows = 60 // which say nothing of the finer rates
	used := []int{levelGain, firstLag, width}
	fine := []int{swingWeight, swingGain, secondLag, trust, spreadGain, spreadWeight, surgeWeight, surgeGain}
	if l.wanders {
		used = append(used, slopeGain, damping)
	}
	if l.first.period > 0 {
		used = append(used, firstGain)
		fine = append(fine, echoWeight, echoGain, ringWeight, ringGain, tilt)
	}
	if l.second.period > 0 {
		used = append(used, secondGain)
	}
	if l.rows > fewRows {
		used = append(used, fine...)
	}
	return used
}

// score sets the tangent, by finite differences of the means and scales.
func (l *learner) score() {
	const nudge = 0.02
	// The square roots of the information in a t's mean and in its log scale.
	inMean, inScale := math.Sqrt((dof+1.0)/(dof+3)), math.Sqrt(2.0*dof/(dof+3))
	t := l.run(l.logits, false)
	l.measureSizes(t)
	l.measure(t)
	base := l.run(l.logits, true)
	used := l.fitted()
	n := len(base.rows)
	// Each column holds the means' part and then the scales'. The last is the score.
	columns := num.Columns(len(used)+1, 2*n)
	meanWeights, scaleWeights := make([]float64, n), make([]float64, n)
	for i, r := range base.rows {
		u := (r.x - r.mean) / r.scale
		pull := (dof + 1) * u / (dof + u*u)
		weight := math.Sqrt(r.weight())
		meanWeights[i], scaleWeights[i] = weight*inMean/r.scale/nudge, weight*inScale/r.scale/nudge
		columns[len(used)][i], columns[len(used)][n+i] = weight*pull/inMean, weight*(pull*u-1)/inScale
	}
	for c, k := range used {
		at := l.logits
		at[k] += nudge
		l.retrace(t, at, true)
		for i := range n {
			// A row at which a shift of level is noticed or not has no derivative.
			const steepest = 10
			columns[c][i] = within((t.rows[i].mean-base.rows[i].mean)*meanWeights[i], steepest)
			columns[c][n+i] = within((t.rows[i].scale-base.rows[i].scale)*scaleWeights[i], steepest)
		}
	}
	l.tangent = &tangent{loss: base.loss()}
	if n == 0 {
		return
	}
	gram := num.Gram(columns)
	for a, k := range used {
		row := gram[a*len(columns):]
		l.tangent.gradient[k] = row[len(used)]
		for b, other := range used {
			l.tangent.information[k*rateCount+other] = row[b]
		}
	}
}

// step moves the logits toward their target, as far as that improves the posterior, and returns by how much.
func (l *learner) step() float64 {
	const longest = 1.5
	least := l.tangent.loss + l.pool.penalty(&l.logits)
	l.tangent = nil
	for _, share := range []float64{1, 0.4, 0.1} {
		at := l.logits
		for k := range at {
			at[k] += share * within(l.target[k]-at[k], longest)
		}
		if loss := l.run(at, true).loss() + l.pool.penalty(&at); loss < least {
			l.logits = at
			return least - loss
		}
	}
	return 0
}
