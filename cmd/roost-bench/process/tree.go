// Package process starts the programs under test, measures what they use and ends them.
//
// The benchmark adopts every orphan among its descendants, so a daemon stays in its
// tree however it detaches. Only one contestant is alive at a time, which makes that
// tree exactly the contestant's processes. Everything here reads Linux's /proc.
package process

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// Descendants lists the processes below this one, those that await reaping included.
func Descendants() []int {
	tree := []int{os.Getpid()}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children(tree[i])...)
	}
	return tree[1:]
}

// children ignores errors, which only mean that a thread ended while it was being read.
func children(parent int) []int {
	var pids []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			if pid, err := strconv.Atoi(field); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// StopAll ends and reaps every descendant by its pid. It asks first, and kills what is
// left after a grace period. It takes no context because it must run after an interrupt.
func StopAll() error {
	const grace, timeout = 3 * time.Second, 10 * time.Second
	asked := map[int]bool{}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		pids := Descendants()
		if len(pids) == 0 {
			return nil
		}
		if time.Since(start) > timeout {
			return fmt.Errorf("processes %v survived SIGKILL", pids)
		}
		// A failure means that the process is gone or is still another's child. The next
		// listing settles both.
		for _, pid := range pids {
			if time.Since(start) > grace {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !asked[pid] {
				_ = syscall.Kill(pid, syscall.SIGTERM)
				asked[pid] = true
			}
			_, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
		}
	}
}

// AwaitIdle returns once the descendants have all but stopped using the processor, so
// that what one measure left running is not charged to the next.
func AwaitIdle(ctx context.Context) error {
	const window, idleTicks, timeout = 200 * time.Millisecond, 1, 30 * time.Second
	for start := time.Now(); time.Since(start) < timeout; {
		before := processorTicks()
		if err := Pause(ctx, window); err != nil {
			return err
		}
		if used := processorTicks() - before; used >= 0 && used <= idleTicks {
			break
		}
	}
	return nil
}

func processorTicks() int {
	ticks := 0
	for _, stat := range read(Descendants(), procfs.Proc.Stat) {
		ticks += int(stat.UTime + stat.STime)
	}
	return ticks
}

// Pause sleeps for d, or until ctx ends.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// read gives one /proc record for each of the processes that is still there.
func read[T any](pids []int, record func(procfs.Proc) (T, error)) []T {
	var records []T
	for _, pid := range pids {
		if proc, err := procfs.NewProc(pid); err == nil {
			if r, err := record(proc); err == nil {
				records = append(records, r)
			}
		}
	}
	return records
}

// Poll calls done until it is true. It pauses for a fiftieth of the time so far, which
// bounds both the error of a figure and the load that polling puts on the server.
func Poll(ctx context.Context, done func() (bool, error)) error {
	for start := time.Now(); ; {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := Pause(ctx, max(5*time.Millisecond, time.Since(start)/50)); err != nil {
			return err
		}
	}
}
