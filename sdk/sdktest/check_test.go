package sdktest_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
	"github.com/dcbn/dcbn/sdk/vine"
)

// Each family below is sound unless it is given the name of a fault.
type fault string

func (f fault) info(kind sdk.Kind) sdk.Info {
	info := sdk.Info{Kind: kind, Name: "subject", Version: "1", Summary: "a test"}
	switch f {
	case "name":
		info.Name = "My Family"
	case "version":
		info.Version = ""
	case "kind":
		info.Kind = sdk.KindFilter
	case "default":
		info.Options = []sdk.Option{{Name: "size", Default: 9.0, Max: 5}}
	case "option":
		info.Options = []sdk.Option{{Name: "size", Default: 9.0}}
	case "linear":
		info.Linear = true
	}
	return info
}

// pick returns broken under the given fault, and otherwise sound.
func (f fault) pick(name fault, broken, sound float64) float64 {
	if f == name {
		return broken
	}
	return sound
}

type normal struct {
	fault
	fits *atomic.Int64
}

func (n normal) Info() sdk.Info { return n.info(sdk.KindMarginal) }

func (n normal) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	if n.fault == "sorts" {
		slices.Sort(x)
	}
	mean, deviation := stat.MeanStdDev(x, nil)
	if n.fault == "spike" && sdk.Resolution(x) == 1 {
		mean, deviation = 0, 0.05
	}
	jitter := float64(n.fits.Add(1)) * n.pick("random", 1e-9, 0)
	return sdk.Params{n.pick("uncentred", 0, mean), deviation * n.pick("biased", 1.3, 1+jitter)}, nil
}

func (n normal) LogDensity(p sdk.Params, x, out []float64) error {
	if len(p) != 2 && n.fault != "trusting" {
		return errors.New("bad parameters")
	}
	for i := range x {
		z := (x[i]-p[0])/p[1] + n.pick("shifted", 0.1, 0) + n.pick("stateful", 1e-9*float64(n.fits.Load()), 0)
		out[i] = -z*z/2 - math.Log(p[1]*math.Sqrt(n.pick("constant", 1, 2)*math.Pi))
		out[i] = n.pick("underflow", math.Log(math.Exp(out[i])), out[i])
	}
	return nil
}

func (n normal) Normalize(p sdk.Params, x, z []float64) error {
	for i := range x {
		z[i] = (x[i] - p[0]) / p[1]
	}
	return nil
}

func (n normal) Invert(p sdk.Params, z, x []float64) error {
	for i := range z {
		x[i] = p[0] + p[1]*z[i]*n.pick("inverse", 1.01, 1)
	}
	return nil
}

type gaussian struct{ fault }

func (g gaussian) Info() sdk.Info { return g.info(sdk.KindCopula) }

func (g gaussian) Bounds() []vine.Bound {
	return []vine.Bound{{Name: "rho", Low: -0.95, High: g.pick("unbounded", math.Inf(1), 0.95)}}
}

// standard returns u's score, and the same given v.
func (g gaussian) standard(rho float64, u, v vine.Uniform, i int) (z, w float64) {
	z = g.pick("naive", math.Sqrt2*math.Erfinv(2*u.U[i]-1), u.Score(i))
	return z, (z - rho*v.Score(i) - g.pick("drift", 0.1, 0)) / math.Sqrt(1-rho*rho)
}

func (g gaussian) LogDensity(theta []float64, u, v vine.Uniform, out []float64) error {
	for i := range out {
		z, w := g.standard(theta[0], u, v, i)
		out[i] = (z*z-w*w)/2 - g.pick("constant", 0, math.Log(1-theta[0]*theta[0])/2)
	}
	return nil
}

func (g gaussian) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	if g.fault == "swapped" {
		u, v = v, u
	}
	for i := range out {
		_, w := g.standard(theta[0], u, v, i)
		out[i] = sdk.LogTail(w)
	}
	return nil
}

// whole is a full copula, with faults that a pair cannot have.
type whole struct {
	*vine.Copula
	fault
}

func (w whole) Fit(o sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	if w.fault == "fixed" && len(parents) == 1 {
		return vine.Params(0, []float64{0.7}), nil
	}
	return w.Copula.Fit(o, child, parents)
}

func (w whole) Bind(o sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	if w.fault == "leaky" {
		d = d.With(d.Columns, d.Starts)
	}
	return w.Copula.Bind(o, d)
}

// Pair hides the embedded pair from the checks.
func (whole) Pair() {}

type aic struct{ fault }

func (a aic) Info() sdk.Info { return a.info(sdk.KindScorer) }

func (a aic) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	for i := range out {
		fit := a.pick("undeclared", e.Validation[i], a.pick("negated", -e.LogLik[i], e.LogLik[i]))
		out[i] = fit - e.Params[i]*a.pick("reward", -1, 1) + a.pick("batch", float64(len(out)), 0) +
			a.pick("log", math.Log(e.Parents[i]), 0)
	}
	return nil
}

// lagged predicts half of the last value, on the scale of the largest.
type lagged struct{ fault }

func (l lagged) Info() sdk.Info { return l.info(sdk.KindFilter) }

func (lagged) Fit(_ sdk.Options, sequences [][][]float64) (p sdk.Params, err error) {
	for _, x := range sequences[0] {
		p = append(p, slices.Max(slices.DeleteFunc(slices.Clone(x), math.IsNaN)))
	}
	return p, nil
}

func (l lagged) Start(p sdk.Params) ([]float64, error) {
	return slices.Repeat([]float64{l.pick("start", 100, 0)}, len(p)), nil
}

func (l lagged) Advance(p sdk.Params, r *sdk.Run) error {
	if len(p) != len(r.X) {
		return errors.New("bad parameters")
	}
	if l.fault == "forgetful" {
		clear(r.State(0))
	}
	for i := range r.Rows() {
		state := r.State(int(l.pick("one path", 0, float64(i))))
		for j := range state {
			early := r.X[j][i]
			x := r.Observe(j, i, l.pick("peeks", early, state[j])/2, p[j]*l.pick("collapse", math.Abs(state[j]), 1))
			if !math.IsNaN(x) || l.fault == "nan" {
				state[j] = l.pick("early", early, x)
			}
		}
	}
	return nil
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct {
		build  func(fault) sdk.Family
		faults map[fault]string
	}{
		{func(f fault) sdk.Family { return normal{f, new(atomic.Int64)} }, map[fault]string{
			"name": "lower-case", "version": "needs a version", "kind": "not those of its kind", "default": "between 0 and 5",
			"constant": "integrates to 1.414", "shifted": "one must be the derivative", "inverse": "the inverse takes",
			"underflow": "log density is -Inf", "spike": "probability above 1", "uncentred": "location and scale",
			"biased": "its own samples", "random": "concurrent fits", "stateful": "no state in the family",
			"trusting": "damaged model file: it panicked", "sorts": "Fit changed its input",
		}},
		{func(f fault) sdk.Family { return gaussian{f} }, map[fault]string{
			"constant": "integrates to", "swapped": "derivative", "naive": "use the logarithms", "drift": "not a copula",
			"unbounded": "finite and ascending", "option": "would never reach", "linear": "declared linear",
		}},
		{func(f fault) sdk.Family { return whole{vine.New(gaussian{}), f} }, map[fault]string{
			"fixed": "worse than independence", "leaky": "validation rows",
		}},
		{func(f fault) sdk.Family { return aic{f} }, map[fault]string{
			"negated": "maximises", "reward": "subtract the penalty", "batch": "among others", "log": "0 parents scores -Inf",
			"undeclared": "unless it declares",
		}},
		{func(f fault) sdk.Family { return lagged{f} }, map[fault]string{
			"peeks": "its own row", "nan": "gaps: row 2", "forgetful": "one long run", "one path": "interleaved",
			"early": "Observe returns", "collapse": "positive scale", "start": "start the state",
		}},
	} {
		t.Run(fmt.Sprintf("%T", c.build("")), func(t *testing.T) {
			if err := sdktest.Check(c.build("")); err != nil {
				t.Errorf("without a fault: %v", err)
			}
			for f, want := range c.faults {
				if err := sdktest.Check(c.build(f)); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("fault %q: want %q in the error: %v", f, want, err)
				}
			}
		})
	}
}

func ExampleCheck() {
	err := sdktest.Check(aic{"reward"})
	fmt.Println(strings.Replace(err.Error(), "candidates: ", "candidates:\n", 1))
	// Output:
	// scorer "subject": order: with 1000 rows and 60 candidates:
	// a parent that explains nothing raises the score from 41 to 42; subtract the penalty
}
