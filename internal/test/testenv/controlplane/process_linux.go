package controlplane

import "syscall"

// endWithParent covers a test binary that times out or is killed, and so runs no clean-up.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
