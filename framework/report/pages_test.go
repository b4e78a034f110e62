package report_test

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

var awkward = []string{"</script><b>x", `a"b\c`, "=1+1", "plain", "<img src=//localhost/x>"}

// pages writes a report of each kind, and returns their paths by name.
func pages(t *testing.T) map[string]string {
	dir := t.TempDir()
	paths := map[string]string{"study": study(t, dir), "hindcast": hindcast(t)}
	for name, write := range map[string]func(io.Writer) error{
		"neurons": graphPage(neurons(), nil), "stocks": graphPage(stocks(452), nil), "cells": cells(), "hourly": hourly(t),
		"faults":   faults(t),
		"backtest": crash(t).WriteReport, "spectrum": rhythms(t), "forecast": weather(t).WriteReport,
	} {
		paths[name] = filepath.Join(dir, name+".html")
		check.NoError(t, atomicfile.Write(paths[name], write))
	}
	return paths
}

// study is an experiment with every block. Its best sweep value is not the last.
func study(t *testing.T, dir string) string {
	for k := range 6 {
		set := synth.Sparse(5, uint64(k/3)).Sample(400, uint64(k))
		set.Names, set.Columns[0][200] = awkward, 12
		check.File(t, dir, fmt.Sprintf("data/c%d/s%d.csv", k/3, k%3), synth.CSV(set))
	}
	results := check.Must(dcbn.Run(t.Context(), check.File(t, dir, "spec.hcl", `# </pre><b>
data { files = ["data/{condition}/{subject}.csv"] }
sweep "parents" { values = [0, 3, 1] }
model "<b>m" { max_parents = sweep.parents }
baseline "dbn" { max_parents = sweep.parents }
baseline "mvg" {}
evaluate "leave_out" { tag = "subject" }
classify { label = "condition" }
compare { tag = "condition" }
bootstrap { count = 5 }
events {}
`), dir))
	if len(results.Failures) > 0 {
		t.Fatal(results.Failures)
	}
	return filepath.Join(dir, "report.html")
}

func hindcast(t *testing.T) string {
	dir := t.TempDir()
	check.File(t, dir, "data.csv", synth.CSV(synth.Sparse(3, 1).Sample(400, 1)))
	check.Must(dcbn.Run(t.Context(), check.File(t, dir, "spec.hcl", `data { files = ["data.csv"] }
model "m" {}
baseline "mvg" {}
evaluate "holdout" {}
forecast {
  steps   = 5
  samples = 100
}
`), dir))
	return filepath.Join(dir, "report.html")
}

func graphPage(g *graph.Graph, positions graph.Positions) func(io.Writer) error {
	portrait := &assess.Portrait{Title: "m", Graph: g, Marginals: []assess.Marginal{{Name: g.Names[0]}}}
	results := &experiment.Results{Portraits: []*assess.Portrait{portrait}, Notes: []string{"mind the gap"}}
	results.Positions = positions
	return func(w io.Writer) error { return report.Results(w, results) }
}

// neurons have long names that differ at the end, and four edges into one of them.
func neurons() *graph.Graph {
	g := &graph.Graph{}
	for k := range 6 {
		g.Names = append(g.Names, fmt.Sprintf("left_hippocampus_CA1_neuron_%02d", k))
	}
	edge := func(from, to, lag int, weight, confidence float64) {
		g.Edges = append(g.Edges, sdk.Edge{
			From: g.Names[from], To: g.Names[to], Lag: lag, Strength: weight * weight,
			Weight: &weight, Confidence: &confidence,
		})
	}
	edge(0, 1, 1, 0.6, 1)
	edge(0, 1, 3, -0.5, 0.24)
	edge(2, 1, 1, 0.4, 0.6)
	edge(3, 1, 0, 0.3, 1)
	edge(4, 5, 2, -0.2, 1)
	return g
}

// cells are the neurons on a line that rises to the right, but for the last. Resamples turn one edge round.
func cells() func(io.Writer) error {
	g, positions := neurons(), graph.Positions{}
	g.Hidden = [][]float64{{0, 0, 0.8, 0, 0, -0.6}}
	g.Edges[3].DirectionConfidence = new(0.28)
	for k, name := range g.Names[:5] {
		positions[name] = [2]float64{100 + 20*float64(k), 10 * float64(k)}
	}
	return graphPage(g, positions)
}

// faults has a model with an episode, on data that are too high from 2021-02-04 for 20 days.
func faults(t *testing.T) func(io.Writer) error {
	read := func(excess float64) *dataset.Set {
		random := num.Random(1, 0)
		text := "date,sales"
		for row := range 500 {
			x := 50 + random.NormFloat64()
			if row >= 400 && row < 420 {
				x += excess
			}
			text += fmt.Sprint("\n", time.Date(2020, 1, 1+row, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), ",", x)
		}
		return check.Must(dcbn.Read(check.File(t, t.TempDir(), "sales.csv", text)))
	}
	set := read(0)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	steps := set.Steps()
	m.Episodes = []model.Episode{{What: "a closure", Variable: "sales", FromStep: steps[100], ToStep: steps[102]}}
	return func(w io.Writer) error {
		_, err := dcbn.Open(nil).Report(t.Context(), w, "m", m, read(5))
		return err
	}
}

// hourly evaluates 19 series with a daily cycle.
func hourly(t *testing.T) func(io.Writer) error {
	const series, rows = 19, 300
	random := num.Random(1, 0)
	text := "time"
	for j := range series {
		text += fmt.Sprint(",zone", j)
	}
	for row := range rows {
		text += "\n" + time.Date(2020, 3, 1, 5+row, 0, 0, 0, time.UTC).Format(time.DateTime)
		for range series {
			text += fmt.Sprint(",", 20+5*math.Sin(2*math.Pi*float64(row)/24)+random.NormFloat64())
		}
	}
	set := check.Must(dcbn.Read(check.File(t, t.TempDir(), "load.csv", text)))
	o := dcbn.EvaluateOptions{Horizon: 24, Origins: 1, Samples: 100, Config: dcbn.Config{Plain: true}}
	return check.Must(dcbn.Evaluate(t.Context(), set, o)).WriteReport
}

// stocks fall into sectors of 20. All names start with C, and one is just that.
func stocks(n int) *graph.Graph {
	g := &graph.Graph{Names: []string{"C"}}
	for k := 1; k < n; k++ {
		g.Names = append(g.Names, fmt.Sprint("C", k))
		for from := max(k-4, k/20*20); from < k; from++ {
			g.Edges = append(g.Edges, sdk.Edge{From: g.Names[from], To: g.Names[k], Strength: 0.1 + 1/float64(k+from+5)})
		}
		if k >= 50 {
			g.Edges = append(g.Edges, sdk.Edge{From: g.Names[k-30], To: g.Names[k], Strength: 0.001})
		}
	}
	return g
}

// crash has six violations in a row.
func crash(t *testing.T) *dcbn.BacktestOutcome {
	returns := synth.Returns(5, 400, 1)
	returns.Names = awkward
	for _, column := range returns.Columns {
		for k := range 6 {
			column[300+k] = -0.05 * math.Pow(1.8, float64(k))
		}
	}
	o := dcbn.BacktestOptions{Portfolio: risk.Portfolio{Returns: risk.Log, Level: 0.95}, Window: 200, Samples: 400}
	return check.Must(dcbn.Open(nil).Backtest(t.Context(), returns, o))
}

// rhythms has two of five series share a rhythm of 8 to 13 Hz, which one has 10 ms earlier.
func rhythms(t *testing.T) func(io.Writer) error {
	const rate, rows = 500, 8000
	set := synth.Returns(5, rows, 1)
	set.Names, set.Rate = awkward, rate
	random := num.Random(1, 0)
	for _, column := range set.Columns {
		for i := range column {
			column[i] = random.NormFloat64()
		}
	}
	for k := 8 * rows / rate; k < 13*rows/rate; k++ {
		size, phase := 0.3*random.NormFloat64(), 2*math.Pi*random.Float64()
		for i := range rows {
			set.Columns[3][i] += 3 * size * math.Cos(phase+2*math.Pi*float64(k*i)/rows)
			set.Columns[2][i] += size * math.Cos(phase+2*math.Pi*float64(k*(i-5))/rows)
		}
	}
	floats.Scale(1e-3, set.Columns[4]) // another unit
	analysis := check.Must(dcbn.Open(nil).Spectrum(t.Context(), set, dcbn.Config{}, stability.Bootstrap{}))
	return func(w io.Writer) error { return report.Spectrum(w, analysis, report.SourceOf(set)) }
}

func weather(t *testing.T) *dcbn.Prediction {
	set := check.Must(dcbn.Read("../../specs/seattle-weather.csv"))
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	return check.Must(dcbn.Forecast(t.Context(), m, set, dcbn.ForecastOptions{Horizon: 7, Samples: 200}))
}
