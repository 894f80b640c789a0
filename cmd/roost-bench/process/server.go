package process

import (
	"time"

	"github.com/prometheus/procfs"
)

// Busy is the processor time so far of a server with one thread, and of its children.
// It counts a child that has ended only to the clock's tick.
func Busy(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, stat := range read(append(children(pid), pid), procfs.Proc.Schedstat) {
		total += time.Duration(stat.RunningNanoseconds)
	}
	for _, stat := range read([]int{pid}, procfs.Proc.Stat) {
		total += time.Duration(stat.CUTime+stat.CSTime) * tick
	}
	return total
}

// CPU is the processor time so far of a process's living threads. Unlike its count of
// clock ticks, that is exact enough for a few milliseconds of work.
func CPU(pid int) (total time.Duration) {
	threads, _ := procfs.AllThreads(pid) // none once the process has ended
	for _, thread := range threads {
		if stat, err := thread.Schedstat(); err == nil {
			total += time.Duration(stat.RunningNanoseconds)
		}
	}
	return total
}

// Private is the resident memory, in bytes, that some processes have outside any file or
// shared segment.
func Private(pids []int) (total uint64) {
	for _, status := range read(pids, procfs.Proc.NewStatus) {
		total += status.RssAnon
	}
	return total
}
