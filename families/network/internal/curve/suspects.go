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
	correlation          float64
}

// suspects returns, by child, the columns that hit it hardest. The product of all
// with all has as many rows as keep it to a fraction of the design's own Gram matrix.
func (s *Screen) suspects() [][]int {
	const fewestRows, freeProducts, together, level = 256, 3e6, 24, 0.05
	variables, columns := len(s.Graph), len(s.Raw.Columns)
	affordable := max(int(freeProducts)/(4*variables*columns), 12*s.Rows()/columns, fewestRows)
	pick := sample(s.Rows(), min(affordable, enough/4))
	rows := len(pick(s.Columns[0]))
	var shaped [shapes][][]float64
	for kind := range shaped {
		shaped[kind] = num.Columns(columns, rows)
	}
	parallel.EachBlock(columns, together, func(start, end int) {
		for column := start; column < end; column++ {
			z := pick(s.Raw.Columns[column])
			for kind := range shaped {
				shape(shaped[kind][column], z, kind)
			}
		}
	})
	surprise := -num.Quantile(level / float64(8*columns))
	suspects, least := make([][]int, variables), max(surprise/math.Sqrt(float64(rows)), math.Sqrt(material/2))
	parallel.EachBlock(variables, together, func(start, end int) {
		var sought [2][][]float64
		for child := start; child < end; child++ {
			for target, x := range targets(pick(s.residuals[child])) {
				sought[target] = append(sought[target], x)
			}
		}
		hits := make([][]hit, end-start)
		var products []float64
		for _, h := range [...]hit{{kind: folded}, {kind: wavy}, {kind: straight, target: 1}, {kind: folded, target: 1}} {
			products = num.Cross(products, sought[h.target], shaped[h.kind])
			for at, product := range products {
				if h.correlation = math.Abs(product); h.correlation > least {
					h.column = at % columns
					hits[at/columns] = append(hits[at/columns], h)
				}
			}
		}
		for k := range hits {
			suspects[start+k] = s.confirm(start+k, hits[k])
		}
	})
	return suspects
}

// confirm returns the columns of the strongest hits that hold on more rows. It gives
// up after a few that do not.
func (s *Screen) confirm(child int, hits []hit) (columns []int) {
	const most, patience, surprise = 10, 2, 3.7
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		own := h.column%len(s.Graph) == child
		return !s.Allowed(child, h.column) || h.target == 1 && (own || !s.Whole.Ties[child].None())
	})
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
		if misses == patience || len(columns) == most {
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
