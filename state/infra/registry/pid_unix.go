//go:build unix

package registry

import (
	"errors"
	"math"
	"syscall"
)

// Alive reports whether a process has this pid. The range is checked first, since
// to kill(2) zero and negative numbers name groups, and larger ones wrap around.
func Alive(pid int64) bool {
	if pid < 1 || pid > math.MaxInt32 {
		return false
	}
	err := syscall.Kill(int(pid), 0)
	return (err == nil || errors.Is(err, syscall.EPERM)) && !zombie(pid)
}
