package vine

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Copula is the D-vine regression of a Pair.
//
// Its Params hold, for each parent in the vine's order: the parent's position,
// the rotation, θ, and the deviation and weights of the parent's regression on
// the residuals of those before it.
type Copula struct {
	pair   Pair
	bounds []Bound
}

// New returns the copula of a pair.
func New(pair Pair) *Copula { return &Copula{pair, pair.Bounds()} }

// Pair returns the bivariate family.
func (c *Copula) Pair() Pair { return c.pair }

// Info implements [sdk.Family].
func (c *Copula) Info() sdk.Info {
	info := c.pair.Info()
	if len(info.Options) == 0 {
		info.Options = []sdk.Option{Rotate(true)}
	}
	return info
}

// Fit implements [sdk.Copula].
func (c *Copula) Fit(o sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	path, err := c.regression(o, child, parents, len(child)).walk(num.Indices(len(parents)), nil)
	if err != nil {
		return nil, err
	}
	var p sdk.Params
	for _, s := range path[1:] {
		p = append(p, s.pack(s.parent)...)
	}
	return p, nil
}

// Params returns the parameters of a copula with one parent. The rotation is in
// degrees.
func Params(rotation int, theta []float64) sdk.Params {
	return (&link{rotation: rotation, theta: theta, deviation: 1}).pack(0)
}

func (l *link) pack(position int) sdk.Params {
	return slices.Concat([]float64{float64(position), float64(l.rotation)}, l.theta, []float64{l.deviation}, l.weights)
}

// unpack returns the links that p describes, and each link's parent given the
// earlier ones.
func (c *Copula) unpack(p sdk.Params, parents [][]float64) ([]link, []Uniform, error) {
	k, size := len(parents), len(c.bounds)
	if len(p) != k*(3+size)+k*(k-1)/2 {
		return nil, nil, fmt.Errorf("copula %q: %d parameters do not suit %d parents; fit the model again",
			c.pair.Info().Name, len(p), k)
	}
	links := make([]link, k)
	given := make([]Uniform, k)
	residuals := make([][]float64, k)
	for j := range links {
		position := int(p[0])
		l := link{int(p[1]), p[2 : 2+size], p[3+size : 3+size+j], p[2+size]}
		valid := position >= 0 && position < k && slices.Contains([]float64{0, 90, 180, 270}, p[1]) && l.deviation > 0
		for m, b := range c.bounds {
			valid = valid && l.theta[m] == b.clamp(l.theta[m])
		}
		if !valid {
			return nil, nil, fmt.Errorf("copula %q: the parameters of pair %d are out of range; fit the model again",
				c.pair.Info().Name, j+1)
		}
		residuals[j] = l.residual(parents[position], residuals)
		links[j] = l
		given[j] = FromScores(residuals[j])
		p = p[3+size+j:]
	}
	return links, given, nil
}

// LogDensity implements [sdk.Copula].
func (c *Copula) LogDensity(p sdk.Params, child []float64, parents [][]float64, out []float64) error {
	links, given, err := c.unpack(p, parents)
	if err != nil {
		return err
	}
	clear(out)
	u, term := FromScores(child), make([]float64, len(child))
	for j := range links {
		if j > 0 {
			if u, err = links[j-1].condition(c.pair, u, given[j-1]); err != nil {
				return err
			}
		}
		if err := links[j].logDensity(c.pair, u, given[j], term); err != nil {
			return err
		}
		floats.Add(out, term)
	}
	return nil
}

// Normalize implements [sdk.Copula].
func (c *Copula) Normalize(p sdk.Params, child []float64, parents [][]float64, w []float64) error {
	links, given, err := c.unpack(p, parents)
	if err != nil {
		return err
	}
	return c.normalize(links, given, child, w)
}

func (c *Copula) normalize(links []link, given []Uniform, child, w []float64) (err error) {
	u := FromScores(child)
	for j := range links {
		if u, err = links[j].condition(c.pair, u, given[j]); err != nil {
			return err
		}
	}
	for i, z := range child {
		// Going on beyond the range of a Uniform keeps w increasing.
		w[i] = u.Score(i) + math.Copysign(max(math.Abs(z)-maxScore, 0), z)
	}
	return nil
}

// Invert implements [sdk.CopulaInverter].
func (c *Copula) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	links, given, err := c.unpack(p, parents)
	if err != nil {
		return err
	}
	return sdk.Solve(func(child, w []float64) error { return c.normalize(links, given, child, w) }, w, child)
}
