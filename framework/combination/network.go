package combination

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// width is the number of units in every layer.
const width = num.Width

// network holds the weights of two layers of rectified units and a linear one, each
// [input·width + unit]. The last unit of a hidden layer is held at 1, as the next one's bias.
//
// Output middle is the median, and the outputs on either side of it set the gaps between the quantiles.
type network [3][]float32

func newNetwork(inputs int, random *rand.Rand) (n network) {
	for layer, rows := range []int{inputs, width, width} {
		n[layer] = make([]float32, rows*width)
		if layer == len(n)-1 {
			break
		}
		for i := range n[layer] {
			n[layer][i] = float32(random.NormFloat64() / math.Sqrt(float64(rows)))
		}
	}
	return n
}

func (n *network) inputs() int { return len(n[0]) / width }

// activity holds the inputs of some rows, and then the units of each layer.
type activity [4][]float32

func (a *activity) outputs(row int) []float32 { return a[len(a)-1][row*width:] }

func (n *network) newActivity(rows int) (a activity) {
	a[0] = make([]float32, rows*n.inputs())
	for layer := range n {
		a[layer+1] = make([]float32, rows*width)
	}
	return a
}

func (n *network) forward(a activity) {
	for layer, weights := range n {
		units := a[layer+1]
		num.Multiply(units, a[layer], len(weights)/width, 1, weights)
		if layer == len(n)-1 {
			break
		}
		for i, x := range units { // max(x, 0), without a branch
			bits := math.Float32bits(x)
			units[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
		}
		for i := width - 1; i < len(units); i += width {
			units[i] = 1
		}
	}
}

// gap returns the distance from quantile k to its neighbour toward the median, and its derivative by the output.
func gap(outputs []float32, k int) (size, slope float64) {
	x := float64(outputs[k])
	root := math.Sqrt(x*x + 4)
	positive := (x + root) / 2
	size = 0.5 * positive * positive
	return size, 2 * size / root
}

// read returns the quantiles of one row of outputs, and the derivative of each gap.
func read(outputs []float32) (q, slopes quantiles) {
	q[middle] = float64(outputs[middle])
	for k := 1; k <= middle; k++ {
		var below, above float64
		below, slopes[middle-k] = gap(outputs, middle-k)
		above, slopes[middle+k] = gap(outputs, middle+k)
		q[middle-k] = q[middle-k+1] - below
		q[middle+k] = q[middle+k-1] + above
	}
	return q, slopes
}

// differentiate overwrites a row of outputs with the gradient of the pinball loss.
func differentiate(outputs []float32, wanted float64) {
	q, slopes := read(outputs)
	pull := func(k int) float64 { return float64(math.Float64bits(wanted-q[k])>>63) - levels[k] }
	var below, above float64
	for k := middle; k >= 1; k-- {
		below += pull(middle - k)
		above += pull(middle + k)
		outputs[middle-k] = float32(-below * slopes[middle-k])
		outputs[middle+k] = float32(above * slopes[middle+k])
	}
	outputs[middle] = float32(below + above + pull(middle))
}

// backward sets the gradient of the weights, from that of the outputs in the last of a. It overwrites a.
func (n *network) backward(a activity, gradient network, scratch []float32) {
	var transposed [width * width]float32
	for layer := len(n) - 1; ; layer-- {
		num.Multiply(gradient[layer], a[layer], 1, len(n[layer])/width, a[layer+1])
		if layer == 0 {
			return
		}
		for i, weight := range n[layer][:(width-1)*width] { // nothing flows back through the bias
			transposed[i%width*width+i/width] = weight
		}
		num.Multiply(scratch, a[layer+1], width, 1, transposed[:])
		units := a[layer][:len(scratch)]
		for i, slope := range scratch { // slope where the unit is active, without a branch
			active := uint32(-int32(math.Float32bits(units[i])) >> 31)
			units[i] = math.Float32frombits(math.Float32bits(slope) & active)
		}
	}
}

// example is a row of inputs, and the value that followed.
type example struct {
	inputs inputs
	wanted float64
}

// train takes so many steps of Adam, at a rate that falls from the one given to 0.
func (n *network) train(examples []example, steps int, rate float64, random *rand.Rand) {
	const batch, decay = 128, 0.3
	var gradient, first, second network
	for layer, weights := range n {
		gradient[layer] = make([]float32, len(weights))
		first[layer] = slices.Clone(gradient[layer])
		second[layer] = slices.Clone(gradient[layer])
	}
	a, scratch := n.newActivity(batch), make([]float32, batch*width)
	wanted := make([]float64, batch)
	for step := 1; step <= steps; step++ {
		for row := range batch {
			e := &examples[random.IntN(len(examples))]
			copy(a[0][row*len(e.inputs):], e.inputs)
			wanted[row] = e.wanted
		}
		n.forward(a)
		for row := range batch {
			differentiate(a.outputs(row), wanted[row])
		}
		n.backward(a, gradient, scratch)
		t := float64(step)
		now := rate * (1 - t/float64(steps+1))
		size := float32(now * math.Sqrt(1-math.Pow(0.99, t)) / (1 - math.Pow(0.9, t)))
		for layer := range n {
			adam(n[layer], gradient[layer], first[layer], second[layer], size, float32(1-now*decay))
		}
	}
}

// adam moves the weights, given the moving first and second moments of their gradient.
func adam(weights, gradient, first, second []float32, size, kept float32) {
	const tiny = 1e-12 // keeps the moments of a dead unit from becoming denormal, which is slow
	for i, g := range gradient {
		first[i] += 0.1 * (g + tiny - first[i])
		second[i] += 0.01 * (g*g + tiny - second[i])
		weights[i] = kept*weights[i] - size*first[i]/float32(math.Sqrt(float64(second[i])))
	}
}
