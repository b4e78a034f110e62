package kind

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// PointMass is a value that the data take again and again. Its probability is
// spread over the cell from Low to High, which reaches halfway to the
// neighbouring values.
type PointMass struct {
	Value  float64 `json:"value"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Weight float64 `json:"weight"`
	// Bound marks the lowest or highest value seen. Simulation never passes it.
	Bound int `json:"bound,omitempty"`

	// heaped says that it stands out from its neighbours.
	heaped bool
}

// A value is a point mass if it is three times as frequent as its neighbours
// and holds innerShare of the rows, or outerShare at an end of the range, where
// clipping puts it. A value that holds discreteShare without standing out shows
// a discrete column, all of whose repeated values are point masses.
const (
	innerShare    = 0.05
	outerShare    = 0.01
	discreteShare = 0.1
)

// PointMasses returns those of a column without gaps, ascending.
func PointMasses(x []float64) []PointMass {
	if !num.Repeats(x, 256) {
		return nil
	}
	n := float64(len(x))
	if x = candidates(x); x == nil {
		return nil
	}
	values, counts := tally(x)
	last := len(values) - 1
	if last == 0 {
		return nil
	}
	standsOut := func(k int) bool {
		return (k == 0 || counts[k] > 3*counts[k-1]) && (k == last || counts[k] > 3*counts[k+1])
	}
	discrete := false
	for k, count := range counts {
		discrete = discrete || count >= max(discreteShare*n, 10) && !standsOut(k)
	}
	var found []PointMass
	for k, value := range values {
		m := PointMass{Value: value, Weight: counts[k] / (n + 1), heaped: standsOut(k)}
		share := innerShare
		below := value - values[max(k-1, 0)]
		above := values[min(k+1, last)] - value
		switch k {
		case 0:
			below = above
			share = outerShare
			m.Bound = -1
		case last:
			above = below
			share = outerShare
			m.Bound = 1
		}
		m.Low, m.High = value-below/2, value+above/2
		if len(found) > 0 {
			m.Low = max(m.Low, found[len(found)-1].High)
		}
		if m.Low < value && value < m.High && (discrete && counts[k] >= 3 || standsOut(k) && counts[k] >= max(share*n, 5)) {
			found = append(found, m)
		}
	}
	return found
}

// candidates returns the values among which a sample says that the masses lie: all,
// those near the ends of the range, or none.
func candidates(x []float64) []float64 {
	values, counts := tally(num.Sample(x, 256))
	last := len(values) - 1
	switch {
	case last < 4 || slices.Max(counts[1:last]) >= 4:
		return x
	case counts[0] < 2 && counts[last] < 2:
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x), func(value float64) bool {
		return value > values[1] && value < values[last-1]
	})
}

// tally returns the distinct values of x, ascending, and their counts.
func tally(x []float64) (values, counts []float64) {
	seen := map[uint64]float64{}
	for _, value := range x {
		seen[math.Float64bits(value+0)]++ // adding 0 makes −0 positive
	}
	for bits := range seen {
		values = append(values, math.Float64frombits(bits))
	}
	slices.Sort(values)
	for _, value := range values {
		counts = append(counts, seen[math.Float64bits(value)])
	}
	return values, counts
}

// FindMass returns the position of the mass whose cell holds x or else the
// number of masses below x.
func FindMass(masses []PointMass, x float64) (k int, inside bool) {
	for k < len(masses) && x >= masses[k].High {
		k++
	}
	return k, k < len(masses) && x >= masses[k].Low
}

// Recurring drops the masses that only one of several recordings has, such as its
// clipping level after standardize_each. A new recording will not repeat them.
func Recurring(masses []PointMass, x []float64, recordings []dataset.Group) []PointMass {
	return slices.DeleteFunc(masses, func(m PointMass) bool {
		holders := 0
		for _, g := range recordings {
			if slices.ContainsFunc(g.Spans, func(s dataset.Span) bool { return slices.Contains(x[s.Start:s.End], m.Value) }) {
				holders++
			}
		}
		return holders == 1 && len(recordings) > 1
	})
}
