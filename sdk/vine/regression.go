package vine

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// regression fits one child to sets of columns. A link depends only on the
// parents before it, so the fits form a tree in which sets share their starts.
type regression struct {
	*Copula
	rotate  bool
	child   []float64
	columns [][]float64
	// rows counts the rows that are fitted; the others are only scored.
	rows      int
	strengths sync.Map // by column, a float64
	root      node
}

// node is a fitted link in the tree.
type node struct {
	link
	parent int
	// logLik and validation are summed from the root.
	logLik, validation float64
	after              sync.Map // by column, a *node
}

// stage is a node with its columns. They are too large to keep in the tree,
// and are computed only if a fit needs them.
type stage struct {
	*node
	// residuals has a column for each parent up to the node's, and given is
	// the last of them.
	residuals func() [][]float64
	given     func() Uniform
	// child is conditioned on them all.
	child func() (Uniform, error)
}

func (c *Copula) regression(o sdk.Options, child []float64, columns [][]float64, rows int) *regression {
	return &regression{Copula: c, rotate: o.Bool("rotate"), child: child, columns: columns, rows: rows}
}

// strength is rounded, so that columns that tie are ordered by position.
func (r *regression) strength(column int) float64 {
	s, ok := r.strengths.Load(column)
	if !ok {
		s = math.Round(1e9 * math.Abs(correlation(r.child[:r.rows], r.columns[column][:r.rows])))
		r.strengths.Store(column, s)
	}
	return s.(float64)
}

// walk returns the root's stage, and one for each member of a set in the
// vine's order. It shares what it can with known, an earlier result.
func (r *regression) walk(set []int, known []*stage) ([]*stage, error) {
	set = slices.SortedFunc(slices.Values(set), func(a, b int) int {
		return cmp.Or(cmp.Compare(r.strength(b), r.strength(a)), a-b)
	})
	if known == nil {
		known = []*stage{{
			node:      &r.root,
			residuals: func() [][]float64 { return nil },
			child:     sync.OnceValues(func() (Uniform, error) { return FromScores(r.child), nil }),
		}}
	}
	shared := 0
	for shared < min(len(set), len(known)-1) && known[shared+1].parent == set[shared] {
		shared++
	}
	path := slices.Clone(known[:shared+1])
	for _, column := range set[shared:] {
		next, err := r.step(path[len(path)-1], column)
		if err != nil {
			return nil, err
		}
		path = append(path, next)
	}
	return path, nil
}

// step returns the stage that follows before with one more column.
func (r *regression) step(before *stage, column int) (*stage, error) {
	s := &stage{}
	s.residuals = sync.OnceValue(func() [][]float64 {
		return append(slices.Clip(before.residuals()), s.residual(r.columns[column], before.residuals()))
	})
	s.given = sync.OnceValue(func() Uniform { return FromScores(s.residuals()[len(s.weights)]) })
	s.child = sync.OnceValues(func() (Uniform, error) {
		u, err := before.child()
		if err != nil {
			return u, err
		}
		return s.condition(r.pair, u, s.given())
	})
	if n, ok := before.after.Load(column); ok {
		s.node = n.(*node)
		return s, nil
	}

	s.node = &node{parent: column}
	s.regress(r.columns[column], before.residuals(), r.rows)
	u, err := before.child()
	if err != nil {
		return nil, err
	}
	best, err := r.fitPair(u.head(r.rows), s.given().head(r.rows), r.rotate)
	if err != nil {
		return nil, err
	}
	s.rotation = best.rotation
	s.theta = best.theta
	s.logLik = before.logLik + best.logLik
	if len(r.child) > r.rows {
		ratio := make([]float64, len(r.child))
		if err := s.logDensity(r.pair, u, s.given(), ratio); err != nil {
			return nil, err
		}
		s.validation = before.validation + floats.Sum(ratio[r.rows:])
	}
	before.after.Store(column, s.node)
	return s, nil
}

// Bind implements [sdk.Binder]. It counts θ alone as free: the regressions
// among the parents do not look at the child.
func (c *Copula) Bind(o sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := make(likelihood, len(d.Columns))
	for j := range l {
		l[j] = c.regression(o, d.Columns[j], d.Columns, d.Rows()-d.Validation)
	}
	return l, nil
}

// likelihood has an entry for each child.
type likelihood []*regression

func (likelihood) Close() error { return nil }

func (l likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	r := l[q.Child]
	record := func(i int, path []*stage) {
		k := len(path) - 1
		out.LogLik[i] = path[k].logLik
		out.Validation[i] = path[k].validation
		out.Params[i] = float64(k * len(r.bounds))
	}
	base, err := r.walk(q.Parents, nil)
	if err != nil {
		return err
	}
	record(0, base)
	return parallel.For(len(q.Candidates), func(i int) error {
		path, err := r.walk(append(slices.Clip(q.Parents), q.Candidates[i]), base)
		if err == nil {
			record(1+i, path)
		}
		return err
	})
}
