package chain

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Response is what an error does to a variable's later values, through all of a chain.
type Response struct {
	// Impulse is nil if it does nothing.
	sdk.Response
	// Widens says that the scale grows over a gap as the impulse implies.
	Widens bool
}

// Responses returns that of each variable over so many of the rows that its filters see. step is a place on the clock.
func (c Chain) Responses(rows int, step float64) ([]Response, error) {
	all := make([]Response, len(c.Supports))
	for _, f := range c.Filters {
		own, declared, err := c.respond(f, rows, step)
		if err != nil {
			return nil, f.wrap(err)
		}
		for k, j := range f.Variables {
			if len(own[k].Impulse) != rows || !num.Finite(own[k].Impulse) {
				return nil, f.wrap(errors.New("its response is malformed"))
			}
			switch {
			case floats.Norm(own[k].Impulse[1:], 1) == 0:
			case all[j].Impulse == nil:
				all[j] = Response{own[k], declared}
			default:
				all[j].Impulse = convolve(all[j].Impulse, own[k].Impulse)
			}
		}
	}
	return all, nil
}

func (c Chain) respond(f *Filter, rows int, step float64) (all []sdk.Response, declared bool, err error) {
	if responder, ok := f.family.(sdk.Responder); ok {
		if all, err = responder.Respond(f.Params, c.Context.Recording, rows); err == nil && len(all) != len(f.Variables) {
			err = errors.New("its responses do not match its variables")
		}
		if !errors.Is(err, sdk.ErrUnsupported) {
			return all, true, err
		}
	}
	all, err = c.measure(f, rows, step)
	return all, false, err
}

// measure simulates two paths that settle alike, differ in one error, and then have none.
func (c Chain) measure(f *Filter, rows int, step float64) ([]sdk.Response, error) {
	const settling, paths = 100, 2
	size := paths * (settling + rows)
	residual, steps := make([]float64, size), make([]float64, size)
	for i := range size {
		steps[i] = step + float64(i/paths)
		if i < paths*settling {
			residual[i] = math.Copysign(1, num.Golden(i/paths)-0.5)
		}
	}
	residual[paths*settling+1] = 1
	d := len(f.Variables)
	r := &sdk.Run{
		States: num.Copies(f.start, paths), Residual: slices.Repeat([][]float64{residual}, d),
		X: num.Columns(d, size), Mean: num.Columns(d, size), Scale: num.Columns(d, size),
		Known: sdk.Known{Steps: steps, Exogenous: num.Columns(len(c.Exogenous), size), Recording: c.Context.Recording},
	}
	err := f.family.Advance(f.Params, r)
	all := make([]sdk.Response, d)
	for k, x := range num.Rows(r.X, paths*settling, size) {
		for t := range rows {
			all[k].Impulse = append(all[k].Impulse, (x[paths*t+1]-x[paths*t])/(x[1]-x[0]))
		}
	}
	return all, err
}

// convolve returns as many terms of the product of two series as each has.
func convolve(a, b []float64) []float64 {
	product := make([]float64, len(a))
	for k, term := range a {
		num.AddScaled(product[k:], term, b[:len(a)-k])
	}
	return product
}

// Kernel returns the inverse of the impulse: how much a value moves the error k rows later. It leaves off a tail that
// neither one value nor a run of them would notice.
func (r Response) Kernel() []float64 {
	const faint = 0.01
	kernel := make([]float64, len(r.Impulse))
	kernel[0] = 1
	for k := range kernel {
		num.AddScaled(kernel[k+1:], -kernel[k], r.Impulse[1:len(kernel)-k])
	}
	sum, squares := 0.0, 0.0
	for k := len(kernel) - 1; k > 0; k-- {
		sum += kernel[k]
		squares += kernel[k] * kernel[k]
		if math.Abs(sum) > faint || squares > faint*faint {
			kernel = kernel[:k+1]
			if total := num.Sum(kernel); total < 0 { // by which a long gap would explode
				floats.Scale(1/(1-total), kernel[1:])
			}
			return kernel
		}
	}
	return kernel[:1]
}
