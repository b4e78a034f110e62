package sdk

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// Referred returns the design with the column that completes its Shares taken from each of them, as an average
// reference is exchanged for one electrode. Being parts of a constant whole then joins none of them, and that column is
// a common factor.
func (d *Design) Referred() *Design {
	if origin, rows := d.Origin(); rows != nil {
		return origin.Referred().Resample(rows, d.Starts)
	}
	columns := num.Clone(d.Columns)
	for slice := range slices.Chunk(columns, len(d.Names)) {
		others := make([]float64, d.Rows())
		for j, share := range d.Shares {
			num.AddScaled(others, share, slice[j])
		}
		for j, share := range d.Shares {
			if share > 0 {
				num.AddScaled(slice[j], 1/share, others)
				_, deviation := num.MeanDeviation(slice[j])
				floats.Scale(1/max(deviation, num.Singular), slice[j])
			}
		}
	}
	referred := d.With(columns, d.Starts)
	referred.Shares, referred.Reach = nil, d.Reach
	referred.Steps, referred.Recordings, referred.Missing = d.Steps, d.Recordings, d.Missing
	return referred
}
