//go:build unix

package host

import (
	"os"
	"os/exec"
	"syscall"
)

// confine gives the plugin a process group, so that kill also reaches what a
// wrapper script has started.
func confine(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
