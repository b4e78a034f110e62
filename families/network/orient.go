package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/orient"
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
		tolled.Tolls = make([][]float64, len(l.arrows))
		copy(tolled.Tolls, base)
		contradicted := false
		for _, v := range verdicts {
			tolls := make([]float64, tolled.Rules.Columns)
			copy(tolls, tolled.Tolls[v.From])
			tolls[v.To] += v.Nats
			tolled.Tolls[v.From] = tolls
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
