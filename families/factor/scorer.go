package factor

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// scorer is T's Score on an even grid of cubics, which needs no search. Draws spend a third
// of their time here otherwise.
type scorer struct {
	table *num.Grafted
	// The cells cover ±reach, and density of them a unit.
	reach, density float64
	cubics         [scorerCells][4]float64
}

const scorerCells = 512

func newScorer(table *num.Grafted) *scorer {
	s := &scorer{table: table, reach: table.Value(graftScore)}
	s.density = scorerCells / (2 * s.reach)
	node := func(i int) (z, slope float64) {
		y := float64(i)/s.density - s.reach
		z = table.Score(y)
		return z, math.Exp(table.LogDensity(y)-num.LogNormal(z)) / s.density
	}
	for i := range s.cubics {
		from, slopeFrom := node(i)
		to, slopeTo := node(i + 1)
		rise := to - from
		s.cubics[i] = [4]float64{from, slopeFrom, 3*rise - 2*slopeFrom - slopeTo, slopeFrom + slopeTo - 2*rise}
	}
	return s
}

// scores sets z to the normal scores of y times units.
func (s *scorer) scores(z, y, units []float64) {
	for j, value := range y {
		value *= units[j]
		at := (value + s.reach) * s.density
		if !(at >= 0 && at < scorerCells) {
			z[j] = s.table.Score(value)
			continue
		}
		cell := int(at)
		c, t := &s.cubics[cell], at-float64(cell)
		z[j] = c[0] + t*(c[1]+t*(c[2]+t*c[3]))
	}
}
