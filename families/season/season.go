package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/families/season/internal/first"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Filter is the family "season".
type Filter struct{}

// Info implements sdk.Family.
func (Filter) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "season", Version: "2",
		Summary: "level, trend, seasons, breaks, and calendar and exogenous effects, for the variables that show any",
		Options: []sdk.Option{{
			Name: "periods", Default: findPeriods,
			Doc: "the seasons' lengths, as steps or durations with spaces between (24 7d 1y); auto finds them, " +
				"and none leaves level and trend alone",
		}, {
			Name: "country", Default: noCountry, Doc: "the country whose public holidays may have an effect, such as US",
		}},
	}
}

// Adapt implements sdk.Adapter.
func (Filter) Adapt(o sdk.Options, t *sdk.Training) (sdk.Adapted, error) { return fit(o, t, false) }

// Fit implements sdk.Filter. It takes every variable, and knows no clock.
func (Filter) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	d := len(sequences[0])
	t := &sdk.Training{Names: make([]string, d), Supports: make([]sdk.Support, d)}
	for _, x := range sequences {
		steps := make([]float64, len(x[0]))
		for i := range steps {
			steps[i] = float64(i)
		}
		t.Sequences = append(t.Sequences, sdk.Sequence{X: x, Known: sdk.Known{Steps: steps}})
	}
	a, err := fit(o, t, true)
	return a.Params, err
}

// Migrate implements sdk.Migrator. The recursion of version 1 was another, and runs its own parameters.
func (Filter) Migrate(version string, p sdk.Params) (sdk.Params, error) {
	if version != "1" {
		return nil, sdk.ErrUnsupported
	}
	return slices.Concat([]float64{firstVersion}, p), nil
}

func migrated(p sdk.Params) bool { return len(p) > 0 && p[0] == firstVersion }

// Start implements sdk.Filter. The state is filled at the first row, which says whose it is.
func (Filter) Start(p sdk.Params) ([]float64, error) {
	if migrated(p) {
		return first.Start(p[1:])
	}
	m, err := decode(p)
	if err != nil {
		return nil, err
	}
	for j := range m.columns {
		if _, err := m.series(j, ""); err != nil {
			return nil, err
		}
	}
	return make([]float64, m.offsets()[len(m.columns)]), nil
}

// Advance implements sdk.Filter.
func (Filter) Advance(p sdk.Params, r *sdk.Run) error {
	const cellsForCore = 20000
	if migrated(p) {
		return first.Advance(p[1:], r)
	}
	m, err := decode(p)
	if err != nil {
		return err
	}
	offsets := m.offsets()
	if len(m.columns) != len(r.X) || len(r.States[0]) != offsets[len(r.X)] || len(r.Known.Exogenous) < len(m.exogenous) {
		return sdk.ErrParams
	}
	rows, index := m.read(r)
	return parallel.ForBlocks(len(r.X), 1+cellsForCore/max(r.Rows(), 1), func(start, end int) error {
		for j := start; j < end; j++ {
			s, err := m.series(j, r.Known.Recording)
			if err != nil {
				return err
			}
			s.advance(r, j, offsets[j], s.places(rows), index)
		}
		return nil
	})
}

// advance runs variable j, whose state begins at offset, over the rows.
func (s *series) advance(r *sdk.Run, j, offset int, places []place, index []int32) {
	var room [16]state // enough paths to keep a core busy, and few enough to stay in its cache
	for first := 0; first < min(len(r.States), r.Rows()); first += len(room) {
		paths := room[:min(len(room), len(r.States)-first)]
		for k := range paths {
			paths[k] = s.view(r.States[first+k][offset:])
		}
		for start := first; start < r.Rows(); start += len(r.States) {
			for k := range min(len(paths), r.Rows()-start) {
				s.step(r, j, start+k, &paths[k], &places[index[start+k]])
			}
		}
	}
}

// step takes one path through row i.
func (s *series) step(r *sdk.Run, j, i int, st *state, at *place) {
	if !st.begun() {
		s.begin(st, r.Residual != nil)
	}
	var f prediction
	s.predict(st, at, &f)
	// A recording may begin anywhere that the training rows have been, unless it begins as they did.
	spread := f.scale
	if st.header[seen] == 0 && (st.header[forgets] > 0 || !s.loose) {
		spread = max(spread, s.reach)
	}
	mean, scale := s.restore(&f, spread)
	if r.Known.Training {
		mean = s.taught(&f, mean, scale, r.X[j][i])
	}
	s.update(st, at, &f, s.link.apply(r.Observe(j, i, mean, scale)))
}

// restore returns a prediction's mean, and a scale, in the data's units.
func (s *series) restore(f *prediction, spread float64) (mean, scale float64) {
	mean, scale = s.link.restore(f.mean, spread)
	if scale < s.grain {
		scale = s.grain
	}
	if f.asleep > 0 {
		mean = -f.asleep * scale
	}
	return mean, scale
}

// taught returns the mean of a training row, whose residual the later stages learn from. They learn nothing from
// a break.
func (s *series) taught(f *prediction, mean, scale, y float64) float64 {
	switch f.event {
	case change, unlaunched:
		return math.NaN()
	case outlier, shift:
		return y
	default:
		return mean + s.lean*scale
	}
}
