package model

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// heldValues returns the values that the held variables start from, and then the meters' readings.
func (m *Model) heldValues() (values []float64) {
	for _, v := range m.Variables {
		if v.Derived.Held() && !v.Derived.Empty {
			values = append(values, v.Derived.Intercept)
		}
	}
	for _, r := range m.rules {
		if r.Meter() {
			values = append(values, r.Start, 1)
		}
	}
	return values
}

// derive fills the gaps of the derived columns of x, and notes the last value of
// each that is held, and of each meter.
func (p *Paths) derive(x [][]float64) {
	p.readMeters(x)
	slot := 0
	for j, v := range p.model.Variables {
		switch d := v.Derived; {
		case d == nil || d.Empty:
		case d.Held():
			for i, value := range x[j] {
				last := &p.Held[i%p.Paths][slot]
				if math.IsNaN(value) {
					x[j][i] = *last
				} else {
					*last = value
				}
			}
			slot++
		default:
			for i, value := range x[j] {
				if math.IsNaN(value) {
					x[j][i] = v.Support.Nearest(d.Value(x, i))
				}
			}
		}
	}
}

// leaveRoom draws sources toward their means in the rows where their function would
// leave the derived column's support, as when shares leave less than nothing.
func (m *Model) leaveRoom(x [][]float64) {
	for _, v := range m.Variables {
		d := v.Derived
		if d == nil || d.Held() || v.Support.Low == nil && v.Support.High == nil {
			continue
		}
		centre := d.Intercept
		for k, j := range d.Sources {
			centre += d.Weights[k] * m.Variables[j].Mean
		}
		bounds := sdk.Support{Low: v.Support.Low, High: v.Support.High}
		for i := range x[0] {
			value := d.Value(x, i)
			share := (bounds.Nearest(value) - centre) / (value - centre)
			if !(share >= 0 && share < 1) {
				continue
			}
			for _, j := range d.Sources {
				source := &m.Variables[j]
				x[j][i] = source.Range().Nearest(source.Mean + share*(x[j][i]-source.Mean))
			}
		}
	}
}

// deduce returns x with the gaps filled that a known derived column determines.
func (m *Model) deduce(x [][]float64) [][]float64 {
	x = slices.Clone(x)
	for j, v := range m.Variables {
		if v.Derived == nil {
			continue
		}
		for k, source := range v.Derived.Sources {
			// A source that moves the column little would be read from its rounding.
			slight := math.Abs(v.Derived.Weights[k])*m.Variables[source].Deviation < 0.05*v.Deviation
			if slight || !num.HasNaN(x[source]) {
				continue
			}
			x[source] = slices.Clone(x[source])
			for i, value := range x[source] {
				if math.IsNaN(value) {
					x[source][i] = 0
					x[source][i] = (x[j][i] - v.Derived.Value(x, i)) / v.Derived.Weights[k]
				}
			}
		}
	}
	return x
}

// addMisses adds to each path's log likelihood a penalty for how far its sources
// miss the known values that the process did not see: those of derived columns, and those without an
// offset. That steers draws toward them.
func (m *Model) addMisses(logLik []float64, known, seen, x [][]float64) {
	const ofDeviation, ofPace = 0.02, 0.2
	add := func(t int, value, tolerance float64, drawn func(i int) float64) {
		for path := range logLik {
			logLik[path] += num.LogNormal((value-drawn(t*len(logLik)+path))/tolerance) - math.Log(tolerance)
		}
	}
	for j, v := range m.Variables {
		for t, value := range known[j] {
			switch d := v.Derived; {
			case math.IsNaN(value):
			case math.IsNaN(seen[j][t]):
				add(t, value, ofPace*v.Rule.Pace, func(i int) float64 { return x[j][i] })
			case d != nil && !d.Held() && math.IsNaN(d.Value(known, t)):
				add(t, value, ofDeviation*v.Deviation, func(i int) float64 { return d.Value(x, i) })
			}
		}
	}
}

// canDerive reports whether the sources of d are variables that are not derived themselves.
func (m *Model) canDerive(d *relation.Derivation) bool {
	unusable := func(j int) bool { return j < 0 || j >= len(m.Variables) || m.Variables[j].Derived != nil }
	return len(d.Sources) == len(d.Weights) && !slices.ContainsFunc(d.Sources, unusable)
}
