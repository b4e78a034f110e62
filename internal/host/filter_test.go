package host_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// plain predicts the last value, plus the step times an exogenous series if it is given one.
type plain struct{}

func (plain) Info() sdk.Info { return sdk.Info{Kind: sdk.KindFilter, Name: "plain"} }

func (plain) Fit(sdk.Options, [][][]float64) (sdk.Params, error) { return nil, nil }

func (plain) Start(sdk.Params) ([]float64, error) { return []float64{0}, nil }

func (plain) Advance(_ sdk.Params, r *sdk.Run) error {
	for i := range r.Rows() {
		mean := r.State(i)[0]
		if r.Known.Steps != nil {
			mean += r.Known.Steps[i] * r.Known.Exogenous[0][i]
		}
		r.State(i)[0] = r.Observe(0, i, mean, 1)
	}
	return nil
}

// clocked hands back a value from each part of its training data.
type clocked struct{ plain }

func (clocked) Info() sdk.Info { return sdk.Info{Kind: sdk.KindFilter, Name: "clocked"} }

func (clocked) Adapt(_ sdk.Options, t *sdk.Training) (sdk.Adapted, error) {
	last := t.Sequences[len(t.Sequences)-1]
	a := sdk.Adapted{
		Params: sdk.Params{
			last.X[0][1], last.Steps[1], last.Exogenous[0][1], *t.Supports[1].Low, t.Tied[1], t.Cycles[0].Steps,
		},
		Findings: []sdk.Finding{{What: t.Names[1] + " follows " + t.Exogenous[0], Variables: []int{1}}},
	}
	for j := 1; j < len(t.Names); j++ {
		a.Variables = append(a.Variables, j)
	}
	return a, nil
}

var counts = sdk.Support{Low: new(0.0), Whole: true}

// simulation draws two steps of two paths of counts.
func simulation(t *testing.T, f sdk.Filter) *sdk.Run {
	r := &sdk.Run{
		States: [][]float64{{1}, {2}}, Residual: [][]float64{{0.5, -9, 0.25, 0.25}},
		X: num.Columns(1, 4), Mean: num.Columns(1, 4), Scale: num.Columns(1, 4), Supports: []sdk.Support{counts},
		Known: sdk.Known{Steps: []float64{1, 1, 2, 2}, Exogenous: [][]float64{{1, 2, 3, 4}}},
	}
	check.NoError(t, f.Advance(nil, r))
	return r
}

func testAdapter(t *testing.T, f sdk.Filter) {
	training := &sdk.Training{
		Names: []string{"a", "b"}, Supports: []sdk.Support{{}, counts}, Tied: []float64{0, 0.25},
		Exogenous: []string{"price"}, Cycles: []sdk.Cycle{{Name: "daily", Steps: 24}},
		Sequences: []sdk.Sequence{
			{X: [][]float64{{1}, {2}}, Known: sdk.Known{Steps: []float64{3}, Exogenous: [][]float64{{4}}}},
			{X: [][]float64{{5, 6}, {7, 8}}, Known: sdk.Known{Steps: []float64{9, 10}, Exogenous: [][]float64{{11, 12}}}},
		},
	}
	want := sdk.Adapted{
		Variables: []int{1}, Params: sdk.Params{6, 10, 12, 0, 0.25, 24},
		Findings: []sdk.Finding{{What: "b follows price", Variables: []int{1}}},
	}
	if got, err := f.(sdk.Adapter).Adapt(nil, training); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	training.Names = append(training.Names, "absent")
	_, err := f.(sdk.Adapter).Adapt(nil, training)
	wantError(t, err, "the variables [1 2]")

	r := simulation(t, f)
	if got := slices.Concat(r.X[0], r.Mean[0], r.States[0], r.States[1]); !slices.Equal(got,
		[]float64{3, 0, 9, 8, 2, 4, 9, 8, 9, 8}) {
		t.Errorf("the values, means and states are %v", got)
	}
}

func TestFiltersDeclareWhatTheyRead(t *testing.T) {
	found := hosttest.Families(t, install(t, t.TempDir(), "filters"))
	testAdapter(t, found[0].(sdk.Filter))
	if _, adapts := found[1].(sdk.Adapter); adapts {
		t.Error("a plain filter passes for an adapter")
	}
	if r := simulation(t, host.Undeclared(found[1])); !slices.Equal(r.X[0], []float64{2, 0, 2, 0}) {
		t.Errorf("a filter that knows of no support gave the counts %v", r.X[0])
	}
}
