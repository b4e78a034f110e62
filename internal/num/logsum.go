package num

import "math"

// LogSum adds up logarithms of positive numbers by multiplying the numbers,
// which is several times faster. The zero value is not ready: use NewLogSum.
type LogSum struct{ product, sum float64 }

// NewLogSum returns an empty sum.
func NewLogSum() LogSum { return LogSum{product: 1} }

// Add adds log x, for x between 1e-150 and 1e150.
func (s *LogSum) Add(x float64) {
	s.product *= x
	if s.product > 1e150 || s.product < 1e-150 {
		s.sum += math.Log(s.product)
		s.product = 1
	}
}

// AddKernels adds log(1 + q/ν) for each q ≥ 0. It multiplies eight at a time,
// since one product after another would each wait for the last.
func (s *LogSum) AddKernels(q []float64, nu float64) {
	w := 1 / nu
	for ; len(q) >= 8; q = q[8:] {
		eight := ((1 + w*q[0]) * (1 + w*q[1]) * ((1 + w*q[2]) * (1 + w*q[3]))) * ((1 + w*q[4]) * (1 +
			w*q[5]) * ((1 + w*q[6]) * (1 + w*q[7])))
		if !(eight < 1e150) {
			break
		}
		s.Add(eight)
	}
	for _, v := range q {
		s.Add(1 + w*v)
	}
}

// Total returns the sum.
func (s *LogSum) Total() float64 { return s.sum + math.Log(s.product) }
