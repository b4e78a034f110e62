package host_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want %q in the error: %v", part, err)
		}
	}
}

func families(t *testing.T, dirs []string, declared ...host.Plugin) ([]sdk.Family, error) {
	h := host.New(dirs, declared)
	t.Cleanup(h.Close)
	return h.Families()
}

func score(s sdk.Family, fault string, out []float64) error {
	e := sdk.Evidence{Fits: sdk.NewFits(3), Parents: make([]float64, 3)}
	return s.(sdk.Scorer).Score(sdk.Options{"fault": fault}, e, out)
}

func TestLookup(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	path := install(t, first, "good")
	install(t, second, "good")
	t.Chdir(first)

	t.Setenv("DCBN_PLUGIN_PATH", string(os.PathListSeparator))
	if found, err := families(t, nil); len(found) > 0 || err != nil {
		t.Errorf("the working directory gave %v, %v", found, err)
	}
	_, err := families(t, nil, host.Plugin{Name: "good"})
	wantError(t, err, `plugin "good" is missing`, "DCBN_PLUGIN_PATH")
	_, err = families(t, nil, host.Plugin{Name: "gone", Path: filepath.Join(first, "gone")})
	wantError(t, err, `plugin "gone"`, "is missing")
	_, err = families(t, []string{filepath.Join(first, "typo")})
	wantError(t, err, "typo")

	t.Setenv("DCBN_PLUGIN_PATH", second)
	if found, err := families(t, []string{first}, host.Plugin{Name: "good"}); len(found) != 2 || err != nil {
		t.Errorf("one plugin in two folders gave %v, %v", found, err)
	}
	twin := install(t, second, "twin")
	_, err = families(t, []string{first})
	wantError(t, err, path, twin, `both offer the scorer "faulty"`)
}

func TestChecksum(t *testing.T) {
	t.Setenv("DCBN_PLUGIN_PATH", "")
	path := install(t, t.TempDir(), "good")
	program, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%x", sha256.Sum256(program))
	h := host.New(nil, []host.Plugin{{Name: "good", Path: path, SHA256: strings.ToUpper(want)}})
	defer h.Close()
	if sums, err := h.Checksums(); len(sums) > 0 || err != nil {
		t.Errorf("before the start: %v, %v", sums, err)
	}
	if _, err := h.Families(); err != nil {
		t.Fatal(err)
	}
	if sums, err := h.Checksums(); sums["good"] != want || err != nil {
		t.Errorf("got %v, %v; want %s", sums, err, want)
	}

	_, err = families(t, nil, host.Plugin{Name: "good", Path: path, SHA256: strings.Repeat("0", 64)})
	wantError(t, err, `plugin "good"`, want, "pinned")
	if strings.Contains(fmt.Sprint(err), "is process") {
		t.Error("the program was run")
	}
}

func TestFailedStarts(t *testing.T) {
	for behaviour, want := range map[string]string{
		"quits":       "ended before the handshake (exit status 3)",
		"silent":      "gave no handshake within 1s",
		"chatty":      `printed "hello" before the handshake`,
		"future":      "speaks version 2 of the protocol",
		"mislabelled": `"idle" says that it is a "filter"`,
	} {
		t.Run(behaviour, func(t *testing.T) {
			if behaviour == "silent" {
				t.Setenv("DCBN_PLUGIN_TIMEOUT", "1s")
			}
			h := host.Only(install(t, t.TempDir(), behaviour))
			defer h.Close()
			_, err := h.Families()
			wantError(t, err, fmt.Sprintf("plugin %q", behaviour), want, behaviour+" is process")
		})
	}
}

func TestFailedCalls(t *testing.T) {
	for _, c := range []struct {
		fault  string
		length int
		fatal  bool
		want   []string
	}{
		{"panic", 3, true, []string{"crashed in SCORER_SCORE", "panic: out of cheese", "plugin_test.go"}},
		{"exit", 3, true, []string{"crashed", "exit status 7", "scoring"}},
		{"hang", 3, true, []string{"did not answer SCORER_SCORE", "within 2s", "scoring"}},
		{"nan", 3, false, []string{"NaN as value 2 of 3"}},
		{"error", 3, false, []string{"multiple Read calls"}},
		{"none", 4, false, []string{"3 values instead of 4"}},
	} {
		t.Run(c.fault, func(t *testing.T) {
			if c.fault == "hang" {
				t.Setenv("DCBN_PLUGIN_TIMEOUT", "2s")
			}
			scorer := hosttest.Families(t, install(t, t.TempDir(), "good"))[0]
			errs := make([]error, 4)
			parallel.Each(len(errs), func(k int) { errs[k] = score(scorer, c.fault, make([]float64, c.length)) })
			for _, err := range errs {
				wantError(t, err, append(c.want, `plugin "good"`, `"faulty"`, "good is process")...)
			}
			later := score(scorer, "none", make([]float64, 3))
			if c.fatal && slices.ContainsFunc(errs, func(err error) bool { return fmt.Sprint(err) != fmt.Sprint(later) }) {
				t.Errorf("the calls gave different errors: %v, and then %v", errs, later)
			}
			if !c.fatal && later != nil {
				t.Errorf("the next call failed too: %v", later)
			}
		})
	}
}

func TestEvidenceArrivesWhole(t *testing.T) {
	scorer := hosttest.Families(t, install(t, t.TempDir(), "good"))[0].(sdk.Scorer)
	all := func(x float64) []float64 { return slices.Repeat([]float64{x}, 7) }
	e := sdk.Evidence{
		Rows: 1, EffectiveRows: 2, Candidates: 3,
		Fits: sdk.Fits{LogLik: all(4), Validation: all(5), Params: all(6)}, Parents: all(7),
	}
	got := all(0)
	if err := scorer.Score(sdk.Options{"fault": "echo"}, e, got); !slices.Equal(got, []float64{1, 2, 3, 4, 5, 6, 7}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCloseEndsCalls(t *testing.T) {
	h := host.Only(install(t, t.TempDir(), "good"))
	found, err := h.Families()
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- score(found[0], "hang", make([]float64, 3)) }()
	h.Close()
	wantError(t, <-done, "closed")
}

func TestLargeData(t *testing.T) {
	c := hosttest.Families(t, install(t, t.TempDir(), "good"))[1].(sdk.Copula)
	d := &sdk.Design{Columns: num.Columns(25, 1_000_003), Validation: 7} // 200 MB
	for j, column := range d.Columns {
		for i := range column {
			column[i] = num.Golden(i + j)
		}
	}
	l, err := sdk.Bind(c, nil, d)
	if err != nil {
		t.Fatal(err)
	}
	for j, column := range d.Columns {
		out := sdk.NewFits(1)
		if err := l.Extend(sdk.Query{Child: j}, out); err != nil || out.LogLik[0] != floats.Dot(column, d.Columns[0]) {
			t.Fatalf("column %d came through as %v, %v", j, out.LogLik, err)
		}
		if out.Validation[0] != 7 {
			t.Fatalf("7 rows of validation came through as %v", out.Validation)
		}
	}
	if err := l.Close(); err != nil {
		t.Error(err)
	}
	wantError(t, l.Extend(sdk.Query{}, sdk.NewFits(1)), "closed")

	if p, err := c.Fit(nil, d.Columns[3], nil); err != nil || !slices.Equal(p, d.Columns[3]) {
		t.Errorf("a long answer came back changed (%v)", err)
	}
	_, err = c.Fit(nil, []float64{math.Inf(1)}, nil)
	wantError(t, err, "+Inf as value 1")
}
