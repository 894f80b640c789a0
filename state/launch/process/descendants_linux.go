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

func processes() (all []listing) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// These count from the first field after the name in parentheses.
		const parentField, groupField, startField = 1, 2, 19
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may be gone
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > startField {
			parent, _ := strconv.Atoi(string(fields[parentField]))
			group, _ := strconv.Atoi(string(fields[groupField]))
			started, _ := strconv.ParseInt(string(fields[startField]), 10, 64)
			all = append(all, listing{identity{pid, started}, parent, group})
		}
	}
	return all
}

// commandOf returns a process's program, and its arguments with a NUL after each.
func commandOf(pid int) (program string, line []byte) {
	dir := "/proc/" + strconv.Itoa(pid)
	program, _ = os.Readlink(dir + "/exe") // it may be gone, or another user's
	line, _ = os.ReadFile(dir + "/cmdline")
	return strings.TrimSuffix(program, " (deleted)"), line
}
