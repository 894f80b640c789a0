package registry

import "golang.org/x/sys/unix"

// zombie reports whether the process has ended and waits to be reaped.
func zombie(pid int64) bool {
	const szomb = 5 // in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(pid))
	return err == nil && info.Proc.P_stat == szomb
}
