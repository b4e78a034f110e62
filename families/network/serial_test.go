package network

import (
	"testing"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

func TestEffectiveRowsFollowBartlettsFormula(t *testing.T) {
	const rows, rho = 20000, 0.8
	set := synth.Independent(3, rho).Sample(rows, 1)
	d := confound.None(&sdk.Design{Names: set.Names, Columns: set.Columns, Starts: []int{0}})
	for _, effective := range effectiveRows(d, make(search.Graph, 3), false) {
		check.Near(t, "τ", rows/effective, (1+rho*rho)/(1-rho*rho), 0.35)
	}
}
