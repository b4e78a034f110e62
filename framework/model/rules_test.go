package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func walk(rows int, seed uint64) []float64 {
	x := latent(rows, 0, seed, identity)
	return floats.CumSum(x, x)
}

// bars returns a price's open, high, low and close, a meter, and so a to e.
func bars(rows int, seed uint64) *dataset.Set {
	x, random, price := num.Columns(5, rows), num.Random(seed, 0), 100.0
	for i := range rows {
		x[0][i] = price + 0.2*random.NormFloat64()
		price = x[0][i] + random.NormFloat64()
		x[1][i] = max(x[0][i], price) + 0.5*random.ExpFloat64()
		x[2][i] = min(x[0][i], price) - 0.5*random.ExpFloat64()
		x[3][i] = price
		x[4][i] = max(3*random.NormFloat64(), 0)
	}
	floats.CumSum(x[4], x[4])
	return table(x...)
}

// wicks checks that bars on so many interleaved paths keep their rules, and returns the mean lengths of their wicks.
func wicks(t *testing.T, x [][]float64, paths int) (upper, lower float64) {
	t.Helper()
	for i, open := range x[0] {
		up, down := x[1][i]-max(open, x[3][i]), min(open, x[3][i])-x[2][i]
		if !(up >= 0 && down >= 0 && (i < paths || x[4][i] >= x[4][i-paths])) {
			t.Fatalf("row %d breaks a rule: %v", i, num.PickRows(x, []int{i}))
		}
		upper += up / float64(len(x[0]))
		lower += down / float64(len(x[0]))
	}
	return upper, lower
}

func TestSimulationsAndForecastsKeepTheRules(t *testing.T) {
	set := bars(800, 1)
	m := saved(t, set, dcbn.Config{})
	for _, want := range []string{"b ≥ a, d", "c ≤ a, d", "e never falls"} {
		if !slices.Contains(m.Findings, want) {
			t.Errorf("%q is not among %q", want, m.Findings)
		}
	}
	x := simulate(m, 1000)
	upper, lower := wicks(t, x, 1)
	check.Near(t, "the upper wick", upper, 0.5, 0.15)
	check.Near(t, "the lower wick", lower, 0.5, 0.15)
	check.Near(t, "the meter's mean step", (x[4][999]-x[4][0])/999, 3/math.Sqrt(2*math.Pi), 0.25)

	high, meter := set.Columns[3][799]+3, set.Columns[4][799]+9
	both := []query.Assumption{{Name: "b", Step: 1, Value: high}, {Name: "e", Step: 3, Value: meter}}
	for _, given := range [][]query.Assumption{nil, both} {
		q := query.Question{Horizon: 25, Samples: 600, KeepPaths: true, Assumptions: given}
		p := check.Must(query.ForecastEach(t.Context(), m, set, q))[0]
		wicks(t, p.Paths, p.Samples)
		if given == nil {
			check.Near(t, "the price's spread in 25 steps", stat.StdDev(p.Paths[3][24*p.Samples:], nil), 5.1, 1)
			continue
		}
		check.Near(t, "the close under a high of +3", p.Summaries[3][0].Mean-set.Columns[3][799], 1.7, 0.6)
		check.Near(t, "the meter a third of the way", p.Summaries[4][0].Mean, meter-6, 0.8)
	}
}

func TestImputationsKeepTheRulesAndCover(t *testing.T) {
	truth, set, random := bars(800, 2), bars(800, 2), num.Random(3, 0)
	for _, column := range set.Columns {
		for i := range column {
			if random.Float64() < 0.08 || i >= 400 && i < 406 || i == 0 {
				column[i] = math.NaN()
			}
		}
	}
	gaps := check.Must(query.Impute(t.Context(), saved(t, set, dcbn.Config{}), set, query.Imputation{Draws: 2}))
	wicks(t, query.Fill(set, gaps, func(g *query.Gap) float64 { return g.Quantiles[1] }).Columns, 1)
	wicks(t, query.Fill(set, gaps, func(g *query.Gap) float64 { return g.Draws[1] }).Columns, 1)
	covered := 0.0
	for _, g := range gaps {
		value := truth.Columns[slices.Index(set.Names, g.Name)][g.Row]
		if g.Quantiles[0] <= value && value <= g.Quantiles[2] {
			covered++
		}
	}
	check.Near(t, "the coverage of 90% intervals", covered/float64(len(gaps)), 0.9, 0.06)
}

func TestARowThatBreaksARuleIsNamed(t *testing.T) {
	m, set := saved(t, bars(500, 1), dcbn.Config{}), bars(300, 1)
	set.Columns[1][100] = set.Columns[2][100]
	set.Columns[4][199] = math.NaN()
	floats.AddConst(-50, set.Columns[4][200:])
	scores := check.Must(m.Diagnose(t.Context(), set, 0))
	check.Near(t, "the p of a high under the close", scores.CellProbability(1, 100), 0, 1e-9)
	check.Near(t, "the p of a meter that was reset", scores.CellProbability(4, 200), 0, 1e-9)
	if spells := scores.Spells(); len(spells) != 2 || spells[0].Rows != 1 || spells[1].Columns[0] != "e" {
		t.Errorf("the spells are %v", spells)
	}
}

// The density of a value and its base is that of the offset and the base, times the Jacobian.
func TestTheDensityOfAnOrderedPairIsInTheDataUnits(t *testing.T) {
	base, above := latent(3000, 0, 1, func(z float64) float64 { return math.Exp(3 + z) }), make([]float64, 3000)
	random, truth := num.Random(1, 5), 0.0
	for i, value := range base {
		offset := random.ExpFloat64()
		above[i] = value * math.Exp(offset/10)
		truth += num.LogNormal(math.Log(value)-3) - math.Log(value) - offset - math.Log(above[i]/10)
	}
	scores := check.Must(saved(t, table(base, above), dcbn.Config{}).Score(t.Context(), table(base, above)))
	check.Near(t, "bits a row", num.Sum(scores.Bits)/3000, truth*math.Log2E/3000, 0.1)
}

func TestChanceMakesNoRule(t *testing.T) {
	for seed := range uint64(10) {
		common, x := walk(400, seed), num.Columns(5, 400)
		for j := range x {
			own := walk(400, 100*seed+uint64(j)+50)
			for i := range own {
				x[j][i] = 15*float64(j) + common[i] + own[i]/2
			}
		}
		x[0] = latent(400, 0, seed, func(z float64) float64 { return math.Floor(math.Exp(z / 2)) })
		for i, noise := range latent(400, 0, seed+7, identity) {
			x[4][i] = 10*float64(i) + noise
		}
		found := strings.Join(saved(t, table(x...), dcbn.Config{NoCombination: true}).Findings, "; ")
		if strings.ContainsAny(found, "≥≤") || strings.Contains(found, "never falls") || strings.Contains(found, "one of") {
			t.Errorf("seed %d: %s", seed, found)
		}
	}
}

func TestAColumnOfAFewLevelsKeepsThem(t *testing.T) {
	levels := []float64{10, 25, 50, 100}
	x := latent(600, 0.8, 1, func(z float64) float64 { return levels[int(4*num.Phi(z))] })
	m := saved(t, table(x), dcbn.Config{})
	drawn := simulate(m, 20000)[0]
	check.Near(t, "the share on a level", share(drawn, func(x float64) bool { return slices.Contains(levels, x) }), 1, 0)
	for _, level := range levels {
		at := func(x float64) bool { return x == level }
		check.Near(t, "a level's share", share(drawn, at), share(x, at), 0.03)
	}
	x[300] = 75
	check.Near(t, "another value's p", check.Must(m.Diagnose(t.Context(), table(x), 0)).TailProbability(300), 0, 1e-9)
}

func TestAValueUnseenForKRowsIsAsUncertainAsKStepsAhead(t *testing.T) {
	const rows = 700
	seasonal := walk(rows, 3)
	for i := range seasonal {
		seasonal[i] = seasonal[i]/4 + 3*math.Sin(2*math.Pi*float64(i)/12)
	}
	meter, noise := bars(rows, 4).Columns[4], latent(rows, 0, 5, identity)
	set := table(walk(rows, 1), latent(rows, 0.9, 2, identity), seasonal, meter, noise)
	m := saved(t, set, dcbn.Config{NoCombination: true})
	forecast := func(set *dataset.Set, horizon int) [][]query.Summary {
		q := query.Question{Horizon: horizon, Samples: 1000, Quantiles: []float64{0.1, 0.5, 0.9}}
		return check.Must(query.ForecastEach(t.Context(), m, set, q))[0].Summaries
	}
	ahead := forecast(set, 401)
	for _, k := range []int{1, 10, 400} {
		longer := num.Unknown(5, rows+k)
		longer[4] = latent(rows+k, 0, 6, identity)
		for j, column := range set.Columns {
			copy(longer[j], column)
		}
		for j, unseen := range forecast(table(longer...), 1)[:4] {
			want, got := ahead[j][k].Quantiles, unseen[0].Quantiles
			check.Near(t, "the ratio of widths in "+set.Names[j], (got[2]-got[0])/(want[2]-want[0]), 1, 0.15)
			check.Near(t, "the median's shift in "+set.Names[j], (got[1]-want[1])/(want[2]-want[0]), 0, 0.15)
		}
	}
}

func TestARateThatSeldomMovesGoesOnSo(t *testing.T) {
	rate, random := slices.Repeat([]float64{5}, 3000), num.Random(1, 0)
	for i := 1; i < len(rate); i++ {
		if rate[i] = rate[i-1]; random.Float64() < 0.01 {
			rate[i] += math.Copysign(0.25, random.NormFloat64())
		}
	}
	m := saved(t, table(rate), dcbn.Config{NoCombination: true})
	x := check.Must(m.Resume(num.Random(1, 0)).Spread(100).Draw(500))[0]
	moves := floats.SubTo(make([]float64, len(x)-100), x[100:], x[:len(x)-100])
	check.Near(t, "the share of moves", share(moves, func(move float64) bool { return move != 0 }), 0.01, 0.005)
	check.Near(t, "the spread in 500 steps", stat.StdDev(x[499*100:], nil), 0.25*math.Sqrt(5), 0.2)
}
