package dcbn_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestTablesOfOneModelAgree(t *testing.T) {
	set := synth.Sparse(3, 1).Sample(300, 1)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))

	// The paths span two blocks of their stream.
	o := dcbn.ForecastOptions{Horizon: 3, Samples: 2000, KeepPaths: true}
	p := check.Must(dcbn.Forecast(t.Context(), m, set, o))
	paths := check.Must(p.Paths.Table())
	for row, name := range p.Texts("variable") {
		var drawn []float64
		for k, step := range paths.Ints("step") {
			if step == p.Ints("step")[row] {
				drawn = append(drawn, paths.Floats(name)[k])
			}
		}
		mean, deviation := num.MeanDeviation(drawn)
		check.Near(t, "the number of paths", float64(len(drawn)), 2000, 0)
		check.Near(t, "the mean of the paths of "+name, mean, p.Floats("mean")[row], 4*deviation/math.Sqrt(2000))
	}

	scores := check.Must(dcbn.Score(t.Context(), m, set, dcbn.ScoreOptions{PerRow: true}))
	byVariable := 0.0
	for _, name := range set.Names {
		byVariable += num.Sum(scores.Rows.Floats("bits/" + name))
	}
	check.Near(t, "the bits of all variables", byVariable, scores.TotalBits, 1e-6)

	edges := check.Must(dcbn.Graph([]*dcbn.Model{m, m}, dcbn.GraphOptions{})).Table()
	if edges.Len() != len(m.Edges()) || slices.Min(edges.Floats("confidence")) != 1 {
		t.Errorf("the consensus of a model with itself is\n%v", edges)
	}
}

func TestASimulationComesBackFromEitherFormat(t *testing.T) {
	set := check.Must(dcbn.Read("specs/seattle-weather.csv"))
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Plain: true}))
	simulation := check.Must(dcbn.Simulate(t.Context(), m, set, dcbn.SimulateOptions{Steps: 50}))
	want := check.Must(simulation.Table())
	for _, name := range []string{"s.csv", "s.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		check.NoError(t, simulation.Save(path))
		got := check.Must(dataset.Read([]string{path}, dataset.Options{})).Table()
		if !slices.Equal(got.Floats("wind"), want.Floats("wind")) || got.Texts("date")[49] != "2016-02-19" {
			t.Errorf("%s came back as\n%v", name, got)
		}
	}
}
