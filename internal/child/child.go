// Package child runs a command as if the user had typed it: with the same
// terminal, the same signals and the same exit code.
package child

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
)

// Result says how a command ended.
type Result struct {
	// ExitCode is 128 plus the signal's number if a signal ended the command, as in a shell.
	ExitCode int
	// Interrupted means that the user asked it to stop.
	Interrupted bool
}

// Run starts cmd and waits for it. A signal that asks this process to stop
// reaches the command instead, once.
func Run(cmd *exec.Cmd) (Result, error) {
	signals := make(chan os.Signal, len(stopSignals))
	signal.Notify(signals, stopSignals...)
	defer signal.Stop(signals)

	forward := prepare(cmd)
	if err := cmd.Start(); err != nil {
		return Result{}, fmt.Errorf("cannot start the command: %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	var result Result
	for {
		select {
		case received := <-signals:
			result.Interrupted = true
			forward(received)
		case err := <-exited:
			if cmd.ProcessState == nil {
				return result, err
			}
			result.ExitCode = ExitCode(cmd.ProcessState)
			// A terminal's Ctrl-C can end the command before our copy of it is read.
			result.Interrupted = result.Interrupted || len(signals) > 0
			return result, nil
		}
	}
}
