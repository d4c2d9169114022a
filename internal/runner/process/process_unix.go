//go:build unix

package process

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Shell gives the arguments that run a line in the system's shell.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// WriteLauncher writes a script into dir that runs argv, and returns its path.
func WriteLauncher(dir, name string, argv ...string) (string, error) {
	var script strings.Builder
	script.WriteString("#!/bin/sh\nexec")
	for _, arg := range argv {
		script.WriteString(" '" + strings.ReplaceAll(arg, "'", `'\''`) + "'")
	}
	path := filepath.Join(dir, name)
	// A fork while the file is open for writing would leave it "busy" until that child's exec.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, os.WriteFile(path, []byte(script.String()+"\n"), 0o700)
}

func interruptGroup(pid int) error { return syscall.Kill(-pid, syscall.SIGTERM) }

func killGroup(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }
