package process

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Shell gives the arguments that run a line in the system's shell.
func Shell(line string) []string { return []string{"cmd", "/C", line} }

// WriteLauncher writes a script into dir that runs argv, and returns its path.
func WriteLauncher(dir, name string, argv ...string) (string, error) {
	script := `@"` + strings.ReplaceAll(strings.Join(argv, `" "`), "%", "%%") + "\"\r\n"
	path := filepath.Join(dir, name+".cmd")
	return path, os.WriteFile(path, []byte(script), 0o600)
}

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func interruptGroup(pid int) error {
	return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run()
}

// killGroup does nothing: Windows cannot find the children of a process that has gone.
func killGroup(int) {}
