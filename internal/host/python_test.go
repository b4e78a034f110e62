package host_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/host"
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
import numpy as np
from dcbn_plugin import *

class Echo(Marginal):
    name = summary = "echo"
    def fit(self, options, x): return 1 / 0
    def log_density(self, params, x): return x[1:]
    def normalize(self, params, x): return x

class Normal(Echo):
    name = "normal"
    def normalize(self, params, x):
        return [log_tail, log_score, lambda z: tails(z)[0], lambda z: score(*tails(z))][int(params[0])](x)

class Clocked(Adapter):
    name = summary = "clocked"
    def adapt(self, options, t):
        last, known = t.sequences[-1], t.known[-1]
        params = [last[1, 0], known.steps[1], known.exogenous[1, 0], t.supports[1].low, t.tied[1], t.cycles["daily"]]
        return Adapted(np.arange(1, len(t.names)), params, {t.names[1] + " follows " + t.exogenous[0]: [1]})
    def start(self, params): return [0]
    def predict(self, params, states, known): return states + known.steps[:, None] * known.exogenous, 1
    def update(self, params, states, x, known): return x

print("snake is process", os.getpid(), file=sys.stderr)
serve(Echo(), Normal(), Clocked())
`
	if err := os.WriteFile(path, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPython(t *testing.T) {
	found := hosttest.Families(t, installPython(t))
	t.Run("calls", func(t *testing.T) { testCalls(t, found[0].(sdk.Marginal)) })
	t.Run("normal", func(t *testing.T) { testNormal(t, found[1].(sdk.Marginal)) })
	t.Run("adapter", func(t *testing.T) { testAdapter(t, found[2].(sdk.Filter)) })
	t.Run("health", func(t *testing.T) {
		health := grpc_health_v1.NewHealthClient(host.Connection(found[0]))
		answer, err := health.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: "plugin"})
		if answer.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("got %v, %v", answer, err)
		}
		_, err = health.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: "other"})
		wantError(t, err, "NotFound")
	})
}

// testNormal holds the Python SDK's normal distribution to the Go SDK's, which is computed in another way.
func testNormal(t *testing.T, m sdk.Marginal) {
	z := append(floats.Span(make([]float64, 2001), -40, 37), -1e3, -1e5, -1e50)
	logs, tails := make([]float64, len(z)), make([]float64, len(z))
	for i := range z {
		logs[i] = sdk.LogTail(z[i])
		tails[i], _ = sdk.Tails(z[i])
	}
	inner := z[100:2000] // where neither tail underflows
	for k, c := range [][2][]float64{{z, logs}, {logs, z}, {inner, tails[100:2000]}, {inner, inner}} {
		got := make([]float64, len(c[0]))
		check.NoError(t, m.Normalize(sdk.Params{float64(k)}, c[0], got))
		for i, want := range c[1] {
			if !(math.Abs(got[i]/want-1) < 1e-11) {
				t.Fatalf("function %d at %v is %v, want %v", k, c[0][i], got[i], want)
			}
		}
	}
}

func testCalls(t *testing.T, m sdk.Marginal) {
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

	// More callers than streams, whose failures must leave no answer behind for the next.
	var callers sync.WaitGroup
	for k := range 20 {
		callers.Go(func() {
			out := []float64{0}
			wantError(t, m.LogDensity(nil, x[:1], out), "0 values instead of 1")
			if err := m.Normalize(nil, x[k:k+1], out); err != nil || out[0] != x[k] {
				t.Errorf("caller %d got %v, %v", k, out, err)
			}
		})
	}
	callers.Wait()
}
