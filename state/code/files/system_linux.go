package files

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/roost/roost/protocol"
)

const (
	bestMode    = protocol.WatchEvents
	eventsFault = ""
	// git's monitor adds no watch for a folder that is moved in, and goes on reporting
	// what is below a renamed one under the old path.
	monitorMissesMoves = true
	// lookupOnly opens a folder just to look up its entries.
	lookupOnly = unix.O_PATH
)

// inOrder reports whether the events of two folders arrive in order. inotify has one queue.
func inOrder(_, _ string) bool { return true }

func changeTime(sys *syscall.Stat_t) int64 { return sys.Ctim.Nano() }

// unwatchable says why events would miss some changes to dir, or returns "".
func unwatchable(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return ""
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.AFS_SUPER_MAGIC:
		return "the checkout is on a remote or user-space file system"
	}
	return ""
}

// stampsFolders reports whether dir's file system is known to change a folder's stamp with its
// entries. Some network mounts do not.
func stampsFolders(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
