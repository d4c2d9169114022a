package stdio

import "syscall"

// dieWithParent has the server killed when its client kills the wrapper.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
