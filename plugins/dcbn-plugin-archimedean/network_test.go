package main

import (
	"os"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/internal/shareddata"
	"github.com/dcbn/dcbn/sdk"
)

func TestMixedSearchFindsClayton(t *testing.T) {
	const rows, theta = 3000, 2.0
	x := slices.Concat(chain(2*rows, 1, theta)...)
	train := dataset.New([]string{"x"}, [][]float64{x[:rows]})
	test := dataset.New([]string{"x"}, [][]float64{x[rows:]})
	catalog := dcbn.NewCatalog(dcbn.Builtins().With(hosttest.Families(t, os.Args[0])...))
	heldOut := func(copulas ...dcbn.Choice) ([]sdk.Edge, float64) {
		m, err := catalog.Fit(t.Context(), train, dcbn.Config{Copulas: copulas})
		must(t, err)
		scores, err := m.Score(t.Context(), test)
		must(t, err)
		return m.Edges(), scores.Mean(model.Steps(test, 1))
	}
	gaussian := dcbn.Choice{Name: "gaussian"}
	_, plain := heldOut(gaussian)
	edges, mixed := heldOut(append(choices(), gaussian, dcbn.Choice{Name: "student"})...)
	t.Logf("held-out bits per step: Gaussian %.3f, mixed %.3f", plain, mixed)
	if len(edges) != 1 || edges[0].Family != "clayton" || mixed < plain+0.1 {
		t.Errorf("the mixed search found %+v", edges)
	}
}

func choices() []dcbn.Choice {
	return []dcbn.Choice{{Name: "clayton"}, {Name: "gumbel"}, {Name: "frank"}, {Name: "joe"}}
}

// BenchmarkDow fits the same networks with the families in this process and in
// a plugin.
func BenchmarkDow(b *testing.B) {
	set, err := dcbn.Read(shareddata.Path(b, "dow/dow.csv"))
	must(b, err)
	copulas := choices()
	fit := func(families []sdk.Family, copulas []dcbn.Choice) func(*testing.B) {
		return func(b *testing.B) {
			for catalog := dcbn.NewCatalog(dcbn.Builtins().With(families...)); b.Loop(); {
				_, err := catalog.Fit(b.Context(), set, dcbn.Config{Copulas: copulas})
				must(b, err)
			}
		}
	}
	served := hosttest.Families(b, os.Args[0])
	b.Run("clayton/own", fit(families(), copulas[:1]))
	b.Run("clayton/plugin", fit(served, copulas[:1]))
	b.Run("mixed/own", fit(families(), copulas))
	b.Run("mixed/plugin", fit(served, copulas))
}
