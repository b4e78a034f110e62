package assess

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Gaussian is the reference for one variable: gain is measured against
// independent Gaussians.
type Gaussian struct{ Mean, Deviation float64 }

// Reference fits a Gaussian to each variable.
func Reference(train *dataset.Set) map[string]Gaussian {
	reference := map[string]Gaussian{}
	for j, name := range train.Names {
		mean, deviation := num.MeanDeviation(num.Observed(train.Columns[j]))
		reference[name] = Gaussian{mean, deviation}
	}
	return reference
}

// Trial is the rows on which models are judged.
type Trial struct {
	set   *dataset.Set
	steps []int
	// reference holds the reference's log density, and tied the cells at a point
	// mass, by variable and step.
	reference [][]float64
	tied      [][]bool
	// whole marks the variables that hold whole numbers alone.
	whole []bool
	// Events, if set, holds the distance of each row of the set from one.
	Events *Distances
	// Watch asks a detailed assessment for the spells of anomalies.
	Watch bool
}

// NewTrial judges the given rows of the set.
func NewTrial(set *dataset.Set, steps []int, reference map[string]Gaussian) (*Trial, error) {
	set, err := set.Select(slices.Sorted(slices.Values(set.Names)))
	if err != nil {
		return nil, err
	}
	t := &Trial{
		set: set, steps: steps, reference: num.Columns(len(set.Names), len(steps)), tied: make([][]bool, len(set.Names)),
	}
	for j, name := range set.Names {
		g, x := reference[name], num.Pick(set.Columns[j], steps)
		logDeviation := math.Log(g.Deviation)
		column := margin.Variable{Masses: kind.PointMasses(num.Observed(x))}
		t.whole = append(t.whole, !slices.ContainsFunc(x, fractional))
		t.tied[j] = make([]bool, len(x))
		for k, value := range x {
			if !math.IsNaN(value) {
				t.reference[j][k] = num.LogNormal((value-g.Mean)/g.Deviation) - logDeviation
				if t.whole[j] {
					t.reference[j][k] = min(t.reference[j][k], 0)
				}
				t.tied[j][k] = column.Tied(value)
			}
		}
	}
	return t, nil
}

// Assessment is one model's result in one trial. Bits are sums over the steps.
type Assessment struct {
	Steps int     `json:"steps"`
	Bits  float64 `json:"bits"`
	Gain  float64 `json:"gain"`
	// TiedGain is the part of Gain from cells at a point mass.
	TiedGain float64 `json:"tied_gain"`
	// Blocks holds the gain of consecutive runs of steps. See Sizes.
	Blocks      []float32     `json:"blocks"`
	Diagnostics *Diagnostics  `json:"diagnostics,omitempty"`
	Curve       *Curve        `json:"curve,omitempty"`
	Spells      []model.Spell `json:"-"`
}

const mostBlocks = 200

// Sizes returns the number of steps in each block.
func (a *Assessment) Sizes() []float64 {
	sizes := make([]float64, len(a.Blocks))
	for k := range sizes {
		sizes[k] = float64((k+1)*a.Steps/len(sizes) - k*a.Steps/len(sizes))
	}
	return sizes
}

// Assess scores the model. With detail it adds the diagnostics and the curve.
func (t *Trial) Assess(ctx context.Context, m *model.Model, detail bool) (*Assessment, error) {
	score := m.Score
	if detail {
		score = func(ctx context.Context, set *dataset.Set) (*model.Scores, error) { return m.Diagnose(ctx, set, 0) }
	}
	scores, err := score(ctx, t.set)
	if err != nil {
		return nil, err
	}
	t.capAtCertainty(scores)
	n := len(t.steps)
	a := &Assessment{Steps: n, Bits: scores.Mean(t.steps) * float64(n), Blocks: make([]float32, min(n, mostBlocks))}
	gains := make([]float64, n)
	byVariable := make([]float64, len(m.Variables))
	for j := range m.Variables {
		if !m.Variables[j].Scored() {
			continue
		}
		for k, i := range t.steps {
			gain := (scores.Marginal[j][i] + scores.Dependence[j][i] - t.reference[j][k]) * math.Log2E
			gains[k] += gain
			byVariable[j] += gain
			if t.tied[j][k] {
				a.TiedGain += gain
			}
		}
		a.Gain += byVariable[j]
	}
	for k := range a.Blocks {
		a.Blocks[k] = float32(min(max(num.Sum(gains[k*n/len(a.Blocks):(k+1)*n/len(a.Blocks)]), -1e30), 1e30))
	}
	if detail {
		a.Diagnostics = diagnose(scores, t.steps, m.Config.MinLag, byVariable)
		if t.Watch {
			a.Spells = scores.Spells()
		}
		if t.Events != nil {
			a.Curve = t.Events.curve(t.steps, gains)
		}
	}
	return a, nil
}

func fractional(x float64) bool { return x-math.Floor(x) > 0 }

// capAtCertainty allows no whole number a probability above 1. A baseline gives it a
// density, whose spike on a flag that seldom changes would win any ranking.
func (t *Trial) capAtCertainty(scores *model.Scores) {
	for j, whole := range t.whole {
		if !whole {
			continue
		}
		for _, i := range t.steps {
			excess := max(scores.Marginal[j][i]+scores.Dependence[j][i], 0)
			scores.Marginal[j][i] -= excess
			scores.Bits[i] -= excess * math.Log2E
		}
	}
}
