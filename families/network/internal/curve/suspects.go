package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// A column has three shapes. A residual is set against the last two, and its size
// against the first two.
const (
	straight = iota
	folded
	wavy
	shapes
)

// shape sets out to a shape of z, with mean 0 and unit length.
func shape(out, z []float64, kind int) {
	switch kind {
	case straight:
		copy(out, z)
	case folded:
		for i, v := range z {
			out[i] = math.Abs(clamp(v, 2))
		}
	case wavy: // odd, and all but uncorrelated with a normal z
		for i, v := range z {
			out[i] = clamp(v, 0.6) - 0.4573*clamp(v, 2.5)
		}
	}
	normalize(out)
}

func normalize(x []float64) {
	before := num.Dot(x, x)
	floats.AddConst(-num.Sum(x)/float64(len(x)), x)
	if squares := num.Dot(x, x); squares > 1e-9*before {
		floats.Scale(1/math.Sqrt(squares), x)
	} else {
		clear(x)
	}
}

// targets returns a residual and its size, with mean 0 and unit length.
func targets(residual []float64) [2][]float64 {
	both := [2][]float64{slices.Clone(residual), relativeSizes(residual)}
	normalize(both[0])
	normalize(both[1])
	return both
}

// hit is a shape of a column that correlates with a child's residual (0) or size (1).
type hit struct {
	column, kind, target int
	correlation          float32
}

// suspects returns, by child, the columns that hit it hardest. The product of all
// with all has as many rows as keep it to a fraction of the design's own Gram matrix.
func (s *Screen) suspects() [][]int {
	const fewestRows, freeProducts, level = 256, 3e6, 0.05
	variables, columns := len(s.Graph), len(s.Raw.Columns)
	affordable := max(int(freeProducts)/(4*variables*columns), 12*s.Rows()/columns, fewestRows)
	pick := sample(s.Rows(), min(affordable, enough/4))
	rows := len(pick(s.Columns[0]))
	picked := make([][]float64, columns)
	parallel.Each(columns, func(column int) { picked[column] = pick(s.Raw.Columns[column]) })
	var shaped [shapes]*num.Panels
	for kind := range shaped {
		shaped[kind] = num.NewPanels(columns, rows, func(column int, x []float64) { shape(x, picked[column], kind) })
	}
	surprise := -num.Quantile(level / float64(8*columns))
	suspects, least := make([][]int, variables), max(surprise/math.Sqrt(float64(rows)), math.Sqrt(material/2))
	parallel.EachBlock(variables, num.TargetsAtOnce, func(start, end int) {
		var sought [2][][]float64
		for child := start; child < end; child++ {
			for target, x := range targets(pick(s.residuals[child])) {
				sought[target] = append(sought[target], x)
			}
		}
		hits := make([][]hit, end-start)
		for _, h := range [...]hit{{kind: folded}, {kind: wavy}, {kind: straight, target: 1}, {kind: folded, target: 1}} {
			eligible := func(k, column int) bool { return s.eligible(start+k, column, h.target) }
			for k, matches := range shaped[h.kind].Strongest(sought[h.target], mostSuspects+patience, least, eligible) {
				for _, match := range matches {
					h.column, h.correlation = match.Column, match.Size
					hits[k] = append(hits[k], h)
				}
			}
		}
		for k := range hits {
			suspects[start+k] = s.confirm(start+k, hits[k])
		}
	})
	return suspects
}

// eligible reports whether a column may act on that target of the child. Its own past and a count's mean set a size
// without any edge.
func (s *Screen) eligible(child, column, target int) bool {
	return s.Allowed(child, column) && (target == 0 || column%len(s.Graph) != child && s.Whole.Ties[child].None())
}

// A child has at most mostSuspects, and confirm gives up after patience hits that do not hold.
const mostSuspects, patience = 10, 2

// confirm returns the columns of the strongest hits that hold on more rows.
func (s *Screen) confirm(child int, hits []hit) (columns []int) {
	const surprise = 3.7
	if len(hits) == 0 {
		return nil
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.correlation, a.correlation) })
	pick := sample(s.Rows(), enough)
	sought := targets(pick(s.residuals[child]))
	shaped, misses := make([]float64, len(sought[0])), 0
	// A correlation r gains r²/2. One shape holds half of a bend, and most of a spread.
	least := [2]float64{math.Sqrt(material), math.Sqrt(1.7 * material)}
	for _, h := range hits {
		if misses == patience || len(columns) == mostSuspects {
			break
		}
		if slices.Contains(columns, h.column) {
			continue
		}
		shape(shaped, pick(s.Raw.Columns[h.column]), h.kind)
		r := math.Abs(num.Dot(shaped, sought[h.target]))
		if r > max(least[h.target], surprise/math.Sqrt(float64(len(shaped)))) {
			columns = append(columns, h.column)
		} else {
			misses++
		}
	}
	return columns
}
