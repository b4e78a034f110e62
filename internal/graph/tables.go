package graph

import (
	"cmp"
	"slices"

	"github.com/dcbn/dcbn/internal/table"
)

// Loadings has a row for each hidden factor, numbered from 1, and each variable.
func (g Graph) Loadings() *table.Table {
	d, loadings := len(g.Names), slices.Concat(g.Hidden...)
	return table.New(
		table.By("factor", len(loadings), func(row int) int { return row/d + 1 }),
		table.By("variable", len(loadings), func(row int) string { return g.Names[row%d] }),
		table.Of("loading", loadings),
	)
}

// Ranking has a row for each ordered pair of variables, the best first. A pair's score is the strength of its edges, of
// which an undirected one counts half each way, or else that which its best lagged edge would have.
func (g Graph) Ranking() *table.Table {
	type pair struct {
		from, to int
		score    float64
		joined   bool
	}
	d, index := len(g.Names), g.index()
	pairs := make([]pair, d*d)
	for at := range pairs {
		pairs[at] = pair{from: at / d, to: at % d}
	}
	join := func(from, to string, strength float64) {
		p := &pairs[index[from]*d+index[to]]
		p.score, p.joined = p.score+strength, true
	}
	for _, e := range g.Edges {
		if e.Undirected {
			join(e.From, e.To, e.Strength/2)
			join(e.To, e.From, e.Strength/2)
		} else {
			join(e.From, e.To, e.Strength)
		}
	}
	for _, e := range g.Unjoined {
		p := &pairs[index[e.From]*d+index[e.To]]
		p.score = max(p.score, e.Strength)
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.from == p.to })
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	return table.New(
		table.From("from", pairs, func(p pair) string { return g.Names[p.from] }),
		table.From("to", pairs, func(p pair) string { return g.Names[p.to] }),
		table.From("score", pairs, func(p pair) float64 { return p.score }),
		table.From("joined", pairs, func(p pair) bool { return p.joined }),
	)
}
