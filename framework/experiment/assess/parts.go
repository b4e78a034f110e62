package assess

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Part is a model's gain in some of the held-out rows, which are the same for every model.
type Part struct {
	Name string
	// Units name what was held out whole, such as subjects, if anything was.
	Units []string

	// sums and sizes are of consecutive blocks of rows, and unitSums and unitSizes of the Units.
	sums, sizes         []float64
	unitSums, unitSizes []float64
}

// Add takes in the assessment of a fold. unit names what the fold held out, and is empty for a stretch of time.
func (p *Part) Add(unit string, a *Assessment) {
	const mostKept = 4000
	total := 0.0
	for _, sum := range a.Blocks {
		p.sums = append(p.sums, float64(sum))
		total += float64(sum)
	}
	p.sizes = append(p.sizes, a.Sizes()...)
	if len(p.sums) > mostKept { // merging neighbours keeps memory bounded
		p.sums, p.sizes = Coarsen(p.sums, mostKept/2), Coarsen(p.sizes, mostKept/2)
	}
	if unit == "" {
		return
	}
	if !slices.Contains(p.Units, unit) {
		p.Units = append(p.Units, unit)
		p.unitSums, p.unitSizes = append(p.unitSums, 0), append(p.unitSizes, 0)
	}
	k := slices.Index(p.Units, unit)
	p.unitSums[k] += total
	p.unitSizes[k] += float64(a.Steps)
}

// Less returns how much more this model gains than another.
func (p Part) Less(other Part) Part {
	p.sums = floats.SubTo(make([]float64, len(p.sums)), p.sums, other.sums)
	p.unitSums = floats.SubTo(make([]float64, len(p.unitSums)), p.unitSums, other.unitSums)
	return p
}

// Estimate judges the mean by the units if there are several, since a unit's rows share its peculiarities.
func (p Part) Estimate() Estimate {
	if len(p.Units) > 1 {
		return UnitEstimate(p.unitSums, p.unitSizes)
	}
	return NewEstimate(p.sums, p.sizes)
}

// ByUnit returns the mean in each of the Units.
func (p Part) ByUnit() []float64 {
	return floats.DivTo(make([]float64, len(p.Units)), p.unitSums, p.unitSizes)
}

// OverTime returns the means of at most n consecutive parts of the rows.
func (p Part) OverTime(n int) []float64 {
	sums := Coarsen(p.sums, n)
	return floats.DivTo(sums, sums, Coarsen(p.sizes, n))
}

// Coarsen returns the sums of at most n runs of x.
func Coarsen(x []float64, n int) []float64 {
	sums := make([]float64, min(n, len(x)))
	for k := range sums {
		sums[k] = floats.Sum(x[k*len(x)/len(sums) : (k+1)*len(x)/len(sums)])
	}
	return sums
}
