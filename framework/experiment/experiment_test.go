package experiment_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dcbn/dcbn/internal/folder"
	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/families/gaussian"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/shareddata"
	"github.com/dcbn/dcbn/sdk"
)

// spy is the Gaussian copula, and records what it is fitted to. With the option
// fail it refuses.
type spy struct {
	gaussian.Copula
	fits *sync.Map
}

func (s spy) Info() sdk.Info {
	info := s.Copula.Info()
	info.Name = "spy"
	info.Options = []sdk.Option{{Name: "fail", Default: false}}
	return info
}

func (s spy) Fit(o sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	if o.Bool("fail") {
		return nil, errors.New("refused")
	}
	s.fits.Store(fmt.Sprint(child, parents), true)
	return s.Copula.Fit(o, child, parents)
}

func plan(t *testing.T, dir, text string, fits *sync.Map) *experiment.Plan {
	return check.Must(dcbn.Open(nil, spy{fits: fits}).Plan(check.File(t, dir, "spec.hcl", text), nil))
}

func run(t *testing.T, dir, text string) *experiment.Results {
	return check.Must(dcbn.Runner(filepath.Join(dir, "out")).Run(t.Context(), plan(t, dir, text, &sync.Map{})))
}

// recordings writes two conditions of three subjects each.
func recordings(t *testing.T) (dir string) {
	dir = t.TempDir()
	for k := range 6 {
		truth := synth.Sparse(3, uint64(k/3))
		check.File(t, dir, fmt.Sprintf("data/c%d/s%d.csv", k/3, k%3), synth.CSV(truth.Sample(300, uint64(k))))
	}
	return dir
}

const files = "data { files = [\"data/{condition}/{subject}.csv\"] }\n"

// Whatever the filter, the marginals and auto learn shows in the scores that the
// copula is fitted to.
func TestHeldOutRowsNeverChangeAFittedModel(t *testing.T) {
	for _, evaluate := range []string{`"folds" { count = 2 }`, `"leave_out" { tag = "subject" }`,
		`"holdout" {}`, `"walk_forward" { count = 2 }`} {
		dir := recordings(t)
		text := files + "evaluate " + evaluate + "\nmodel \"m\" {\nauto = true\nfilter \"ewma\" {}\ncopula \"spy\" {}\n}"
		fitted := func(fold int) (all []string) {
			fits := &sync.Map{}
			tasks := plan(t, dir, text, fits).Tasks
			check.Must(tasks[len(tasks)+fold].Run(t.Context()))
			for key := range fits.Range {
				all = append(all, key.(string))
			}
			return slices.Sorted(slices.Values(all))
		}
		// The last task fits all rows, and the one before it holds the last rows out.
		fold, whole := fitted(-2), fitted(-1)
		check.File(t, dir, "data/c1/s2.csv", synth.CSV(synth.Distort(synth.Sparse(3, 9).Sample(300, 9))))
		if len(fold) == 0 || !slices.Equal(fold, fitted(-2)) || slices.Equal(whole, fitted(-1)) {
			t.Errorf("%s: the fold's model changed, or the whole one did not", evaluate)
		}
	}
}

func TestAllModelsAreScoredOnTheSameRows(t *testing.T) {
	for evaluate, want := range map[string]int{
		`"folds" { count = 4 }`: 1800 - 8*4, `"leave_out" {}`: 1800 - 6*4, `"holdout" { fraction = 0.1 }`: 180 - 4,
		`"walk_forward" { count = 4 }`: 900 - 3*4, // only a new recording lacks history
	} {
		r := run(t, recordings(t), files+"evaluate "+evaluate+"\nmodel \"m\" { lags = [1, 4] }\nbaseline \"independent\" {}")
		if r.Summaries[0].Title != "m" || r.Summaries[0].Steps != want || r.Summaries[1].Steps != want {
			t.Errorf("%s: %s won, on %d and %d steps, want %d", evaluate, r.Summaries[0].Title,
				r.Summaries[0].Steps, r.Summaries[1].Steps, want)
		}
		check.Near(t, "the gain of independent Gaussians", r.Summaries[1].Gain.Mean, 0, 1e-6)
		check.Near(t, "the paired difference", r.Summaries[1].Behind.Mean,
			r.Summaries[0].BitsPerStep-r.Summaries[1].BitsPerStep, 1e-5)
	}
}

const perCondition = files +
	"evaluate \"leave_out\" {\ntag = \"subject\"\nper = \"condition\"\n}\nbaseline \"dbn\" {}\n"

func TestTheBestSweepValueStandsForItsModel(t *testing.T) {
	r := run(t, recordings(t), perCondition+"sweep \"k\" { values = [2, 0] }\nmodel \"m\" { max_parents = sweep.k }\n")
	titled := func(title string) *experiment.Summary {
		return r.Summaries[slices.IndexFunc(r.Summaries, func(s *experiment.Summary) bool { return s.Title == title })]
	}
	best, worse := titled("m/k=2"), titled("m/k=0")
	if best.Diagnostics == nil || worse.Diagnostics != nil || r.Portraits[0].Title != "m/k=2" ||
		len(r.Portraits[0].Graph.Edges) == 0 {
		t.Errorf("%s is shown, with %d edges", r.Portraits[0].Title, len(r.Portraits[0].Graph.Edges))
	}
	for g, part := range best.Parts {
		lead := part.Less(worse.Parts[g]).Estimate()
		check.Near(t, "the lead in "+part.Name, lead.Mean, best.ByGroup[g]-worse.ByGroup[g], 1e-5)
	}
}

func TestARerunDoesOnlyWhatChanged(t *testing.T) {
	dir, text := recordings(t), perCondition+"model \"m\" {}\n"
	expect := func(what string, want int) {
		t.Helper()
		if r := run(t, dir, text); r.Ran != want || len(r.Failures) > 0 {
			t.Errorf("%s: ran %d of %d tasks, want %d; failures %v", what, r.Ran, r.Tasks, want, r.Failures)
		}
	}
	expect("first run", 16)
	expect("nothing changed", 0)
	changed := synth.Sparse(3, 1).Sample(300, 5)
	changed.Columns[1][17]++
	check.File(t, dir, "data/c1/s2.csv", synth.CSV(changed))
	expect("one cell of one condition", 8)
	stored := check.Must(filepath.Glob(folder.Private(filepath.Join(dir, "out"), "tasks/*")))
	for _, path := range stored {
		check.NoError(t, os.Truncate(path, 20))
	}
	expect("results cut short", 16)

	mine := check.File(t, dir, "out/models/c0/notes.txt", "mine")
	text = perCondition + "model \"other\" { max_parents = 1 }\n"
	expect("another model", 8)
	if _, err := os.Stat(filepath.Join(dir, "out/models/c0/m.json")); err == nil ||
		string(check.Must(os.ReadFile(mine))) != "mine" {
		t.Error("the old model stayed, or the user's file did not")
	}
}

func TestAFailureStopsNoOtherTask(t *testing.T) {
	dir := recordings(t)
	text := perCondition + "model \"m\" {\ncopula \"spy\" { fail = true }\n}\n"
	r := run(t, dir, text)
	if len(r.Failures) != 8 || !strings.Contains(r.Failures[0].Error, "refused") ||
		len(r.Summaries) != 1 || len(r.Rows) != 6 {
		t.Errorf("failures %v, %d summaries and %d rows", r.Failures, len(r.Summaries), len(r.Rows))
	}
	r = run(t, dir, text)
	if r.Ran != 8 {
		t.Errorf("the rerun tried %d tasks, want the 8 that failed", r.Ran)
	}
}

func TestABaselineThatCannotBeFittedIsLeftOut(t *testing.T) {
	dir := recordings(t)
	library := dcbn.Open(nil, spy{})
	library.Baselines["frail"] = dcbn.Config{Copulas: []dcbn.Choice{dcbn.Choice{Name: "spy"}.Set("fail", true)}}
	text := files + "model \"m\" {}\nbaseline \"frail\" {}\n"
	p := check.Must(library.Plan(check.File(t, dir, "spec.hcl", text), nil))
	r := check.Must(dcbn.Runner(filepath.Join(dir, "out")).Run(t.Context(), p))
	if len(r.Failures) > 0 || len(r.Summaries) != 1 || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "refused") {
		t.Errorf("failures %v, %d summaries, notes %q", r.Failures, len(r.Summaries), r.Notes)
	}
}

func TestColumnsServeAsTags(t *testing.T) {
	dir, text := t.TempDir(), "mouse,dose,a,b\n"
	for k := range 6 {
		x := synth.Sparse(2, 1).Sample(200, uint64(k)).Columns
		for i := range 200 {
			text += fmt.Sprintf("%d,%d,%v,%v\n", k/2, k%2*10, x[0][i], x[1][i])
		}
	}
	check.File(t, dir, "x.csv", text)
	r := run(t, dir, "data { files = [\"x.csv\"] }\nmodel \"m\" {}\ncompare {\ntag = \"dose\"\nunit = \"mouse\"\n}")
	if c := r.Comparison; len(r.Variables) != 2 || c.Design != "paired" || !slices.Equal(c.Units, []int{3, 3}) {
		t.Errorf("variables %v, comparison %+v", r.Variables, c)
	}
}

func TestForecastsAreJudgedBesideTheNaiveBaseline(t *testing.T) {
	dir := t.TempDir()
	check.File(t, dir, "x.csv", synth.CSV(synth.Independent(2, 0.3).Sample(800, 1)))
	r := run(t, dir, `data { files = ["x.csv"] }
evaluate "holdout" {}
model "m" {}
forecast {
  steps = 6
  refit = 15
}`)
	o := r.Forecasts
	if len(r.Failures) > 0 || len(o.Origins) != 20 || o.Origins[19] != "795" || r.Tasks != 2+2*2 {
		t.Fatalf("failures %v, %d tasks, origins %v", r.Failures, r.Tasks, o.Origins)
	}
	if naive := o.Models[1]; naive.Title != "seasonal naive" || naive.Behind.P > 0.01 || len(o.Fans) != 3 {
		t.Errorf("%d fans, and the second model is %+v", len(o.Fans), naive)
	}
	if rows := r.Tables["forecasts"].Len() + r.Tables["forecast_steps"].Len(); rows != 2*4+2*6 {
		t.Errorf("the tables have %d rows", rows)
	}
}

func TestAFlagThatIsConstantInAFoldGivesNoBaselineTheLead(t *testing.T) {
	dir, set := t.TempDir(), synth.Independent(3, 0.5).Sample(500, 1)
	for row := range 500 {
		set.Columns[1][row] = float64(row / 60 % 2)
		set.Columns[2][row] = float64(row / 450)
	}
	check.File(t, dir, "x.csv", synth.CSV(set))
	r := run(t, dir, "data { files = [\"x.csv\"] }\nmodel \"m\" {}\nbaseline \"tmvg\" {}")
	if len(r.Failures) > 0 || len(r.Summaries) != 2 || r.Summaries[0].Title != "m" {
		t.Errorf("failures %v, and %s won", r.Failures, r.Summaries[0].Title)
	}
}

// No density can beat the true one, so this holds the ranking's bits from both sides.
func TestTheBitsAreThoseOfTheTrueDensity(t *testing.T) {
	dir := t.TempDir()
	check.File(t, dir, "x.csv", synth.CSV(synth.Independent(2, 0.8).Sample(8000, 1)))
	r := run(t, dir, `data { files = ["x.csv"] }
model "paper" { preset = "paper" }
model "default" {}
baseline "dbn" {}`)
	for _, s := range r.Summaries {
		check.Near(t, s.Title+": bits", s.BitsPerStep, -math.Log2(2*math.Pi*math.E), 0.1)
		check.Near(t, s.Title+": gain", s.Gain.Mean, -math.Log2(1-0.8*0.8), 0.12)
	}
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	for _, name := range []string{"results-format-1.json", "results-cc6ee10.json"} {
		data := check.Must(os.ReadFile(filepath.Join("testdata", name)))
		var results experiment.Results
		check.NoError(t, json.Unmarshal(data, &results))
		var before, after any
		// The single filter is now the first of a list.
		data = regexp.MustCompile(`"filter":(\{.*?\}\})`).ReplaceAll(data, []byte(`"filters":[$1]`))
		check.NoError(t, json.Unmarshal(data, &before))
		check.NoError(t, json.Unmarshal(check.Must(json.Marshal(results)), &after))
		holds(t, name, after, before)
	}
}

func TestEvaluateScoresAsTheForecastBlockDoes(t *testing.T) {
	dir := t.TempDir()
	path := check.File(t, dir, "data.csv", synth.CSV(synth.Sparse(3, 1).Sample(200, 1)))
	block := run(t, dir, `data { files = ["data.csv"] }
model "dcbn" { lags = [1] }
evaluate "holdout" {}
forecast { steps = 5 }`).Forecasts
	o := dcbn.EvaluateOptions{Horizon: 5, Config: dcbn.Config{Lags: []int{1}}}
	e := check.Must(dcbn.Evaluate(t.Context(), check.Must(dcbn.Read(path)), o))
	got, want := e.SeriesTable().String(), block.SeriesTable().String()
	if got != want || *e.MASE != *block.Models[0].MASE {
		t.Errorf("MASE is %v, and the table\n%s\nwant\n%s", *e.MASE, got, want)
	}
	_, err := dcbn.Evaluate(t.Context(), check.Must(dcbn.Read(path)), dcbn.EvaluateOptions{Horizon: 200})
	check.Error(t, err, "too few of the 200 rows")
}

// holds fails unless got has every value of want in its place.
func holds(t *testing.T, path string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			holds(t, path+"."+name, fields[name], value)
		}
	case []any:
		items, _ := got.([]any)
		items = append(items, make([]any, len(want))...)
		for k, value := range want {
			holds(t, fmt.Sprintf("%s[%d]", path, k), items[k], value)
		}
	default:
		if got != want {
			t.Errorf("%s = %v, want %v", path, got, want)
		}
	}
}

func TestTheFolderIsGuarded(t *testing.T) {
	dir := recordings(t)
	p := plan(t, dir, perCondition, nil)
	out := filepath.Join(dir, "out")
	theirs := check.File(t, out, "results.csv", "the user's")
	_, err := dcbn.Runner(out).Run(t.Context(), p)
	check.Error(t, err, "dcbn did not write it")
	check.NoError(t, os.Remove(theirs))

	held := check.Must(folder.Open(t.Context(), out))
	_, err = dcbn.Runner(out).Run(t.Context(), p)
	check.Error(t, err, "another run is writing")
	held.Close()

	ctx, cancel := context.WithCancel(t.Context())
	_, err = dcbn.Runner(out).Run(progress.With(ctx, func(int, int) { cancel() }), p)
	check.Error(t, err, "canceled")
	if status, _, err := experiment.ReadStatus(out); err != nil || status.Merged {
		t.Errorf("an interrupted run counts as merged, or %v", err)
	}
}

func TestClassificationComparisonBootstrapAndEvents(t *testing.T) {
	dir := recordings(t)
	check.File(t, dir, "events.csv", "Stimuli\n\nRecording,Row\nc0/s1,100\nc1/s2,200\n")
	r := run(t, dir, perCondition+`
model "m" {}
classify { label = "condition" }
compare {
  tag  = "condition"
  unit = "subject"
}
bootstrap { count = 12 }
events {
  file   = "events.csv"
  window = 3
}`)
	if len(r.Failures) > 0 || r.Classifiers[0].Accuracy != 1 || len(r.Classifiers[0].Decisions) != 6 ||
		r.Classifiers[2].Model != "knn" {
		t.Errorf("failures %v, classifiers %+v", r.Failures, r.Classifiers)
	}
	if points := r.Summaries[0].Events; len(points) != 7 || points[3].Rows != 2 {
		t.Errorf("events %+v", points)
	}
	if m := check.Must(dcbn.Load(filepath.Join(dir, "out/models/c1/m.json"))); m.Edges()[0].Confidence == nil ||
		*r.Comparison.Differences[0].P > 0.02 {
		t.Errorf("edges %v, differences %v", m.Edges(), r.Comparison.Differences)
	}
	for _, name := range []string{"classification.csv", "compare.csv", "differences.csv",
		"events.csv", "consensus/m.csv"} {
		if lines := strings.Count(string(check.Must(os.ReadFile(filepath.Join(dir, "out", name)))), "\n"); lines < 2 {
			t.Errorf("%s has %d lines", name, lines)
		}
	}
}

// The figures are those of a separate NumPy implementation.
func TestThePapersExperiments(t *testing.T) {
	root := shareddata.Path(t, ".")
	check.Slow(t)
	for name, want := range map[string]map[string]float64{
		"dow": {
			"tmvg": 5.38, "mvg": 6.96, "dbn/parents=1": 5.44, "dbn/parents=2": 6.26, "dbn/parents=4": 6.68,
			"dcbn/parents=0": 3.87, "dcbn/parents=1": 10.12, "dcbn/parents=2": 11.22, "dcbn/parents=4": 11.86,
		},
		"emg": {"tmvg": 7.50, "dbn/parents=4": 7.54, "dcbn/parents=4": 7.86},
		"neural": {
			"tmvg": 23.6, "dbn/parents=1": 17.3, "dbn/parents=3": 21.8, "dbn/parents=5": 23.1, "dcbn/parents=1": 18.9,
			"dcbn/parents=3": 22.8, "dcbn/parents=5": 23.9,
		},
	} {
		p := check.Must(dcbn.Open(nil).Plan("../../specs/"+name+".hcl", map[string]string{"data": root}))
		for _, s := range check.Must(dcbn.Runner(t.TempDir()).Run(t.Context(), p)).Summaries {
			gain, listed := want[s.Title]
			switch delete(want, s.Title); {
			case !listed:
			case s.Model == "dcbn" || s.Model == "dbn":
				check.Near(t, name+" "+s.Title, s.Gain.Mean, gain, 0.35) // the bins and the search differ a little
			default:
				check.Near(t, name+" "+s.Title, s.Gain.Mean, gain, 0.05)
			}
		}
		if len(want) > 0 {
			t.Errorf("%s lacks %v", name, want)
		}
	}
}
