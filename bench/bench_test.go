package bench

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/shareddata"
	"github.com/dcbn/dcbn/internal/task"
	"github.com/dcbn/dcbn/sdk"
)

// eachSize runs f on a small set, a large one, and one with ten times its rows.
// They are skewed and heavy-tailed, and have the size of daily returns.
func eachSize(b *testing.B, f func(b *testing.B, set *dataset.Set)) {
	for _, size := range [][2]int{{6, 2000}, {24, 10000}, {24, 100000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			set := synth.Distort(synth.Sparse(size[0], 7).Sample(size[1], 7))
			for _, column := range set.Columns {
				for i, x := range column {
					column[i] = float64(int((x-1)*1e5)) / 1e7
				}
			}
			f(b, set)
		})
	}
}

func measure(b *testing.B, name string, f func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			check.NoError(b, f())
		}
	})
}

func build(b *testing.B) (dir string) {
	dir = b.TempDir()
	check.Must(exec.Command("go", "build", "-o", dir, "../cmd/dcbn", "../plugins/...").Output())
	return dir
}

func BenchmarkCommand(b *testing.B) {
	program := filepath.Join(build(b), "dcbn")
	eachSize(b, func(b *testing.B, set *dataset.Set) {
		dir := b.TempDir()
		check.File(b, dir, "d.csv", synth.CSV(set))
		check.File(b, dir, "gaps.csv", synth.CSV(synth.Hide(set, 0.05, 1)))
		check.File(b, dir, "dcbn.hcl", "data { files = [\"d.csv\"] }\nmodel \"m\" {}\nbaseline \"dbn\" {}\n")
		for _, line := range []string{
			"--help", "inspect d.csv", "validate", "fit d.csv -o m.json", "fit gaps.csv -o g.json",
			"fit d.csv --bootstrap 20 -o b.json", "fit d.csv --auto -o a.json",
			"graph m.json", "score m.json d.csv", "score m.json gaps.csv", "score m.json d.csv --per-row rows.csv",
			"report m.json d.csv",
			fmt.Sprintf("simulate m.json --steps %d", set.Rows()), "forecast m.json d.csv --horizon 20",
			"forecast a.json d.csv --horizon 20 --given v0001@2=0.05",
			"impute m.json gaps.csv", "classify d.csv --class a=m.json --class b=g.json",
			"risk m.json d.csv --returns log --horizon 10",
			fmt.Sprintf("backtest d.csv --returns log --window %d", set.Rows()-200), "spectrum d.csv", "run",
		} {
			measure(b, strings.NewReplacer(fmt.Sprint(set.Rows()), "N", fmt.Sprint(set.Rows()-200), "N-200").Replace(line),
				func() error {
					cmd := exec.Command(program, strings.Fields(line)...)
					cmd.Dir = dir
					return cmp.Or(os.RemoveAll(filepath.Join(dir, "results")), cmd.Run())
				})
		}
	})
}

func BenchmarkAPI(b *testing.B) {
	eachSize(b, func(b *testing.B, set *dataset.Set) {
		ctx, library := b.Context(), dcbn.Open(nil)
		m := check.Must(dcbn.Fit(ctx, set, dcbn.Config{}))
		gappy := synth.Hide(set, 0.05, 1)
		measure(b, "fit", func() error { return second(dcbn.Fit(ctx, set, dcbn.Config{})) })
		measure(b, "fit tmvg", func() error { return second(dcbn.Fit(ctx, set, library.Baselines["tmvg"])) })
		measure(b, "score", func() error { return second(m.Score(ctx, set)) })
		measure(b, "simulate", func() error {
			return query.Simulate(ctx, m, query.Simulation{Steps: set.Rows(), Sequences: 1}, func(query.Block) error {
				return nil
			})
		})
		measure(b, "forecast", func() error {
			return second(query.Forecast(ctx, m, check.Must(m.History(set, 0)), query.Question{Horizon: 20}))
		})
		measure(b, "impute", func() error { return second(query.Impute(ctx, m, gappy, query.Imputation{})) })
		measure(b, "spectrum", func() error {
			return second(library.Spectrum(ctx, set, dcbn.Config{}, stability.Bootstrap{}))
		})
		dir := b.TempDir()
		check.File(b, dir, "d.csv", synth.CSV(set))
		results := check.Must(dcbn.Run(ctx, check.File(b, dir, "s.hcl", "data { files = [\"d.csv\"] }\nmodel \"m\" {}"), dir))
		measure(b, "report", func() error { return report.Results(io.Discard, results) })
	})
}

func second[T any](_ T, err error) error { return err }

// BenchmarkFamily fits and scores the default model with one family changed.
func BenchmarkFamily(b *testing.B) {
	library := dcbn.Open([]string{build(b)})
	defer library.Close()
	families := check.Must(library.Registry.All())
	eachSize(b, func(b *testing.B, set *dataset.Set) {
		for _, family := range families {
			info := family.Info()
			choice := dcbn.Choice{Name: info.Name}
			config := map[sdk.Kind]dcbn.Config{
				sdk.KindMarginal: {Marginals: dcbn.Marginal(info.Name)}, sdk.KindCopula: {Copulas: []dcbn.Choice{choice}},
				sdk.KindFilter:  {Filters: []dcbn.Choice{choice}},
				sdk.KindProcess: {Process: choice}, sdk.KindScorer: {Scorer: choice}, sdk.KindSearch: {Search: choice},
			}[info.Kind]
			measure(b, string(info.Kind)+" "+info.Name, func() error {
				m, err := library.Fit(b.Context(), set, config)
				if err != nil {
					return err
				}
				return second(m.Score(b.Context(), set))
			})
		}
	})
}

// formats write a set. With DCBN_BENCH_FILES set, the files stay in that folder for the peers.
var formats = map[string]func(io.Writer, *dataset.Set) error{
	"csv": func(w io.Writer, set *dataset.Set) error { return set.WriteCSV(w) },
	"csv.gz": func(w io.Writer, set *dataset.Set) error {
		z := gzip.NewWriter(w)
		return cmp.Or(set.WriteCSV(z), z.Close())
	},
	"npy": func(w io.Writer, set *dataset.Set) error {
		x := mat.NewDense(set.Rows(), len(set.Names), nil)
		for j, column := range set.Columns {
			x.SetCol(j, column)
		}
		return npyio.Write(w, x)
	},
	"parquet": func(w io.Writer, set *dataset.Set) error {
		fields, rows := parquet.Group{}, make([]parquet.Row, set.Rows())
		for j, name := range set.Names {
			fields[name] = parquet.Leaf(parquet.DoubleType)
			for i, x := range set.Columns[j] {
				rows[i] = append(rows[i], parquet.DoubleValue(x).Level(0, 0, j))
			}
		}
		p := parquet.NewWriter(w, parquet.NewSchema("set", fields), parquet.Compression(&parquet.Snappy))
		return cmp.Or(second(p.WriteRows(rows)), p.Close())
	},
	"xlsx": func(w io.Writer, set *dataset.Set) error {
		book := excelize.NewFile()
		sheet := check.Must(book.NewStreamWriter("Sheet1"))
		for i := range set.Rows() + 1 {
			row := make([]any, len(set.Names))
			for j := range row {
				row[j] = set.Names[j]
				if i > 0 {
					row[j] = set.Columns[j][i-1]
				}
			}
			if err := sheet.SetRow(fmt.Sprint("A", i+1), row); err != nil {
				return err
			}
		}
		return cmp.Or(sheet.Flush(), book.Write(w), book.Close())
	},
}

func BenchmarkFormat(b *testing.B) {
	eachSize(b, func(b *testing.B, set *dataset.Set) {
		for _, format := range slices.Sorted(maps.Keys(formats)) {
			var data bytes.Buffer
			check.NoError(b, formats[format](&data, set))
			path := check.File(b, cmp.Or(os.Getenv("DCBN_BENCH_FILES"), b.TempDir()),
				fmt.Sprintf("%dx%d.%s", len(set.Names), set.Rows(), format), data.String())
			measure(b, format, func() error { return second(dcbn.Read(path)) })
		}
	})
	for _, name := range []string{"messy/Subject00_2.edf", "neural/native/zf_20170215-f3.mat"} {
		path := shareddata.Path(b, name)
		measure(b, filepath.Base(name), func() error { return second(dcbn.Read(path)) })
	}
}

// BenchmarkTinyTasks gives the overhead of 10,000 tasks: their keys, the check for
// a result, the result's file, and reading it back.
func BenchmarkTinyTasks(b *testing.B) {
	for b.Loop() {
		store := check.Must(task.Open(b.TempDir()))
		tasks := make([]task.Task, 10000)
		for k := range tasks {
			tasks[k] = task.Task{Key: task.Key(k), Run: func(context.Context) (any, error) { return num.Golden(k), nil }}
		}
		check.NoError(b, task.Local{}.Execute(b.Context(), store, store.Missing(tasks)))
		for _, t := range tasks {
			check.NoError(b, store.Get(t.Key, new(float64)))
		}
	}
}
