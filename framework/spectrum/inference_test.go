package spectrum_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/sdk"
)

// With unit weights, Var(a) = 1, Var(b) = 2 and Var(c) = 3 at every frequency, whatever the delays.
func TestDelaysDoNotLowerCoherence(t *testing.T) {
	for _, delays := range [][2]int{{7, 11}, {90, 240}} {
		edges := []synth.Edge{{To: 1, Lag: delays[0], Weight: 1}, {From: 1, To: 2, Lag: delays[1], Weight: 1}}
		a := check.Must(try(t, synth.Process{Variables: 8, Edges: edges}.Sample(8209, 1), nil))
		all, first, ends := spectrum.Band{}, a.Pairs[0], a.Pairs[1]
		check.Near(t, "coherence of a and b", all.Mean(first.Coherence), 1.0/2, 0.03)
		check.Near(t, "coherence of a and c", all.Mean(ends.Coherence), 1.0/3, 0.03)
		check.Near(t, "partial coherence of a and b", all.Mean(first.Partial), 1.0/4, 0.03)
		check.Near(t, "partial coherence of a and c", all.Mean(ends.Partial), 0, 0.03)
		if ends, first := a.Tests[1], a.Tests[0]; ends.Joined || !first.Joined {
			t.Errorf("delays %v: a and b have %+v, a and c %+v", delays, first, ends)
		}
	}
}

// Each pair of three series shares a hidden source, and the delays around the loop add up to 90.
func TestDelaysAroundALoopDoNotLowerCoherence(t *testing.T) {
	truth := synth.Process{Variables: 15}
	for k := range 3 {
		truth.Edges = append(truth.Edges,
			synth.Edge{From: k, To: 3 + k, Weight: 1}, synth.Edge{From: k, To: 3 + (k+1)%3, Lag: 30, Weight: 1})
	}
	set := truth.Sample(4096, 1)
	a := check.Must(try(t, check.Must(set.Select(set.Names[3:])), sdk.Options{"smoothing": "global"}))
	for _, p := range a.Pairs[:2] {
		check.Near(t, "coherence", spectrum.Band{}.Mean(p.Coherence), 1.0/9, 0.03)
	}
}

// With b(t) = a(t) + a(t−1)/2 + noise, the part of b's spectrum that a's past causes is (1 − ½)/4.
func TestGewekesMeasureLeavesOutWhatIsInstantaneous(t *testing.T) {
	truth := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}, {To: 1, Lag: 1, Weight: 0.5}}}
	a := check.Must(try(t, truth.Sample(120000, 1), nil))
	a.Bands = []spectrum.Band{{High: 0.001}, {Low: 0.499, High: 0.5}}
	for b, power := range []float64{1.5*1.5 + 1, 0.5*0.5 + 1} {
		want := math.Log(power / (power - 0.125))
		check.Near(t, "causality", a.Directed()[0].Granger[b], want, 0.1*want)
	}
}

// resonance makes series j ring at a frequency.
func resonance(j int, frequency float64) []synth.Edge {
	const radius = 0.9
	return []synth.Edge{
		{From: j, To: j, Lag: 1, Weight: 2 * radius * math.Cos(2*math.Pi*frequency)},
		{From: j, To: j, Lag: 2, Weight: -radius * radius},
	}
}

func TestOppositeInfluencesAreToldApartByBand(t *testing.T) {
	const rate, weight = 200, 0.05
	truth := synth.Process{Variables: 3, Edges: append(resonance(0, 10.0/rate), resonance(1, 40.0/rate)...)}
	truth.Edges = append(truth.Edges, synth.Edge{To: 1, Lag: 3, Weight: weight},
		synth.Edge{From: 1, Lag: 5, Weight: weight}, synth.Edge{From: 1, To: 2, Lag: 2, Weight: 0.5})
	a := check.Must(try(t, truth.Sample(40000, 1), nil))
	a.Bands = []spectrum.Band{{Low: 8.0 / rate, High: 12.0 / rate}, {Low: 38.0 / rate, High: 42.0 / rate}}
	directed := a.Directed()
	// Geweke's measure is log(1 + weight²·f), with f the spectrum that the source would have alone.
	for from, influence := range []spectrum.Influence{directed[0], directed[2]} {
		own := truth.Edges[2*from:]
		for b, band := range a.Bands {
			want := 0.0
			for h := range 100 {
				omega := 2 * math.Pi * (band.Low + (band.High-band.Low)*(float64(h)+0.5)/100)
				re := 1 - own[0].Weight*math.Cos(omega) - own[1].Weight*math.Cos(2*omega)
				im := own[0].Weight*math.Sin(omega) + own[1].Weight*math.Sin(2*omega)
				want += math.Log1p(weight*weight/(re*re+im*im)) / 100
			}
			check.Near(t, fmt.Sprint("from ", from, " in band ", b), influence.Granger[b], want, 0.15*want+0.003)
		}
		check.Near(t, "p in the source's band", influence.P[from], 0, 1e-9)
	}
	if passed := directed[1]; passed.To != 2 || min(passed.P[0], passed.P[1]) < 0.01 {
		t.Errorf("what passes through b counts as a's influence on c: %+v", passed)
	}
	check.NoError(t, a.Tables()["directed"](func(rows *table.Table) error {
		p, q := rows.Floats("p"), rows.Floats("q")
		check.Near(t, "the largest q", slices.Max(q), slices.Max(p), 0)
		if !slices.Equal(q, num.DiscoveryRates(p, 12)) {
			t.Errorf("p is %v, and q %v", p, q)
		}
		return nil
	}))
}

// confounded returns unconnected series that share something.
func confounded(kind string, seed uint64) *dataset.Set {
	const series, trials, length = 12, 4, 600
	set := synth.Independent(series, 0).Sample(trials*length, seed)
	shared := synth.Independent(1, 0.98).Sample(trials*length, seed+100).Columns[0]
	random := num.Random(seed, 7)
	for t := range shared {
		scale := map[string]float64{
			"slow scale": math.Exp(0.12 * shared[t]), "quick scale": math.Exp(0.6 * random.NormFloat64()),
		}
		for j, x := range set.Columns {
			if s, ok := scale[kind]; ok {
				x[t] *= s
			}
			if since := float64(t%length - 3*j); (kind == "trials" || kind == "events") && since > 0 {
				x[t] += 2 * math.Exp(-since/100) * math.Sin(since/4)
			}
			if t > 0 {
				x[t] += 0.5 * x[t-1]
			}
		}
	}
	var spans []dataset.Span
	for k := range trials {
		spans = append(spans, dataset.Span{Start: k * length, End: (k + 1) * length})
		if kind == "events" {
			set.Events = append(set.Events, dataset.Event{Row: k * length})
		}
	}
	if kind == "trials" {
		set.Sequences = nil
		for k, span := range spans {
			set.Sequences = append(set.Sequences, dataset.Sequence{Name: fmt.Sprint(k), Start: span.Start, End: span.End})
		}
	}
	return set
}

func TestTheTestsHoldUnderSharedScalesAndStimuli(t *testing.T) {
	for _, kind := range []string{"slow scale", "quick scale", "trials", "events"} {
		var marginal, conditional, directed []float64
		edges := 0
		for seed := range uint64(3) {
			a := check.Must(try(t, confounded(kind, seed), nil))
			edges += len(a.Graph.Edges)
			for _, test := range a.Tests {
				marginal = append(marginal, test.Marginal)
				conditional = append(conditional, test.Conditional)
				if test.Joined {
					edges++
				}
			}
			for _, influence := range a.Directed() {
				directed = append(directed, influence.P...)
			}
			if a.Evoked != (kind == "trials" || kind == "events") {
				t.Errorf("%s: Evoked is %v", kind, a.Evoked)
			}
		}
		check.Near(t, kind+": false edges", float64(edges), 0, 1)
		for _, p := range [][]float64{marginal, conditional, directed} {
			check.Near(t, kind+": share of p below 5%", shareBelow(p, 0.05), 0.05, 0.04)
		}
	}
}

func shareBelow(p []float64, level float64) (share float64) {
	for _, value := range p {
		if value < level {
			share += 1 / float64(len(p))
		}
	}
	return share
}
