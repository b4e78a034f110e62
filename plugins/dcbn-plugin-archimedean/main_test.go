package main

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

func TestMain(m *testing.M) {
	if hosttest.IsPlugin() {
		main()
		return
	}
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chain returns columns of normal scores, each of which depends on the last by
// Clayton's copula, drawn by its closed-form conditional quantile.
func chain(columns, rows int, theta float64) [][]float64 {
	random := rand.New(rand.NewPCG(1, 2))
	z := make([][]float64, columns)
	for range rows {
		u := random.Float64()
		for j := range z {
			z[j] = append(z[j], sdk.Score(u, 1-u))
			u = math.Pow(1+math.Pow(u, -theta)*(math.Pow(random.Float64(), -theta/(1+theta))-1), -1/theta)
		}
	}
	return z
}

func defaults(t testing.TB, f sdk.Family) sdk.Options {
	o, err := f.Info().Complete(nil)
	must(t, err)
	return o
}

func TestClaytonFindsItsRotation(t *testing.T) {
	c := vine.New(clayton{})
	for rotation, signs := range map[float64][2]float64{0: {1, 1}, 90: {-1, 1}, 180: {-1, -1}, 270: {1, -1}} {
		z := chain(2, 4000, 2)
		floats.Scale(signs[0], z[0])
		floats.Scale(signs[1], z[1])
		p, err := c.Fit(defaults(t, c), z[0], z[1:])
		must(t, err)
		if p[1] != rotation || math.Abs(p[2]-2) > 0.15 {
			t.Errorf("got the rotation %v and θ = %v, want %v and 2", p[1], p[2], rotation)
		}
		if p, err = c.Fit(sdk.Options{"rotate": false}, z[0], z[1:]); err != nil || p[1] != 0 ||
			signs[0] != signs[1] && p[2] > 1e-3 {
			t.Errorf("without rotations, negative dependence must give independence: %v, %v", p, err)
		}
	}
}

// A fit starts from τ and stops early. It must still reach the maximum.
func TestFitsMatchAFullSearch(t *testing.T) {
	for _, family := range families() {
		c := family.(*vine.Copula)
		for _, theta := range []float64{0.001, 0.1, 0.7, 3, 25} {
			z := chain(2, 1200, theta)
			p, err := c.Fit(defaults(t, c), z[0], z[1:])
			must(t, err)
			ratio := make([]float64, len(z[0]))
			loss := func(theta float64) float64 {
				must(t, c.LogDensity(vine.Params(int(p[1]), []float64{theta}), z[0], z[1:], ratio))
				return -floats.Sum(ratio)
			}
			b := c.Pair().Bounds()[0]
			if best, least := sdk.Minimize(loss, b.Low, b.High, 1e-7); loss(p[2]) > least+0.03 {
				t.Errorf("%s: θ = %v is %v nats below θ = %v", c.Info().Name, p[2], loss(p[2])-least, best)
			}
		}
	}
}

func TestSameBitsAsInProcess(t *testing.T) {
	z := chain(5, 501, 1.5)
	for j := range z {
		z[j] = z[j][1:] // like a lagged column, whose alignment the wire does not keep
	}
	everything := func(f sdk.Family) []uint64 {
		c := f.(sdk.Copula)
		o := defaults(t, f)
		out := make([]float64, 1500)
		p, err := c.Fit(o, z[2], z[3:])
		must(t, err)
		must(t, c.LogDensity(p, z[2], z[3:], out[:500]))
		must(t, c.Normalize(p, z[2], z[3:], out[500:1000]))
		must(t, sdk.InvertCopula(c, p, z[0], z[3:], out[1000:]))
		l, err := sdk.Bind(c, o, &sdk.Design{Columns: z, Validation: 100})
		must(t, err)
		fits := sdk.NewFits(3)
		must(t, l.Extend(sdk.Query{Child: 2, Parents: []int{4, 1}, Candidates: []int{0, 3}}, fits))
		must(t, l.Close())
		var bits []uint64
		for _, x := range slices.Concat(p, out, fits.LogLik, fits.Validation, fits.Params) {
			bits = append(bits, math.Float64bits(x))
		}
		return bits
	}
	served := hosttest.Families(t, os.Args[0])
	for k, own := range families() {
		if !reflect.DeepEqual(served[k].Info(), own.Info()) || !slices.Equal(everything(served[k]), everything(own)) {
			t.Errorf("%s differs as a plugin", own.Info().Name)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	z := chain(2, 1200, 0.6)
	for _, family := range families() {
		b.Run(family.Info().Name, func(b *testing.B) {
			for o := defaults(b, family); b.Loop(); {
				_, err := family.(sdk.Copula).Fit(o, z[0], z[1:])
				must(b, err)
			}
		})
	}
}
