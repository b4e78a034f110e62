package num

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/dcbn/dcbn/internal/check"
)

func normals(count, n int, seed uint64) [][]float64 {
	x, random := Columns(count, n), Random(seed, 0)
	for _, column := range x {
		for i := range column {
			column[i] = random.NormFloat64()
		}
	}
	return x
}

func TestNormalTails(t *testing.T) {
	// scipy.special.log_ndtr
	for z, want := range map[float64]float64{
		-50: -1254.8313611394199, -36: -652.5032275937986, -5: -15.064998393988727, 3: -0.0013508099647481925,
	} {
		check.Near(t, "LogPhi", LogPhi(z), want, 1e-12*math.Abs(want))
		check.Near(t, "LogQuantile", LogQuantile(want), z, 1e-10)
	}
	check.Near(t, "mass far out", LogMass(49, 60), LogPhi(-49), 1e-9)
	check.Near(t, "mass", LogMass(-1, 1), math.Log(math.Erf(1/math.Sqrt2)), 1e-14)
	check.Near(t, "median of the upper half", Between(0, 100, 0.5), 0.6744897501960817, 1e-12)
}

func TestTabulatedScoreEqualsPlain(t *testing.T) {
	for i := range 200000 {
		u := math.Pow(Golden(i), float64(1+i%4))
		check.Near(t, "lower", Score(u, 1-u), plainScore(u, 1-u), 1e-12)
		check.Near(t, "upper", Score(1-u, u), plainScore(1-u, u), 1e-12)
	}
	if low, high := Quantile(-1e-17), Quantile(1+1e-15); !(low < -37 && high > 37) {
		t.Errorf("beyond the ends: %v, %v", low, high)
	}
}

func TestStudent(t *testing.T) {
	// scipy.stats.t.ppf(norm.cdf(z), ν)
	for _, c := range []struct{ nu, z, y float64 }{
		{2, 0.3, 0.343182976229553}, {3.5, -2.1, -3.32479649979855}, {3.5, 5.9, 370.52711539857}, {30, 4, 4.64512469947369},
		{150, 7.5, 8.27729056693688}, {7, 12, 95851.2468314335}, {500, 3, 3.01506924211876},
	} {
		s := NewStudent(c.nu)
		check.Near(t, "Value", s.Value(c.z), c.y, 1e-8*math.Abs(c.y))
		check.Near(t, "Score", s.Score(c.y), c.z, 1e-8)
	}
	s := NewStudent(200)
	check.Near(t, "a million deviations out", s.Value(s.Score(1e6)), 1e6, 1)
}

func TestGramKernelsEqualTheDefinition(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {5, 7}, {13, 1031}, {205, 37}} {
		x := normals(size[0], size[1], 1)
		for k, kernel := range available {
			for at, got := range gram(x, kernel.tile, nil) {
				if want := floats.Dot(x[at/len(x)], x[at%len(x)]); math.Abs(got-want) > 1e-10 {
					t.Fatalf("kernel %d, size %v, entry %d: %v, want %v", k, size, at, got, want)
				}
			}
		}
	}
}

func TestLaggedGramEqualsGram(t *testing.T) {
	const d = 200
	x, lags := normals(d, 300, 2), []int{1, 3}
	var columns [][]float64
	for _, lag := range []int{0, 1, 3} {
		for _, c := range x { // three sequences, of which the second has two whole rows
			columns = append(columns, slices.Concat(c[3-lag:100-lag], c[103-lag:105-lag], c[108-lag:300-lag]))
		}
	}
	if !floats.EqualApprox(LaggedGram(columns, d, lags, []int{0, 97, 99}), Gram(columns), 1e-10) {
		t.Error("the matrices differ")
	}
}

func TestCholeskyEqualsGonum(t *testing.T) {
	for _, n := range []int{1, 3, 10, 61} {
		g := Gram(normals(n, 200, 3))
		var want mat.Cholesky
		var lower mat.TriDense
		want.Factorize(mat.NewSymDense(n, slices.Clone(g)))
		want.LTo(&lower)
		f, full := Cholesky(g, n)
		if !full || !mat.EqualApprox(mat.NewTriDense(n, mat.Lower, f.L), &lower, 1e-10) {
			t.Errorf("the factors of size %d differ", n)
		}
	}
	if _, full := Cholesky([]float64{1, 1, 1, 1}, 2); full {
		t.Error("a singular matrix passed")
	}
}

func TestSortRoundedEqualsSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := normals(1, rapid.IntRange(2, 2000).Draw(t, "n"), rapid.Uint64().Draw(t, "seed"))[0]
		shift := rapid.Float64Range(-1e6, 1e6).Draw(t, "shift")
		floats.AddConst(shift, x)
		got := make([]float64, len(x))
		SortRounded(got, x, make([]uint32, 2*len(x)))
		slices.Sort(x)
		if !slices.IsSorted(got) || floats.Distance(got, x, math.Inf(1)) > 1e-6 {
			t.Fatalf("off by %v", floats.Distance(got, x, math.Inf(1)))
		}
	})
}

func TestResolution(t *testing.T) {
	x := normals(1, 5000, 4)[0]
	if step := Resolution(x); !(step > 0 && step < 1e-4) {
		t.Errorf("continuous data have resolution %v", step)
	}
	for i := range x {
		x[i] = max(math.Round(4*x[i])/4, 0)
	}
	check.Near(t, "rounded and clipped", Resolution(x), 0.25, 0)
	check.Near(t, "a rare second value", Resolution(append(make([]float64, 5000), 3)), 3, 0)
}

func TestMinimizers(t *testing.T) {
	x, _ := Minimize(func(x float64) float64 { return math.Exp(x) - 2*x }, -5, 5, 1e-6)
	check.Near(t, "inner minimum", x, math.Ln2, 1e-5)
	x, _ = Minimize(math.Exp, -5, 5, 1e-3)
	check.Near(t, "minimum at a bound", x, -5, 1e-2)
	v, _ := Descend(func(v []float64) float64 {
		return math.Pow(1-v[0], 2) + 5*math.Pow(v[1]-v[0]*v[0], 2)
	}, []float64{-1, 1}, 1e-12)
	check.Near(t, "Rosenbrock", floats.Distance(v, []float64{1, 1}, 2), 0, 1e-3)
}

func TestAddKernelsEqualsTheSumOfLogs(t *testing.T) {
	q := normals(1, 1003, 1)[0]
	floats.Mul(q, q)
	for _, far := range []float64{1, 1e140} { // 1e140 overflows a product
		q[500] = far
		q[501] = far
		q[502] = far
		sum, want := NewLogSum(), 0.0
		for _, v := range q {
			want += math.Log1p(v / 3)
		}
		sum.AddKernels(q, 3)
		if !(math.Abs(sum.Total()-want) < 1e-9) {
			t.Errorf("with %g the sum is %g, want %g", far, sum.Total(), want)
		}
	}
}

func TestOrderSorts(t *testing.T) {
	for name, change := range map[string]func(float64) float64{
		"normal": func(x float64) float64 { return x }, "skewed": func(x float64) float64 { return math.Exp(9 * x) },
		"tied": math.Round, "constant": func(float64) float64 { return 3 },
		"infinite": func(x float64) float64 { return x / math.Min(math.Abs(math.Round(2-x)), 1) },
	} {
		for _, n := range []int{1, 2, 11, 400} {
			x := normals(1, n, 1)[0]
			for i := range x {
				x[i] = change(x[i])
			}
			if !slices.Equal(Pick(x, Order(x)), slices.Sorted(slices.Values(x))) {
				t.Errorf("%d %s values are out of order", n, name)
			}
		}
	}
}
