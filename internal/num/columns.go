package num

import (
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/floats"
)

// Columns allocates count columns of n zeros.
func Columns(count, n int) [][]float64 {
	all := make([]float64, count*n)
	columns := make([][]float64, count)
	for j := range columns {
		columns[j] = all[j*n : (j+1)*n : (j+1)*n]
	}
	return columns
}

// Rows returns views of the rows from start up to end.
func Rows(columns [][]float64, start, end int) [][]float64 {
	views := make([][]float64, len(columns))
	for j, column := range columns {
		views[j] = column[start:end:end]
	}
	return views
}

// Fill sets every element of x to value.
func Fill(x []float64, value float64) {
	n := min(len(x), 32)
	for i := range n {
		x[i] = value
	}
	for n < len(x) {
		n += copy(x[n:], x[:min(n, 1024)])
	}
}

// HasNaN reports whether x has a gap.
func HasNaN(x []float64) bool {
	return math.IsNaN(floats.Sum(x)) && slices.ContainsFunc(x, math.IsNaN) // the sum is the quick test
}

// AllMissing reports whether x has no value.
func AllMissing(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return !math.IsNaN(value) })
}

// Short rounds a number for a figure.
func Short(x float64) float32 { return float32(min(max(x, -1e38), 1e38)) }

// Observed returns x without its gaps: x itself, if it has none.
func Observed(x []float64) []float64 {
	if !HasNaN(x) {
		return x
	}
	return slices.DeleteFunc(slices.Clone(x), math.IsNaN)
}

// Golden returns element i of a sequence that covers (0, 1) evenly and has no
// period.
func Golden(i int) float64 {
	return (float64((uint64(i+1)*0x9e3779b97f4a7c15)>>12) + 0.5) / (1 << 52)
}

// Sample returns up to n elements from all over x, sorted.
func Sample(x []float64, n int) []float64 {
	sample := spread(make([]float64, min(n, len(x))), x)
	slices.Sort(sample)
	return sample
}

// spread fills sample with elements from all over x.
func spread(sample, x []float64) []float64 {
	if copy(sample, x) < len(x) {
		step := float64(len(x)) / float64(len(sample))
		for i := range sample {
			sample[i] = x[int(float64(i)*step)+int(Golden(i)*math.Floor(step))]
		}
	}
	return sample
}

// Repeats reports whether Sample(x, n) holds a value twice, for n up to 256,
// without sorting it.
func Repeats(x []float64, n int) bool {
	var room [256]float64
	var slots [1024]uint16 // a hash table of positions in the sample, from 1
	sample := spread(room[:min(n, len(x))], x)
	for i, v := range sample {
		slot := math.Float64bits(v+0) * 0x9e3779b97f4a7c15 >> 54
		for ; slots[slot] != 0; slot = (slot + 1) % uint64(len(slots)) {
			if sample[slots[slot]-1] == v {
				return true
			}
		}
		slots[slot] = uint16(i + 1)
	}
	return false
}

// Resolution estimates the step to which x was rounded: the smallest gap in a
// sample. It is 0 only for a constant.
func Resolution(x []float64) float64 {
	sample := Sample(x, 32)
	if Repeats(x, 256) {
		sample = Sample(x, 256)
	} else if len(x) > len(sample) { // nothing is rounded, as far as a scale could tell
		return (sample[len(sample)*3/4] - sample[(len(sample)-1)/4]) * 1e-6
	}
	if len(x) > len(sample) && sample[len(sample)/4] == sample[len(sample)/2] ||
		sample[len(sample)/2] == sample[len(sample)*3/4] {
		sample = Sample(x, len(x)) // a point mass hides the other values
	}
	step := math.Inf(1)
	for i := 1; i < len(sample); i++ {
		if gap := sample[i] - sample[i-1]; gap > 0 {
			step = min(step, gap)
		}
	}
	if math.IsInf(step, 1) {
		return 0
	}
	return step
}

// Pick returns the listed elements of x.
func Pick[T any, I int | int32](x []T, index []I) []T {
	picked := make([]T, len(index))
	for k, i := range index {
		picked[k] = x[i]
	}
	return picked
}

// Unknown returns columns of NaN.
func Unknown(count, n int) [][]float64 {
	columns := Columns(count, n)
	for _, column := range columns {
		Fill(column, math.NaN())
	}
	return columns
}

// Clone copies columns of equal length.
func Clone(columns [][]float64) [][]float64 {
	clone := Columns(len(columns), len(columns[0]))
	for j, column := range columns {
		copy(clone[j], column)
	}
	return clone
}

// CloneRagged copies slices of any lengths.
func CloneRagged(all [][]float64) [][]float64 {
	clone := make([][]float64, len(all))
	for k, x := range all {
		clone[k] = slices.Clone(x)
	}
	return clone
}

// Random returns the generator for one use of a seed.
func Random(seed uint64, use int) *rand.Rand {
	return rand.New(rand.NewPCG(seed*0x9e3779b97f4a7c15+1, uint64(use)*0xbf58476d1ce4e5b9+1))
}

// Bytes returns the memory of x, for hashing.
func Bytes(x []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 8*len(x))
}

// Sum adds up x. The last bit of gonum's sum depends on where x lies in memory.
func Sum(x []float64) (sum float64) {
	for block := range slices.Chunk(x, len(ones)) {
		sum += Dot(block, ones)
	}
	return sum
}

var ones = slices.Repeat([]float64{1}, 1024)

// MeanDeviation returns the mean and the deviation with divisor n. It is several
// times faster than gonum's, and on the path of every fit.
func MeanDeviation(x []float64) (mean, deviation float64) {
	mean = Sum(x) / float64(len(x))
	var even, odd float64
	for i := 1; i < len(x); i += 2 {
		even = even + (x[i-1]-mean)*(x[i-1]-mean)
		odd = odd + (x[i]-mean)*(x[i]-mean)
	}
	deviation = even + odd
	if len(x)%2 == 1 {
		deviation += (x[len(x)-1] - mean) * (x[len(x)-1] - mean)
	}
	return mean, math.Sqrt(deviation / float64(len(x)))
}

// Thin returns every step-th row, from first on. With step 1 it copies nothing.
func Thin(columns [][]float64, first, step int) [][]float64 {
	if step == 1 {
		return columns
	}
	thinned := Columns(len(columns), (len(columns[0])-first+step-1)/step)
	for j, column := range thinned {
		for i := range column {
			column[i] = columns[j][first+i*step]
		}
	}
	return thinned
}

// PickRows returns the listed rows of the columns.
func PickRows(columns [][]float64, rows []int) [][]float64 {
	picked := make([][]float64, len(columns))
	for j, column := range columns {
		picked[j] = Pick(column, rows)
	}
	return picked
}

// Constant reports whether x holds no two different values.
func Constant(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return value != x[0] })
}

// Finite reports whether x holds neither NaN nor an infinity.
func Finite(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return math.IsNaN(value - value) })
}

// Ascending reports whether x is sorted and without repeats.
func Ascending[T int | string](x []T) bool {
	return slices.IsSorted(x) && len(slices.Compact(slices.Clone(x))) == len(x)
}

// Copies returns n copies of x.
func Copies(x []float64, n int) [][]float64 { return Clone(slices.Repeat([][]float64{x}, n)) }

// Divisor returns the greatest common divisor.
func Divisor(numbers ...int) (divisor int) {
	for _, n := range numbers {
		for n != 0 {
			divisor, n = n, divisor%n
		}
	}
	return divisor
}
