package auto

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset/synth"
)

func TestALeadMustBeWorthHavingAndMoreThanNoise(t *testing.T) {
	leader := &candidate{bits: make([]float64, 400)}
	for _, c := range []struct {
		lead, noise float64
		wins        bool
	}{{0.1, 0.1, true}, {0.1, 30, false}, {0.001, 0, false}, {-0.1, 0.1, false}} {
		bits := synth.Independent(1, 0).Sample(400, 1).Columns[0]
		floats.Scale(c.noise, bits)
		floats.AddConst(c.lead-stat.Mean(bits, nil), bits)
		if wins := winner(leader, []*candidate{{bits: bits}}, 2) != leader; wins != c.wins {
			t.Errorf("%+v: wins is %v", c, wins)
		}
	}
}
