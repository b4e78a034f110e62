// Package synth makes seeded series of known structure, for tests and benchmarks.
package synth

import (
	"fmt"
	"math"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Edge says that To gains Weight times From, Lag steps earlier.
type Edge struct {
	From, To, Lag int
	Weight        float64
}

// Process is a linear process with standard normal innovations. An edge within a
// step runs from a lower to a higher variable.
type Process struct {
	Variables int
	Edges     []Edge
}

// Name returns that of variable j. Names sort as their variables do.
func Name(j int) string { return fmt.Sprintf("v%04d", j) }

// Sparse returns a stable network in which each variable has up to two parents in
// its own step, and itself and one other in the step before.
func Sparse(variables int, seed uint64) Process {
	random, p := num.Random(seed, 1), Process{Variables: variables}
	weight := func() float64 { return (0.2 + 0.15*random.Float64()) * float64(1-2*random.IntN(2)) }
	for j := range variables {
		for _, parent := range random.Perm(j)[:min(j, 2)] {
			p.Edges = append(p.Edges, Edge{parent, j, 0, weight()})
		}
		p.Edges = append(p.Edges, Edge{j, j, 1, math.Abs(weight())},
			Edge{(j + 1 + random.IntN(variables-1)) % variables, j, 1, weight()})
	}
	return p
}

// Independent returns series that each follow x(t) = memory·x(t−1) + noise.
func Independent(variables int, memory float64) Process {
	p := Process{Variables: variables}
	for j := range variables {
		p.Edges = append(p.Edges, Edge{j, j, 1, memory})
	}
	return p
}

// Sample returns rows of the process, after it has settled.
func (p Process) Sample(rows int, seed uint64) *dataset.Set {
	const settle = 500
	random := num.Random(seed, 2)
	x := num.Columns(p.Variables, settle+rows)
	into := make([][]Edge, p.Variables)
	names := make([]string, p.Variables)
	for _, e := range p.Edges {
		into[e.To] = append(into[e.To], e)
	}
	for t := range settle + rows {
		for j := range x {
			x[j][t] = random.NormFloat64()
			for _, e := range into[j] {
				if t >= e.Lag {
					x[j][t] += e.Weight * x[e.From][t-e.Lag]
				}
			}
		}
	}
	for j := range names {
		names[j] = Name(j)
	}
	return dataset.New(names, num.Rows(x, settle, settle+rows))
}

// Distort returns the set with each column passed through an increasing map that
// makes it skewed or heavy-tailed.
func Distort(set *dataset.Set) *dataset.Set {
	maps := []func(float64) float64{math.Exp, math.Sinh, func(z float64) float64 { return z + z*z*z/3 }}
	out := *set
	out.Columns = num.Clone(set.Columns)
	for j, column := range out.Columns {
		_, deviation := num.MeanDeviation(column)
		for i, x := range column {
			column[i] = maps[j%len(maps)](x / deviation)
		}
	}
	return &out
}

// Hide returns the set with a share of its cells missing at random.
func Hide(set *dataset.Set, share float64, seed uint64) *dataset.Set {
	out, random := *set, num.Random(seed, 3)
	out.Columns = num.Clone(set.Columns)
	for _, column := range out.Columns {
		for i := range column {
			if random.Float64() < share {
				column[i] = math.NaN()
			}
		}
	}
	return &out
}

// Returns are daily returns with a common factor, t shocks and GARCH volatility.
func Returns(variables, rows int, seed uint64) *dataset.Set {
	set := Process{Variables: variables + 1}.Sample(rows, seed)
	random := num.Random(seed, 4)
	market, variance := set.Columns[variables], 1.0
	for t := range rows {
		// The mean of three exponentials is χ²₆/6.
		mixing := math.Sqrt(2 / (random.ExpFloat64() + random.ExpFloat64() + random.ExpFloat64()))
		for _, column := range set.Columns[:variables] {
			column[t] = 0.01 * math.Sqrt(variance) * mixing * (0.6*market[t] + 0.8*column[t])
		}
		variance *= 0.88 + 0.1*mixing*mixing*market[t]*market[t]
		variance += 0.02
	}
	return dataset.New(set.Names[:variables], set.Columns[:variables])
}

// F1 compares found edges with the process's own.
// Without direction only the pairs count, at any lag.
func (p Process) F1(found []sdk.Edge, direction bool) float64 {
	key := func(from, to string, lag int) string {
		if direction {
			return fmt.Sprint(from, to, lag)
		}
		return min(from, to) + max(from, to)
	}
	marks, right := map[string]int{}, 0.0
	for _, e := range p.Edges {
		if direction || e.From != e.To {
			marks[key(Name(e.From), Name(e.To), e.Lag)] |= 1
		}
	}
	for _, e := range found {
		if direction || e.From != e.To {
			marks[key(e.From, e.To, e.Lag)] |= 2
		}
	}
	for _, mark := range marks {
		if mark == 3 {
			right++
		}
	}
	return 2 * right / (float64(len(marks)) + right)
}

// CSV returns the set as text.
func CSV(set *dataset.Set) string {
	var b strings.Builder
	_ = set.WriteCSV(&b) // a Builder cannot fail
	return b.String()
}
