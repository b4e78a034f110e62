package model_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// released is what commit cc6ee10 gave for a model that it stored under testdata/format2: the bits of its training
// data, its graph, and some rows of `forecast --horizon 8 --seed 7 --samples 400000`. No later commit may write them.
type released struct {
	Data     string
	Bits     float64
	Edges    []string
	Forecast []struct {
		Sequence, Variable string
		Step               int
		Quantiles          [3]float64
	}
}

func TestModelsOfFormat2AnswerAsTheyDid(t *testing.T) {
	const folder = "testdata/format2"
	var all map[string]released
	check.NoError(t, json.Unmarshal(check.Must(os.ReadFile(filepath.Join(folder, "expected.txt"))), &all))
	if len(all) == 0 || len(all) != len(check.Must(filepath.Glob(folder+"/*.json"))) {
		t.Fatal("expected.txt does not list the models")
	}
	for name, want := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := check.Must(dcbn.Load(filepath.Join(folder, name+".json")))
			again := filepath.Join(t.TempDir(), "again.json")
			check.NoError(t, m.Save(again))
			set := check.Must(dataset.Read([]string{filepath.Join(folder, want.Data)}, m.Data))
			for _, m := range []*dcbn.Model{m, check.Must(dcbn.Load(again))} {
				check.Near(t, "bits", num.Sum(check.Must(m.Score(t.Context(), set)).Bits), want.Bits, 1e-5)
				want.checkEdges(t, m)
				want.checkForecast(t, m, set)
			}
		})
	}
}

func (want released) checkEdges(t *testing.T, m *dcbn.Model) {
	graph, _ := m.Graph(false) // a dense process has none
	var edges []string
	for _, e := range graph.Edges {
		edges = append(edges, fmt.Sprintf("%s@%d -> %s", e.From, e.Lag, e.To))
	}
	if !slices.Equal(edges, want.Edges) {
		t.Errorf("the edges are %q, want %q", edges, want.Edges)
	}
}

// checkForecast allows for Monte Carlo noise, since the order of the draws is no part of a model.
func (want released) checkForecast(t *testing.T, m *dcbn.Model, set *dataset.Set) {
	got := check.Must(dcbn.Forecast(t.Context(), m, set, dcbn.ForecastOptions{Horizon: 8, Seed: 7, Samples: 4000}))
	for _, cell := range want.Forecast {
		row := 0
		for got.Ints("step")[row] != cell.Step || got.Texts("variable")[row] != cell.Variable ||
			cell.Sequence != "" && got.Texts("sequence")[row] != cell.Sequence {
			row++
		}
		width := cell.Quantiles[2] - cell.Quantiles[0]
		tolerance := 0.06*width + 1e-6
		if m.Variables[m.Index(cell.Variable)].Support.Whole && width > 10 {
			tolerance = max(tolerance, 1) // a quantile may lie at the step from one count to the next
		}
		for k, level := range []string{"q0.05", "q0.5", "q0.95"} {
			what := fmt.Sprintf("%s of %s at step %d", level, cell.Variable, cell.Step)
			check.Near(t, what, got.Floats(level)[row], cell.Quantiles[k], tolerance)
		}
	}
}
