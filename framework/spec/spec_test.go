package spec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/check"
)

const data = "data { files = [\"x.csv\"] }\n"

func read(t *testing.T, text string, variables map[string]string) (*spec.Spec, error) {
	return dcbn.Open(nil).ReadSpec(check.File(t, t.TempDir(), "s.hcl", text), variables)
}

func TestSweepsVariablesAndTheSmallestLag(t *testing.T) {
	s := check.Must(read(t, "\ufeff"+`
variable "most" { default = 1 }
data {
  files = ["x.csv"]
  rate  = 10
}
lags = ["500ms", 7]
sweep "parents" { values = range(var.most + 1) }
sweep "bins" { values = [10, 20] }
model "m" {
  marginal "histogram" { bins = sweep.bins }
  marginal "student" { columns = ["a*"] }
  max_parents = sweep.parents
}
model "far" { lags = [30] }
baseline "dbn" { max_parents = sweep.parents }
baseline "mvg" {}
`, map[string]string{"most": "2"}))
	var counts []int
	for _, m := range s.Models {
		counts = append(counts, len(m.Variants))
	}
	c := check.Must(s.Config("m/parents=2/bins=20"))
	if !slices.Equal(counts, []int{6, 1, 3, 1}) || s.MinLag != 5 || s.History != 30 ||
		!slices.Equal(c.Lags, []int{5, 7}) ||
		c.Marginals[0].Options.Int("bins") != 20 || c.Marginals[1].Columns[0] != "a*" ||
		c.Search.Options.Int("max_parents") != 2 {
		t.Errorf("variants %v, minLag %d, history %d, config %+v", counts, s.MinLag, s.History, c)
	}
	// A model's own lags set the smallest lag of the baselines too.
	s = check.Must(read(t, data+"model \"m\" { lags = [33] }\nbaseline \"tmvg\" {}\nbaseline \"dcc\" {}", nil))
	if check.Must(s.Config("tmvg")).MinLag != 33 || check.Must(s.Config("dcc")).MinLag != 33 {
		t.Error("a baseline sees a newer past than the model")
	}
	s = check.Must(read(t, data, nil))
	if len(s.Models) != 7 || s.Evaluate.Method != spec.Folds {
		t.Errorf("the least spec has %d models and %q", len(s.Models), s.Evaluate.Method)
	}
}

func TestLagsTakeRanges(t *testing.T) {
	const data = "data {\nfiles = [\"x.csv\"]\nrate = 10\n}\nmodel \"m\" {}\n"
	for _, lags := range []string{`[2..4, 24]`, `["2..4", 24]`, `["200ms..400ms", "24..24"]`} {
		c := check.Must(check.Must(read(t, data+"lags = "+lags, nil)).Config("m"))
		if !slices.Equal(c.Lags, []int{2, 3, 4, 24}) {
			t.Errorf("%s gives %v", lags, c.Lags)
		}
	}
}

var mistakes = map[string]string{
	`modell "m" {}`: `Did you mean "model"`,
	"model \"m\" {\nmarginal \"histgram\" {}\n}":                               `s.hcl:3: Unknown marginal`,
	"model \"m\" {\nmarginal \"histogram\" { bin = 3 }\n}":                     `Did you mean "bins"`,
	"model \"m\" {\nmarginal \"histogram\" { bins = 1/0 }\n}":                  "bins must be a number",
	"model \"m\" {\nmarginal \"kde\" {}\nmarginal \"normal\" {}\n}":            "Two marginals",
	"model \"m\" {\nprocess \"student\" {}\ncopula \"student\" {}\n}":          "takes no copula",
	`model "m" { max_parents = 2.5 }`:                                          "whole number",
	`model "m" { max_parents = sweep.parent }`:                                 `no sweep named "parent"`,
	`model "m" { forbid = ["a b"] }`:                                           "is not an edge",
	"model \"DBN\" {}\nbaseline \"dbn\" {}":                                    "already declared on line 2",
	`baseline "tmvgg" {}`:                                                      `Did you mean "tmvg"`,
	`baseline "mvg" { max_parents = 2 }`:                                       "takes no max_parents",
	"lags = [5]\nmodel \"m\" { lags = [1] }":                                   "smallest lag",
	"lags = [0]":                                                               "between 1 and",
	"lags = [5..2]":                                                            "must run from the smaller",
	"lags = [1..99999]":                                                        "limit of 256",
	`events { window = "1..5" }`:                                               "neither a number",
	`forecast { steps = -1 }`:                                                  "must be counts",
	`forecast { samples = 1e6 }`:                                               "forecast is too large",
	`evaluate "fold" {}`:                                                       `Did you mean "folds"`,
	`evaluate "folds" { tag = "x" }`:                                           "takes no tag",
	`evaluate "folds" { count = 1 }`:                                           "between 2 and",
	`sweep "gain" { values = [1] }`:                                            "Reserved name",
	"sweep \"s\" { values = [1, 1] }\nmodel \"m\" { lags = [sweep.s] }":        "listed once",
	`variable "v" {}`:                                                          "--var v=VALUE",
	`events { file = "C:\temp\new.csv" }`:                                      "Backslash",
	`seed = 2020-01-15`:                                                        "Date without quotes",
	`seed = 1e9999999`:                                                         "out of range",
	"seed = " + strings.Repeat("[", 100000):                                    "Nested too deeply",
	"seed = [for a in range(999) : [for b in range(999) : [for c in [] : 1]]]": "Nested too deeply",
	"#" + strings.Repeat("x", 300000):                                          "larger than the limit",
	"sweep \"a\" { values = range(1, 999) }\nsweep \"b\" { values = range(1, 999) }\n" +
		"model \"m\" { lags = [sweep.a, sweep.b] }": "Sweep too large",
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range mistakes {
		_, err := read(t, data+text, nil)
		check.Error(t, err, want)
		if err != nil && (!strings.Contains(err.Error(), "s.hcl") || len(err.Error()) > 2000) {
			t.Errorf("the error names no file, or is too long: %.200s", err)
		}
	}
	_, err := read(t, "data {\nfiles = [\"x\"]\nprepare = [\"detrend_each\"]\n}\nevaluate \"walk_forward\" {}", nil)
	check.Error(t, err, "walk_forward cannot use it")
	_, err = read(t, data+`variable "data" { default = "" }`, map[string]string{"dta": ""})
	check.Error(t, err, `Did you mean "data"`)
}

// FuzzSpec holds that any text gives an error or a spec with models.
func FuzzSpec(f *testing.F) {
	for text := range mistakes {
		if len(text) < 1000 {
			f.Add(data + text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "plugin") || strings.Contains(text, `"-"`) {
			t.Skip("it could start a program, or read standard input")
		}
		if s, err := read(t, text, nil); err == nil && len(s.Models) == 0 {
			t.Error("no models")
		}
	})
}
