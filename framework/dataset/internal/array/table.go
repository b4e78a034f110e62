package array

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Options say which array to read, and which way it lies.
type Options struct {
	Variable string
	// Transpose says that the variables are in rows, and Upright in columns.
	Transpose, Upright bool
	// Split says that the caller divides the rows into sequences.
	Split bool
	// MATLAB says that in three dimensions the sequence is the last index, and not the first.
	MATLAB bool
	Budget frame.Budget
}

// matrix is a view of one sequence.
type matrix struct {
	*Array
	offset       int
	size, stride [2]int
}

// Fill puts the array that holds the data into f.
func Fill(f *frame.Frame, arrays []Array, o Options) error {
	data, err := choose(arrays, o.Variable)
	if err != nil {
		return err
	}
	if err := o.Budget.Spend(8 * float64(data.count())); err != nil {
		return err
	}
	f.Detailf("array %s", data)
	if data.Fields != nil {
		data.fillRecords(f)
		return frame.CheckSize(f.Rows, len(f.Columns))
	}
	matrices, err := data.matrices(o.MATLAB)
	if err != nil {
		return err
	}
	if len(data.Shape) == 3 && len(matrices) > 1 {
		f.Notef("%s was read as %d sequences; if that axis is something else, save a matrix of steps by variables",
			data, len(matrices))
	}
	var labels []string
	times := &frame.Column{}
	others := beside(arrays, data)
	for _, other := range others {
		if slices.Contains(labelNames, field(other.Name)) && slices.Contains(matrices[0].size[:], len(other.Strings)) {
			labels = other.Strings
		}
		if other.count() <= data.count() {
			times = cmp.Or(other.times(), times)
		}
		if slices.Contains(rateNames, field(other.Name)) && other.isScalar() {
			if rate := other.Type.At(other.Data, 0); rate > 0 && !math.IsInf(rate, 1) {
				f.Rate = rate
				f.Detailf("rate from %q", other.Name)
			}
		}
	}
	across := variableAxis(f, matrices, len(labels), len(times.Numbers)+len(times.Text), o)
	if across == 0 {
		f.Detailf("variables in rows")
	}
	width := matrices[0].size[across]
	for _, m := range matrices {
		if m.size[across] != width {
			return fmt.Errorf("the matrices of %s differ in their number of variables", data)
		}
		f.Starts = append(f.Starts, f.Rows)
		f.Rows = f.Rows + m.size[1-across]
	}
	if err := frame.CheckSize(f.Rows, width); err != nil {
		return err
	}
	f.Columns = make([]*frame.Column, width)
	parallel.Each(width, func(j int) {
		f.Columns[j] = &frame.Column{Name: frame.DefaultName(j), Numbers: make([]float64, f.Rows)}
		if len(labels) == width && frame.CleanName(labels[j]) != "" {
			f.Columns[j].Name = frame.CleanName(labels[j])
		}
	})
	for k, m := range matrices {
		m.copyTo(f.Columns, f.Starts[k], across)
	}
	addTime(f, times, o.MATLAB)
	if !o.Split && len(matrices) == 1 {
		noteStacking(f, others)
	}
	return nil
}

// copyTo fills the columns from row start on, by blocks of rows that stay in the cache.
func (m matrix) copyTo(columns []*frame.Column, start, across int) {
	const block = 512
	rows, stride := m.size[1-across], m.stride[1-across]
	parallel.EachBlock(rows, block, func(from, to int) {
		for j, c := range columns {
			m.Type.gather(c.Numbers[start+from:start+to], m.Data, m.offset+j*m.stride[across]+from*stride, stride)
		}
	})
}

func (a *Array) matrices(sequencesLast bool) ([]matrix, error) {
	var matrices []matrix
	for i := range a.Trials {
		trial, err := a.Trials[i].matrices(sequencesLast)
		if err != nil {
			return nil, err
		}
		matrices = append(matrices, trial...)
	}
	shape, strides := slices.Clone(a.Shape), a.strides()
	switch {
	case a.Trials != nil:
		return matrices, nil
	case len(shape) > 3:
		return nil, fmt.Errorf("%s has more than three dimensions; save a matrix of steps by variables", a)
	case len(shape) < 3:
		return []matrix{{a, 0, [2]int(append(shape, 1, 1)), [2]int(append(strides, 0, 0))}}, nil
	}
	outer, inner := 0, 1
	if sequencesLast {
		outer, inner = 2, 0
	}
	if shape[outer] > maxSequences {
		return nil, fmt.Errorf("%s is past the limit of %d sequences; save a matrix of steps by variables", a, maxSequences)
	}
	for k := range shape[outer] {
		matrices = append(matrices, matrix{a, k * strides[outer], [2]int(shape[inner:]), [2]int(strides[inner:])})
	}
	return matrices, nil
}

const maxSequences = 1_000_000

// variableAxis returns 0 if the variables are in rows, and 1 if in columns.
func variableAxis(f *frame.Frame, matrices []matrix, labels, steps int, o Options) int {
	rows, columns := matrices[0].size[0], matrices[0].size[1]
	varies := func(axis int) bool {
		return slices.ContainsFunc(matrices, func(m matrix) bool { return m.size[axis] != matrices[0].size[axis] })
	}
	switch {
	case o.Transpose:
		return 0
	case o.Upright || labels == columns || varies(0) || steps == rows && labels != rows:
		return 1
	case labels == rows || varies(1) || steps == columns:
		return 0
	case columns >= 10*rows:
		f.Notef("the %d rows were taken for the variables, as there are %d columns; "+
			"use --transpose to confirm it, or --transpose=false", rows, columns)
		return 0
	case columns > rows:
		f.Notef("there are more variables (%d) than steps (%d); if the variables are in rows, use --transpose", columns, rows)
	}
	return 1
}

// noteStacking points out two counts whose product is the number of rows.
func noteStacking(f *frame.Frame, others []*Array) {
	var counts []*Array
	for _, other := range others {
		if other.isScalar() && len(counts) < 100 && !slices.Contains(rateNames, field(other.Name)) {
			counts = append(counts, other)
		}
	}
	for _, a := range counts {
		for _, b := range counts {
			if length, n := a.Type.At(a.Data, 0), b.Type.At(b.Data, 0); a != b && n > 1 &&
				length >= n && length*n == float64(f.Rows) {
				f.Notef("%q times %q is the number of rows; if they are %g recordings end to end, use --split %g",
					a.Name, b.Name, n, length)
				return
			}
		}
	}
}
