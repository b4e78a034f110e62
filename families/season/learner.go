package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// learner fits one series.
type learner struct {
	series
	shape *shape
	model *model
	// y holds the variable's sequences, x the same on the link's scale, and steps,
	// known and places describe their rows.
	y, x, steps [][]float64
	known       []*knownRows
	places      [][]place
	// stretches are the rows that the rates are fitted to.
	stretches []stretch
	// panel says that its sequences run side by side in time.
	panel      bool
	resolution float64
	logits     logits
	// tangent describes the likelihood around logits, and target is where the pool
	// would have them.
	tangent *tangent
	target  logits
	pool    *pool
}

// stretch is the last rows of a sequence.
type stretch struct{ sequence, start int }

// newLearner prepares to fit the rates to about so many rows.
func newLearner(t *sdk.Training, m *model, known []*knownRows, s *shape, rows int) *learner {
	const settlingRows = 50
	l := &learner{shape: s, model: m, known: known, logits: usualLogits(s)}
	low, high, total := math.Inf(1), math.Inf(-1), 0
	for _, q := range t.Sequences {
		l.y, l.steps = append(l.y, q.X[s.variable]), append(l.steps, q.Steps)
		low, high = min(low, q.Steps[0]), max(high, q.Steps[len(q.Steps)-1])
		total += len(q.Steps)
	}
	l.panel = float64(total) > 1.2*(high-low+1)
	l.loose = s.wanders || s.offset
	if s.offset && (l.panel || !m.dated) {
		l.settling = settlingRows
	}
	l.resolution = num.Resolution(num.Observed(slices.Concat(l.y...)))
	l.first = table{period: s.first.Steps, trained: make([]float64, slots(s.first.Steps))}
	l.second = table{period: s.second.Steps, trained: make([]float64, slots(s.second.Steps))}
	l.shared = make([]float64, len(l.first.trained))
	l.spreads = slices.Repeat([]float64{1}, len(l.first.trained))
	l.findIdle(t.Supports[s.variable])
	l.place()

	rows = max(rows, int(8*s.first.Steps), int(min(4.5*s.second.Steps, 20000)))
	if l.panel {
		rows *= 2
	}
	for k, left := len(l.y)-1, rows; k >= 0 && left > rows/4; k-- {
		n := min(len(l.y[k]), rows)
		l.stretches = append(l.stretches, stretch{k, len(l.y[k]) - n})
		left -= len(num.Observed(l.y[k][len(l.y[k])-n:]))
	}
	return l
}

func (l *learner) place() {
	l.places = nil
	for _, known := range l.known {
		l.places = append(l.places, known.places(&l.series))
	}
}

func (l *learner) setLink(c link) {
	l.link, l.weights = c, nil
	l.place()
	l.x = num.CloneRagged(l.y)
	for _, x := range l.x {
		for i, y := range x {
			x[i] = c.apply(y)
		}
	}
	l.describe()
}

// short reports whether there are too few rows to show that a level has no drift or
// memory. Most that wander have some.
func (l *learner) short() bool {
	const enough = 150
	return len(slices.Concat(l.y...)) < enough
}

// unexplained returns the sequences less the effect of the regressors.
func (l *learner) unexplained() [][]float64 {
	rest := num.CloneRagged(l.x)
	for k, x := range rest {
		for i := range x {
			x[i] -= l.places[k][i].effect
		}
	}
	return rest
}

// detrended takes out the drift as well.
func (l *learner) detrended() [][]float64 {
	rest := l.unexplained()
	for _, x := range rest {
		for i := range x {
			x[i] -= l.drift * (float64(i) - float64(len(x))/2)
		}
	}
	return rest
}
