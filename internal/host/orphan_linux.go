package host

import "syscall"

// dieWithParent covers the plugin that is too stuck to watch its input.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
