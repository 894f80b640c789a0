package files

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/roost/roost/protocol"
)

const (
	bestMode = protocol.WatchGit
	// eventsFault says why the system's events are never used.
	eventsFault = "on macOS a watch costs a descriptor per file"
	// FSEvents follows a whole tree, whatever moves in it.
	monitorMissesMoves = false
	// lookupOnly opens a folder to look up its entries.
	lookupOnly = unix.O_RDONLY
)

func changeTime(sys *syscall.Stat_t) int64 { return sys.Ctimespec.Nano() }

// unwatchable says why events would miss some changes to dir, or returns "".
func unwatchable(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) == nil && fs.Flags&unix.MNT_LOCAL == 0 {
		return "the checkout is on a remote or user-space file system"
	}
	return ""
}

// inOrder reports whether the events of two folders arrive in order. Each volume has its own.
func inOrder(a, b string) bool {
	var first, second syscall.Stat_t
	return syscall.Stat(a, &first) == nil && syscall.Stat(b, &second) == nil && first.Dev == second.Dev
}

// stampsFolders reports whether dir's file system is known to change a folder's stamp with its
// entries. Some network mounts do not.
func stampsFolders(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	return unix.ByteSliceToString(fs.Fstypename[:]) == "apfs"
}
