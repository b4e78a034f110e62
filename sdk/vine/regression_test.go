package vine_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

func TestTheSearchSeesAFitOfTheTrainingRows(t *testing.T) {
	const fitted = 200
	child, parents := sample(300)
	parents = parents[:2]
	c, options := vine.New(startedBlend{}), sdk.Options{"rotate": true}
	p := check.Must(c.Fit(options, child[:fitted], num.Rows(parents, 0, fitted)))
	if p[0] != 1 {
		t.Errorf("the vine starts from parent %v, not from the strongest", p[0])
	}
	ratio := make([]float64, len(child))
	check.NoError(t, c.LogDensity(p, child, parents, ratio))

	design := &sdk.Design{Columns: append([][]float64{child}, parents...), Validation: len(child) - fitted}
	fits := sdk.NewFits(2)
	check.NoError(t, check.Must(c.Bind(options, design)).Extend(sdk.Query{Parents: []int{1}, Candidates: []int{2}}, fits))
	check.Near(t, "log likelihood", fits.LogLik[1], floats.Sum(ratio[:fitted]), 1e-8)
	check.Near(t, "validation", fits.Validation[1], floats.Sum(ratio[fitted:]), 1e-8)
	if !slices.Equal(fits.Params, []float64{2, 4}) {
		t.Errorf("one and two pairs of two parameters count as %v", fits.Params)
	}
}

// clayton has its dependence in one corner.
type clayton struct{ gaussian }

func (clayton) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: 0.01, High: 10}} }

func (clayton) LogDensity(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		sum := math.Pow(u.U[i], -theta) + math.Pow(v.U[i], -theta) - 1
		out[i] = math.Log1p(theta) - (1+theta)*(u.Log[i]+v.Log[i]) - (2+1/theta)*math.Log(sum)
	}
	return nil
}

func TestEachRotationIsFound(t *testing.T) {
	random := num.Random(1, 0)
	for rotation, signs := range map[float64][2]float64{0: {1, 1}, 90: {-1, 1}, 180: {-1, -1}, 270: {1, -1}} {
		child, parent := make([]float64, 500), make([]float64, 500)
		for i := range child { // Marshall and Olkin's draw, at θ = 1
			frailty := random.ExpFloat64()
			child[i] = signs[0] * num.Quantile(1/(1+random.ExpFloat64()/frailty))
			parent[i] = signs[1] * num.Quantile(1/(1+random.ExpFloat64()/frailty))
		}
		p := check.Must(vine.New(clayton{}).Fit(sdk.Options{"rotate": true}, child, [][]float64{parent}))
		if p[1] != rotation || math.Abs(p[2]-1) > 0.3 {
			t.Errorf("rotation %v was fitted as %v, with θ = %v", rotation, p[1], p[2])
		}
	}
}
