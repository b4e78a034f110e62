package main

import (
	"os"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/host/hosttest"
	"github.com/dcbn/dcbn/internal/shareddata"
	"github.com/dcbn/dcbn/sdk"
)

// BenchmarkDow fits the same networks with the families in this process and in
// a plugin.
func BenchmarkDow(b *testing.B) {
	set, err := dcbn.Read(shareddata.Path(b, "dow/dow.csv"))
	must(b, err)
	copulas := []dcbn.Choice{{Name: "clayton"}, {Name: "gumbel"}, {Name: "frank"}, {Name: "joe"}}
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
