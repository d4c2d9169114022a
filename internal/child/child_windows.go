package child

import (
	"os"
	"os/exec"
)

var stopSignals = []os.Signal{os.Interrupt}

// prepare has nothing to pass on: the console sends Ctrl-C to all its processes.
func prepare(*exec.Cmd) func(os.Signal) {
	return func(os.Signal) {}
}

// ExitCode is the code that a shell would report.
func ExitCode(state *os.ProcessState) int {
	return state.ExitCode()
}
