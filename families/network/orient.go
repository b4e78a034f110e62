package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/orient"
	"github.com/dcbn/dcbn/framework/search"
)

// orient charges each arrow within a slice the non-Gaussian evidence against its
// direction, and searches again if some arrow has to pay.
func (l *learner) orient() error {
	const rounds = 3
	const decisive = 1 // nats
	witness := orient.New(l.adjusted)
	base := l.causal.Tolls
	for round := 0; ; round++ {
		verdicts := witness.Hear(l.arrows, l.inflation)
		l.directed = map[[2]int]bool{}
		if len(verdicts) == 0 {
			return nil
		}
		tolled := *l.causal
		tolled.Tolls = against(verdicts, len(l.arrows), base)
		contradicted := false
		for _, v := range verdicts {
			l.directed[[2]int{v.From, v.To}] = v.Nats > decisive
			contradicted = contradicted || slices.Contains(l.arrows[v.From], v.To) && tolled.Rules.Allowed(v.To, v.From)
		}
		l.causal = &tolled
		if !contradicted || round == rounds {
			return nil
		}
		tolled.Start = l.arrows
		found, err := tolled.Search(l.ctx, l.Search)
		if err != nil {
			return err
		}
		l.arrows = found
	}
}

// against returns the base tolls, and those of running against the verdicts.
func against(verdicts []orient.Verdict, variables int, base search.Tolls) search.Tolls {
	byCause := make([][]orient.Verdict, variables)
	for _, v := range verdicts {
		byCause[v.From] = append(byCause[v.From], v)
	}
	return func(child int, columns []int, out []float64) {
		if base != nil {
			base(child, columns, out)
		}
		for _, v := range byCause[child] {
			if k := slices.Index(columns, v.To); k >= 0 {
				out[k] += v.Nats
			}
		}
	}
}
