package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

var nan = math.NaN()

// The values are from scipy.stats.zscore, scipy.signal.detrend and pandas.
func TestPrepare(t *testing.T) {
	path := write(t, "d.csv", "sequence,a\n1,1\n1,2\n1,4\n1,9\n2,5\n2,\n2,10\n")
	drift := math.Log(18) / 9
	for _, c := range []struct {
		steps   []string
		want    []float64
		lengths []int
	}{
		{[]string{"standardize_each"}, []float64{-0.9733285267845753, -0.6488856845230502, 0, 1.6222142113076254, -1, nan, 1},
			[]int{4, 3}},
		{[]string{"detrend_each"}, []float64{0.9, -0.7, -1.3, 1.1, 0, nan, 0}, []int{4, 3}},
		{[]string{"log_returns"},
			[]float64{math.Ln2, math.Ln2, 0.8109302162163288, nan, drift + (math.Ln2-2*drift)/math.Sqrt2}, []int{3, 2}},
		{[]string{"diff", "diff"}, []float64{1, 3, nan}, []int{2, 1}},
		{[]string{"downsample:2"}, []float64{1.5, 6.5, 5}, []int{2, 1}},
		{[]string{"downsample:2", "diff"}, []float64{7}, []int{1}},
	} {
		raw, err := dataset.ReadRaw([]string{path}, options{Prepare: c.steps})
		if err != nil {
			t.Fatal(err)
		}
		s, err := raw.Prepared()
		if err != nil || !near(s.Columns[0], c.want) || !slices.Equal(lengths(s), c.lengths) {
			t.Errorf("%v: got %v, %v", c.steps, s, err)
		}
		if !near(raw.Columns[0], []float64{1, 2, 4, 9, 5, nan, 10}) {
			t.Errorf("%v changed its input to %v", c.steps, raw.Columns[0])
		}
	}
	run(t, []example{
		{name: "typo", text: clean, options: options{Prepare: []string{"logreturns"}}, fault: "the steps are"},
		{name: "no such column", text: clean, options: options{Prepare: []string{"diff@z*"}}, fault: "matches no column"},
		{name: "no column", text: clean, options: options{Prepare: []string{"diff@"}}, fault: "after the @"},
		{name: "some rows", text: clean, options: options{Prepare: []string{"downsample:2@a"}}, fault: "all columns"},
		{name: "no length", text: clean, options: options{Prepare: []string{"downsample"}}, fault: "downsample:4"},
		{name: "too short", text: clean, options: options{Prepare: []string{"downsample:5"}}, fault: "no rows are left"},
		{
			name: "negative", text: clean, options: options{Prepare: []string{"log_returns"}},
			fault: `column "a" is -2.25 at 2024-01-31`,
		},
	})
	if got := (options{Prepare: []string{"diff", "detrend_each",
		"standardize_each"}}).ReadsAhead(); got != "detrend_each" {
		t.Errorf("ReadsAhead gave %q", got)
	}
}

func TestLevelsFollowTakeAndSelect(t *testing.T) {
	path := write(t, "d.csv", "date,a,b\n2024-01-01,1,10\n2024-01-02,2,\n2024-01-03,4,\n2024-01-04,7,30\n2024-01-05,9,\n")
	s := read(t, path, options{Prepare: []string{"diff"}})
	if !near(s.LastLevels(), []float64{9, 30}) || !near(s.Take(dataset.Span{End: 2}).LastLevels(), []float64{4, 10}) {
		t.Errorf("got the last levels %v", s.LastLevels())
	}
	b, err := s.Take(dataset.Span{End: 1}, dataset.Span{Start: 3, End: 4}).Select([]string{"b", "a"})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(show(t, b), b.LastLevels(), show(t, b.AsRead())); got != "date,b,a 2024-01-02,,1 2024-01-05,,2"+
		"[30 9]date,b,a 2024-01-01,10,1 2024-01-02,,2 2024-01-04,30,7 2024-01-05,,9" {
		t.Errorf("got %s", got)
	}
	if s := read(t, path, options{Prepare: []string{"diff", "downsample:2"}}); s.LastLevels() != nil ||
		s.FutureLabels(1)[0] != "2024-01-07" {
		t.Errorf("after downsampling, got the levels %v and the future %v", s.LastLevels(), s.FutureLabels(1))
	}
}

func TestStepsTakeTheirOwnColumnsAndCostOneRowTogether(t *testing.T) {
	path := write(t, "d.csv", "SPY,DGS2,DGS10,vix\n100,1,-1,20\n110,3,2,10\n99,2,7,30\n")
	s := read(t, path, options{Prepare: []string{"log_returns@SPY", "standardize_each@vix", "diff@DGS*"}})
	deviation := math.Sqrt(200.0 / 3)
	for j, want := range [][]float64{{math.Log(1.1), math.Log(0.9)}, {2, -1}, {3, 5}, {-10 / deviation, 10 / deviation}} {
		if !near(s.Columns[j], want) {
			t.Errorf("%s: got %v, want %v", s.Names[j], s.Columns[j], want)
		}
	}
	if offset, scale := s.Unscale(3, 1); !near([]float64{offset, scale}, []float64{20, deviation}) {
		t.Errorf("vix was %v + %v x", offset, scale)
	}
	if !near(s.LastLevels(), []float64{99, 2, 7, 0}) || !near(s.AsRead().Columns[0], []float64{100, 110, 99}) {
		t.Errorf("got the levels %v, of %v", s.LastLevels(), s.AsRead().Columns)
	}
	if again, _ := s.Prepared(); again != s {
		t.Error("the set was prepared twice")
	}
}

// market returns the prices of an index, and of a fund that has 0.8 of its moves.
func market(rows int) *dataset.Set {
	random := num.Random(1, 0)
	index, fund := []float64{100}, []float64{50}
	for i := range rows - 1 {
		move := random.NormFloat64()
		index = append(index, index[i]*math.Exp(move/100))
		fund = append(fund, fund[i]*math.Exp((1+0.8*move+0.6*random.NormFloat64())/100))
	}
	s := dataset.New([]string{"index", "fund"}, [][]float64{index, fund})
	s.Options.Prepare = []string{dataset.LogReturns}
	return s
}

func TestAWeeksChangeBecomesOneOfADay(t *testing.T) {
	for _, filled := range []bool{false, true} {
		s := market(5001)
		for i := range s.Columns[1] {
			if i%5 != 0 && filled {
				s.Columns[1][i] = s.Columns[1][i-1]
			} else if i%5 != 0 {
				s.Columns[1][i] = nan
			}
		}
		seen := num.Thin(check.Must(s.Prepared()).Columns, 4, 5)
		mean, deviation := num.MeanDeviation(seen[1])
		check.Near(t, "mean", mean, 0.01, 0.001)
		check.Near(t, "deviation", deviation, 0.01, 0.0006)
		check.Near(t, "correlation", stat.Correlation(seen[0], seen[1], nil), 0.8, 0.04)

		early := check.Must(s.Take(dataset.Span{End: 1001}).Prepared())
		if !slices.Equal(num.Thin(early.Columns, 4, 5)[1], seen[1][:200]) {
			t.Error("a change depends on later rows")
		}
	}
}

func TestOnlyRepeatsBeyondChanceAreGaps(t *testing.T) {
	s := market(600)
	num.Fill(s.Columns[1][540:], s.Columns[1][539])
	for i, price := range s.Columns[0] { // a coarse price repeats by itself
		s.Columns[0][i] = math.Round(price / 2)
	}
	prepared := check.Must(s.Prepared())
	if num.HasNaN(prepared.Columns[0]) || !slices.Equal(prepared.Ages(), []int{0, 60}) || len(prepared.Notes) != 1 {
		t.Errorf("got the ages %v and the notes %q", prepared.Ages(), prepared.Notes)
	}
	s.Options.Prepare = []string{dataset.Diff}
	if num.HasNaN(check.Must(s.Prepared()).Columns[1]) {
		t.Error("a rate may stay put")
	}
}

func ExampleRead() {
	s, err := dataset.Read([]string{"../../specs/seattle-weather.csv"},
		dataset.Options{To: "2012", Prepare: []string{dataset.Diff}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(s.Rows(), s.Names, s.FutureLabels(1))
	// Output: 365 [precipitation temp_max temp_min wind] [2013-01-01]
}
