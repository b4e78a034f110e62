package dcbn_test

import (
	"context"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

// forgetful wraps a process, and shows it a weakened past. It uses the SDK alone.
type forgetful struct {
	inner   sdk.Process
	options sdk.Options
}

func (forgetful) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindProcess, Name: "forgetful", Version: "1", Summary: "another process, with less memory",
		Parts:   []sdk.Kind{sdk.KindProcess},
		Options: []sdk.Option{{Name: "keep", Doc: "the share of the past to keep", Default: 0.5}},
	}
}

func (forgetful) Compose(parts sdk.Parts) (sdk.Process, error) {
	inner := parts.Chosen[sdk.KindProcess][0]
	return forgetful{inner.Family.(sdk.Process), inner.Options}, nil
}

func (f forgetful) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	inner, err := f.inner.Fit(ctx, f.options, d)
	return &forgetfulLaw{Keep: o.Float("keep"), Inner: inner}, err
}

func (f forgetful) Load(data []byte, variables, columns int) (sdk.Law, error) {
	var saved struct {
		Keep  float64
		Inner json.RawMessage
	}
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, err
	}
	inner, err := f.inner.Load(saved.Inner, variables, columns)
	return &forgetfulLaw{Keep: saved.Keep, Inner: inner}, err
}

type forgetfulLaw struct {
	Keep  float64
	Inner sdk.Law
}

func (l *forgetfulLaw) Traits() sdk.Traits {
	traits := l.Inner.Traits()
	traits.Linear = nil
	return traits
}

func (l *forgetfulLaw) Advance(r *sdk.Rows) error {
	weakened := *r
	weakened.Z = slices.Clone(r.Z)
	for c := len(r.Ties); c < len(r.Z); c++ {
		weakened.Z[c] = slices.Clone(r.Z[c])
		for i := range weakened.Z[c] {
			weakened.Z[c][i] *= l.Keep
		}
	}
	return l.Inner.Advance(&weakened)
}

func TestAProcessCanWrapAnother(t *testing.T) {
	library := dcbn.Open(nil, forgetful{})
	defer library.Close()
	truth := synth.Independent(3, 0.8)
	train, held := truth.Sample(3000, 1), truth.Sample(3000, 2)
	bits := func(config dcbn.Config) float64 {
		config.Marginals, config.Plain = dcbn.Marginal("normal"), true
		m := check.Must(library.Fit(t.Context(), train, config))
		path := filepath.Join(t.TempDir(), "model.json")
		check.NoError(t, m.Save(path))
		loaded := check.Must(library.Load(path))
		scores := check.Must(loaded.Score(t.Context(), held))
		if !slices.Equal(scores.Bits, check.Must(m.Score(t.Context(), held)).Bits) || len(loaded.Edges()) != len(m.Edges()) {
			t.Errorf("%s changed on being saved", m.Description)
		}
		return scores.Mean(num.Indices(3000)[1:]) / 3
	}
	half := dcbn.Choice{Name: "forgetful"}
	whole := bits(dcbn.Config{})
	check.Near(t, "keeping all", bits(dcbn.Config{Process: half.Set("keep", 1.0)}), whole, 1e-9)

	// Predicting k·x for 0.8·x adds (0.8 − k)²·var(x) to the squared error.
	loss := func(k float64) float64 { return math.Pow(0.8-k, 2) / (1 - 0.64) / 2 * math.Log2E }
	check.Near(t, "keeping half", whole-bits(dcbn.Config{Process: half, Scorer: dcbn.Choice{Name: "bic"}}),
		loss(0.4), 0.05)
	twice := dcbn.Choice{Name: "forgetful", Inner: &dcbn.Choice{Name: "forgetful", Inner: &dcbn.Choice{Name: "gaussian"}}}
	check.Near(t, "keeping a quarter", whole-bits(dcbn.Config{Process: twice}), loss(0.2), 0.08)

	check.NoError(t, sdktest.Check(composed(t, library, dcbn.Config{Process: half})))
	_, err := library.Fit(t.Context(), train, dcbn.Config{Process: twice, Scorer: dcbn.Choice{Name: "bic"}})
	check.Error(t, err, "takes no copula or scorer")
}
