//go:build !unix

package host

import (
	"os"
	"os/exec"
)

func confine(*exec.Cmd) {}

func kill(p *os.Process) { _ = p.Kill() }
