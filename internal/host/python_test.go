package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func installPython(t *testing.T) string {
	hosttest.NeedPython(t)
	t.Setenv("PYTHONPATH", filepath.Join("..", "..", "sdk", "python"))
	path := filepath.Join(t.TempDir(), "dcbn-plugin-snake")
	const script = `#!/usr/bin/env python3
import os, sys
from dcbn_plugin import Marginal, serve

class Echo(Marginal):
    name = summary = "echo"
    def fit(self, options, x): return 1 / 0
    def log_density(self, params, x): return x[1:]
    def normalize(self, params, x): return x

print("snake is process", os.getpid(), file=sys.stderr)
serve(Echo())
`
	if err := os.WriteFile(path, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPython(t *testing.T) {
	m := hosttest.Families(t, installPython(t))[0].(sdk.Marginal)
	x, z := make([]float64, 1_000_003), make([]float64, 1_000_003)
	for i := range x {
		x[i] = num.Golden(i)
	}
	if err := m.Normalize(nil, x, z); err != nil || !slices.Equal(x, z) {
		t.Errorf("a long column came back changed (%v)", err)
	}
	_, err := m.Fit(nil, x[:5])
	wantError(t, err, `plugin "snake"`, "ZeroDivisionError", "in fit")
	wantError(t, m.LogDensity(nil, x[:5], z[:5]), `plugin "snake"`, "4 values instead of 5", "snake is process")
}
