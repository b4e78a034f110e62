package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/table"
)

func TestResultsAreFinite(t *testing.T) {
	for _, c := range []struct {
		command string
		x       float64
		passes  bool
	}{{"forecast", math.NaN(), false}, {"score", math.NaN(), true}, {"score", math.Inf(1), false}} {
		out := addTableOutput(&cobra.Command{Use: c.command})
		check.NoError(t, out.Set(filepath.Join(t.TempDir(), "out.csv")))
		err := out.table(table.New(table.Of("x", []float64{1, c.x})))
		if _, absent := os.Stat(out.path); (err == nil) != c.passes || (absent == nil) != c.passes {
			t.Errorf("%s of %v: got %v, and the file's %v", c.command, c.x, err, absent)
		}
	}
}

// Whichever goes first, the model ends with the later rows: the other is refused, or is followed on from.
func TestNoUpdateIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	rows := []string{"date,a\n"}
	for day := 1; day <= 31; day++ {
		rows = append(rows, fmt.Sprintf("2024-01-%02d,%.2f\n", day, math.Sin(float64(day*day))))
	}
	for _, days := range []int{29, 30, 31} {
		check.File(t, ".", fmt.Sprint(days, ".csv"), strings.Join(rows[:1+days], ""))
	}
	check.NoError(t, exec.Command("dcbn", "fit", "29.csv", "--plain", "-o", "first.json").Run())
	for range 10 {
		check.File(t, ".", "m.json", string(check.Must(os.ReadFile("first.json"))))
		var updates sync.WaitGroup
		for _, file := range []string{"31.csv", "30.csv"} {
			updates.Go(func() { _ = exec.Command("dcbn", "update", "m.json", file).Run() })
		}
		updates.Wait()
		if !strings.Contains(string(check.Must(os.ReadFile("m.json"))), `"time":"2024-01-31"`) {
			t.Fatal("the later update was lost")
		}
	}
	if left := check.Must(filepath.Glob(".*")); left != nil {
		t.Errorf("%q were left", left)
	}
}
