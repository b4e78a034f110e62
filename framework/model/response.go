package model

import (
	"math"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
)

// respond gives each series what the filters declare of it.
func (s *smoother) respond() error {
	if len(s.model.Filters) == 0 {
		return nil
	}
	stride := s.model.Config.MinLag
	responses, err := s.model.chain.Responses(1+s.kernelLength()/stride, s.steps[0])
	for j, response := range responses {
		if r := s.series[j]; r != nil && response.Impulse != nil {
			r.remember(response, stride)
		}
	}
	return err
}

// remember takes the response of filters that run over every stride-th row.
func (r *series) remember(response chain.Response, stride int) {
	kernel := response.Kernel()
	if len(kernel) == 1 {
		return
	}
	r.remembered, r.widens = true, response.Widens
	r.kernel = make([]float64, 1+(len(kernel)-1)*stride)
	for k, weight := range kernel {
		r.kernel[k*stride] = weight
	}
	// Once the gaps are filled no value is in doubt, so the scale loses what the filters added for them.
	r.scale = make([]float64, len(r.y))
	for phase := range stride {
		unseen, variance, first := 0, 0.0, 0.0
		for i := phase; i < len(r.scale); i += stride {
			scale, impulse := r.passed.Scale[i], response.Impulse[min(unseen, len(response.Impulse)-1)]
			if variance += impulse * impulse; unseen == 0 {
				first = scale
			}
			if r.scale[i] = min(scale, first); response.Widens {
				r.scale[i] = scale / math.Sqrt(variance)
			}
			if unseen++; !math.IsNaN(r.passed.X[i]) {
				unseen, variance = 0, 0
			}
		}
	}
	if response.Relative && !r.summed {
		r.unit = make([]float64, len(r.y))
		for i, mean := range r.passed.Mean {
			r.unit[i] = math.Abs(mean) + r.scale[i]
		}
	}
}

// kernelLength is enough rows for the longest gap, or as many as can be afforded.
func (s *smoother) kernelLength() int {
	const shortest, longest, affordable = 16, 1000, 3e9
	var known [][]float64
	run := 0
	for _, r := range s.series {
		if r != nil {
			known = append(known, r.known)
			run = max(run, longestGap(r.known))
		}
	}
	cells := kalman.Unknown(known)
	length := min(3*run+50*s.model.Config.MinLag, longest, len(s.steps)/2+1)
	pairs := math.Pow(float64(1+len(s.model.Lags)), 2) // of slices, through which two gaps can meet
	for length > shortest {
		if _, work := kalman.Effort(cells, length); work*pairs < affordable {
			break
		}
		length = length * 3 / 4
	}
	return length
}

func longestGap(x []float64) (longest int) {
	run := 0
	for _, value := range x {
		if run++; !math.IsNaN(value) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
