package chain

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Context says which rows a chain runs over.
type Context struct {
	// Recording and Training are those of sdk.Known.
	Recording string
	Training  bool
	// Exogenous holds those series, as far as they are known, at the Steps.
	Steps     []float64
	Exogenous [][]float64
}

// In returns the chain for the rows x of a recording, which lie at those steps.
func (c Chain) In(recording string, x [][]float64, steps []float64) Chain {
	c.Context.Recording, c.Context.Steps, c.Context.Exogenous = recording, steps, num.Pick(x, c.Exogenous)
	return c
}

// Known returns what the filters know of the rows of x.
func (c Chain) Known(x [][]float64, steps []float64) sdk.Known {
	known := sdk.Known{
		Steps: steps, Exogenous: num.Pick(x, c.Exogenous), Recording: c.Context.Recording, Training: c.Context.Training,
	}
	if len(c.Context.Exogenous) == 0 {
		return known
	}
	known.Next = num.Unknown(len(c.Exogenous), len(steps))
	for i, step := range steps {
		next, _ := slices.BinarySearch(c.Context.Steps, math.Nextafter(step, math.Inf(1)))
		for e := 0; e < len(known.Next) && next < len(c.Context.Steps); e++ {
			known.Next[e][i] = c.Context.Exogenous[e][next]
		}
	}
	return known
}
