package network

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Process learns networks.
type Process struct {
	Registry sdk.Library
	// Copulas compete for each child.
	Copulas     []registry.Chosen[sdk.Copula]
	Scorer      registry.Chosen[sdk.Scorer]
	Search      registry.Chosen[search.Method]
	Constraints search.Constraints
}

// Info implements sdk.Family.
func (Process) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindProcess, Name: "network", Version: "1",
		Parts:   []sdk.Kind{sdk.KindCopula, sdk.KindScorer, sdk.KindSearch},
		Summary: "a sparse graph of local copulas, set by the copula, scorer and search",
	}
}

// Compose implements sdk.Composer.
func (Process) Compose(parts sdk.Parts) (sdk.Process, error) {
	return Process{
		Registry:    parts.Library,
		Copulas:     registry.All[sdk.Copula](parts, sdk.KindCopula),
		Scorer:      registry.First[sdk.Scorer](parts, sdk.KindScorer),
		Search:      registry.First[search.Method](parts, sdk.KindSearch),
		Constraints: search.Constraints(parts.Constraints),
	}, nil
}

// law is a fitted network. Its nodes have parents before children.
type law struct {
	Nodes []node `json:"nodes"`
	// Direct holds, for each child that has stand-ins, its node without them.
	Direct []node     `json:"direct,omitempty"`
	Graph  []sdk.Edge `json:"edges"`
	// Market, if set, predicts in the nodes' place.
	Market *market `json:"market,omitempty"`

	linear     sdk.Linear
	intervened *law
	findings   []string
}

// node is a child with its local copula, which it lacks if it has no parents.
type node struct {
	Child   int        `json:"child"`
	Parents []int      `json:"parents,omitempty"`
	Copula  string     `json:"copula,omitempty"`
	Version string     `json:"version,omitempty"`
	Params  sdk.Params `json:"params,omitempty"`

	copula sdk.Copula
}

// Load implements sdk.Process.
func (p Process) Load(data []byte, variables, columns int) (sdk.Law, error) {
	l := &law{}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, err
	}
	for _, nodes := range [][]node{l.Nodes, l.Direct} {
		for k := range nodes {
			if n := &nodes[k]; len(n.Parents) > 0 {
				var err error
				n.copula, err = registry.Restore[sdk.Copula](p.Registry, sdk.KindCopula, n.Copula, &n.Version, &n.Params)
				if err != nil {
					return nil, err
				}
			}
		}
	}
	if l.Market != nil {
		if err := l.Market.load(p.Registry, variables, columns); err != nil {
			return nil, err
		}
	}
	l.finish()
	err := l.regressions().Check(variables, columns)
	if l.intervened != nil && err == nil {
		err = l.intervened.regressions().Check(variables, columns)
	}
	return l, err
}

// finish notes the linear form if every copula has one, and the law without stand-ins.
func (l *law) finish() {
	if !slices.ContainsFunc(l.Nodes, func(n node) bool { return !n.isLinear() }) {
		l.linear = l.regressions()
	}
	if len(l.Direct) == 0 {
		return
	}
	direct := map[int]node{}
	for _, n := range l.Direct {
		direct[n.Child] = n
	}
	l.intervened = &law{Nodes: slices.Clone(l.Nodes), Graph: l.Graph}
	for k, n := range l.Nodes {
		if replacement, ok := direct[n.Child]; ok {
			l.intervened.Nodes[k] = replacement
		}
	}
	l.intervened.finish()
}

func (l *law) regressions() sdk.Linear {
	linear := make(sdk.Linear, len(l.Nodes))
	for k, n := range l.Nodes {
		linear[k] = n.regression()
	}
	return linear
}

func (n *node) isLinear() bool {
	return n.copula == nil || n.copula.Info().Linear && len(n.Params) >= 2
}

// regression returns the node's linear form. Any other node gets weights of 0, for checking.
func (n *node) regression() sdk.Regression {
	r := sdk.Regression{Child: n.Child, Parents: n.Parents, Weights: make([]float64, len(n.Parents)), Deviation: 1}
	if n.copula != nil && n.isLinear() {
		r.Intercept = n.Params[0]
		r.Deviation = n.Params[1]
		r.Weights = n.Params[2:]
	}
	return r
}

// setLinear makes the node a regression, under a linear copula.
func (n *node) setLinear(copula sdk.Copula, r sdk.Regression) {
	n.setCopula(copula)
	n.Parents = r.Parents
	n.Params = append(sdk.Params{r.Intercept, r.Deviation}, r.Weights...)
}

func (n *node) setCopula(copula sdk.Copula) {
	n.copula = copula
	n.Copula = copula.Info().Name
	n.Version = copula.Info().Version
}

func (l *law) Traits() sdk.Traits {
	traits := sdk.Traits{Linear: l.linear, Sparse: true, Edges: l.Graph, Findings: l.findings}
	if l.intervened != nil {
		traits.Intervened = l.intervened
	}
	if l.Market != nil {
		own := l.Market.law.Traits()
		traits.State, traits.Linear, traits.Integrates = append(own.State, 0), own.Linear, own.Integrates
		traits.Intervened = cmp.Or(l.intervened, &law{Nodes: l.Nodes, Graph: l.Graph, linear: l.linear})
	}
	return traits
}

func (l *law) Advance(r *sdk.Rows) error {
	if l.Market != nil && l.Market.inSight(r) {
		return l.Market.advance(r)
	}
	if l.linear != nil {
		return l.linear.Advance(r)
	}
	for k := range l.Nodes {
		if err := l.Nodes[k].advance(r); err != nil {
			return err
		}
	}
	return nil
}

// advance sorts the child's cells into drawn, tied and plain, and hands each
// kind to the copula in one batch.
func (n *node) advance(r *sdk.Rows) error {
	z, ties := r.Z[n.Child], &r.Ties[n.Child]
	if n.copula == nil {
		return sdk.Linear{{Child: n.Child, Deviation: 1}}.Advance(r)
	}
	var drawn, plain []int
	for i, score := range z {
		if math.IsNaN(score) {
			drawn = append(drawn, i)
		} else if _, tied := ties.Find(i, score); !tied {
			plain = append(plain, i)
		}
	}
	if tied, masses := tiedRows(z, ties); len(tied) > 0 {
		low, high, err := n.bounds(r.Z, masses, tied)
		if err != nil {
			return err
		}
		for k, i := range tied {
			r.Record(n.Child, i, masses[k], low[k], high[k])
		}
	}
	if len(plain) > 0 {
		child := num.Pick(z, plain)
		parents := n.parents(r.Z, plain)
		out := num.Columns(2, len(plain))
		var err error
		if r.Ratio != nil {
			err = n.copula.LogDensity(n.Params, child, parents, out[0])
		}
		if r.Innovation != nil && err == nil {
			err = n.copula.Normalize(n.Params, child, parents, out[1])
		}
		if err != nil {
			return err
		}
		for k, i := range plain {
			r.Set(n.Child, i, out[0][k], out[1][k])
		}
	}
	if len(drawn) > 0 {
		w := num.Pick(r.Noise[n.Child], drawn)
		child := make([]float64, len(drawn))
		if err := sdk.InvertCopula(n.copula, n.Params, w, n.parents(r.Z, drawn), child); err != nil {
			return err
		}
		for k, i := range drawn {
			z[i] = ties.Snap(i, child[k])
			r.Set(n.Child, i, 0, w[k])
		}
	}
	return nil
}

// parents returns the ascending rows of the node's parents, without a copy if they are consecutive.
func (n *node) parents(columns [][]float64, rows []int) [][]float64 {
	if count := len(rows); count > 0 && rows[count-1]-rows[0] == count-1 {
		return num.Rows(num.Pick(columns, n.Parents), rows[0], rows[0]+count)
	}
	parents := make([][]float64, len(n.Parents))
	for k, parent := range n.Parents {
		parents[k] = num.Pick(columns[parent], rows)
	}
	return parents
}
