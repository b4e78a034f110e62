package kalman

import (
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// belief is the joint distribution of the unknown cells of some variables, oldest first.
type belief struct {
	cells []Cell
	mean  []float64
	cov   [][]float64
	// dropped counts the cells before those.
	dropped int
}

// groups numbers the variables by the first of those that the laws join them to, however indirectly.
func groups(variables int, laws ...sdk.Linear) []int {
	first := num.Indices(variables)
	root := func(j int) int {
		for first[j] != j {
			first[j] = first[first[j]]
			j = first[j]
		}
		return j
	}
	for _, n := range slices.Concat(laws...) {
		for _, column := range n.Parents {
			a, b := root(n.Child), root(column%variables)
			first[max(a, b)] = min(a, b)
		}
	}
	for j := range first {
		first[j] = root(j)
	}
	return first
}

// LargestGroup returns the most variables that the transition joins. A belief of them takes the square of that.
func (p Process) LargestGroup() int {
	sizes := make([]int, len(p.Transition))
	for _, group := range groups(len(sizes), p.Transition) {
		sizes[group]++
	}
	return slices.Max(sizes)
}

// beliefs returns each variable's belief of the unknown cells of z, and a list of the different ones.
func (p Process) beliefs(z [][]float64) (byVariable, all []*belief) {
	laws := []sdk.Linear{p.Transition}
	if slices.ContainsFunc(num.Rows(z, 0, min(p.depth(), len(z[0]))), num.HasNaN) {
		laws = append(laws, p.Initial)
	}
	for j, first := range groups(len(z), laws...) {
		if first < j {
			byVariable = append(byVariable, byVariable[first])
			continue
		}
		all = append(all, &belief{})
		byVariable = append(byVariable, all[len(all)-1])
	}
	return byVariable, all
}

func (b *belief) add(c Cell, mean, variance float64, joint []float64) {
	for k := range b.cov {
		b.cov[k] = append(b.cov[k], joint[k])
	}
	b.cells, b.mean = append(b.cells, c), append(b.mean, mean)
	b.cov = append(b.cov, append(slices.Clone(joint), variance))
}

// observe takes in a cell that moved by surprise, and lost that share of its variance.
func (b *belief) observe(surprise, share, variance float64, joint []float64) {
	num.AddScaled(b.mean, surprise/variance, joint)
	for k, row := range b.cov {
		if joint[k] != 0 {
			num.AddScaled(row, -share*joint[k]/variance, joint)
		}
	}
}

// before counts the cells of the rows before that one.
func (b *belief) before(row int) int {
	count, _ := slices.BinarySearchFunc(b.cells, row, func(c Cell, row int) int { return c.Row - row })
	return count
}

func (b *belief) drop(count int) {
	b.dropped += count
	b.cells = b.cells[count:]
	b.mean = b.mean[count:]
	b.cov = b.cov[count:]
	for k := range b.cov {
		b.cov[k] = b.cov[k][count:]
	}
}
