package assess

import "gonum.org/v1/gonum/floats"

// Part is a model's gain in one named part of the held-out rows, as the sums of consecutive blocks.
type Part struct {
	Name        string
	sums, sizes []float64
}

// Parts divide the held-out rows, alike for every model.
type Parts []Part

// Add takes in an assessment. It continues the last part if that has the name.
func (parts Parts) Add(name string, a *Assessment) Parts {
	if len(parts) == 0 || parts[len(parts)-1].Name != name {
		parts = append(parts, Part{Name: name})
	}
	p := &parts[len(parts)-1]
	for _, sum := range a.Blocks {
		p.sums = append(p.sums, float64(sum))
	}
	p.sizes = append(p.sizes, a.Sizes()...)
	if len(p.sums) > 4*mostBlocks {
		p.sums, p.sizes = Coarsen(p.sums, 2*mostBlocks), Coarsen(p.sizes, 2*mostBlocks)
	}
	return parts
}

// Lead estimates how much more this model gains than another, on the same rows.
func (p Part) Lead(other Part) Estimate {
	return NewEstimate(floats.SubTo(make([]float64, len(p.sums)), p.sums, other.sums), p.sizes)
}

// Coarsen returns the sums of at most n runs of x.
func Coarsen(x []float64, n int) []float64 {
	sums := make([]float64, min(n, len(x)))
	for k := range sums {
		sums[k] = floats.Sum(x[k*len(x)/len(sums) : (k+1)*len(x)/len(sums)])
	}
	return sums
}
