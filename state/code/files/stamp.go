package files

import (
	"io/fs"
	"syscall"
	"time"
)

// A stamp changes whenever a file does. It has ctime and the inode because a
// program can put size and mtime back as they were. The zero stamp matches nothing.
type stamp struct {
	size, mtime, ctime int64
	inode              uint64
}

func stampOf(info fs.FileInfo) stamp {
	sys := info.Sys().(*syscall.Stat_t)
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(sys), sys.Ino}
}

// statStamp returns the stamp of a path, which has one even when it is absent.
func statStamp(path string) stamp {
	var sys syscall.Stat_t
	if syscall.Stat(path, &sys) != nil {
		return stamp{size: -1}
	}
	return stamp{size: sys.Size, ctime: changeTime(&sys), inode: sys.Ino}
}

func (s stamp) matches(now stamp) bool { return s != stamp{} && s == now }

// settled returns the stamp to remember. A file that changed within the current
// tick of the file system's clock could change again unseen, so it gets none.
func (s stamp) settled() stamp {
	if time.Since(time.Unix(0, s.ctime)).Abs() < s.tick() {
		return stamp{}
	}
	return s
}

// mayFollow reports whether the file may have changed after a moment.
func (s stamp) mayFollow(then time.Time) bool { return time.Unix(0, s.ctime).Add(s.tick()).After(then) }

// tick is how coarse the file system's clock may be.
func (s stamp) tick() time.Duration {
	if s.ctime%int64(time.Second) == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}
