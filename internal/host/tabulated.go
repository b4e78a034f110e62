package host

import (
	"fmt"
	"math"
	"sync"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// hostedVine is the vine of a pair that runs in a plugin. A draw solves for each step in turn, which would take
// some twenty calls for a few rows, so it solves on a table of the pair.
type hostedVine struct {
	*vine.Copula
	onTable *vine.Copula
}

func newHostedVine(p vine.Pair) hostedVine {
	return hostedVine{vine.New(p), vine.New(&tabulated{Pair: p})}
}

func (h hostedVine) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	return h.onTable.Invert(p, w, parents, child)
}

const (
	// nodes is the number of Chebyshev points on each side of a square.
	nodes = 16
	// A square is halved until its last coefficients are below tableError, down to smallestSide.
	tableError, smallestSide = 1e-9, 0.125
	// tableEnd bounds the scores that are tabulated, and mostSquares the memory, at 2 KB each.
	tableEnd, mostSquares = 8, 50000
)

// tabulated is a pair whose conditional distribution is interpolated, in normal scores, on squares of the plane. A
// square is computed when it is first needed, and depends on nothing but θ. Where the pair is not smooth, it is called.
type tabulated struct {
	vine.Pair
	mu sync.Mutex
	// squares holds nil for one that is too large.
	squares map[square]*series
}

type square struct {
	theta           string
	left, low, side float64
}

// series holds the coefficients of Tⱼ(x)·Tₖ(y) on a square.
type series [nodes][nodes]float64

func (t *tabulated) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	name, met := fmt.Sprint(theta), map[int]*series{} // met spares most rows the lock
	var rough []int
rows:
	for i := range out {
		x, y := u.Score(i), v.Score(i)
		for side := 1.0; side >= smallestSide && max(math.Abs(x), math.Abs(y)) < tableEnd; side /= 2 {
			left, low := side*math.Floor(x/side), side*math.Floor(y/side)
			key := int(left/smallestSide)<<16 + int(low/smallestSide)<<8 + int(side/smallestSide)
			s, seen := met[key]
			if !seen {
				s = t.on(square{name, left, low, side}, theta)
				met[key] = s
			}
			if s != nil {
				out[i] = num.LogPhi(s.at(2*(x-left)/side-1, 2*(y-low)/side-1))
				continue rows
			}
		}
		rough = append(rough, i)
	}
	if rough == nil {
		return nil
	}
	exact := make([]float64, len(rough))
	err := t.Pair.LogConditional(theta, pick(u, rough), pick(v, rough), exact)
	for k, i := range rough {
		out[i] = exact[k]
	}
	return err
}

func pick(u vine.Uniform, rows []int) vine.Uniform {
	c := num.PickRows([][]float64{u.U, u.Rest, u.Log, u.LogRest}, rows)
	return vine.Uniform{U: c[0], Rest: c[1], Log: c[2], LogRest: c[3]}
}

func (t *tabulated) on(q square, theta []float64) *series {
	t.mu.Lock()
	defer t.mu.Unlock()
	s, known := t.squares[q]
	if !known {
		if t.squares == nil || len(t.squares) > mostSquares {
			t.squares = map[square]*series{}
		}
		s = t.interpolate(q, theta)
		t.squares[q] = s
	}
	return s
}

// cosines holds Tⱼ at the k-th Chebyshev point. The points include both ends, so that no corner is out of sight.
var cosines = func() (c series) {
	for j := range c {
		for k := range c[j] {
			c[j][k] = math.Cos(math.Pi * float64(j*k) / (nodes - 1))
		}
	}
	return c
}()

// interpolate returns nil if the series has not converged, or the pair fails: a call for the rows will then say why.
func (t *tabulated) interpolate(q square, theta []float64) *series {
	c := num.Columns(3, nodes*nodes)
	x, y, logs := c[0], c[1], c[2]
	for i := range logs {
		x[i] = q.left + q.side*(1+cosines[1][i/nodes])/2
		y[i] = q.low + q.side*(1+cosines[1][i%nodes])/2
	}
	if t.Pair.LogConditional(theta, vine.FromScores(x), vine.FromScores(y), logs) != nil {
		return nil
	}
	var values series
	for i, l := range logs {
		values[i/nodes][i%nodes] = num.LogQuantile(l)
	}
	s := values.transform().transform()
	for k := range nodes {
		if last := s[nodes-2:]; !(math.Abs(last[0][k])+math.Abs(last[1][k]) < tableError) ||
			!(math.Abs(s[k][nodes-2])+math.Abs(s[k][nodes-1]) < tableError) {
			return nil
		}
	}
	return s
}

// transform returns the cosine transform of each row, as a column.
func (s *series) transform() *series {
	weight := func(k int) float64 {
		if k == 0 || k == nodes-1 {
			return 0.5
		}
		return 1
	}
	var out series
	for i := range s {
		for j := range nodes {
			for k, value := range s[i] {
				out[j][i] += 2.0 / (nodes - 1) * weight(j) * weight(k) * cosines[j][k] * value
			}
		}
	}
	return &out
}

// at evaluates the series at a point of [−1, 1]².
func (s *series) at(x, y float64) (sum float64) {
	tx, ty := [nodes]float64{1, x}, [nodes]float64{1, y}
	for k := 2; k < nodes; k++ {
		tx[k] = 2*x*tx[k-1] - tx[k-2]
		ty[k] = 2*y*ty[k-1] - ty[k-2]
	}
	for j := range s {
		row := 0.0
		for k := 0; k < nodes; k += 4 {
			row += (s[j][k]*ty[k] + s[j][k+1]*ty[k+1]) + (s[j][k+2]*ty[k+2] + s[j][k+3]*ty[k+3])
		}
		sum += tx[j] * row
	}
	return sum
}
