package exec

import "syscall"

// ownGroup lets one signal reach a program and its children. Linux also ends the
// program if the harness is killed outright.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
