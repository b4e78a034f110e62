package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/dcbn/dcbn/internal/check"
)

func sample() *Table {
	return New(
		Of("z", []string{"=a", "b\x1b"}),
		Of("x", []float64{math.Pi, math.NaN()}),
		Of("x", []int{1, -20}),
		Of("on", []bool{true, false}),
		Of("day", []string{"1970-01-02", "1969-12-31"}).AsTime(),
		Of("zoned", []string{"1970-01-01T01:00:00.5+01:00", "1970-01-01T00:00:01Z"}).AsTime(),
		Of("count", []string{"1", "1.5"}).AsTime(),
	)
}

func TestParquetKeepsOrderTypesAndValues(t *testing.T) {
	var b bytes.Buffer
	check.NoError(t, sample().WriteParquet(&b))
	file := check.Must(parquet.OpenFile(bytes.NewReader(b.Bytes()), int64(b.Len())))
	var fields []string
	for _, f := range file.Schema().Fields() {
		fields = append(fields, f.Name()+" "+f.Type().String())
	}
	want := []string{"z STRING", "x DOUBLE", "x.1 INT(64,true)", "on BOOLEAN",
		"day TIMESTAMP(isAdjustedToUTC=false,unit=MICROS)", "zoned TIMESTAMP(isAdjustedToUTC=true,unit=MICROS)",
		"count DOUBLE"}
	if !slices.Equal(fields, want) {
		t.Errorf("the fields are %q", fields)
	}
	rows := make([]parquet.Row, 3)
	n, _ := file.RowGroups()[0].Rows().ReadRows(rows)
	got := fmt.Sprintf("%s", rows[1])
	if n != 2 || rows[0][1].Double() != math.Pi || rows[0][5].Int64() != 500000 ||
		got != "[b\x1b <null> -20 false -86400000000 1000000 1.5]" {
		t.Errorf("%d rows: %v, %q", n, rows[0], got)
	}
}

func TestAStreamSpansRowGroups(t *testing.T) {
	const blocks, rows = 5, groupCells/4 + 1
	block := New(Repeat("on", rows, true))
	var b bytes.Buffer
	check.NoError(t, Stream(func(emit func(*Table) error) error {
		for range blocks {
			check.NoError(t, emit(block))
		}
		return nil
	}).WriteParquet(&b))
	file := check.Must(parquet.OpenFile(bytes.NewReader(b.Bytes()), int64(b.Len())))
	if file.NumRows() != blocks*rows || len(file.RowGroups()) != 2 {
		t.Errorf("%d rows in %d groups", file.NumRows(), len(file.RowGroups()))
	}
}

func TestGatheringCopiesBlocks(t *testing.T) {
	reused := []int{0}
	all := check.Must(Stream(func(emit func(*Table) error) error {
		for reused[0] = range 3 {
			check.NoError(t, emit(New(Of("k", reused))))
		}
		return nil
	}).Table())
	if !slices.Equal(all.Ints("k"), []int{0, 1, 2}) || all.Floats("k") != nil {
		t.Error(all)
	}
	if got := sample().Times("zoned")[0]; !got.Equal(time.UnixMilli(500)) || got.Hour() != 1 {
		t.Error(got)
	}
}

func TestTextIsAlignedAndShort(t *testing.T) {
	got := New(Of("name", []string{"a\x1b", "long", "c", "d", "e"}),
		Of("x", []float64{math.Pi, -1234.5678, 0.00123456, 1e-9, 3}), Repeat("none", 5, math.NaN())).String()
	want := `name         x
a�       3.142
long  -1234.57
c     0.001235
d     1.00e-09
e            3`
	if got != want {
		t.Errorf("got\n%s", got)
	}
	endless := Stream(func(emit func(*Table) error) error {
		for emit(sample()) == nil {
		}
		return emit(sample())
	})
	var b strings.Builder
	check.NoError(t, endless.WriteText(&b))
	if !strings.Contains(b.String(), "the first 2000 rows") {
		t.Error("a table that was cut does not say so")
	}
}
