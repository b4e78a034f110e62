package plugin

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// one makes an answer of a single array.
func one(array []float64, err error) ([][]float64, error) { return [][]float64{array}, err }

// room returns an array as long as the request's last.
func (r request) room() []float64 { return make([]float64, len(r.arrays[len(r.arrays)-1])) }

func marginal(m sdk.Marginal) handler {
	return func(r request) ([][]float64, error) {
		a := r.arrays
		if r.Method == wire.Method_MARGINAL_FIT {
			return one(m.Fit(r.Options, a[0]))
		}
		switch out := r.room(); r.Method {
		case wire.Method_MARGINAL_LOG_DENSITY:
			return one(out, m.LogDensity(a[0], a[1], out))
		case wire.Method_MARGINAL_NORMALIZE:
			return one(out, m.Normalize(a[0], a[1], out))
		case wire.Method_MARGINAL_INVERT:
			return one(out, sdk.InvertMarginal(m, a[0], a[1], out))
		}
		return nil, sdk.ErrUnsupported
	}
}

func (s *server) copula(c sdk.Copula) handler {
	return func(r request) ([][]float64, error) {
		switch a := r.arrays; r.Method {
		case wire.Method_COPULA_FIT:
			return one(c.Fit(r.Options, a[0], a[1:]))
		case wire.Method_COPULA_LOG_DENSITY:
			out := r.room()
			return one(out, c.LogDensity(a[0], a[1], a[2:], out))
		case wire.Method_COPULA_NORMALIZE:
			out := r.room()
			return one(out, c.Normalize(a[0], a[1], a[2:], out))
		case wire.Method_COPULA_INVERT:
			out := r.room()
			return one(out, sdk.InvertCopula(c, a[0], a[1], a[2:], out))
		case wire.Method_COPULA_BIND:
			l, err := sdk.Bind(c, r.Options, &sdk.Design{
				Names: r.Names, Lags: r.Lags, Columns: a, Starts: r.Starts, Validation: r.Validation,
			})
			if err == nil {
				s.bound.Store(r.Handle, l)
			}
			return nil, err
		case wire.Method_COPULA_EXTEND:
			l, ok := s.bound.Load(r.Handle)
			if !ok {
				return nil, errors.New("the likelihood is closed")
			}
			out := sdk.NewFits(1 + len(r.Candidates))
			err := l.(sdk.Likelihood).Extend(sdk.Query{Child: r.Child, Parents: r.Parents, Candidates: r.Candidates}, out)
			return [][]float64{out.LogLik, out.Validation, out.Params}, err
		case wire.Method_COPULA_CLOSE:
			if l, ok := s.bound.LoadAndDelete(r.Handle); ok {
				return nil, l.(sdk.Likelihood).Close()
			}
			return nil, nil
		}
		return nil, sdk.ErrUnsupported
	}
}

// pair leaves to others the methods of the whole vine.
func pair(p vine.Pair, others handler) handler {
	return func(r request) ([][]float64, error) {
		a, evaluate := r.arrays, p.LogDensity
		switch r.Method {
		case wire.Method_PAIR_LOG_DENSITY:
		case wire.Method_PAIR_LOG_CONDITIONAL:
			evaluate = p.LogConditional
		case wire.Method_PAIR_START:
			if starter, ok := p.(vine.Starter); ok {
				return one(starter.Start(a[0][0]))
			}
			return nil, sdk.ErrUnsupported
		default:
			return others(r)
		}
		uniform := func(a [][]float64) vine.Uniform { return vine.Uniform{U: a[0], Rest: a[1], Log: a[2], LogRest: a[3]} }
		out := r.room()
		return one(out, evaluate(a[0], uniform(a[1:]), uniform(a[5:]), out))
	}
}

func scorer(s sdk.Scorer) handler {
	return func(r request) ([][]float64, error) {
		a, out := r.arrays, r.room()
		return one(out, s.Score(r.Options, sdk.Evidence{
			Rows: a[0][0], EffectiveRows: a[0][1], Candidates: a[0][2],
			Fits: sdk.Fits{LogLik: a[1], Validation: a[2], Params: a[3]}, Parents: a[4],
		}, out))
	}
}

func filter(f sdk.Filter) handler {
	return func(r request) ([][]float64, error) {
		switch a := r.arrays; r.Method {
		case wire.Method_FILTER_FIT:
			return one(f.Fit(r.Options, slices.Collect(slices.Chunk(a, r.Variables))))
		case wire.Method_FILTER_START:
			return one(f.Start(a[0]))
		case wire.Method_FILTER_ADVANCE:
			return advance(f, r)
		case wire.Method_FILTER_ADAPT:
			if adapter, ok := f.(sdk.Adapter); ok {
				return adapt(adapter, r)
			}
		}
		return nil, sdk.ErrUnsupported
	}
}

func advance(f sdk.Filter, r request) ([][]float64, error) {
	params, states, columns := r.arrays[0], r.arrays[1:1+r.Paths], r.arrays[1+r.Paths:]
	room := func() [][]float64 { return num.Columns(r.Variables, len(columns[0])) }
	run := &sdk.Run{
		States: states, X: columns[:r.Variables], Mean: room(), Scale: room(),
		Known: r.UnpackKnown(columns[r.Variables:], 0), Supports: r.Supports,
	}
	answer := slices.Concat(run.Mean, run.Scale, run.States)
	if r.Simulate {
		run.Residual, run.X = run.X, room()
		answer = append(answer, run.X...)
	}
	return answer, f.Advance(params, run)
}

func adapt(a sdk.Adapter, r request) ([][]float64, error) {
	t := &sdk.Training{Names: r.Names, Supports: r.Supports, Tied: r.Tied, Exogenous: r.Exogenous, Cycles: r.Cycles}
	t.Dates = r.Dates
	for columns := range slices.Chunk(r.arrays, max(r.Variables+r.Known, 1)) {
		sequence := sdk.Sequence{X: columns[:r.Variables], Known: r.UnpackKnown(columns[r.Variables:], len(t.Sequences))}
		t.Sequences = append(t.Sequences, sequence)
	}
	adapted, err := a.Adapt(r.Options, t)
	if err != nil {
		return nil, err
	}
	r.answer.Json, err = json.Marshal(wire.Adapted{
		Variables: adapted.Variables, Findings: adapted.Findings, Cycles: adapted.Cycles,
	})
	return one(adapted.Params, err)
}
