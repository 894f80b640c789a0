package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// self is this very program, even after its file was replaced.
func self() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process a subreaper, and reports whether it is one.
func adoptOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// descendants lists the processes below this one. An owner that one of them started serves
// other clients too, so it is left out with all below it; onlyOwners says that there is no other.
func descendants() (pids []int, onlyOwners bool) {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// After the name in parentheses come the state and the parent.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may be gone
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parent, _ := strconv.Atoi(string(fields[1]))
			children[parent] = append(children[parent], pid)
		}
	}
	owners := 0
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		if pid := queue[0]; isOwner(pid) {
			owners++
		} else {
			pids, queue = append(pids, pid), append(queue, children[pid]...)
			delete(children, pid)
		}
	}
	return pids, owners > 0 && len(pids) == 0
}

// isOwner reports whether a process is this program, started as an owner by a client.
func isOwner(pid int) bool {
	program := func(pid string) string {
		path, _ := os.Readlink("/proc/" + pid + "/exe")
		return strings.TrimSuffix(path, " (deleted)")
	}
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return bytes.Contains(line, []byte("\x00--serve\x00--auto-started\x00")) && program(strconv.Itoa(pid)) == program("self")
}
