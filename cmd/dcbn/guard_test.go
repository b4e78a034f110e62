//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
)

// workplace is a folder with one input of each kind.
type workplace struct {
	*testing.T
	dir string
}

func newWorkplace(t *testing.T) workplace {
	w := workplace{t, t.TempDir()}
	check.File(t, w.dir, "d.csv", synth.CSV(synth.Sparse(3, 1).Sample(60, 1)))
	check.File(t, w.dir, "tags.csv", "file,kind\nd.csv,a\n")
	check.File(t, w.dir, "flag.csv", "the value of any flag that reads a file\n")
	check.File(t, w.dir, "s.hcl", "data {\n files = [\"d.csv\"]\n tags = \"tags.csv\"\n}\nmodel \"m\" {}\n")
	w.expect(0, "", "dcbn fit d.csv -o m.json && cp m.json n.json")
	return w
}

// expect runs a line of shell, and checks its status and its standard error.
func (w workplace) expect(status int, complaint, line string) string {
	w.Helper()
	var stderr bytes.Buffer
	shell := exec.Command("sh", "-c", line)
	shell.Dir = w.dir
	shell.Stderr = &stderr
	_ = shell.Run()
	if got := shell.ProcessState.ExitCode(); got != status || !strings.Contains(stderr.String(), complaint) {
		w.Errorf("%s\nexited with %d, want %d and %q\n%s", line, got, status, complaint, &stderr)
	}
	return stderr.String()
}

func (w workplace) files() map[string]string {
	files := map[string]string{}
	for _, entry := range check.Must(os.ReadDir(w.dir)) {
		files[entry.Name()] = string(check.Must(os.ReadFile(filepath.Join(w.dir, entry.Name()))))
	}
	return files
}

// fileFlags returns the flags of a command that write a file, and those that read one.
func fileFlags(cmd *cobra.Command) (written, read []string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, ok := f.Value.(*output); ok {
			written = append(written, "--"+f.Name)
		} else if strings.Contains(f.Usage, "`file`") {
			read = append(read, "--"+f.Name)
		}
	})
	return written, read
}

func TestNoOutputReplacesAnInputOrAnotherOutput(t *testing.T) {
	t.Parallel()
	// Each line is followed by its inputs. A spec names its data and their tags.
	lines := map[string][][]string{
		"fit":      {{"'d.*'", "d.csv"}, {"- < d.csv", "d.csv"}, {"--spec s.hcl", "s.hcl", "d.csv", "tags.csv"}},
		"backtest": {{"d.csv", "d.csv"}},
		"init":     {{"d.csv", "d.csv"}},
		"graph":    {{"m.json n.json", "m.json", "n.json"}},
		"classify": {{"d.csv --class a=m.json --class b=n.json", "d.csv", "m.json", "n.json"}},
		"simulate": {{"m.json d.csv --steps 1", "m.json", "d.csv"}},
	}
	usual := [][]string{{"m.json d.csv", "m.json", "d.csv"}}
	w := newWorkplace(t)
	before := w.files()
	tried := 0
	for _, cmd := range rootCommand(&app{}).Commands() {
		written, read := fileFlags(cmd)
		cases := lines[cmd.Name()]
		if cases == nil {
			cases = usual
		}
		for k, out := range written {
			refuse := func(complaint string, words ...string) {
				w.expect(2, complaint, "dcbn "+cmd.Name()+" "+strings.Join(words, " "))
				tried++
			}
			for _, line := range cases {
				for _, input := range line[1:] {
					refuse("is an input", line[0], out, "./"+input)
				}
			}
			for _, flag := range read {
				refuse("is an input", cases[0][0], flag, "flag.csv", out, "flag.csv")
			}
			for _, other := range written[:k] {
				refuse("the same place", cases[0][0], out, "z", other, "./z")
			}
		}
	}
	if tried < 50 || !maps.Equal(before, w.files()) {
		t.Errorf("after %d refusals the folder holds %v", tried, slices.Sorted(maps.Keys(w.files())))
	}
}

func TestNoOutputIsLost(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	w.expect(2, "is an input", "ln -s d.csv link.csv && dcbn fit d.csv -o link.csv")
	w.expect(2, "is an input", "dcbn impute m.json d.csv >> d.csv")
	w.expect(2, "the same place", "dcbn forecast m.json d.csv --paths p.csv > p.csv")
	w.expect(2, "the same place", "dcbn forecast m.json d.csv --paths -")
	w.expect(0, "", "dcbn forecast m.json d.csv --samples 10 --paths /dev/null -o /dev/null")
	w.expect(0, "", "echo kept > log && dcbn graph m.json -o /dev/stdout >> log && grep -q kept log")
	w.expect(1, "there is no folder", "dcbn fit d.csv -o none/m.json")
	w.expect(1, "read-only", "chmod 400 n.json && dcbn fit d.csv -o n.json")
	w.expect(2, "is an input", "dcbn spectrum d.csv --out s && dcbn spectrum s/spectra.csv --out s")
	if _, err := os.Stat("/dev/full"); err == nil {
		for _, line := range []string{"score m.json d.csv", "graph m.json", "inspect d.csv", "version", "--help"} {
			w.expect(1, "no space left", "dcbn "+line+" > /dev/full")
		}
	}
	w.expect(0, "", "chmod 600 m.json && dcbn fit d.csv -o m.json")
	if mode := check.Must(os.Stat(filepath.Join(w.dir, "m.json"))).Mode(); mode != 0o600 {
		t.Errorf("the replaced model has the mode %v", mode)
	}
}

func TestAHangUpLeavesNoFile(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	before := w.files()
	cmd := exec.Command("dcbn", "simulate", "m.json", "--steps", "5000000", "--jobs", "1", "-o", "long.csv")
	cmd.Dir = w.dir
	check.NoError(t, cmd.Start())
	for start := time.Now(); len(check.Must(os.ReadDir(w.dir))) == len(before) && time.Since(start) < time.Minute; {
		time.Sleep(2 * time.Millisecond)
	}
	check.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	check.Error(t, cmd.Wait(), "exit status 1")
	if !maps.Equal(before, w.files()) {
		t.Errorf("the folder holds %v", slices.Sorted(maps.Keys(w.files())))
	}
}

func TestMessagesForPrograms(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	stderr := w.expect(2, "", "export DCBN_MESSAGES=json; dcbn fit d.csv -o m.json; dcbn report m.json d.csv; dcbn fit -x")
	var kinds []string
	for line := range strings.Lines(stderr) {
		var m message
		check.NoError(t, json.Unmarshal([]byte(line), &m))
		if m.Kind != "progress" {
			kinds = append(kinds, m.Kind)
		}
	}
	if !slices.Equal(slices.Compact(kinds), []string{"note", "warning", "error"}) {
		t.Error(stderr)
	}
}

// Printing past stdout would hide a failed write, and past message would break the lines of JSON.
func TestCommandsPrintThroughTheirOutputs(t *testing.T) {
	direct := regexp.MustCompile(`fmt\.Print|fmt\.Fprint\w*\(os\.Std`)
	for _, name := range check.Must(fs.Glob(os.DirFS("."), "*.go")) {
		if name != "messages.go" && !strings.HasSuffix(name, "_test.go") && direct.Match(check.Must(os.ReadFile(name))) {
			t.Errorf("%s prints directly; use printf, note or warn", name)
		}
	}
}
