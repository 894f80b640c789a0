//go:build unix

package registry

import (
	"bytes"
	"errors"
	"math"
	"os"
	"strconv"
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

// zombie reports whether the process has ended and waits to be reaped, as it may for
// ever in a container with no init. Only systems with Linux's /proc can tell.
func zombie(pid int64) bool {
	stat, err := os.ReadFile("/proc/" + strconv.FormatInt(pid, 10) + "/stat")
	return err == nil && bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}
