package model_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// The files under testdata/format1 were written by the first release, with the
// total bits that it gave held.csv. They are never written again.
func TestStoredModelsScoreAsTheyDid(t *testing.T) {
	var want map[string]float64
	check.NoError(t, json.Unmarshal(check.Must(os.ReadFile("testdata/format1/bits.txt")), &want))
	if len(want) != len(check.Must(filepath.Glob("testdata/format1/*.json"))) || len(want) == 0 {
		t.Fatal("bits.txt does not list the models")
	}
	held := check.Must(dcbn.Read("testdata/format1/held.csv"))
	for name, bits := range want {
		m := check.Must(dcbn.Load(filepath.Join("testdata/format1", name)))
		check.Near(t, name, num.Sum(check.Must(m.Score(t.Context(), held)).Bits), bits, 1e-6)
	}
}

// A migrated model declares what it was, and is the same when it is saved again.
func TestMigratedModelsAdaptNothing(t *testing.T) {
	held := check.Must(dcbn.Read("testdata/format1/held.csv"))
	m := check.Must(dcbn.Load("testdata/format1/garch.json"))
	const want = "plain, filter garch, marginal student, process gaussian:dcc=true"
	if got := dcbn.NewCatalog(dcbn.Builtins()).Describe(m.Config); !strings.HasPrefix(got, want) {
		t.Errorf("the model is %q, want %q", got, want)
	}
	path := filepath.Join(t.TempDir(), "again.json")
	check.NoError(t, m.Save(path))
	again := check.Must(dcbn.Load(path))
	draw := func(m *dcbn.Model) []float64 { return slices.Concat(check.Must(m.Resume(num.Random(1, 0)).Draw(3))...) }
	if !slices.Equal(check.Must(again.Score(t.Context(), held)).Bits, check.Must(m.Score(t.Context(), held)).Bits) ||
		!slices.Equal(draw(again), draw(m)) {
		t.Error("it changed on being saved")
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	good := string(check.Must(os.ReadFile("testdata/format1/default.json")))
	for want, text := range map[string]string{
		"upgrade dcbn":           strings.Replace(good, `"format":1`, `"format":99`, 1),
		"not a whole model file": good[:len(good)/2],
		"not a model file":       "{}",
		"fitted with version 0":  strings.Replace(good, `"version":"1"`, `"version":"0"`, 1),
		`no marginal named "rm"`: strings.Replace(good, `"marginal":"smooth"`, `"marginal":"rm"`, 1),
		"does not precede it":    strings.Replace(good, `"parents":[`, `"parents":[9`, 1),
	} {
		_, err := model.Parse([]byte(text), dcbn.Builtins())
		check.Error(t, err, want)
	}
}

// use panics if a damaged model can make dcbn do so.
func use(t *testing.T, data []byte, held *dataset.Set) (opened bool) {
	m, err := model.Parse(data, dcbn.Builtins())
	if err != nil {
		return false
	}
	if scores, err := m.Diagnose(t.Context(), held, 0); err == nil && len(scores.Bits) != held.Rows() {
		t.Errorf("%d scores of %d rows", len(scores.Bits), held.Rows())
	}
	_, _ = m.Start(2, num.Random(1, 0)).Draw(4)
	if m.End != nil {
		_, _ = m.Resume(num.Random(1, 0)).Peek(2, 1, 1)
	}
	if g, err := m.Graph(false); err == nil {
		check.NoError(t, g.WriteSVG(io.Discard))
	}
	return true
}

// Every value of every stored model is replaced in turn by each of a few wrong ones.
func TestDamagedModelsCauseNoPanic(t *testing.T) {
	held := last(check.Must(dcbn.Read("testdata/format1/held.csv")), 5)
	outcomes := map[bool]int{}
	for _, path := range check.Must(filepath.Glob("testdata/format1/*.json")) {
		var root any
		check.NoError(t, json.Unmarshal(check.Must(os.ReadFile(path)), &root))
		var damage func(value any, set func(any))
		damage = func(value any, set func(any)) {
			wrong := []any{nil}
			switch v := value.(type) {
			case float64:
				wrong = []any{-1, 0, 7, 1e300}
			case map[string]any:
				for key, inner := range v {
					damage(inner, func(x any) { v[key] = x })
				}
			case []any:
				for k, inner := range v[:min(len(v), 4)] {
					damage(inner, func(x any) { v[k] = x })
				}
				wrong = append(wrong, v[:max(len(v)-1, 0)], slices.Concat(v, v))
			}
			for _, x := range wrong {
				set(x)
				outcomes[use(t, check.Must(json.Marshal(root)), held)]++
			}
			set(value)
		}
		damage(root, func(x any) { root = x })
		if testing.Short() {
			break
		}
	}
	if outcomes[true] == 0 || outcomes[false] == 0 {
		t.Errorf("opened or refused: %v", outcomes)
	}
}

// FuzzModelFile holds that no file makes loading, scoring or drawing panic.
func FuzzModelFile(f *testing.F) {
	for _, path := range check.Must(filepath.Glob("testdata/format1/*.json")) {
		f.Add(check.Must(os.ReadFile(path)))
	}
	held := last(check.Must(dcbn.Read("testdata/format1/held.csv")), 5)
	f.Fuzz(func(t *testing.T, data []byte) { use(t, data, held) })
}
