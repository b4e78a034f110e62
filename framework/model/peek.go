package model

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// rooms holds the memory of the paths' states between calls of Peek. It is most of what a short forecast allocates.
var rooms = sync.Pool{New: func() any { return new([]float64) }}

// Peek draws n futures of so many steps, and leaves the paths where they are. Each future has the model's law. They
// come in batches, which divide n. The noise of each is a Latin hypercube, so that its summaries vary less.
func (p *Paths) Peek(n, batches, steps int) ([][]float64, error) {
	m := p.model
	if steps == 1 && p.Paths == 1 && (len(m.Filters) == 0 || len(m.chain.Exogenous) == 0) {
		return p.peekRow(n, n/batches)
	}
	room := rooms.Get().(*[]float64)
	defer rooms.Put(room)
	many := p.resampleIn(room, p.evenly(n))
	many.strata = n / batches
	return many.Draw(steps)
}

// peekRow is Peek for one row of one path, whose states all the futures can share.
func (p *Paths) peekRow(n, strata int) ([][]float64, error) {
	many := p.freeze(n)
	many.strata = strata
	steps := many.tick(1)
	x, _, err := many.drawResiduals(steps)
	if err != nil {
		return nil, err
	}
	next, err := p.model.chain.Predict(p.nextFilterStates(), num.Unknown(len(x), 1), steps[:1])
	if err != nil {
		return nil, err
	}
	for j, mean := range next.Mean {
		if mean != nil {
			floats.Scale(next.Scale[j][0], x[j])
			floats.AddConst(mean[0], x[j])
		}
	}
	many.finish(x)
	return x, nil
}

// freeze returns n copies of one path, for one row, which share its state and have no filters.
func (p *Paths) freeze(n int) *Paths {
	frozen := *p
	frozen.Filter, frozen.Law = nil, nil
	many := frozen.Resample(make([]int, n))
	many.Law, many.frozen = p.Law[:1], true
	return many
}

// stratify fills columns with standard normal noise. Each run of so many values has one from each of as many equally
// likely intervals, in a random order.
func stratify(noise [][]float64, strata int, random *rand.Rand) {
	width := 1 / float64(strata)
	for start := 0; start < len(noise[0]); start += strata {
		for _, column := range noise {
			run := column[start : start+strata]
			for k := range run {
				place, fraction := bits.Mul64(random.Uint64(), uint64(k+1))
				within := (float64(int64(fraction>>12)) + 0.5) * 0x1p-52 // never 0 or 1
				run[k] = run[place]
				run[place] = num.Score((float64(k)+within)*width, (float64(strata-k)-within)*width)
			}
		}
	}
}
