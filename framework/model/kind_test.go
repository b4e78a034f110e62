package model_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// latent returns a standard normal autoregression, passed through f.
func latent(rows int, memory float64, seed uint64, f func(z float64) float64) []float64 {
	x := synth.Independent(1, memory).Sample(rows, seed).Columns[0]
	for i := range x {
		x[i] = f(x[i] * math.Sqrt(1-memory*memory))
	}
	return x
}

func table(columns ...[]float64) *dataset.Set {
	return dataset.New([]string{"a", "b", "c", "d", "e"}[:len(columns)], columns)
}

// saved fits a model, and returns it as read back from its file.
func saved(t *testing.T, set *dataset.Set, config dcbn.Config) *dcbn.Model {
	t.Helper()
	var file bytes.Buffer
	m, err := dcbn.Fit(t.Context(), set, config)
	check.NoError(t, err)
	check.NoError(t, m.Write(&file))
	return check.Must(model.Parse(file.Bytes(), dcbn.Builtins()))
}

func simulate(m *dcbn.Model, steps int) [][]float64 {
	return check.Must(m.Start(1, num.Random(1, 0)).Draw(steps))
}

func share(x []float64, holds func(float64) bool) float64 {
	return 1 - float64(len(slices.DeleteFunc(slices.Clone(x), holds)))/float64(len(x))
}

func autocorrelation(x []float64) float64 { return stat.Correlation(x[1:], x[:len(x)-1], nil) }

func identity(z float64) float64 { return z }

func counts(z float64) float64 { return math.Floor(math.Exp(z) / 2) }

func TestColumnKinds(t *testing.T) {
	for want, f := range map[string]func(float64) float64{
		"real":                                   identity,
		"never negative":                         math.Exp,
		"whole":                                  func(z float64) float64 { return math.Round(50 * z) },
		"counts":                                 counts,
		"0 or 1":                                 func(z float64) float64 { return min(counts(z), 1) },
		"constant":                               func(float64) float64 { return 3 },
		"never negative, with a point mass at 0": func(z float64) float64 { return max(z, 0) },
		"real from -1 to 1.5, with point masses": func(z float64) float64 { return min(max(z, -1), 1.5) },
	} {
		if got := kind.Of(latent(2000, 0, 1, f)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	stuck := latent(2000, 0, 1, identity)
	num.Fill(stuck[1900:], 5)
	if got := kind.Of(stuck); got != "real, with a point mass at 5" {
		t.Errorf("a reading that stuck once made the column %q", got)
	}
}

// A two-state chain is within the model.
func TestStatesKeepTheirShareAndSpells(t *testing.T) {
	random, on := num.Random(1, 0), make([]float64, 6000)
	for i := 1; i < len(on); i++ {
		on[i] = on[i-1]
		if random.Float64() < 0.01+0.02*on[i] {
			on[i] = 1 - on[i]
		}
	}
	x := simulate(saved(t, table(on), dcbn.Config{}), 40000)[0]
	check.Near(t, "share of 0 and 1", share(x, func(x float64) bool { return x == 0 || x == 1 }), 1, 0)
	check.Near(t, "share on", stat.Mean(x, nil), stat.Mean(on, nil), 0.05)
	check.Near(t, "autocorrelation", autocorrelation(x), autocorrelation(on), 0.01)
}

func TestRareLargeCountsAreDrawn(t *testing.T) {
	orders := latent(600, 0, 1, func(z float64) float64 { return min(counts(z), 2) })
	for k, large := range []float64{9, 14, 22, 31, 40} {
		orders[100*k+7] = large
	}
	x := simulate(saved(t, table(orders), dcbn.Config{}), 50000)[0]
	check.Near(t, "share over 2", share(x, func(x float64) bool { return x > 2 }), 5.0/600, 0.003)
	check.Near(t, "share of counts", share(x, func(x float64) bool { return x >= 0 && x == math.Round(x) }), 1, 0)
}

func TestDrawsStayWithinBounds(t *testing.T) {
	humidity := latent(600, 0.6, 1, func(z float64) float64 { return 100 * num.Phi(z+1) })
	flow := latent(600, 0.6, 2, func(z float64) float64 { return -math.Log(num.Phi(z)) })
	for _, filter := range []string{"none", "garch"} {
		config := dcbn.Config{Filters: []dcbn.Choice{choice(filter)}, Bounds: []string{"a=..100", "c=real"}}
		x := simulate(saved(t, table(humidity, flow, latent(600, 0.6, 3, math.Exp)), config), 20000)
		if slices.Max(x[0]) != 100 || slices.Min(x[1]) != 0 || slices.Min(x[2]) >= 0 {
			t.Errorf("%s: humidity up to %v, flow from %v, and a real column from %v",
				filter, slices.Max(x[0]), slices.Min(x[1]), slices.Min(x[2]))
		}
	}
}

// Whatever the model, the probabilities of the next count must sum to one.
func TestCountsAreProbabilities(t *testing.T) {
	x := latent(800, 0.9, 1, counts)
	for name, config := range map[string]dcbn.Config{
		"default":         {},
		"normal":          {Marginals: dcbn.Marginal("normal")},
		"no point masses": {NoPointMasses: true, Marginals: dcbn.Marginal("student")},
		"a chain":         {NoPointMasses: true, Filters: []dcbn.Choice{choice("garch"), choice("ewma")}},
		"dense":           {NoPointMasses: true, Filters: []dcbn.Choice{choice("volatility")}, Process: choice("student")},
	} {
		m, total := saved(t, table(x), config), 0.0
		for count := range 300 {
			next := table(append(slices.Clone(x[:30]), float64(count)))
			total += math.Exp2(check.Must(m.Score(t.Context(), next)).Bits[30])
		}
		check.Near(t, name, total, 1, 0.003)
		check.Near(t, name+": whole draws", share(simulate(m, 30)[0], func(x float64) bool {
			return x >= 0 && x == math.Round(x)
		}), 1, 0)
	}
}

func TestColumnsThatOthersDetermineAreCarried(t *testing.T) {
	const rows = 500
	round := func(x float64) float64 { return math.Round(100*x) / 100 }
	a := latent(rows, 0.6, 1, func(z float64) float64 { return round(55 * num.Phi(z)) })
	b := latent(rows, 0.6, 2, func(z float64) float64 { return round(44 * num.Phi(z)) })
	other := latent(rows, 0.6, 3, identity)
	for formula, f := range map[string]func(a, b float64) float64{
		"c = a":              func(a, _ float64) float64 { return a },
		"c = 32 + 1.8·a":     func(a, _ float64) float64 { return 32 + 1.8*a },
		"c = 100 − a − b":    func(a, b float64) float64 { return 100 - a - b },
		"c = a + b":          func(a, b float64) float64 { return a + b },
		"c is constant at 7": func(_, _ float64) float64 { return 7 },
	} {
		c := make([]float64, rows)
		for i := range c {
			c[i] = round(f(a[i], b[i]))
		}
		set := table(a, b, c, other)
		m := saved(t, set, dcbn.Config{})
		if !slices.Contains(m.Findings, formula) {
			t.Errorf("found %q, want %q", m.Findings, formula)
		}
		without := check.Must(set.Select([]string{"a", "b", "d"}))
		want := check.Must(saved(t, without, dcbn.Config{}).Score(t.Context(), without)).Bits
		check.Near(t, formula+": bits", num.Sum(check.Must(m.Score(t.Context(), set)).Bits), num.Sum(want), 1e-6)
		x := simulate(m, 20000)
		for i, value := range x[2] {
			if math.Abs(value-f(x[0][i], x[1][i])) > 1e-9 || value < 0 {
				t.Fatalf("%s: drew %v beside %v and %v", formula, value, x[0][i], x[1][i])
			}
		}
	}
}

func TestCloseColumnsAreNotTakenForCopies(t *testing.T) {
	a, noise := latent(500, 0.6, 1, identity), latent(500, 0, 2, identity)
	near, once := slices.Clone(a), slices.Clone(a)
	for i := range near {
		near[i] += 0.002 * noise[i]
	}
	once[333] += 0.05
	for _, b := range [][]float64{near, once} {
		if m := saved(t, table(a, b), dcbn.Config{}); !m.Variables[0].Scored() || !m.Variables[1].Scored() {
			t.Errorf("found %q", m.Findings)
		}
	}
}

func TestACopyIsFoundAmongMoreColumnsThanRows(t *testing.T) {
	set := synth.Independent(60, 0.3).Sample(40, 1)
	for i, value := range set.Columns[5] {
		set.Columns[50][i] = 100 - 2*value
	}
	if m := saved(t, set, dcbn.Config{}); !slices.Contains(m.Findings, "v0050 = 100 − 2·v0005") {
		t.Errorf("found %q", m.Findings)
	}
}

func TestAKnownDerivedValueIsEvidence(t *testing.T) {
	a, b := latent(500, 0, 1, math.Exp), latent(500, 0, 2, math.Exp)
	total := make([]float64, len(a))
	for i := range total {
		total[i] = a[i] + b[i]
	}
	m := saved(t, table(a, b, total), dcbn.Config{})
	unknown := math.NaN()
	for name, row := range map[string][][]float64{
		"with one part": {{2}, {unknown}, {6}},
		"alone":         {{unknown}, {unknown}, {6}},
	} {
		x := check.Must(m.Resume(num.Random(1, 0)).Spread(500).Condition(row, nil)).X
		check.Near(t, name, stat.Mean(x[0], nil)+stat.Mean(x[1], nil), 6, 0.05)
	}
}

func TestAConstantOfEachSequenceIsHeld(t *testing.T) {
	sales, area := latent(300, 0.5, 1, identity), make([]float64, 300)
	set := table(sales, area)
	set.Sequences = nil
	for k := range 10 {
		num.Fill(area[30*k:], float64(100+k*k))
		set.Sequences = append(set.Sequences, dataset.Sequence{Name: synth.Name(k), Start: 30 * k, End: 30*k + 30})
	}
	m := saved(t, set, dcbn.Config{})
	if !strings.Contains(strings.Join(m.Findings, ";"), "b is constant within each sequence") {
		t.Errorf("found %q", m.Findings)
	}
	history := check.Must(m.History(set.Take(dataset.Span{Start: 90, End: 120}), 0))
	x := check.Must(check.Must(history.Paths(t.Context())).Spread(3).Draw(2))
	if !slices.Equal(x[1], slices.Repeat([]float64{109}, 6)) {
		t.Errorf("the fourth sequence goes on with %v", x[1])
	}
}
