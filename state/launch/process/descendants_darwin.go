package process

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

func self() (string, error) { return os.Executable() }

// adoptOrphans reports that macOS has no subreapers. It gives every orphan to launchd.
func adoptOrphans() bool { return false }

func processes() (all []listing) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // a sandbox may forbid it
	for i := range infos {
		p := &infos[i]
		all = append(all, listing{identity{int(p.Proc.P_pid), p.Proc.P_starttime.Nano()}, int(p.Eproc.Ppid), int(p.Eproc.Pgid)})
	}
	return all
}

// commandOf returns a process's program, and its arguments with a NUL after each.
func commandOf(pid int) (program string, line []byte) {
	// The count of arguments comes first, then the program, the arguments and the environment.
	const countSize = 4
	raw, _ := unix.SysctlRaw("kern.procargs2", pid) // it may be gone, or another user's
	path, line, _ := bytes.Cut(raw[min(countSize, len(raw)):], []byte{0})
	return string(path), line
}
