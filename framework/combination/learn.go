package combination

import (
	"math"
	"math/rand/v2"
	"slices"
)

// examples draws about so many from all over the series, and more from their later rows. The early ones
// come first: their targets lie before the rows that are held back.
func (c *Combination) examples(all []*series, count int,
	random *rand.Rand) (examples []example, early int) {
	perOrigin, size := max(7, c.window()/64), c.inputCount()
	store := make(inputs, 0, count*size)
	var late []example
	for range count / perOrigin {
		s := all[random.IntN(len(all))]
		age := math.Pow(random.Float64(), 2) * float64(len(s.y)-1)
		o := c.origin(s, len(s.y)-1-int(age))
		if o == nil {
			continue
		}
		past := c.describePast(o)
		for range perOrigin {
			ahead := 2*math.Pow(1+float64(c.Steps())/2, random.Float64()) - 1 // h with a chance of about 1/(h + 1)
			target := o.last + int(ahead)
			if !o.known(target) || math.IsNaN(o.y[target]) {
				continue
			}
			store = c.describeStep(append(store[len(store):], past...), o, target)
			e := example{store, squash(o.standard(o.seen(target)))}
			if target < s.heldBack {
				examples = append(examples, e)
			} else {
				late = append(late, e)
			}
		}
	}
	return slices.Concat(examples, late), len(examples)
}

// known reports whether the series reaches a position, and has its covariates there.
func (s *series) known(position int) bool {
	return position < len(s.y) && !slices.ContainsFunc(s.covariates, func(x []float64) bool {
		return math.IsNaN(x[position])
	})
}

// predict returns the network's quantiles of the next steps.
func (c *Combination) predict(o *origin, steps int) []quantiles {
	past := c.describePast(o)
	forecast := make([]quantiles, steps)
	a := c.Network.newActivity(steps + steps%2)
	for h := range steps {
		row := c.describeStep(past, o, o.last+1+h)
		copy(a[0][h*len(row):], row)
	}
	c.Network.forward(a)
	for h := range forecast {
		q, _ := read(a.outputs(h))
		for k, y := range q {
			forecast[h][k] = o.restore(o.level+o.unit*unsquash(y), o.last+1+h)
		}
	}
	return forecast
}
