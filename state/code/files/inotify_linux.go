package files

import (
	"bytes"
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"
)

const changeEvents = unix.IN_CREATE | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_DELETE | unix.IN_DELETE_SELF |
	unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_MOVE_SELF

// An inotify is Linux's [eventQueue]. fsnotify cannot be one, since it does not tell whether it
// holds events that it has read and not yet passed on.
type inotify struct {
	fd int
	// file has the same descriptor, for the runtime's poller.
	file *os.File
	// dirs and watches are the inverse of each other.
	dirs    map[int32]string
	watches map[string]int32
	buffer  [16 << 10]byte
}

func newEventQueue() (eventQueue, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, os.NewSyscallError("inotify_init1", err)
	}
	return &inotify{fd: fd, file: os.NewFile(uintptr(fd), "inotify"), dirs: map[int32]string{}, watches: map[string]int32{}}, nil
}

// add leaves a folder that is watched under another path as it is. The event of its move is still to be read.
func (q *inotify) add(dir string) error {
	number, err := unix.InotifyAddWatch(q.fd, dir, changeEvents)
	if err != nil {
		return err
	}
	watch := int32(number)
	if old, ok := q.watches[dir]; ok && old != watch {
		q.remove(dir)
	}
	if _, known := q.dirs[watch]; !known {
		q.dirs[watch], q.watches[dir] = dir, watch
	}
	return nil
}

func (q *inotify) remove(dir string) {
	if watch, ok := q.watches[dir]; ok {
		delete(q.watches, dir)
		delete(q.dirs, watch)
		_, _ = unix.InotifyRmWatch(q.fd, uint32(watch)) // fails only if the watch is already gone
	}
}

// read asks first how much there is, so that it ends even while events keep coming.
func (q *inotify) read(touched func(path string)) (lost bool, err error) {
	queued, err := unix.IoctlGetUint32(q.fd, unix.TIOCINQ)
	for left := int(queued); left > 0 && err == nil; {
		var n int
		n, err = unix.Read(q.fd, q.buffer[:])
		left -= n
		for events := q.buffer[:max(n, 0)]; len(events) > 0; {
			// The fields of a unix.InotifyEvent are followed by a name that is padded with zeros.
			watch, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			q.handle(watch, mask, bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"), touched)
			events, lost = events[end:], lost || mask&unix.IN_Q_OVERFLOW != 0
		}
	}
	return lost, err
}

func (q *inotify) handle(watch int32, mask uint32, name []byte, touched func(path string)) {
	dir, ok := q.dirs[watch]
	switch {
	case !ok: // its watch has been removed since
	case len(name) > 0:
		touched(dir + "/" + string(name))
	case mask&(unix.IN_DELETE_SELF|unix.IN_MOVE_SELF|unix.IN_UNMOUNT|unix.IN_IGNORED) != 0:
		q.remove(dir) // the path no longer leads to what is watched
		touched(dir)
	default:
		touched(dir)
	}
}

func (q *inotify) await(ready func()) {
	// Both calls fail only once the file is closed.
	if conn, err := q.file.SyscallConn(); err == nil {
		_ = conn.Read(func(uintptr) (done bool) {
			ready()
			return false
		})
	}
}

func (q *inotify) close() { _ = q.file.Close() }
