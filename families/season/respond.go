package season

import "github.com/dcbn/dcbn/sdk"

// Respond implements sdk.Responder.
func (Filter) Respond(p sdk.Params, recording string, rows int) ([]sdk.Response, error) {
	if migrated(p) {
		return nil, sdk.ErrUnsupported
	}
	m, err := decode(p)
	if err != nil {
		return nil, err
	}
	responses := make([]sdk.Response, len(m.columns))
	for j := range responses {
		s, err := m.series(j, recording)
		if err != nil {
			return nil, err
		}
		responses[j] = sdk.Response{Impulse: s.impulse(rows), Relative: s.link.form == logarithm}
	}
	return responses, nil
}

// impulse returns how far each of so many rows moves for an error of 1 in the first.
func (s *series) impulse(rows int) []float64 {
	st := s.view(make([]float64, s.stateSize(s.phased)))
	moves := make([]float64, rows)
	var f prediction
	for k := range moves {
		at := s.placeOf(float64(k))
		at.size = 1
		s.expect(&st, &at, &f)
		moves[k] = f.mean
		if k == 0 {
			moves[k] = 1
		}
		s.pass(&st, &at, &f, moves[k]-f.base)
	}
	return moves
}

// gapVariance returns what so many rows unseen add to the variance of the next error.
func (s *series) gapVariance(rows float64) float64 {
	const traced = 64
	if s.lost == nil {
		s.lost = s.impulse(traced + 1)
		s.lost[0] = 0
		for k := 1; k <= traced; k++ {
			s.lost[k] = s.lost[k-1] + s.lost[k]*s.lost[k]
		}
	}
	if rows <= traced {
		return s.lost[int(rows)]
	}
	if !s.loose {
		return s.lost[traced]
	}
	return s.lost[traced] + (rows-traced)*(s.lost[traced]-s.lost[traced/2])/(traced/2)
}
