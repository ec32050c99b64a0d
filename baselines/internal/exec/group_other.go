//go:build !linux

package exec

import "syscall"

// ownGroup lets one signal reach a program and its children.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
