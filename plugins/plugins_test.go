package plugins

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
	"github.com/dcbn/dcbn/sdk/vine"
)

func TestArchimedean(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "./dcbn-plugin-archimedean").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	testCopulas(t, filepath.Join(dir, "dcbn-plugin-archimedean"))
	t.Run("a later spec", func(t *testing.T) { testLaterSpec(t, dir) })
}

// testLaterSpec wants a model to keep its plugin when the library reads a spec with another.
func testLaterSpec(t *testing.T, dir string) {
	t.Setenv("DCBN_PLUGIN_PATH", "")
	check.Must(exec.Command("go", "build", "-o", dir, "./dcbn-plugin-ebic").Output())
	weather := check.Must(filepath.Abs("../specs/seattle-weather.csv"))
	library := dcbn.Open(nil)
	defer library.Close()
	declare := func(name string) {
		text := fmt.Sprintf("plugin %q { path = \"./dcbn-plugin-%[1]s\" }\ndata { files = [%q] }\n", name, weather)
		check.Must(library.ReadSpec(check.File(t, dir, name+".hcl", text), nil))
	}
	declare("archimedean")
	clayton := check.Must(library.Registry.Find(sdk.KindCopula, "clayton")).(sdk.Copula)
	density := func() error {
		return clayton.LogDensity(vine.Params(0, []float64{2}), []float64{0}, [][]float64{{0}}, []float64{0})
	}
	declare("ebic")
	check.NoError(t, density())
	check.Must(library.Registry.Find(sdk.KindCopula, "frank"))
	check.Must(library.Registry.Find(sdk.KindScorer, "ebic"))
	if plugins := check.Must(library.Software()).Plugins; len(plugins) != 2 {
		t.Errorf("the checksums are %v", plugins)
	}
	library.Close()
	check.Error(t, density(), "closed")
}

func TestBB1(t *testing.T) {
	hosttest.NeedPython(t)
	t.Setenv("PYTHONPATH", filepath.Join("..", "sdk", "python"))
	testCopulas(t, "dcbn-plugin-bb1/dcbn-plugin-bb1")
}

// testCopulas runs the conformance checks, and compares each family with the
// values of testdata/reference.py.
func testCopulas(t *testing.T, path string) {
	references := append(readCSV(t, "testdata/vinecopulib.csv"), readCSV(t, "testdata/exact.csv")...)
	for _, family := range hosttest.Families(t, path) {
		t.Run(family.Info().Name, func(t *testing.T) {
			if err := sdktest.Check(family); err != nil {
				t.Error(err)
			}
			count, worst := 0, 0.0
			for _, row := range references {
				if row[0] == family.Info().Name {
					count = count + 1
					worst = max(worst, compare(t, family.(sdk.Copula), row))
				}
			}
			if count == 0 {
				t.Error("there are no reference values")
			}
			t.Logf("%d points, largest error of the log density %.2g", count, worst)
		})
	}
}

// compare returns the error of the log density.
func compare(t *testing.T, c sdk.Copula, row []string) float64 {
	var x []float64
	for field := range strings.FieldsSeq(strings.Join(row[1:], " ")) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		x = append(x, value)
	}
	p, x := vine.Params(int(x[0]), x[1:len(x)-4]), x[len(x)-4:]
	child := x[:1]
	parents := [][]float64{x[1:2]}
	logDensity := make([]float64, 1)
	w := make([]float64, 1)
	if err := c.LogDensity(p, child, parents, logDensity); err != nil {
		t.Fatal(err)
	}
	if err := c.Normalize(p, child, parents, w); err != nil {
		t.Fatal(err)
	}
	miss := math.Abs(logDensity[0] - x[2])
	if !(miss < 1e-9) {
		t.Errorf("%v: the log density is %v", row, logDensity[0])
	}
	if want := sdk.LogScore(x[3]); !(math.Abs(w[0]-want) < 1e-8) {
		t.Errorf("%v: the innovation is %v, want %v", row, w[0], want)
	}
	return miss
}

func readCSV(t *testing.T, path string) [][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
