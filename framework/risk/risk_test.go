package risk

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/synth"
)

func TestBacktestStatisticsEqualSciPy(t *testing.T) {
	m, losses := newMethod("", 250), make([]float64, 250)
	num.Fill(m.VaR, 1)
	for _, day := range []int{10, 11, 12, 100, 200} {
		losses[day] = 2
	}
	m.judge(losses, 0.99)
	check.Near(t, "Kupiec", m.KupiecP, 0.1618549171960387, 1e-12)
	check.Near(t, "Christoffersen", m.ChristoffersenP, 0.00165759575466473, 1e-12)
	check.Near(t, "quantile loss", m.QuantileLoss, (5*0.99+245*0.01)/250, 1e-12)
	// The Basel Committee's table for 250 days at 99%.
	for count, want := range map[int]string{0: "green", 4: "green", 5: "yellow", 9: "yellow", 10: "red"} {
		if got := zone(append(slices.Repeat([]int{1}, count), make([]int, 250-count)...), 0.99); got != want {
			t.Errorf("%d violations are %s, want %s", count, got, want)
		}
	}
}

func TestCalibrationFindsTheFactorFromEarlierDaysAlone(t *testing.T) {
	losses := synth.Independent(1, 0).Sample(20000, 1).Columns[0]
	run := func() (*Method, float64) {
		m := newMethod("", len(losses))
		num.Fill(m.VaR, num.Quantile(0.99)/1.3)
		return m, m.calibrate(losses, 0.99)
	}
	before, factor := run()
	check.Near(t, "factor", factor, 1.3, 0.04)
	num.Fill(losses[5000:], 9)
	if after, _ := run(); !slices.Equal(before.VaR[:5001], after.VaR[:5001]) {
		t.Error("a day's VaR depends on its own loss or a later one")
	}
}

func TestWeights(t *testing.T) {
	for _, text := range []string{"name,weight\na,0.75\nb,-0.25\n", "a;0,75\r\nb;-0,25\r\n",
		"My book, 2020\nWeight;Note;Ticker\n0,75;x;A\n-0,25;;B\n", "\ufeffAsset\tWeight\n\nb\t-25%\na\t75%\n"} {
		got := check.Must(check.Must(ReadWeights(check.File(t, t.TempDir(), "w.csv", text))).vector([]string{"a", "b", "c"},
			make([]bool, 3)))
		if !slices.Equal(got, []float64{0.75, -0.25, 0}) {
			t.Errorf("%q gave %v", text, got)
		}
	}
	for text, want := range map[string]string{
		"a,60\nb,40\n": "give fractions", "a,0.5\na,0.5\n": "listed once", "a,1,2\n": "two columns",
	} {
		_, err := ReadWeights(check.File(t, t.TempDir(), "w.csv", text))
		check.Error(t, err, want)
	}
	_, err := Weights{"x": 1}.vector([]string{"a"}, []bool{false})
	check.Error(t, err, `weight for "x"`)
	if equal := check.Must(Weights(nil).vector([]string{"a", "b", "vix"}, []bool{2: true})); !slices.Equal(equal,
		[]float64{0.5, 0.5, 0}) {
		t.Errorf("equal weights beside an exogenous variable are %v", equal)
	}
}

func TestWhatIsNoReturnIsRefused(t *testing.T) {
	returns := synth.Returns(2, 1000, 1).Columns
	prices, percents := make([]float64, 1000), make([]float64, 1000)
	for i, level := 0, 50.0; i < 1000; i++ {
		level *= math.Exp(returns[0][i])
		prices[i], percents[i] = level, 100*returns[0][i]
	}
	check.NoError(t, Log.checkAssets(dataset.New([]string{"Close/A", "Close/B"}, returns)))
	check.NoError(t, Percent.checkAssets(dataset.New([]string{"a"}, [][]float64{percents})))
	check.Error(t, Log.checkAssets(dataset.New([]string{"Close/A", "Volume/A"}, returns)), "not assets")
	check.Error(t, Percent.checkAssets(dataset.New([]string{"a"}, [][]float64{prices})), "looks like prices")
	check.Error(t, Simple.checkAssets(dataset.New([]string{"a"}, [][]float64{percents})), "--returns percent")
}
