package scenario

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestShocksReadAsDesksWriteThem(t *testing.T) {
	price := unit{kind: logReturn, level: 200, plainLevels: true, deviation: 0.01}
	rate := unit{kind: diff, level: 2.25, plainLevels: true, deviation: 0.05}
	fraction := unit{kind: diff, level: 0.0225, plainLevels: true, deviation: 0.0005}
	spread := unit{kind: diff, level: 120, plainLevels: true, deviation: 4}
	yield := unit{level: 2.25, mean: 4, deviation: 1}
	returns := unit{kind: percentReturn, level: math.NaN(), deviation: 1}
	for _, c := range []struct {
		unit  unit
		text  string
		want  []float64
		fault string
	}{
		{unit: price, text: "x@1=-10%", want: []float64{math.Log(0.9)}},
		{unit: price, text: "x@1..2=+21%", want: []float64{math.Log(1.1), math.Log(1.1)}},
		{unit: price, text: "x@1=-50bp", want: []float64{math.Log(0.995)}},
		{unit: price, text: "x@1=+10", want: []float64{math.Log(1.05)}},
		{unit: price, text: "x@1=+-10", want: []float64{math.Log(0.95)}},
		{unit: price, text: "x@1=10", want: []float64{math.Log(0.05)}},
		{unit: price, text: "x@1=-10", fault: "stay above 0"},
		{unit: price, text: "x@2=+10", fault: "is unknown"},
		{unit: rate, text: "x@1=+25bp", want: []float64{0.25}},
		{unit: rate, text: "x@2..3=−25 bps", want: []float64{-0.125, -0.125}},
		{unit: rate, text: "x@1=+0.25", want: []float64{0.25}},
		{unit: rate, text: "x@1=0.25", want: []float64{-2}},
		{unit: rate, text: "x@1=+1%", fault: "basis points"},
		{unit: fraction, text: "x@1=+25bp", fault: "in percent"},
		{unit: spread, text: "x@1=+25bp", fault: "in percent"},
		{unit: yield, text: "x@1..2=+50bp", want: []float64{2.5, 2.75}},
		{unit: yield, text: "x@1=-20%", want: []float64{1.8}},
		{unit: yield, text: "x@2..3=-1", want: []float64{-1, -1}},
		{unit: yield, text: "x@2=+1", fault: "is unknown"},
		{unit: returns, text: "x@1..2=-19%", want: []float64{-10, -10}},
		{unit: returns, text: "x@1=+2", want: []float64{2}},
	} {
		s := &Scenario{Rows: num.Unknown(1, 3), units: Units{c.unit}}
		a := check.Must(ParseAssumption(c.text, false))
		err := s.assume(0, a)
		if c.fault != "" {
			check.Error(t, err, c.fault)
			continue
		}
		check.NoError(t, err)
		for k, want := range c.want {
			check.Near(t, c.text, s.Rows[0][a.Step-1+k], want, 1e-12)
		}
	}
}

func TestTemperingLeavesOrdinaryAndAssumedRises(t *testing.T) {
	x := [][]float64{{-3, 0.2, 10, 10}, {0.5, 0.5, 0.5, 0.5}}
	Units{{kind: logReturn, deviation: 0.01}, {kind: logReturn, deviation: 0.2}}.Temper(x, nil)
	for i, want := range []float64{-3, 0.2, 0.2 + math.Log(10.8)} {
		check.Near(t, "a daily return", x[0][i], want, 1e-12)
	}
	check.Near(t, "a yearly return", x[1][0], 0.5, 0)

	x = [][]float64{{1, 1, 1, 1}}
	Units{{kind: logReturn}}.Temper(x, [][]float64{{math.NaN(), 1}})
	check.Near(t, "a drawn step", x[0][1], 0.2+math.Log(1.8), 1e-12)
	check.Near(t, "an assumed step", x[0][2], 1, 0)
}
