package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// InNamespace returns a command that runs this program in new user and mount namespaces. There
// any user may mount a file system, which nobody else sees and which goes with the last process.
func InNamespace(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe", args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it stops what it started
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS, // which also makes every mount private
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:    syscall.SIGTERM,
	}
	return cmd
}

// MountSmall covers a folder with an empty file system in memory. It is for a program
// that was started by [InNamespace].
func MountSmall(dir string, bytes int) (unmount func() error, err error) {
	err = syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=%d,mode=700", bytes))
	return func() error { return syscall.Unmount(dir, syscall.MNT_DETACH) }, os.NewSyscallError("mount", err)
}
