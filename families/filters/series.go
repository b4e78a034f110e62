package filters

import (
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// series is one variable's part of a filter's Params: its mean, and then a
// fixed number of parameters of its scale.
type series struct {
	mean  mean
	scale []float64
	// Its scale's part of the state is from at to end, where its mean's begins.
	at, end int
}

// layout says how many numbers a filter keeps for all variables and for each.
type layout struct {
	sharedParams, params, sharedState, state int
	// confine, if set, limits a predicted mean.
	confine func(s *series, predicted float64) float64
}

// split takes Params apart, and returns the size of the state too.
func (l layout) split(p sdk.Params) (all []series, stateSize int, err error) {
	if len(p) <= l.sharedParams {
		return nil, 0, sdk.ErrParams
	}
	stateSize = l.sharedState
	for p = p[l.sharedParams:]; len(p) > 0; {
		if !(p[0] >= 0 && p[0] <= 64) || len(p) < meanSize(int(p[0]))+l.params {
			return nil, 0, sdk.ErrParams
		}
		size := meanSize(int(p[0]))
		s := series{mean(p[:size]), p[size : size+l.params], stateSize, stateSize + l.state}
		all = append(all, s)
		p = p[size+l.params:]
		stateSize = s.end + s.mean.stateSize()
	}
	return all, stateSize, nil
}

// join is the inverse of split.
func join(shared []float64, all []series) sdk.Params {
	for _, s := range all {
		shared = append(append(shared, s.mean...), s.scale...)
	}
	return shared
}

// start returns the state before the first row, which is zero in every filter.
func (l layout) start(p sdk.Params) ([]float64, error) {
	_, size, err := l.split(p)
	return make([]float64, size), err
}

// advance runs the means over r. predict sets the variables' next scales in their
// units, and update takes a row's errors in those units.
func (l layout) advance(p sdk.Params, r *sdk.Run, predict func(all []series, state, scales []float64),
	update func(p []float64, all []series, state, errors, scales []float64)) error {
	all, size, err := l.split(p)
	if err != nil || len(all) != len(r.X) || len(r.States[0]) != size {
		return sdk.ErrParams
	}
	errors := make([]float64, len(all))
	scales := make([]float64, len(all))
	for i := range r.Rows() {
		state := r.State(i)
		predict(all, state, scales)
		for j := range all {
			s := &all[j]
			own := state[s.end:][:s.mean.stateSize()]
			predicted, unit := s.mean.predict(own)
			if l.confine != nil {
				predicted = l.confine(s, predicted)
			}
			x := r.Observe(j, i, predicted, unit*scales[j])
			errors[j] = (x - predicted) / unit
			s.mean.update(own, x, predicted)
		}
		update(p, all, state, errors, scales)
	}
	return nil
}

// sample returns stretches from all over the sequences with about the given
// number of rows in all, which is plenty for a handful of parameters.
func sample(sequences [][][]float64, rows int) [][][]float64 {
	const longest = 1500
	var stretches [][][]float64
	total := 0
	for _, s := range sequences {
		n := len(s[0])
		total += n
		for k, count := 0, (n+longest-1)/longest; k < count; k++ {
			stretches = append(stretches, num.Rows(s, k*n/count, (k+1)*n/count))
		}
	}
	if total <= rows {
		return sequences
	}
	chosen := make([][][]float64, (len(stretches)*rows+total-1)/total)
	for k := range chosen {
		chosen[k] = stretches[(2*k+1)*len(stretches)/(2*len(chosen))]
	}
	return chosen
}
