// Package memory says how much of it this process may use.
package memory

import (
	"fmt"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit returns the machine's bytes, or fewer if a container, a Slurm job or ulimit -v says so.
func Limit() (int64, error) {
	bytes, err := memlimit.FromSystem()
	if err != nil {
		return 0, fmt.Errorf("reading the size of memory: %w", err)
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		bytes = min(bytes, limit)
	}
	var space syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &space) == nil {
		bytes = min(bytes, space.Cur)
	}
	return int64(bytes), nil
}
