package vine

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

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
	rows     int
	strength map[int]float64
	root     node
}

// node is a fitted link in the tree.
type node struct {
	link
	parent int
	// logLik and validation are summed from the root.
	logLik, validation float64
	before             *node
	after              map[int]*node
}

// workspace holds the columns of some nodes, which are too large to keep.
type workspace map[*node]*stage

type stage struct {
	// residuals has a column for each parent up to the node's.
	residuals [][]float64
	// parent is the last residual. child, which is computed on demand, is the
	// child given them all.
	parent, child Uniform
}

func (c *Copula) regression(o sdk.Options, child []float64, columns [][]float64, rows int) *regression {
	return &regression{Copula: c, rotate: o.Bool("rotate"), child: child, columns: columns, rows: rows, strength: map[int]float64{}}
}

// walk sorts a set into the vine's order, and returns a node for each member.
func (r *regression) walk(set []int, w workspace) ([]*node, error) {
	for _, column := range set {
		if _, ok := r.strength[column]; !ok {
			// Rounding lets columns that tie be ordered by position.
			r.strength[column] = math.Round(1e9 * math.Abs(correlation(r.child[:r.rows], r.columns[column][:r.rows])))
		}
	}
	slices.SortFunc(set, func(a, b int) int { return cmp.Or(cmp.Compare(r.strength[b], r.strength[a]), a-b) })
	path, n := make([]*node, len(set)), &r.root
	for k, column := range set {
		if n.after[column] == nil {
			if err := r.grow(n, column, w); err != nil {
				return nil, err
			}
		}
		n = n.after[column]
		path[k] = n
	}
	return path, nil
}

// grow fits the link that follows before with one more column.
func (r *regression) grow(before *node, column int, w workspace) error {
	u, err := r.conditioned(before, w)
	if err != nil {
		return err
	}
	n := &node{parent: column, before: before}
	n.regress(r.columns[column], w[before].residuals, r.rows)
	v := r.stage(n, w).parent
	best, err := r.fitPair(u.head(r.rows), v.head(r.rows), r.rotate)
	if err != nil {
		return err
	}
	n.rotation, n.theta, n.logLik = best.rotation, best.theta, before.logLik+best.logLik
	if len(r.child) > r.rows {
		ratio := make([]float64, len(r.child))
		if err := n.logDensity(r.pair, u, v, ratio); err != nil {
			return err
		}
		n.validation = before.validation + floats.Sum(ratio[r.rows:])
	}
	if before.after == nil {
		before.after = map[int]*node{}
	}
	before.after[column] = n
	return nil
}

func (r *regression) stage(n *node, w workspace) *stage {
	if w[n] == nil {
		w[n] = &stage{}
		if n.before != nil {
			earlier := r.stage(n.before, w).residuals
			residual := n.residual(r.columns[n.parent], earlier)
			w[n].residuals, w[n].parent = append(slices.Clip(earlier), residual), FromScores(residual)
		}
	}
	return w[n]
}

// conditioned returns the child given the parents up to n's.
func (r *regression) conditioned(n *node, w workspace) (Uniform, error) {
	s := r.stage(n, w)
	if s.child.U != nil {
		return s.child, nil
	}
	if n.before == nil {
		s.child = FromScores(r.child)
		return s.child, nil
	}
	u, err := r.conditioned(n.before, w)
	if err == nil {
		s.child, err = n.condition(r.pair, u, s.parent)
	}
	return s.child, err
}

// Bind implements [sdk.Binder]. It counts θ alone as free: the regressions
// among the parents do not look at the child.
func (c *Copula) Bind(o sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := make(likelihood, len(d.Columns))
	for j := range l {
		l[j].regression = c.regression(o, d.Columns[j], d.Columns, d.Rows()-d.Validation)
	}
	return l, nil
}

// likelihood has an entry for each child.
type likelihood []struct {
	sync.Mutex
	*regression
}

func (likelihood) Close() error { return nil }

func (l likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	r := &l[q.Child]
	r.Lock()
	defer r.Unlock()
	w := workspace{}
	for i := range out.LogLik {
		set := slices.Clone(q.Parents)
		if i > 0 {
			set = append(set, q.Candidates[i-1])
		}
		path, err := r.walk(set, w)
		if err != nil {
			return err
		}
		last := &r.root
		if len(path) > 0 {
			last = path[len(path)-1]
		}
		out.LogLik[i], out.Validation[i], out.Params[i] = last.logLik, last.validation, float64(len(set)*len(r.bounds))
		if i > 0 { // no other candidate passes through the nodes from this one on
			for _, n := range path[slices.Index(set, q.Candidates[i-1]):] {
				delete(w, n)
			}
		}
	}
	return nil
}
