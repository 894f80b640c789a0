package process

import (
	"bytes"
	"os"
)

// An identity tells a process from a later one with the same pid.
type identity struct {
	pid int
	// started is in the system's own unit.
	started int64
}

// A listing is what the system tells of one process.
type listing struct {
	identity
	parent, group int
}

// descendants lists the processes below this one, those of the program's own group, and those
// that it has listed before, each with all below it. The last two find orphans that were not adopted.
// An owner that one of them started serves other clients too, so it is left out with all below it.
func (t *tree) descendants() (pids []int, owners int) {
	var queue []listing
	children := map[int][]listing{}
	for _, p := range processes() {
		if p.parent == os.Getpid() || t.seen[p.identity] || !t.adopts && t.leadsGroup() && p.group == t.cmd.Process.Pid {
			queue = append(queue, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; isOwner(p.pid) {
			owners++
		} else {
			t.seen[p.identity] = true
			pids, queue = append(pids, p.pid), append(queue, children[p.pid]...)
			delete(children, p.pid)
		}
	}
	return pids, owners
}

// isOwner reports whether a process is this program, started as an owner by a client.
func isOwner(pid int) bool {
	program, line := commandOf(pid)
	if !bytes.Contains(line, []byte("\x00--serve\x00--auto-started\x00")) {
		return false
	}
	own, _ := commandOf(os.Getpid())
	return program == own
}
