package host_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// wrap starts a plugin from a script, which hides it from the parent-death
// signal. Then only its standard input tells it, as on other systems.
func wrap(t *testing.T, path string) string {
	wrapper := filepath.Join(t.TempDir(), "dcbn-plugin-wrapper")
	if err := os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\n'%s'\nexit\n", path), 0o777); err != nil {
		t.Fatal(err)
	}
	return wrapper
}

func TestNoPluginOutlivesAKilledHost(t *testing.T) {
	t.Run("serving", func(t *testing.T) { killHostOf(t, install(t, t.TempDir(), "good"), true) })
	t.Run("stuck", func(t *testing.T) { killHostOf(t, install(t, t.TempDir(), "silent"), false) })
	t.Run("wrapped", func(t *testing.T) { killHostOf(t, wrap(t, install(t, t.TempDir(), "good")), true) })
	t.Run("python", func(t *testing.T) { killHostOf(t, wrap(t, installPython(t)), true) })
}

func killHostOf(t *testing.T, path string, serves bool) {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), "HOST_OF="+path, "DCBN_PLUGIN_LOG=1", "TMPDIR="+t.TempDir())
	stdout, _ := cmd.StdoutPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line := func(r io.Reader) string { text, _ := bufio.NewReader(r).ReadString('\n'); return text }
	var name string
	var pid int
	_, err := fmt.Sscanf(line(stderr), "%s is process %d", &name, &pid)
	if err == nil && serves {
		if outcome := line(stdout); outcome != "<nil>\n" {
			t.Errorf("the plugin did not start: %s", outcome)
		}
	}
	ran := running(pid)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if !ran {
		t.Fatalf("the plugin never ran (%v)", err)
	}
	for deadline := time.Now().Add(10 * time.Second); running(pid); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			t.Fatal("the plugin is still running")
		}
	}
}

func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}
