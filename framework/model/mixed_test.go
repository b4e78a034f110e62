package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// kindOfColumn makes values of one kind from a latent signal of about unit variance.
type kindOfColumn struct {
	name  string
	make  func(signal float64, random *rand.Rand) float64
	holds func(float64) bool
}

func isCount(x float64) bool { return x >= 0 && x == math.Round(x) }

var kindsOfColumn = []kindOfColumn{
	{"real", func(s float64, _ *rand.Rand) float64 { return 3 * s }, func(x float64) bool { return !math.IsNaN(x) }},
	{"positive", func(s float64, _ *rand.Rand) float64 { return math.Exp(s / 2) }, func(x float64) bool { return x >= 0 }},
	{"rain", func(s float64, _ *rand.Rand) float64 { return 4 * max(s, 0) }, func(x float64) bool { return x >= 0 }},
	{"flag", func(s float64, _ *rand.Rand) float64 { return min(max(math.Ceil(s-0.4), 0), 1) },
		func(x float64) bool { return x == 0 || x == 1 }},
	{"few", func(s float64, r *rand.Rand) float64 {
		return distuv.Poisson{Lambda: math.Exp(s/2 - 0.5), Src: r}.Rand()
	},
		isCount},
	{"many", func(s float64, r *rand.Rand) float64 { return distuv.Poisson{Lambda: math.Exp(s/3 + 3), Src: r}.Rand() },
		isCount},
}

// mixedTable returns daily columns of every kind. By chance each has a weekly or a
// yearly season, a trend, and gaps.
func mixedTable(rows int, seed uint64) (set *dataset.Set, notes []string) {
	random := num.Random(seed, 0)
	columns := []dataset.Column{{Name: "date"}}
	for i := range rows {
		columns[0].Times = append(columns[0].Times, time.Date(2010, 1, 1+i, 0, 0, 0, 0, time.UTC))
	}
	for k, kind := range kindsOfColumn {
		period := []float64{math.Inf(1), 7, 365.25}[random.IntN(3)]
		slope, gaps := float64(random.IntN(3)/2), 0.03*float64(random.IntN(2))
		memory := 0.7 * random.Float64()
		x := latent(rows, memory, 10*seed+uint64(k), identity)
		for i := range x {
			signal := 0.7*x[i] + math.Sin(2*math.Pi*float64(i)/period) + slope*(float64(i)/float64(rows)-0.5)*2
			x[i] = kind.make(signal, random)
			if random.Float64() < gaps {
				x[i] = math.NaN()
			}
		}
		columns = append(columns, dataset.Column{Name: kind.name, Numbers: x})
		notes = append(notes, fmt.Sprintf("%s (period %g, slope %g, memory %.2f)", kind.name, period, slope, memory))
	}
	return check.Must(dataset.FromColumns(columns, dataset.Options{})), notes
}

func isZero(x float64) bool { return x == 0 }

func gappyAutocorrelation(x []float64) float64 {
	var now, next []float64
	for i, value := range x[1:] {
		if !math.IsNaN(value + x[i]) {
			now, next = append(now, x[i]), append(next, value)
		}
	}
	return stat.Correlation(now, next, nil)
}

func TestMixedTablesAreSimulatedAndCovered(t *testing.T) {
	const rows, held, paths = 1200, 300, 9
	for seed := range uint64(6) {
		all, notes := mixedTable(rows+held, seed)
		train := all.Take(dataset.Span{End: rows})
		m := saved(t, train, dcbn.Config{})
		drawn := check.Must(m.Start(paths, num.Random(seed, 1)).Draw(rows))
		innovations := check.Must(m.Diagnose(t.Context(), all, 0)).Innovation
		for k, kind := range kindsOfColumn {
			j, name := m.Index(kind.name), fmt.Sprintf("seed %d, %s: ", seed, notes[k])
			// typical is the median of a statistic over the paths.
			typical := func(statistic func([]float64) float64) float64 {
				values := make([]float64, paths)
				for path := range values {
					values[path] = statistic(num.Thin(drawn[j:j+1], path, paths)[0])
				}
				slices.Sort(values)
				return values[paths/2]
			}
			x := num.Observed(train.Columns[k])
			mean, spread := stat.MeanStdDev(x, nil)
			check.Near(t, name+"share in the support", share(drawn[j], kind.holds), 1, 0)
			check.Near(t, name+"mean", typical(func(x []float64) float64 { return stat.Mean(x, nil) }), mean, 0.4*spread)
			check.Near(t, name+"spread", typical(func(x []float64) float64 { return stat.StdDev(x, nil) }), spread, 0.3*spread)
			check.Near(t, name+"zeros", typical(func(x []float64) float64 { return share(x, isZero) }), share(x, isZero), 0.08)
			check.Near(t, name+"autocorrelation", typical(autocorrelation), gappyAutocorrelation(train.Columns[k]), 0.15)
			inside := share(num.Observed(innovations[j][rows:]), func(w float64) bool { return math.Abs(w) < 1.645 })
			check.Near(t, name+"coverage", inside, 0.9, 0.07)
		}
	}
}

func TestPointMassesHaveSeasons(t *testing.T) {
	const days = 4 * 365
	wetness := func(day int) float64 { return 0.8 * math.Cos(2*math.Pi*float64(day)/365.25) }
	for _, seasonal := range []float64{0, 1} {
		date, rain := dataset.Column{Name: "date"}, latent(days, 0.5, 1, identity)
		for day := range rain {
			date.Times = append(date.Times, time.Date(2010, 1, 1+day, 0, 0, 0, 0, time.UTC))
			rain[day] = math.Pow(max(rain[day]+seasonal*wetness(day)-0.2, 0), 2)
		}
		set := check.Must(dataset.FromColumns([]dataset.Column{date, {Name: "rain", Numbers: rain}}, dataset.Options{}))
		m := saved(t, set, dcbn.Config{})
		if found := m.Variables[0].Shift != nil; found != (seasonal == 1) {
			t.Errorf("found %q", m.Findings)
		}
		const paths = 1000
		x := check.Must(m.Resume(num.Random(1, 0)).Spread(paths).Draw(365))[0]
		for _, day := range []int{90, 182, 364} {
			check.Near(t, fmt.Sprint("dry on day ", day), share(x[day*paths:][:paths], isZero),
				num.Phi(0.2-seasonal*wetness(day)), 0.08)
		}
		// The next day is either dry or has an amount, with probabilities that sum to one.
		dry := m.Variables[0].Masses[0]
		density := func(amount float64) float64 {
			rain[200] = amount
			again := check.Must(dataset.FromColumns([]dataset.Column{date, {Name: "rain", Numbers: rain}}, dataset.Options{}))
			return math.Exp2(check.Must(m.Score(t.Context(), again.Take(dataset.Span{Start: 199, End: 201}))).Bits[1])
		}
		total := density(0) * (dry.High - dry.Low)
		for log := math.Log(dry.High) + 0.05; log < 5; log += 0.1 {
			total += density(math.Exp(log)) * math.Exp(log) * 0.1
		}
		check.Near(t, "total probability", total, 1, 0.01)
	}
}
