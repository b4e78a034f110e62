// Package codec writes the fields of a model to a list of numbers, or reads them back. One function that lists the
// fields serves both ways.
package codec

import "math"

// Codec writes to Params, unless it is a Reader.
type Codec struct {
	Params  []float64
	reading bool
	// broken is set by reading past the end, or what no writer wrote.
	broken bool
}

// Reader returns a codec that reads p. The lists that it gives are parts of p.
func Reader(p []float64) *Codec { return &Codec{Params: p, reading: true} }

// Done reports whether a reader has read all its numbers, and no more.
func (c *Codec) Done() bool { return !c.broken && len(c.Params) == 0 }

// Numbers writes or reads some.
func (c *Codec) Numbers(fields ...*float64) {
	for _, x := range fields {
		switch {
		case !c.reading:
			c.Params = append(c.Params, *x)
		case len(c.Params) == 0:
			c.broken = true
		default:
			*x, c.Params = c.Params[0], c.Params[1:]
		}
	}
}

// Flags writes or reads some.
func (c *Codec) Flags(fields ...*bool) {
	for _, b := range fields {
		x := 0.0
		if *b {
			x = 1
		}
		c.Numbers(&x)
		*b = x != 0
	}
}

// Lists writes or reads some, each with its length.
func (c *Codec) Lists(fields ...*[]float64) {
	for _, list := range fields {
		if n := c.length(len(*list)); c.reading {
			*list, c.Params = c.Params[:n], c.Params[n:]
		} else {
			c.Params = append(c.Params, *list...)
		}
	}
}

// Whole writes or reads a small whole number.
func Whole[T ~int](c *Codec, n *T) {
	x := float64(*n)
	c.Numbers(&x)
	if !(math.Abs(x) <= math.MaxInt32) {
		c.broken, x = true, 0
	}
	*n = T(x)
}

// Size writes the length of a list, or makes a list of the length that it reads.
func Size[T any](c *Codec, list *[]T) {
	if n := c.length(len(*list)); c.reading {
		*list = make([]T, n)
	}
}

// length writes n, or reads a length that the rest of the Params can hold.
func (c *Codec) length(n int) int {
	Whole(c, &n)
	if c.reading && (n < 0 || n > len(c.Params)) {
		c.broken = true
		return 0
	}
	return n
}
