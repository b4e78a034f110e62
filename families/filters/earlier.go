package filters

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// This file holds all that only the model files of version 1 need.

// A volatility that was fitted with the option bounded has two more parameters for each variable: its
// largest log σ, and the farthest that its mean goes from the centre.
const (
	top = ownParameters + iota
	reach
	boundedParameters
)

// Migrate implements sdk.Migrator. Version 1 had three forms, of which the later two began with a mark.
func (volatility) Migrate(version string, p sdk.Params) (sdk.Params, error) {
	const leaningMark, boundedMark = -1, -2
	if version != "1" {
		return nil, sdk.ErrUnsupported
	}
	old := layout{sharedParams: rates, params: lean, state: leaning}
	switch {
	case len(p) > 0 && p[0] == leaningMark:
		old.params, old.state, p = share, ownStates, p[1:]
	case len(p) > 0 && p[0] == boundedMark:
		old.params, old.state, p = share+2, ownStates, p[1:]
	}
	all, _, err := old.split(p)
	if err != nil {
		return nil, err
	}
	for j, s := range all {
		padded := append(slices.Clone(s.scale), make([]float64, max(share-old.params, 0))...)
		all[j].scale = slices.Insert(padded, share, 1, 0) // a full share, and no knee
	}
	return join(append(p[:rates:rates], float64(len(all[0].scale)), float64(old.state)), all), nil
}

// advanceBounded is Advance under the limits of the option bounded.
func advanceBounded(l layout, p sdk.Params, r *sdk.Run) error {
	l.confine = func(s *series, predicted float64) float64 {
		return min(max(predicted, s.mean.centre()-s.scale[reach]), s.mean.centre()+s.scale[reach])
	}
	predict := func(all []series, state, scales []float64) {
		drivenScales(all, state, scales)
		for j, s := range all {
			scales[j] = max(min(scales[j], math.Exp(s.scale[top])), s.mean.floor())
		}
	}
	return l.advance(p, r, predict, drive)
}

// Migrate implements sdk.Migrator. The variance of version 1 had no range.
func (quadratic) Migrate(version string, p sdk.Params) (sdk.Params, error) {
	if version != "1" {
		return nil, sdk.ErrUnsupported
	}
	all, _, err := layout{params: least}.split(p)
	for j, s := range all {
		all[j].scale = slices.Concat(s.scale, []float64{0, 1e100})
	}
	return join(nil, all), err
}
