package spectrum_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func try(t *testing.T, set *dataset.Set, options sdk.Options) (*spectrum.Analysis, error) {
	return dcbn.Open(nil).Spectrum(t.Context(), set, dcbn.Config{Process: dcbn.Choice{Options: options}},
		stability.Bootstrap{})
}

func TestPeriodogramEqualsSciPy(t *testing.T) {
	x := make([]float64, 211)
	for i := range x {
		x[i] = math.Sin(float64(i*i)/7) + 0.01*float64(i)
	}
	// scipy.signal.periodogram(x[:n], fs=250) at 1, 17 and n/2. 211 is a prime.
	for n, want := range map[int][]float64{
		211: {0.18506335743131305, 0.0001069042831357769, 0.013846931028649503},
		210: {0.1826494288881466, 0.00010972669899194913, 3.9868332425764736e-05},
	} {
		if got := num.Pick(spectrum.Periodogram(x[:n], 250), []int{1, 17, n / 2}); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("n = %d: got %v, want %v", n, got, want)
		}
	}
}

// In chain, a(t) = 0.6·a(t−1) + noise, b(t) = 0.8·a(t−7) + noise and c(t) = 0.7·b(t−11) + noise.
var chain = synth.Process{
	Variables: 3,
	Edges:     []synth.Edge{{Lag: 1, Weight: 0.6}, {To: 1, Lag: 7, Weight: 0.8}, {From: 1, To: 2, Lag: 11, Weight: 0.7}},
}

// distance is the mean error of the chain's log spectrum, cross-spectrum and
// partial coherence.
func distance(a *spectrum.Analysis) (sum float64) {
	for h, frequency := range a.Frequencies {
		turn := cmplx.Rect(1, -2*math.Pi*frequency)
		own := math.Pow(cmplx.Abs(1-0.6*turn), 2) // 1/f_aa
		cross := complex(0.8/own, 0) * cmplx.Pow(turn, -7)
		sum += math.Abs(math.Log(a.Power[2][h]/(0.49*(0.64/own+1)+1))) + cmplx.Abs(a.Pairs[0].Cross[h]/cross-1) +
			math.Abs(a.Pairs[0].Partial[h]-0.64/((own+0.64)*1.49))
	}
	return sum / float64(3*len(a.Frequencies))
}

func TestAChainConvergesToItsClosedForm(t *testing.T) {
	short := check.Must(try(t, chain.Sample(4096, 1), nil))
	long := check.Must(try(t, chain.Sample(131071, 1), nil))
	if distance(long) > 0.05 || distance(long) > distance(short)/2 {
		t.Errorf("the error is %v, and with a 32nd of the rows %v", distance(long), distance(short))
	}
	pooled := check.Must(try(t, chain.Sample(40000, 2).Take(dataset.Span{End: 700}, dataset.Span{Start: 700, End: 9001},
		dataset.Span{Start: 9001, End: 40000}), nil))
	check.Near(t, "the error of unequal sequences", distance(pooled), 0, 0.08)
	for _, a := range []*spectrum.Analysis{short, long, pooled} {
		ends, all := a.Pairs[1], spectrum.Band{}
		if all.Mean(ends.Coherence) < 0.1 || all.Mean(ends.Partial) > 0.05 || a.Tests[1].Marginal > 1e-9 ||
			a.Tests[1].Joined || !a.Tests[0].Joined || !a.Tests[2].Joined {
			t.Errorf("a and c have coherence %v and partial coherence %v; tests %v", all.Mean(ends.Coherence),
				all.Mean(ends.Partial), a.Tests)
		}
		check.Near(t, "F1", chain.F1(a.Graph.Edges, false), 1, 0)
	}
	check.Near(t, "Cov(b(t+7), a(t))", long.Autocovariances[7].At(1, 0), 0.8/0.64, 0.03)
}

func mixedLags(m int) synth.Process {
	p, random := synth.Independent(m, 0.4), num.Random(1, 0)
	for j := 1; j < m; j++ {
		for _, parent := range random.Perm(j)[:min(j, 1+j%2)] {
			p.Edges = append(p.Edges, synth.Edge{From: parent, To: j, Lag: random.IntN(10), Weight: 0.3 + 0.15*random.Float64()})
		}
	}
	return p
}

func TestASparseSkeletonIsRecovered(t *testing.T) {
	truth := mixedLags(20)
	set := truth.Sample(8192, 1)
	for _, options := range []sdk.Options{nil, {"smoothing": "global", "prewhiten": false}} {
		check.Near(t, "F1", truth.F1(check.Must(try(t, set, options)).Graph.Edges, false), 1, 0.05)
	}
	scores := check.Must(dcbn.Open(nil).Spectrum(t.Context(), synth.Distort(set),
		dcbn.Config{Marginals: dcbn.Marginal("smooth")}, stability.Bootstrap{}))
	check.Near(t, "F1 on normal scores", truth.F1(scores.Graph.Edges, false), 1, 0.1)
}

func TestNoiseGivesNoEdgesAndUniformPValues(t *testing.T) {
	for _, memory := range []float64{0, 0.9, 0.99} {
		a := check.Must(try(t, synth.Independent(30, memory).Sample(4096, 1), nil))
		small := 0.0
		for _, test := range a.Tests {
			if test.Conditional < 0.05 {
				small++
			}
		}
		check.Near(t, "share of p below 5%", small/float64(len(a.Tests)), 0.05, 0.03)
		if len(a.Graph.Edges) > 0 {
			t.Errorf("memory %v: %v", memory, a.Graph.Edges)
		}
	}
	if plain := check.Must(try(t, synth.Independent(20, 0).Sample(4096, 1),
		sdk.Options{"penalty": "aic"})); len(plain.Graph.Edges) == 0 {
		t.Error("the plain AIC should join some white noises")
	}
}

func TestABandLimitsTheGraphAndChangesNoCoherence(t *testing.T) {
	// b follows a's slow part alone.
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{Lag: 1, Weight: 0.95}, {To: 1, Weight: 0.05}}}.Sample(8192, 1)
	low := check.Must(try(t, set, sdk.Options{"high": 0.05}))
	high := check.Must(try(t, set, sdk.Options{"low": 0.3}))
	if len(low.Graph.Edges) != 1 || len(high.Graph.Edges) != 0 ||
		!slices.Equal(low.Pairs[0].Coherence, high.Pairs[0].Coherence) {
		t.Errorf("edges %v in the low band and %v in the high one, or the coherence differs",
			low.Graph.Edges, high.Graph.Edges)
	}
}

func TestSingularAndShortDataAreNamed(t *testing.T) {
	for _, digits := range []float64{1e9, 30} { // an average reference, finely and coarsely rounded
		set := mixedLags(6).Sample(2000, 1)
		for i := range 2000 {
			mean := 0.0
			for _, column := range set.Columns {
				mean += column[i] / 6
			}
			for _, column := range set.Columns {
				column[i] = math.Round(digits*(column[i]-mean)) / digits
			}
		}
		_, err := try(t, set, nil)
		check.Error(t, err, "average reference")
	}
	_, err := try(t, mixedLags(20).Sample(50, 1), nil)
	check.Error(t, err, "needs at least 81 rows")
}

func TestTheFittedSpectrumPredicts(t *testing.T) {
	bits := func(truth synth.Process, rows int, process dcbn.Choice, lags int) float64 {
		config := dcbn.Config{Marginals: dcbn.Marginal("normal"), Process: process, Lags: num.Indices(lags + 1)[1:]}
		held := truth.Sample(5000, 2)
		return check.Must(check.Must(dcbn.Fit(t.Context(), truth.Sample(rows, 1), config)).Score(t.Context(),
			held)).Mean(model.Steps(held, 12)) / float64(truth.Variables)
	}
	sparse := dcbn.Choice{Name: "spectral"}
	check.Near(t, "bits of the chain", bits(chain, 30000, sparse, 12), -math.Log2(2*math.Pi*math.E)/2, 0.02)
	ours := bits(mixedLags(20), 600, sparse, 12)
	full := bits(mixedLags(20), 600, dcbn.Choice{Name: "gaussian"}.Set("shrinkage", 0.0), 9)
	t.Logf("with 600 rows of 20 series: %.3f bits a variable, against %.3f for the full autoregression", ours, full)
	if ours < full+0.1 {
		t.Error("the sparse spectrum is no better")
	}
}

func TestAssociation(t *testing.T) {
	cov := mat.NewSymDense(3, []float64{4, 2, 1, 2, 3, 1.5, 1, 1.5, 2})
	a := check.Must(spectrum.Associate(cov))
	var inverse, delta mat.Dense
	check.NoError(t, inverse.Inverse(cov))
	delta.Product(a.A, cov, a.A.T())
	if !mat.EqualApprox(a.Concentration, &inverse, 1e-12) ||
		!mat.EqualApprox(&delta, mat.NewDiagDense(3, a.Delta), 1e-12) {
		t.Error("the concentration is not the inverse, or AΣAᵀ is not Δ")
	}
	check.Near(t, "Σ₀₁ − Σ₀₂Σ₂₂⁻¹Σ₂₁", a.Partial.At(0, 1), 2-1*1.5/2, 1e-12)
}
