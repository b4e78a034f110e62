package host

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// counted is a pair that has a conditional distribution alone, and counts its calls.
type counted struct {
	vine.Pair
	conditional func(theta, logU, logV float64) float64
	calls       int
}

func (*counted) Bounds() []vine.Bound { return []vine.Bound{{High: 20}} }

func (c *counted) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	c.calls++
	for i := range out {
		out[i] = c.conditional(theta[0], u.Log[i], v.Log[i])
	}
	return nil
}

func TestDrawsFromATableEqualThoseFromThePair(t *testing.T) {
	clayton := func(theta, logU, logV float64) float64 {
		return -(1 + 1/theta) * math.Log1p(math.Exp(theta*logV)*math.Expm1(-theta*logU))
	}
	kinked := func(_, logU, logV float64) float64 { return logU + min(logU-logV/3, 0) }
	const steps = 2000
	for name, c := range map[string]struct {
		conditional func(theta, logU, logV float64) float64
		thetas      []float64
		calls       int
	}{"smooth": {clayton, []float64{0.5, 2}, steps / 2}, "kinked": {kinked, []float64{1}, 5 * steps}} {
		pair := &counted{conditional: c.conditional}
		hosted, random := newHostedVine(pair), num.Random(1, 0)
		for k, theta := range c.thetas {
			p, columns := vine.Params(90*k, []float64{theta}), num.Columns(4, steps)
			w, parent, got, want := columns[0], columns[1], columns[2], columns[3]
			pair.calls = 0
			for i := range w {
				w[i], parent[i] = random.NormFloat64(), random.NormFloat64()
				check.NoError(t, sdk.InvertCopula(hosted, p, w[i:i+1], [][]float64{parent[i : i+1]}, got[i:i+1]))
			}
			if pair.calls > c.calls {
				t.Errorf("%s: %d draws took %d calls", name, steps, pair.calls)
			}
			check.NoError(t, hosted.Copula.Invert(p, w, [][]float64{parent}, want))
			for i := range got {
				if !(math.Abs(got[i]-want[i]) < 1e-8) {
					t.Fatalf("%s: drew %v, want %v", name, got[i], want[i])
				}
			}
		}
	}
}
