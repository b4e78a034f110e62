package num

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"
)

// Grafted is Student's t with generalised Pareto tails. Beyond ±edge, the mass of a tail
// is its mass at the edge times (1 + (|y| − edge)/width)^−index. The density has no jump.
type Grafted struct {
	t                  *Student
	score, logMass     float64
	edge, width, index float64
}

// NewGrafted returns the t whose tails beyond the normal score ±score have an index of at
// most the one given.
func NewGrafted(nu, score, index float64) *Grafted {
	g := &Grafted{t: NewStudent(nu), score: score, logMass: LogPhi(-score), index: min(nu, index)}
	g.edge = g.t.Value(score)
	g.width = g.index * fastmath.Exp(g.logMass-g.t.LogDensity(g.edge))
	return g
}

// LogDensity is the log density at y.
func (g *Grafted) LogDensity(y float64) float64 {
	if excess := math.Abs(y) - g.edge; excess > 0 {
		return g.t.LogDensity(g.edge) - (g.index+1)*math.Log1p(excess/g.width)
	}
	return g.t.LogDensity(y)
}

// Score returns the normal score of y.
func (g *Grafted) Score(y float64) float64 {
	if excess := math.Abs(y) - g.edge; excess > 0 {
		return math.Copysign(LogQuantile(g.logMass-g.index*math.Log1p(excess/g.width)), y)
	}
	return g.t.Score(y)
}

// Value returns the quantile whose normal score is z, up to about ±1e70.
func (g *Grafted) Value(z float64) float64 {
	if size := math.Abs(z); size > g.score {
		growth := min((g.logMass-LogPhi(-size))/g.index, 160)
		return math.Copysign(g.edge+g.width*math.Expm1(growth), z)
	}
	return g.t.Value(z)
}
