package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// chooseLink takes the link under which the usual rates give the data the highest
// likelihood, and the plain scale unless another is clearly better.
func (l *learner) chooseLink() {
	const clearly = 1
	y := num.Observed(slices.Concat(l.y...))
	candidates := []link{0}
	if mean, _ := num.MeanDeviation(y); len(y) > 0 && slices.Min(y) >= 0 && mean > 0 {
		small := max(min(slices.Min(y), mean)/10, 2*l.resolution)
		if slices.Min(y) == 0 {
			small = max(small, mean/10)
		}
		candidates = append(candidates, link(small))
		if mean > 3*small {
			candidates = append(candidates, link(mean))
		}
	}
	best, least := link(0), math.Inf(1)
	for _, c := range candidates {
		l.setLink(c)
		if len(l.shape.exogenous) > 0 { // or their effects would pass for skew
			l.regress()
		}
		t, jacobian := l.run(l.logits, false), num.NewLogSum()
		for _, r := range t.rows {
			if r.kind == counted {
				jacobian.Add(c.slope(l.y[r.sequence][r.row]))
			}
		}
		loss := t.loss() + jacobian.Total()
		if c == 0 {
			loss -= clearly
		}
		if loss < least {
			best, least = c, loss
		}
	}
	if best != l.link {
		l.setLink(best)
	}
}

// choosePace starts a wandering level slow if that is clearly better, as it is for
// a trend with noise around it. The search would take long to get there.
func (l *learner) choosePace() {
	const slow, clearly = 0.01, 5
	other := l.logits
	other.set(levelGain, slow)
	other.set(firstLag, bounds[firstLag].usual)
	if l.shape.wanders && l.logits.rates()[levelGain] > 5*slow &&
		l.run(other, true).loss()+clearly < l.run(l.logits, true).loss() {
		l.logits = other
	}
}

// judgeSecond drops a second season on trial that does not clearly pay.
func (l *learner) judgeSecond() {
	const clearly = 3
	if !l.shape.onTrial || len(l.idle) > len(l.first.trained) { // its slots may be those that sleep
		return
	}
	without := *l
	without.second = table{trained: make([]float64, 1)}
	without.place()
	if without.run(l.logits, true).loss() < l.run(l.logits, true).loss()+clearly {
		*l, l.shape.second = without, sdk.Cycle{}
	}
}

// judgeWalk makes a wandering level a plain random walk, unless its other rates are
// worth their number.
func (l *learner) judgeWalk() {
	if !l.shape.wanders || l.first.period > 0 || l.short() {
		return
	}
	walk := l.logits
	walk.set(levelGain, 0.999)
	walk.set(slopeGain, 1e-9)
	for _, k := range []int{swingWeight, firstLag, secondLag} {
		walk.set(k, 0)
	}
	// The margin grows faster than BIC's, as forecasts count each row several times.
	fitted := l.run(l.logits, true)
	logRows := math.Log(float64(len(fitted.rows))/2 + 1)
	if l.run(walk, true).loss() < fitted.loss()+0.4*logRows*logRows {
		l.logits = walk
	}
}

// leavePast makes a steady series without a table a plain regression with a constant
// scale. Its own past is then the process's to describe, and shows in the graph.
func (l *learner) leavePast() {
	if l.loose || l.first.period > 0 || l.second.period > 0 {
		return
	}
	for _, k := range []int{swingWeight, firstLag, secondLag} {
		l.logits.set(k, 0)
	}
	l.logits.set(spreadWeight, 1e-9)
	l.logits.set(surgeWeight, 1e-9)
	l.logits.set(levelGain, min(l.logits.rates()[levelGain], 0.002))
	// Errors now come in runs, which a wide scale keeps from passing for shifts.
	l.logits.set(anchor, 2)
	l.measure(l.run(l.logits, false))
}
