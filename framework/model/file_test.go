package model_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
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

func TestBadFilesAreRefused(t *testing.T) {
	good := string(check.Must(os.ReadFile("testdata/format1/default.json")))
	for want, text := range map[string]string{
		"upgrade dcbn":           strings.Replace(good, `"format":1`, `"format":2`, 1),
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

// FuzzModelFile holds that no file makes loading, scoring or drawing panic.
func FuzzModelFile(f *testing.F) {
	for _, path := range check.Must(filepath.Glob("testdata/format1/*.json")) {
		f.Add(check.Must(os.ReadFile(path)))
	}
	held, builtins := last(check.Must(dcbn.Read("testdata/format1/held.csv")), 8), dcbn.Builtins()
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := model.Parse(data, builtins)
		if err != nil {
			return
		}
		if scores, err := m.Score(t.Context(), held); err == nil && len(scores.Bits) != 8 {
			t.Errorf("%d scores of 8 rows", len(scores.Bits))
		}
		_, _ = m.Start(2, num.Random(1, 0)).Draw(4)
	})
}
