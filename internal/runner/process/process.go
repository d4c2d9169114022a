// Package process runs a command together with whatever it starts, so that
// nothing of a trial outlives it.
package process

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// grace is how long a process has to leave after it was asked to, and how long
// its children may hold its output open after it left.
const grace = 2 * time.Second

// Command is like [exec.CommandContext], but the end of ctx ends the whole
// process group. Wait for it with [Wait].
func Command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return interruptGroup(cmd.Process.Pid) }
	cmd.WaitDelay = grace
	return cmd
}

// Wait waits for a started command, then ends the processes that it left behind.
func Wait(cmd *exec.Cmd) error {
	defer killGroup(cmd.Process.Pid)
	return WaitLeavingChildren(cmd)
}

// WaitLeavingChildren waits for a command that may start something to last, such as a server.
func WaitLeavingChildren(cmd *exec.Cmd) error {
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
