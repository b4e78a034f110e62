package factor

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// example is a market of d variables with two further factors.
func example(d int) *law {
	l := &law{Order: num.Indices(d), Drifting: 1, Tails: 9, Units: make([]float64, d), Loadings: num.Columns(3, d)}
	for j := range d {
		l.Units[j] = 0.55
		l.Loadings[0][j] = 1.2
		l.Loadings[1][j] = 0.7 * float64(1-j%2*2)
		l.Loadings[2][j] = 0.5 * float64(1-j/2%2*2)
	}
	l.dynamics = dynamics{
		Nu: 10, Spread: 0.7, Skew: -0.4, Leverage: 0.1, Momentum: 0.2,
		Market: motion{1, 0.95, 0.05}, Noise: motion{1, 0.9, 0.08}, Factors: motion{0, 0.96, 0.06},
		Drift: motion{0, 0.993, 0.005},
	}
	l.Copula = true
	l.prepare()
	return l
}

func noise(d, n int, seed uint64) [][]float64 {
	columns, random := num.Columns(d, n), num.Random(seed, 0)
	for _, column := range columns {
		for i := range column {
			column[i] = random.NormFloat64()
		}
	}
	return columns
}

// advance runs the law over z from the state, fills z's gaps, and returns the rows.
func advance(l sdk.Law, state []float64, z [][]float64, frozen bool) *sdk.Rows {
	d, n := len(z), len(z[0])
	r := &sdk.Rows{
		Z: z, Noise: noise(d, n, 1), Ties: make([]sdk.Ties, d), States: [][]float64{slices.Clone(state)},
		Frozen: frozen, Ratio: num.Columns(d, n), Innovation: num.Columns(d, n),
	}
	if err := l.Advance(r); err != nil {
		panic(err)
	}
	return r
}

func stirred(l *law) []float64 {
	return advance(l, l.Traits().State, num.Unknown(len(l.Units), 60), false).States[0]
}

func logRatio(r *sdk.Rows) (sum float64) {
	for _, column := range r.Ratio {
		sum += num.Sum(column)
	}
	return sum / float64(len(r.Z[0]))
}

func fit(t *testing.T, z [][]float64) *law { return fitAt(t, z, 1) }

func fitAt(t *testing.T, z [][]float64, minLag int) *law {
	d := &sdk.Design{
		Names: make([]string, len(z)), Columns: z, Starts: []int{0}, MinLag: minLag, Exogenous: make([]bool, len(z)),
	}
	return check.Must(Process{}.Fit(t.Context(), check.Must(Process{}.Info().Complete(nil)), d)).(*law)
}

func TestDensityIsAMixtureOfDenseTs(t *testing.T) {
	l := example(4)
	state := stirred(l)
	s, drift := l.split(state)
	now := newBelief(l)
	now.reset(state)
	for _, z := range [][]float64{{0.3, -1.2, 2, 0.1}, {-4, math.NaN(), -3.5, -5}} {
		known := slices.DeleteFunc(num.Indices(4), func(j int) bool { return math.IsNaN(z[j]) })
		var y []float64
		for _, j := range known {
			y = append(y, now.margins[j].Value(z[j]))
		}
		density := 0.0
		for _, r := range l.regimes() {
			mean, scatter := make([]float64, len(y)), mat.NewSymDense(len(y), nil)
			for a, i := range known {
				mean[a] = now.units[i] * (l.Loadings[0][i] + drift[i]) * math.Sqrt(l.market(s)) *
					(r.mean + l.Momentum*s[lastMarket])
				for b, j := range known {
					sum := (l.Loadings[0][i] + drift[i]) * (l.Loadings[0][j] + drift[j]) * l.market(s) * r.variance
					for k := 1; k < 3; k++ {
						sum += l.noise(s) * (1 + s[factorExcess+k-1]) * l.Loadings[k][i] * l.Loadings[k][j]
					}
					if i == j {
						sum += l.noise(s)
					}
					scatter.SetSym(a, b, sum*now.units[i]*now.units[j])
				}
			}
			dense, _ := distmv.NewStudentsT(mean, scatter, l.Nu, nil)
			density += r.weight * dense.Prob(y)
		}
		want := math.Log(density)
		for a, j := range known {
			want -= now.margins[j].LogDensity(y[a])
		}
		check.Near(t, "log ratio", logRatio(advance(l, state, slices.Collect(slices.Chunk(z, 1)), true)), want, 1e-9)
	}
}

// Draws and scores share no code, so the innovations hold each to the other.
func TestDrawsGivenAnyCellsHaveNormalInnovations(t *testing.T) {
	const n = 6000
	l := example(4)
	state := stirred(l)
	for _, given := range [][]float64{nil, {-3.5, -1}} {
		z := num.Unknown(4, n)
		for j, value := range given {
			num.Fill(z[j], value)
		}
		advance(l, state, z, true)
		w := advance(l, state, z, true).Innovation[len(given):]
		for j, column := range w {
			mean, deviation := num.MeanDeviation(column)
			check.Near(t, "mean", mean, 0, 0.04)
			check.Near(t, "deviation", deviation, 1, 0.03)
			check.Near(t, "skew", stat.Skew(column, nil), 0, 0.13)
			check.Near(t, "correlation", stat.Correlation(column, w[(j+1)%len(w)], nil), 0, 0.04)
		}
	}
}

func TestAGapIsDrawnGivenLaterCellsToo(t *testing.T) {
	l := example(4)
	z := num.Unknown(4, 500)
	num.Fill(z[3], -4)
	advance(l, l.Traits().State, z, true)
	if mean := stat.Mean(z[0], nil); mean > -1.5 {
		t.Errorf("the first variable averages %g when the last crashes", mean)
	}
}

func TestAKnownMarketIsRecovered(t *testing.T) {
	truth := example(12)
	z := advance(truth, truth.Traits().State, num.Unknown(12, 5000), false).Z
	l := fit(t, num.Rows(z, 0, 3000))
	check.Near(t, "skew", l.Skew, truth.Skew, 0.17)
	check.Near(t, "momentum", l.Momentum, truth.Momentum, 0.05)
	check.Near(t, "leverage", l.Leverage, truth.Leverage, 0.045)
	check.Near(t, "the noise's reaction", l.Noise.Reaction, truth.Noise.Reaction, 0.03)
	held := num.Rows(z, 3000, 5000)
	check.Near(t, "held-out log ratio", logRatio(advance(l, l.Traits().State, held, false)),
		logRatio(advance(truth, truth.Traits().State, held, false)), 0.08)
}

func TestShrunkEigenvaluesAreThoseOfNewRows(t *testing.T) {
	for _, size := range [][2]int{{60, 150}, {150, 60}} {
		d, n := size[0], size[1]
		z := noise(d, n, 2)
		for j, column := range z { // the population's eigenvalues are 25, 9, 1, 1, …
			floats.Scale(max(5-2*float64(j), 1)/math.Sqrt(float64(n)), column)
		}
		values, vectors, err := principal(z, 22)
		check.NoError(t, err)
		shrunk := shrink(values, d, n)
		var got, want float64
		for k := 2; k < 22; k++ {
			got += shrunk[k] / 20
			want += (1 + 24*vectors[k][0]*vectors[k][0] + 8*vectors[k][1]*vectors[k][1]) / 20
		}
		check.Near(t, "the variance along spurious factors", got, want, 0.2)
		if values[2] < 2 || shrunk[0] < 15 {
			t.Errorf("%v became %v", values[:3], shrunk[:3])
		}
	}
}

func TestThePilotByRowsIsThePlainOne(t *testing.T) {
	y := noise(40, 15, 1)
	units, distances := pilot(y, 0.3)
	wideUnits, wideDistances := pilotByRows(y, 0.3)
	check.Near(t, "units", floats.Distance(units, wideUnits, 2), 0, 1e-6)
	check.Near(t, "distances", floats.Distance(distances, wideDistances, 2), 0, 1e-6)
}

func TestATightPairInAWideMarketKeepsItsHedge(t *testing.T) {
	truth := example(80)
	z := advance(truth, truth.Traits().State, num.Unknown(80, 400), true).Z
	floats.AddScaledTo(z[1], z[0], 0.1, noise(1, 400, 5)[0])
	l := fit(t, z)
	drawn := advance(l, l.Traits().State, num.Unknown(80, 1000), true).Z
	check.Near(t, "the spread's deviation", floats.Distance(drawn[0], drawn[1], 2)/math.Sqrt(1000), 0.1, 0.07)
}

func TestASavedLawIsCheckedAndScoresTheSame(t *testing.T) {
	for _, size := range [][2]int{{1, 200}, {2, 3}, {30, 10}, {4, 200}} {
		z := noise(size[0], size[1], 3)
		l := fit(t, z)
		text := string(check.Must(json.Marshal(l)))
		loaded := check.Must(Process{}.Load([]byte(text), len(z), len(z)))
		check.Near(t, "log ratio", logRatio(advance(loaded, loaded.Traits().State, z, false)),
			logRatio(advance(l, l.Traits().State, z, false)), 0)
		for _, field := range []string{`"units":[`, `"loadings":[[`, `"nu":`, `"decay":`} {
			damage := "-"
			if strings.HasSuffix(field, "[") {
				damage = "1,"
			}
			_, err := Process{}.Load([]byte(strings.Replace(text, field, field+damage, 1)), len(z), len(z))
			check.Error(t, err, "malformed")
		}
	}
}

func TestFactorsThatAreNoiseCostLittle(t *testing.T) {
	l := fit(t, noise(30, 60, 1))
	check.Near(t, "held-out log ratio", logRatio(advance(l, l.Traits().State, noise(30, 300, 2), false)), 0, 2)
}

// gap returns the deviation of the difference of two variables that the law expects after z.
func gap(l *law, z [][]float64, a, b int) float64 {
	drawn := advance(l, advance(l, l.Traits().State, z, false).States[0], num.Unknown(len(z), 1000), true).Z
	return floats.Distance(drawn[a], drawn[b], 2) / math.Sqrt(1000)
}

func TestLoadingsDriftAfterACorrelationThatTurns(t *testing.T) {
	// The last variable goes with the others for 250 rows, and then against them.
	z, market := noise(4, 1500, 2), noise(1, 1500, 3)[0]
	for j, column := range z {
		for i := range column {
			column[i] = 0.4*column[i] + 0.9*market[i]*math.Copysign(1, math.Cos(float64(j/3*(i+125))*math.Pi/250))
		}
	}
	l := fit(t, z)
	check.Near(t, "the spread while they agree", gap(l, num.Rows(z, 0, 1495), 0, 3), 0.57, 0.3)
	check.Near(t, "the spread while they differ", gap(l, num.Rows(z, 0, 1245), 0, 3), 1.89, 0.3)
}

func TestASectorsScaleMovesByItself(t *testing.T) {
	l := example(12)
	z := noise(12, 40, 2)
	for j, column := range z {
		floats.AddConst(math.Copysign(1.5, l.Loadings[1][j]), column)
	}
	s, _ := l.split(advance(l, l.Traits().State, z, false).States[0])
	if s[factorExcess] < 0.5 || s[factorExcess+1] > 0.2 {
		t.Errorf("after moves of the first sector alone, the scales are %v", s[factorExcess:])
	}
}

func TestRowsTheSmallestLagApartFollowOneAnother(t *testing.T) {
	truth := example(4)
	r := &sdk.Rows{
		Z: num.Unknown(4, 1500), Noise: noise(4, 1500, 1), Ties: make([]sdk.Ties, 4),
		States: [][]float64{truth.start(), truth.start()},
	}
	check.NoError(t, truth.Advance(r))
	check.Near(t, "momentum", fitAt(t, r.Z, 2).Momentum, truth.Momentum, 0.08)
}

func TestAnExogenousCellIsNotScoredAndATieIsAProbability(t *testing.T) {
	l := example(4)
	l.Given = 1
	// The masses split the last variable at 0.5, so their probabilities add up to 1.
	r := &sdk.Rows{
		Z: [][]float64{{-2, -2}, {-1, -1}, {0, 0}, {-0.4, 1}}, Ties: make([]sdk.Ties, 4),
		States: [][]float64{l.start()}, Frozen: true, Ratio: num.Columns(4, 2),
	}
	r.Ties[3].Masses = []sdk.Mass{{Low: -30, Mid: -0.4, High: 0.5}, {Low: 0.5, Mid: 1, High: 30}}
	check.NoError(t, l.Advance(r))
	check.Near(t, "the exogenous ratio", r.Ratio[0][0], 0, 0)
	check.Near(t, "the total", math.Exp(r.Ratio[3][0])*num.Phi(0.5)+math.Exp(r.Ratio[3][1])*num.Phi(-0.5), 1, 1e-9)
}

func TestAMarginIsItsMixtureOfTs(t *testing.T) {
	const r = -0.8
	for _, nu := range []float64{3, 10, 300} {
		standard := example(1).regimes()
		m := newMixture(standard, num.NewStudent(nu), r)
		for _, u := range []float64{-6, -2.2, -0.01, 0, 0.7, 3, 9} {
			var below, density float64
			for _, c := range standard {
				part := distuv.StudentsT{Mu: r * c.mean, Sigma: math.Sqrt(r*r*c.variance + 1 - r*r), Nu: nu}
				below += c.weight * part.CDF(u)
				density += c.weight * part.Prob(u)
			}
			check.Near(t, "score", m.Score(u), num.Quantile(below), 2e-4)
			check.Near(t, "log density", m.LogDensity(u), math.Log(density), 2e-3)
		}
		for _, u := range []float64{-1e6, -edge, -26, -1, 0, 2, edge, 28} {
			z, step := m.Score(u), 1e-7*(1+math.Abs(u))
			check.Near(t, "value", m.Value(z), u, step)
			check.Near(t, "slope", m.LogDensity(u)-num.LogNormal(z), math.Log((m.Score(u+step)-z)/step), 1e-5)
		}
	}
}

func TestScoresAreStandardNormalInEveryState(t *testing.T) {
	const n = 40000
	l := example(4)
	l.Loadings[0][3] = -2
	l.Momentum = 0
	l.prepare()
	for _, size := range []float64{0.1, -3.5} {
		past := num.Columns(4, 40)
		for j, column := range past {
			num.Fill(column, size*l.Loadings[0][j]/1.2)
		}
		state := advance(l, l.start(), past, false).States[0]
		for _, z := range advance(l, state, num.Unknown(4, n), true).Z {
			slices.Sort(z)
			for _, p := range []float64{0.005, 0.1, 0.5, 0.9, 0.995} {
				check.Near(t, "a quantile", z[int(p*n)], num.Quantile(p), 0.07)
			}
		}
	}
}
