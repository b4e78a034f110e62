//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// study is a spec of 30 tasks in a folder with an awkward name.
type study struct {
	*testing.T
	dir string
}

func newStudy(t *testing.T, copula string) study {
	s := study{t, filepath.Join(t.TempDir(), `it's a "study" $HOME %j`)}
	for k := range 12 {
		check.File(t, s.dir, fmt.Sprintf("data/a%d/s%d.csv", k/4, k%4),
			synth.CSV(synth.Distort(synth.Sparse(5, uint64(k/4)).Sample(2000, uint64(k)))))
	}
	check.File(t, s.dir, "dcbn.hcl", `data { files = ["data/{action}/{subject}.csv"] }
model "m" {
  copula "`+copula+`" {}
}
baseline "dbn" {}
evaluate "leave_out" {
  tag = "subject"
  per = "action"
}
`)
	return s
}

func (s study) command(args ...string) *exec.Cmd {
	cmd := exec.Command("dcbn", args...)
	cmd.Dir = s.dir
	return cmd
}

func (s study) run(args ...string) string {
	s.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("dcbn %v: %v\n%s", args, err, out)
	}
	return string(out)
}

var timings = regexp.MustCompile(`"seconds": [^,\n]*`)

// results describes an output folder, but for its timings.
func (s study) results(out string) string {
	all := timings.ReplaceAllString(string(check.Must(os.ReadFile(filepath.Join(s.dir, out, "results.json")))), "")
	models := os.DirFS(filepath.Join(s.dir, out, "models"))
	for _, name := range check.Must(fs.Glob(models, "*/*.json")) {
		all += fmt.Sprintf("%s %x\n", name, sha256.Sum256(check.Must(fs.ReadFile(models, name))))
	}
	return all
}

func (s study) expectSame(out, reference string) {
	s.Helper()
	if s.results(out) != s.results(reference) {
		s.Errorf("the results in %q differ from those in %q", out, reference)
	}
}

// await polls until the condition holds.
func (s study) await(what string, condition func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("waited in vain for " + what)
		}
	}
}

func (s study) stored(out string) int {
	entries, _ := os.ReadDir(filepath.Join(s.dir, out, ".dcbn", "tasks"))
	return len(entries)
}

func TestARunSurvivesBeingKilled(t *testing.T) {
	check.Slow(t)
	s, random := newStudy(t, "student"), num.Random(1, 0)
	began := time.Now()
	s.run("run", "--jobs", "1", "--out", "whole")
	whole := time.Since(began)
	for range 20 {
		cmd := s.command("run", "--jobs", "2", "--out", "killed")
		check.NoError(t, cmd.Start())
		time.Sleep(time.Duration(random.Float64() * float64(whole) / 6))
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished
	}
	s.run("run", "--out", "killed")
	s.expectSame("killed", "whole")
	if out := s.run("run", "--out", "killed"); !strings.Contains(out, "Ran 0 of 30 tasks") {
		t.Errorf("a rerun did some work:\n%s", out)
	}

	cmd := s.command("run", "--jobs", "1", "--out", "stopped")
	check.NoError(t, cmd.Start())
	s.await("a first result", func() bool { return s.stored("stopped") > 0 })
	check.NoError(t, cmd.Process.Signal(os.Interrupt))
	check.Error(t, cmd.Wait(), "exit status 1")
	if out := s.run("status", "stopped"); !strings.Contains(out, "not yet merged") {
		t.Errorf("the status after Ctrl-C is:\n%s", out)
	}
}

func TestARunSurvivesAFullDisk(t *testing.T) {
	s := newStudy(t, "gaussian")
	s.run("run", "--out", "whole")
	disk := filepath.Dir(check.File(t, s.dir, "disk/hidden", ""))
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=40k"); err != nil {
		t.Skip("no small file system can be mounted: ", err)
	}
	defer syscall.Unmount(disk, syscall.MNT_DETACH) //nolint:errcheck // the folder's removal would report it
	for size := 40; size < 1000; size *= 2 {
		check.NoError(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT, fmt.Sprintf("size=%dk", size)))
		if out, err := s.command("run", "--out", "disk").CombinedOutput(); size == 40 && err == nil ||
			err != nil && !strings.Contains(string(out), "no space left") {
			t.Fatalf("with %d KB: %v\n%s", size, err, out)
		}
	}
	check.NoError(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT, "size=16m"))
	s.run("run", "--out", "disk")
	s.expectSame("disk", "whole")
}

func TestSlurm(t *testing.T) {
	if os.Getenv("DCBN_TEST_SLURM") == "" {
		t.Skip("run it inside .ci/slurm")
	}
	s := newStudy(t, "clayton")
	plugins := filepath.Join(s.dir, "plug ins")
	check.Must(exec.Command("go", "build", "-o", plugins+"/", "../../plugins/dcbn-plugin-archimedean").Output())
	t.Setenv("DCBN_PLUGIN_PATH", plugins)
	s.run("run", "--jobs", "1", "--out", "one")
	s.run("run", "--jobs", "2", "--out", "two")
	s.expectSame("two", "one")
	jobs := func(states string) []string {
		return strings.Fields(string(check.Must(exec.Command("squeue", "--noheader", "--array",
			"--format=%i", "--states="+states).Output())))
	}
	// start returns once the first jobs of an array run.
	start := func(out string, more ...string) *exec.Cmd {
		cmd := s.command(append([]string{"run", "--executor", "slurm", "--partition", "test", "--time", "5",
			"--memory", "1G", "--out", out}, more...)...)
		cmd.Stderr = os.Stderr
		check.NoError(t, cmd.Start())
		s.await("a running job", func() bool { return len(jobs("RUNNING")) > 0 })
		return cmd
	}
	lose := func() { check.Must(exec.Command("scancel", jobs("RUNNING")[0], jobs("PENDING")[0]).Output()) }

	cmd := start(`a 'cluster' \%A`)
	lose()
	check.NoError(t, cmd.Wait())
	s.expectSame(`a 'cluster' \%A`, "one")

	cmd = start("detached", "--detach")
	lose()
	check.NoError(t, cmd.Wait())
	s.await("the merge", func() bool { return strings.Contains(s.run("status", "detached"), "are merged") })
	s.expectSame("detached", "one")

	s.await("an empty queue", func() bool { return len(jobs("PENDING,RUNNING")) == 0 })
	cmd = start("stopped")
	check.NoError(t, cmd.Process.Signal(os.Interrupt))
	check.Error(t, cmd.Wait(), "exit status 1")
	if left := jobs("PENDING,RUNNING"); len(left) > 0 {
		t.Errorf("Ctrl-C left the jobs %v", left)
	}
	s.await("the cancelled jobs to leave the folder", func() bool { return len(jobs("COMPLETING")) == 0 })
}
