package host_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
)

// TestMain lets this binary be a plugin, whose file name says how it behaves,
// or a host that waits to be killed.
func TestMain(m *testing.M) {
	if hosttest.IsPlugin() {
		serve(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(os.Args[0]), host.Prefix), ".exe"))
		return
	}
	if path := os.Getenv("HOST_OF"); path != "" {
		_, err := host.Only(path).Families()
		fmt.Println(err)
		os.Exit(wait())
	}
	m.Run()
}

func wait() int { time.Sleep(time.Minute); return 1 }

func serve(behaviour string) {
	fmt.Fprintf(os.Stderr, "%s is process %d\n", behaviour, os.Getpid())
	switch behaviour {
	case "quits":
		os.Exit(3)
	case "silent":
		os.Exit(wait())
	case "chatty":
		fmt.Println("hello")
	case "future":
		fmt.Println("1|2|unix|none|grpc")
		os.Exit(wait())
	case "filters":
		plugin.Serve(clocked{}, plain{})
	case "mislabelled":
		plugin.Serve(described{Kind: sdk.KindFilter, Name: "idle"})
	}
	plugin.Serve(faulty{}, summing{})
}

// install puts this binary in dir as a plugin.
func install(t *testing.T, dir, behaviour string) string {
	t.Helper()
	path := filepath.Join(dir, host.Prefix+behaviour)
	self, err := os.Executable()
	if runtime.GOOS == "windows" {
		path += ".exe"
		err = errors.Join(err, os.Link(self, path))
	} else {
		err = errors.Join(err, os.Symlink(self, path))
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

type described sdk.Info

func (d described) Info() sdk.Info { return sdk.Info(d) }

// faulty is a scorer that fails in the way that its option says.
type faulty struct{}

func (faulty) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindScorer, Name: "faulty", Options: []sdk.Option{{Name: "fault", Default: "none"}}}
}

func (faulty) Score(o sdk.Options, e sdk.Evidence, out []float64) error {
	fmt.Fprintln(os.Stderr, "scoring")
	copy(out, e.LogLik)
	switch o.Text("fault") {
	case "panic":
		panic("out of cheese")
	case "exit":
		os.Exit(7)
	case "hang":
		wait()
	case "nan":
		out[1] = math.NaN()
	case "echo":
		copy(out, []float64{e.Rows, e.EffectiveRows, e.Candidates, e.LogLik[0], e.Validation[0], e.Params[0], e.Parents[0]})
	case "error":
		return io.ErrNoProgress
	}
	return nil
}

// summing is a copula whose likelihood is a checksum of a column, and whose
// parameters are the child.
type summing struct {
	sdk.Copula
	design *sdk.Design
}

func (summing) Info() sdk.Info { return sdk.Info{Kind: sdk.KindCopula, Name: "summing"} }

func (summing) Fit(_ sdk.Options, child []float64, _ [][]float64) (sdk.Params, error) {
	return child, nil
}

func (summing) Bind(_ sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	return summing{design: d}, nil
}

func (summing) Close() error { return nil }

func (s summing) Extend(q sdk.Query, out sdk.Fits) error {
	out.LogLik[0] = floats.Dot(s.design.Columns[q.Child], s.design.Columns[0])
	out.Validation[0] = float64(s.design.Validation)
	return nil
}
