package network

import (
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/parallel"
)

// measureNoise estimates the white noise through which each variable is seen. Noise
// makes a variable's longer past worth having, since it tells what the last value
// really was. Its variance is the one whose removal makes that past worthless again.
func (l *learner) measureNoise() {
	const rounds, most = 4, 0.9
	a := l.adjusted
	if !slices.ContainsFunc(a.Past, func(past []int) bool { return past != nil }) || a.Lags[0] != 1 {
		return
	}
	noise := make([]float64, len(l.arrows))
	for range rounds {
		next := slices.Clone(noise)
		parallel.Each(len(next), func(child int) {
			if a.Past[child] == nil {
				return
			}
			own := len(next) + child
			columns := slices.DeleteFunc(slices.Clone(l.arrows[child]), func(c int) bool { return c == own })
			last := len(columns)
			r, proper := l.regress(child, append(columns, own, a.Past[child][0]), noise)
			if !proper {
				next[child] *= most
				return
			}
			// Taking s more off the variance of the last value x adds s·β·Pₓ/(1 − s·Pₓₓ) to
			// the coefficients, where P is the inverse of the columns' covariances.
			beta, gamma := r.coefficient(last), r.coefficient(last+1)
			s := gamma / (gamma*r.ofColumns(last, last) - beta*r.ofColumns(last, last+1))
			// What is noise in the last value is noise in the residual too.
			next[child] = max(0, min(noise[child]+min(s, most/r.ofColumns(last, last)), 1/r.precision()))
			if !(beta > 0 && next[child] >= 0) {
				next[child] = 0
			}
		})
		noise = next
	}
	if slices.Max(noise) > 0 {
		l.noise = noise
	}
}

// retime moves an edge within a slice to lag 1, in either direction, if without noise the
// lagged arrow would hold and the edge would add nothing to it. A noisy variable's
// present also tells what its last value was, and may have taken that value's place.
func (l *learner) retime() {
	const clear = 8 // t²
	variables := len(l.arrows)
	square := func(child int, others []int, column int) float64 {
		parents := append(slices.DeleteFunc(slices.Clone(others), func(c int) bool { return c == column }), column)
		r, ok := l.denoised(child, parents)
		if !ok {
			return 0
		}
		squares, _ := l.robustSquares(r, l.residual(r))
		return squares[len(parents)-1]
	}
	for v := 0; l.noise != nil && v < variables; v++ {
		for _, u := range l.arrows.Within(v) {
			settled := l.directed[[2]int{u, v}] || !l.optional(v, u) || l.curved(u) || l.curved(v)
			if settled || l.noise[u] == 0 || l.noise[v] == 0 {
				continue
			}
			l.arrows.Drop(v, u)
			from, to, best := u, v, 0.0
			for _, ends := range [2][2]int{{u, v}, {v, u}} {
				parents, column := l.arrows[ends[1]], variables+ends[0]
				room := slices.Contains(parents, column) || l.causal.Room(parents, l.maxParents())
				if !room || !l.causal.Rules.Allowed(ends[1], column) {
					continue
				}
				if t2 := square(ends[1], parents, column); t2 > best {
					from, to, best = ends[0], ends[1], t2
				}
			}
			parents := search.Graph{l.arrows[to]}
			parents.Add(0, variables+from)
			if best > clear && square(to, parents[0], from) < clear {
				l.arrows[to] = parents[0]
			} else {
				l.arrows.Add(v, u)
			}
		}
	}
}

// denoised returns the child's regression on its parents as they would be without
// noise, if they have any. Noise in a variable between two others, or in the child's
// own past, lets other variables stand in for it.
func (l *learner) denoised(child int, parents []int) (r regression, ok bool) {
	if l.noise == nil {
		return r, false
	}
	columns := parents
	if own := len(l.noise) + child; l.noise[child] > 0 && !slices.Contains(parents, own) {
		columns = append(slices.Clip(parents), own)
	}
	if l.noise[child] == 0 {
		columns = l.adjusted.Given(child, columns)
	}
	noisy := func(c int) bool { return c < len(l.design.Columns) && l.noise[c%len(l.noise)] > 0 }
	if !slices.ContainsFunc(columns, noisy) {
		return r, false
	}
	return l.regress(child, columns, l.noise)
}
