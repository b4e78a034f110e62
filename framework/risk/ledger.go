package risk

import (
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// ledger holds what the assets really did, by [asset][row]. A row without a price
// shows no gain, and the whole move falls on the next row with one.
type ledger struct {
	assets
	gains [][]float64
	// spans holds the number of steps that each gain covers, and ages the rows since the
	// last price, which are infinite before the first.
	spans, ages [][]float64
}

func newLedger(a assets) *ledger {
	d, n := len(a.Names), a.Rows()
	l := &ledger{a, num.Columns(d, n), num.Columns(d, n), num.Columns(d, n)}
	changes, _ := a.Options.Changes(a.Names)
	for j, column := range a.Columns {
		levels, lead := a.Levels(j)
		age := math.Inf(1)
		for k, q := range a.Sequences {
			last := math.NaN()
			if levels != nil {
				last = lead[k]
			}
			for row := q.Start; row < q.End; row++ {
				age++
				move, span := column[row], 1.0
				if levels != nil && !math.IsNaN(levels[row]) {
					move, span = changes[j].Between(last, levels[row]), min(age, float64(row-q.Start+1))
					last, age = levels[row], 0
				}
				if !math.IsNaN(move) {
					l.gains[j][row], l.spans[j][row] = a.kinds[j].gain(move), span
					age = 0
				}
				l.ages[j][row] = age
			}
		}
	}
	return l
}

// modelled returns the variables that a model of the window can hold: those that have
// been seen often enough, and lately.
func (l *ledger) modelled(window dataset.Span, maxAge int) (variables []int) {
	const enough = 60
	for j, column := range l.Columns {
		seen := len(num.Observed(column[window.Start:window.End]))
		living := l.ages[j][window.End-1] <= float64(max(maxAge, enough))
		if l.kinds[j] == "" || living && seen >= min(enough, (window.End-window.Start)/2) {
			variables = append(variables, j)
		}
	}
	return variables
}

// realize returns the loss of holding the weights over the rows. It also returns the
// weights that bear the same risk over just so many steps: a price that is missing at
// either end makes its move cover fewer steps or more.
func (l *ledger) realize(weights []float64, rows dataset.Span) (loss float64, exposed []float64) {
	exposed = make([]float64, len(weights))
	for j, weight := range weights {
		total := 0.0
		for _, gain := range l.gains[j][rows.Start:rows.End] {
			if l.kinds[j].isPrice() {
				gain *= 1 + total
			}
			total += gain
		}
		loss -= weight * total
		exposed[j] = weight * math.Sqrt(num.Sum(l.spans[j][rows.Start:rows.End])/float64(rows.End-rows.Start))
	}
	return loss, exposed
}

// losses returns the loss that the weights would have had in each of the rows.
func (l *ledger) losses(weights []float64, start, end int) []float64 {
	losses := make([]float64, end-start)
	for j, weight := range weights {
		if weight != 0 {
			num.AddScaled(losses, -weight, l.gains[j][start:end])
		}
	}
	return losses
}
