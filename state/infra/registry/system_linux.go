package registry

import (
	"bytes"
	"os"
	"strconv"
)

// zombie reports whether the process has ended and waits to be reaped, as it may for
// ever in a container with no init.
func zombie(pid int64) bool {
	stat, err := os.ReadFile("/proc/" + strconv.FormatInt(pid, 10) + "/stat")
	return err == nil && bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}
