package risk

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func constant(days int, valueAtRisk, shortfall float64) *Method {
	return &Method{
		Level: 0.99, VaR: slices.Repeat([]float64{valueAtRisk}, days), ES: slices.Repeat([]float64{shortfall}, days),
	}
}

func TestBacktestStatisticsEqualSciPy(t *testing.T) {
	m, losses := constant(250, 1, 1), make([]float64, 250)
	for _, day := range []int{10, 11, 12, 100, 200} {
		losses[day] = 2
	}
	m.judge(losses)
	check.Near(t, "Kupiec", m.KupiecP, 0.1618549171960387, 1e-12)
	check.Near(t, "Christoffersen", m.ChristoffersenP, 0.00165759575466473, 1e-12)
	check.Near(t, "clustering", m.ClusteringP, 0.12409512444961043, 1e-9)
	check.Near(t, "quantile loss", m.QuantileLoss, (5*0.99+245*0.01)/250, 1e-12)
	// The Basel Committee's table for 250 days at 99%.
	for count, want := range map[int]string{0: "green", 4: "green", 5: "yellow", 9: "yellow", 10: "red"} {
		if got := zone(append(slices.Repeat([]int{1}, count), make([]int, 250-count)...), 0.99); got != want {
			t.Errorf("%d violations are %s, want %s", count, got, want)
		}
	}
}

func TestTheVerdictRestsOnEveryTest(t *testing.T) {
	for want, c := range map[string]struct {
		count, apart int
		loss         float64
	}{
		"passes every test":      {10, 97, 1.1},
		"its violations cluster": {10, 3, 1.1},
		"its VaR is too low":     {25, 39, 1.1},
		"its VaR is too high":    {2, 97, 1.1},
		"larger than its ES":     {10, 97, 2},
	} {
		losses := make([]float64, 1000)
		for k := range c.count {
			losses[k*c.apart] = c.loss + 0.01*float64(k)
		}
		m, rival := constant(1000, 1, 1.3), constant(1000, 5, 6)
		m.judge(losses)
		rival.judge(losses)
		got := verdict([][]*Method{{m, rival}}, "days")
		if !strings.Contains(got, want) || strings.Contains(got, ";") || strings.Contains(got, "worse") && c.count < 10 {
			t.Errorf("the verdict %q should say %q, and no other fault", got, want)
		}
	}
}

func TestFZ0IsLeastAtTheTrueFigures(t *testing.T) {
	losses := make([]float64, 5000)
	for i := range losses {
		losses[i] = num.Quantile((float64(i) + 0.5) / 5000)
	}
	score := func(valueAtRisk, shortfall float64) float64 {
		m := constant(len(losses), valueAtRisk, shortfall)
		m.judge(losses)
		return *m.FZ0
	}
	const valueAtRisk, shortfall = 2.326348, 2.665214
	least := score(valueAtRisk, shortfall)
	check.Near(t, "FZ0", least, math.Log(shortfall), 0.002)
	for _, by := range []float64{0.95, 1.05} {
		if score(by*valueAtRisk, shortfall) <= least || score(valueAtRisk, by*shortfall) <= least {
			t.Errorf("figures that are off by %v score better", by)
		}
	}
}

func TestATailEqualsThatOfAllLossesSorted(t *testing.T) {
	losses := synth.Returns(1, 3000, 1).Columns[0]
	for _, level := range []float64{0.5, 0.95, 0.999} {
		for _, n := range []int{1, 30, 3000} {
			valueAtRisk, shortfall := newTail(losses[:n], level).at(level)
			wantVaR, wantES := tail{slices.Sorted(slices.Values(losses[:n])), n}.at(level)
			check.Near(t, "VaR", valueAtRisk, wantVaR, 0)
			check.Near(t, "ES", shortfall, wantES, 1e-15)
		}
	}
}

func TestWeights(t *testing.T) {
	a := assets{&dataset.Set{Names: []string{"Close/a", "b", "rate", "vix"}}, []Returns{Log, Log, Diff, ""}}
	at := func(text, time string) ([]float64, error) {
		var p Portfolio
		if err := p.ReadWeights(check.File(t, t.TempDir(), "w.csv", text), dataset.Options{}); err != nil {
			return nil, err
		}
		b, err := p.book(a, time)
		if err != nil {
			return nil, err
		}
		return b.weights[b.at(time)], nil
	}
	for _, text := range []string{
		"name,weight\na,0.75\nb,-0.25\n",
		"a;0,75\r\nb;-0,25\r\n",
		"My book, 2020\nWeight;Note;Ticker\n0,75;x;A\n-0,25;;B\n",
		"\ufeffAsset\tWeight\n\nb\t-25%\na\t75%\n",
		"name,weight\na,0.75\nb,(0.25)\nTotal,0.5\n",
		"name,exposure\na,0.75\nb,−0.25\n",
		"date,name,weight\n2020-01-02,a,1\n2020-03-02,a,0.75\n2020-03-02,b,-0.25\n2020-03-03,b,1\n",
		"date,a,b\n2020-01-02,1,\n2020-02-29,0.75,-0.25\n2020-03-03,0,1\n",
	} {
		if got := check.Must(at(text, "2020-03-02")); !slices.Equal(got, []float64{0.75, -0.25, 0, 0}) {
			t.Errorf("%q gave %v", text, got)
		}
	}
	for text, want := range map[string]string{
		"a,60\nb,40\n":               "give fractions",
		"a,0.5\na,0.5\n":             "listed once",
		"a,0.5\nb,\n":                "with a number",
		"a,1,2\n":                    "two columns",
		"x,1\n":                      `weight for "x"`,
		"vix,1\n":                    `weight for "vix"`,
		"rate,1\n":                   "name,exposure",
		"date,name,weight\n17,a,1\n": "the data's times are like",
	} {
		_, err := at(text, "2020-03-02")
		check.Error(t, err, want)
	}
	if equal := check.Must(Portfolio{}.book(a, "1")).weights[0]; !slices.Equal(equal, []float64{0.5, 0.5, 0, 0}) {
		t.Errorf("equal weights beside a rate and a level are %v", equal)
	}
}

func TestSplitsArePointedOutAndCrashesAreNot(t *testing.T) {
	set := synth.Returns(2, 500, 1)
	set.Columns[0][100], set.Columns[0][200] = math.Log(0.505), math.Log(10.1)
	set.Columns[1][300] = math.Log(0.58)
	set.Columns[0][400], set.Columns[1][400] = math.Log(0.8), math.Log(0.667)
	got := strings.Join(check.Must(newAssets(set, Log, nil)).doubts(func(int) bool { return true }), "")
	if !strings.Contains(got, "v0000 by -49.5% at 101 (2 for 1)") || !strings.Contains(got, "(1 for 10)") ||
		strings.Contains(got, "v0001") {
		t.Errorf("the warning is %q", got)
	}
}

func TestWhatIsNoReturnIsRefused(t *testing.T) {
	returns := synth.Returns(2, 1000, 1).Columns
	prices, percents := make([]float64, 1000), make([]float64, 1000)
	for i, level := 0, 50.0; i < 1000; i++ {
		level *= math.Exp(returns[0][i])
		prices[i], percents[i] = level, 100*returns[0][i]
	}
	try := func(kind Returns, names []string, columns ...[]float64) error {
		_, err := newAssets(dataset.New(names, columns), kind, nil)
		return err
	}
	check.NoError(t, try(Log, []string{"Close/A", "Close/B"}, returns...))
	check.NoError(t, try(Percent, []string{"a"}, percents))
	check.Error(t, try(Log, []string{"Close/A", "Volume/A"}, returns...), "not assets")
	check.Error(t, try(Log, []string{"Close", "Adj Close"}, returns...), "--columns '*Adj Close*'")
	check.Error(t, try(Percent, []string{"a"}, prices), "looks like prices")
	check.Error(t, try(Simple, []string{"a"}, percents), "--returns percent")
	check.Error(t, try("", []string{"a"}, percents), "say what the data are")
}

func TestEveryKindOfReturnCompoundsAlike(t *testing.T) {
	for kind, moves := range map[Returns][]float64{
		Log: {math.Log(1.1), math.Log(0.5)}, Simple: {0.1, -0.5}, Percent: {10, -50},
	} {
		gain := []float64{0}
		kind.gains(gain, moves)
		check.Near(t, string(kind), gain[0], -0.45, 1e-12)
	}
}

func TestFHSScalesTheResidualsByTomorrowsVolatility(t *testing.T) {
	// After losses of ±1, a loss of 5 takes EWMA's variance to 0.94 + 0.06·25.
	past := append(slices.Repeat([]float64{1, -1}, 2000), 5)
	f := &fhs{filter: synth.Family[sdk.Filter](filters.Families(), "ewma"), horizon: 1, lowest: 0.9}
	valueAtRisk, _ := check.Must(f.forecast(past))(0.9)
	check.Near(t, "VaR", valueAtRisk, math.Sqrt(0.94+0.06*25), 0.01)
}
