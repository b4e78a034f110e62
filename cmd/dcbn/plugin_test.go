package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

// TestShippedPlugins uses the plugins under plugins/ as their documentation says.
func TestShippedPlugins(t *testing.T) {
	check.Slow(t)
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "../../plugins/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("DCBN_PLUGIN_PATH", dir)
	expect := func(succeeds bool, pattern string, args ...string) []string {
		t.Helper()
		out, err := exec.Command("dcbn", args...).CombinedOutput()
		match := regexp.MustCompile(pattern).FindStringSubmatch(string(out))
		if (err == nil) != succeeds || match == nil {
			t.Fatalf("dcbn %s: %v; want %s in\n%s", strings.Join(args, " "), err, pattern, out)
		}
		return match
	}
	const weather = "../../specs/seattle-weather.csv"
	model := filepath.Join(dir, "model.json")
	spec := filepath.Join(dir, "spec.hcl")

	expect(true, `(?m)^mixed +-\d`, "run", "../../specs/plugins.hcl", "--out", filepath.Join(dir, "results"))
	expect(true, `pareto_tails.*clayton`, "fit", weather, "-o", model, "--copula", "clayton", "--marginal", "pareto_tails")
	expect(true, `"bits_per_step": -\d+\.\d`, "score", model, weather, "--json")
	sum := expect(true, `ok +scorer ebic\nsha256 = "(\w{64})"`, "plugin", "check",
		filepath.Join(dir, "dcbn-plugin-ebic"))[1]

	fitSpec := func(succeeds bool, pattern, sum, gamma string) {
		t.Helper()
		text := "plugin \"ebic\" { sha256 = \"" + sum + "\" }\nmodel \"m\" {\n  scorer \"ebic\" { gamma = " +
			gamma + " }\n}\ndata { files = [\"unread.csv\"] }\n"
		if err := os.WriteFile(spec, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		expect(succeeds, pattern, "fit", weather, "--spec", spec, "-o", filepath.Join(dir, "other.json"))
	}
	fitSpec(true, `Fitted`, sum, "1")
	fitSpec(false, `not the pinned`, strings.Repeat("0", 64), "1")
	fitSpec(false, `(?s)spec.hcl(:| line )3.*gamma must be between 0 and 1`, sum, "2")

	t.Setenv("DCBN_PLUGIN_PATH", "")
	expect(false, `"pareto_tails".*DCBN_PLUGIN_PATH`, "score", model, weather)
}
