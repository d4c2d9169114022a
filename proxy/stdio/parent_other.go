//go:build !linux

package stdio

import "syscall"

// dieWithParent is not to be had here. A killed wrapper closes the server's input.
func dieWithParent() *syscall.SysProcAttr { return nil }
