package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/experiment/compare"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// colony describes mice in two conditions. Each mouse has weights of its own.
type colony struct {
	mice, sessions int
	paired         bool
	// effect is added to the weight of v0000 → v0001, and noise to every value, in the second condition.
	effect, noise float64
}

func (c colony) record(seed uint64) *dataset.Set {
	const variables, rows = 4, 250
	set := dataset.New(synth.Independent(variables, 0).Sample(1, 0).Names, make([][]float64, variables))
	set.Sequences = nil
	for condition := range 2 {
		for mouse := range c.mice {
			if !c.paired {
				mouse += condition * c.mice
			}
			random, truth := num.Random(seed, 10+mouse), synth.Independent(variables, 0.6)
			for j := 1; j < variables; j++ {
				truth.Edges = append(truth.Edges, synth.Edge{From: j - 1, To: j, Lag: 1, Weight: 0.3 + 0.1*random.NormFloat64()})
			}
			truth.Edges[variables].Weight += float64(condition) * c.effect
			for session := range c.sessions {
				tags := map[string]string{"drug": fmt.Sprint(condition), "mouse": fmt.Sprint(mouse), "day": fmt.Sprint(session)}
				start := set.Rows()
				set.Sequences = append(set.Sequences, dataset.Sequence{
					Name: fmt.Sprint(tags), Tags: tags, Start: start, End: start + rows,
				})
				for j, column := range truth.Sample(rows, seed<<20+uint64(start)).Columns {
					for _, x := range column {
						set.Columns[j] = append(set.Columns[j], x+float64(condition)*c.noise*random.NormFloat64())
					}
				}
			}
		}
	}
	return set
}

func (c colony) compare(t *testing.T, unit string, seed uint64) *compare.Comparison {
	catalog := dcbn.NewCatalog(dcbn.Builtins())
	return check.Must(compare.Question{Tag: "drug", Unit: unit}.Answer(t.Context(), catalog,
		catalog.Baselines["dbn"], c.record(seed)))
}

func TestNestedNullsHoldTheirLevel(t *testing.T) {
	var rejected, tested, noisy float64
	for seed := range uint64(40) {
		c := colony{mice: 4, sessions: 3}.compare(t, "mouse", seed)
		if c.Design != compare.Nested || !slices.Equal(c.Units, []int{4, 4}) {
			t.Fatalf("the design is %s, with %v units", c.Design, c.Units)
		}
		for _, d := range c.Differences {
			tested++
			if *d.P <= 0.05 {
				rejected++
			}
		}
		if c.NoiseDiffers {
			noisy++
		}
	}
	check.Near(t, "share rejected", rejected/tested, 0.045, 0.035)
	check.Near(t, "false alarms of noise", noisy, 0, 3)
}

func TestPairingFindsAnEffectSmallerThanTheMiceDiffer(t *testing.T) {
	c := colony{mice: 8, sessions: 4, paired: true, effect: 0.1}.compare(t, "", 1)
	first := c.Differences[0]
	if c.Unit != "mouse" || c.Design != compare.Paired || first.From != "v0000" || first.To != "v0001" || *first.Q > 0.05 {
		t.Errorf("the unit is %q, the design %s, and the surest difference %+v", c.Unit, c.Design, first)
	}
}

func TestWithoutReplicationDifferencesAreOnlyDescribed(t *testing.T) {
	c := colony{mice: 1, sessions: 4, effect: -0.7}.compare(t, "mouse", 1)
	first := c.Differences[0]
	if c.Design != compare.Unreplicated || first.P != nil || first.Q != nil || first.To != "v0001" ||
		first.Correlations[0]*first.Correlations[1] > 0 {
		t.Errorf("the design is %s, and the largest difference %+v", c.Design, first)
	}
	if c.Bits[0][0] <= c.Bits[1][0] || c.Bits[1][1] <= c.Bits[0][1] {
		t.Errorf("a condition's own model is not the best: %v", c.Bits)
	}
}

func TestADifferenceInNoiseIsPointedOut(t *testing.T) {
	c := colony{mice: 4, sessions: 3, noise: 0.7}.compare(t, "", 1)
	if c.Unit != "mouse" || !c.NoiseDiffers || c.Noise[1] < c.Noise[0] {
		t.Errorf("the unit is %q, and the noise %v", c.Unit, c.Noise)
	}
}

func TestOffsetsBetweenSessionsAreNoCorrelation(t *testing.T) {
	catalog := dcbn.NewCatalog(dcbn.Builtins())
	set := colony{mice: 4, sessions: 3, paired: true}.record(1)
	for k, q := range set.Sequences {
		for _, column := range set.Columns {
			if q.Tags["drug"] == "1" {
				floats.AddConst(float64(5*(k%3)), column[q.Start:q.End])
			}
		}
	}
	c := check.Must(compare.Question{Tag: "drug", Unit: "mouse"}.Answer(t.Context(),
		catalog, catalog.Baselines["dbn"], set))
	for _, d := range c.Differences {
		check.Near(t, d.From+" to "+d.To, d.Correlations[1], d.Correlations[0], 0.08)
	}
}
