//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

var stopSignals = []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}

// prepare returns the function that passes a signal on. Many agents take a
// second Ctrl-C as "quit now", so none may arrive twice.
func prepare(cmd *exec.Cmd) func(os.Signal) {
	if onTerminal, _ := terminalState(); !onTerminal {
		// In a group of its own, the command hears only what we pass on.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return func(received os.Signal) { _ = syscall.Kill(-cmd.Process.Pid, received.(syscall.Signal)) }
	}
	return func(received os.Signal) {
		typed := received == syscall.SIGINT || received == syscall.SIGQUIT
		if _, foreground := terminalState(); !typed || !foreground {
			_ = cmd.Process.Signal(received)
		}
	}
}

func terminalState() (onTerminal, foreground bool) {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false, false
	}
	defer tty.Close()
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return true, err == nil && group == syscall.Getpgrp()
}

// ExitCode is the code that a shell would report.
func ExitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
