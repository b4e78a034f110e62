package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/shareddata"
)

// TestSpecsOnTheEvaluationData validates each example that reads those data, and
// runs the ones that no other test does and that are quick.
func TestSpecsOnTheEvaluationData(t *testing.T) {
	check.Slow(t)
	data := "data=" + shareddata.Path(t, ".")
	dcbn := func(want string, args ...string) {
		t.Helper()
		if out, err := exec.Command("dcbn", args...).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("dcbn %v: %v; want %q in\n%s", args, err, want, out)
		}
	}
	for _, name := range []string{"dow", "dow-auto", "emg", "emg-auto", "emg-classify", "neural", "spectral"} {
		dcbn("is valid", "validate", "../../specs/"+name+".hcl", "--var", data)
	}
	dcbn("", append([]string{"fmt", "--check"}, check.Must(filepath.Glob("../../specs/*.hcl"))...)...)
	dcbn("\nauto     124.", "run", "../../specs/dow-auto.hcl", "--var", data, "--out", t.TempDir())
	dcbn("\nspectral on normal scores", "run", "../../specs/spectral.hcl", "--var", data, "--out", t.TempDir())
	out := t.TempDir()
	dcbn("21 series", "spectrum", shareddata.Path(t, "messy/Subject00_2.edf"), "--band", "1,40", "--out", out)
	dcbn(`"max": 249.`, "inspect", filepath.Join(out, "spectra.csv"), "--columns", "frequency", "--time", "none", "--json")
}
