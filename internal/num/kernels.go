package num

import "gonum.org/v1/gonum/floats"

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_stubs_amd64.go -pkg num

// kernels are the innermost loops, for one kind of processor. gonum's own use no vectors wider than two.
type kernels struct {
	tile tile
	// pair and quad multiply two rows and four. quad may be nil.
	pair, quad func(out, a []float32, across, along int, b []float32)
	dot        func(a, b []float64) float64
	addScaled  func(a []float64, weight float64, b []float64)
	dots       func(each, a, b []float64)
	addOuter   func(a, each, b []float64)
}

// available holds those that this processor can run, the fastest last.
var available = []kernels{{plainTile, plainPair, nil, floats.Dot, floats.AddScaled, plainDots, plainAddOuter}}

var fastest = available[0]

// Dot is the dot product of a and the start of b.
func Dot(a, b []float64) float64 {
	const worthACall = 8
	b = b[:len(a)]
	if len(a) >= worthACall {
		return fastest.dot(a, b)
	}
	sum := 0.0
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// AddScaled adds a multiple of the start of b to a.
func AddScaled(a []float64, weight float64, b []float64) { fastest.addScaled(a, weight, b[:len(a)]) }

// Dots sets dst to the product of the row-major matrix a with b.
func Dots(dst, a, b []float64) { fastest.dots(dst, a[:len(dst)*len(b)], b) }

func plainDots(dst, a, b []float64) {
	for i := range dst {
		dst[i] = floats.Dot(a[i*len(b):][:len(b)], b)
	}
}

// AddOuter adds u·vᵀ to the row-major matrix a.
func AddOuter(a, u, v []float64) { fastest.addOuter(a[:len(u)*len(v)], u, v) }

func plainAddOuter(a, u, v []float64) {
	for i, weight := range u {
		floats.AddScaled(a[i*len(v):][:len(v)], weight, v)
	}
}
