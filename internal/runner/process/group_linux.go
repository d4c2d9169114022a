package process

import "syscall"

// ownGroup also has the kernel end the command if wirescore is killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
