package process

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/prometheus/procfs"
)

// Living counts the descendants. It leaves out the ended ones that wait for the benchmark
// to reap them, as init would have. One that waits for any other parent is a leak.
func Living() (count int) {
	for _, stat := range read(Descendants(), procfs.Proc.Stat) {
		if stat.State != "Z" || stat.PPID != os.Getpid() {
			count++
		}
	}
	return count
}

// Descriptors counts those that a process has open.
func Descriptors(pid int) int { return len(descriptors(pid)) }

// Unlinked adds up the files that have no name left, and take space because a process has them open.
func Unlinked(pid int) (bytes uint64) {
	for _, link := range descriptors(pid) {
		if info, err := os.Stat(link); err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink == 0 {
			bytes += uint64(info.Size())
		}
	}
	return bytes
}

func descriptors(pid int) []string {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid)) // the pattern is well formed
	return links
}
