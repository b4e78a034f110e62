package classify_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/classify"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// traits are those of three series: their level, the log of their scale, their memory, and the slope on the first.
type traits [4]float64

// subjects draws recordings whose traits scatter about those of their class.
func subjects(random *rand.Rand, class, scatter traits, count, rows int) *dataset.Set {
	set := dataset.New([]string{"a", "b", "c"}, num.Columns(3, count*rows))
	set.Sequences = nil
	for k := range count {
		set.Sequences = append(set.Sequences, dataset.Sequence{Name: fmt.Sprint(k), Start: k * rows, End: (k + 1) * rows})
		first := make([]float64, rows)
		for j, column := range set.Columns {
			own, x := class, 0.0
			for i := range own {
				own[i] += scatter[i] * random.NormFloat64()
			}
			for row := range rows {
				x = (0.3+own[2])*x + random.NormFloat64()
				column[k*rows+row] = own[0] + math.Exp(own[1])*x + (0.5+own[3])*first[row]
				if j == 0 {
					first[row] = x
				}
			}
		}
	}
	return set
}

// Where subjects differ, posteriors that take the models at their word are 0.99, and right three times in four.
func TestPosteriorsAreNearlyAsSureAsTheyAreRight(t *testing.T) {
	for name, c := range map[string]struct {
		apart, scatter traits
		rows           int
	}{
		"alike subjects": {traits{0.1, 0.05, 0.05, 0.05}, traits{}, 60},
		"scale":          {traits{1: 0.2}, traits{1: 0.2}, 1000},
		"slope":          {traits{3: 0.2}, traits{3: 0.2}, 1000},
		"all":            {traits{0.15, 0.1, 0.1, 0.1}, traits{0.3, 0.2, 0.1, 0.2}, 1000},
	} {
		const count = 100
		random := num.Random(1, 0)
		classes := []traits{{}, c.apart}
		var models []*dcbn.Model
		for _, class := range classes {
			config := dcbn.NewCatalog(dcbn.Builtins()).Baselines["tmvg"]
			models = append(models, check.Must(dcbn.Fit(t.Context(), subjects(random, class, c.scatter, count, 200), config)))
		}
		var sure, right float64
		for k, class := range classes {
			_, posteriors, err := classify.Recordings(t.Context(), models, subjects(random, class, c.scatter, count, c.rows))
			check.NoError(t, err)
			for _, p := range posteriors {
				sure += max(p[0], p[1]) / (2 * count)
				if p[k] > 0.5 {
					right += 1.0 / (2 * count)
				}
			}
		}
		check.Near(t, name+": the mean posterior", sure, right, 0.1)
	}
}

func TestPosteriorAveragesOverTheDispersion(t *testing.T) {
	const behind = 40 // bits
	odds := func(m classify.Misfit) float64 {
		p := classify.Posterior([]classify.Evidence{{Bits: -behind}, {Misfits: []classify.Misfit{{}, m}}})
		return p[0] / p[1]
	}
	check.Near(t, "the bits behind a model that fits", -math.Log2(odds(classify.Misfit{Sum: 8, Count: 8})), behind, 1e-9)

	// Eight statistics with a mean of 6 give φ = 5 and ν = 12.5.
	precision := distuv.Gamma{Alpha: 12.5 / 2, Beta: 5 * 12.5 / 2}
	want := quad.Fixed(func(x float64) float64 { return precision.Prob(x) * math.Exp2(-behind*x) }, 0, 2, 200, nil, 0)
	check.Near(t, "the odds against one that does not", odds(classify.Misfit{Sum: 48, Count: 8}), want, 1e-9)
}
