package polled

import (
	"io"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Stream returns the source's bytes. If its descriptor blocks, that is the source itself. One that does
// not must stay so until the source is closed.
func Stream(source Source) io.ReadWriter {
	conn, err := source.SyscallConn()
	if err != nil {
		return source
	}
	blocks := true
	_ = conn.Control(func(fd uintptr) { // if it fails, the source will say why
		flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
		blocks = err != nil || flags&unix.O_NONBLOCK == 0
	})
	if blocks {
		return source
	}
	return stream{conn}
}

type stream struct{ conn syscall.RawConn }

func (s stream) Read(p []byte) (int, error) {
	n, err := transfer(s.conn.Read, unix.SYS_READ, p)
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, os.NewSyscallError("read", err)
}

func (s stream) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		n, err = transfer(s.conn.Write, unix.SYS_WRITE, p[written:])
		written += n
	}
	return written, os.NewSyscallError("write", err)
}

// transfer makes a read or a write until the descriptor is ready for it. poll waits between the attempts.
func transfer(poll func(attempt func(fd uintptr) (done bool)) error, call uintptr, p []byte) (int, error) {
	var n uintptr
	var errno syscall.Errno
	err := poll(func(fd uintptr) bool {
		for errno = unix.EINTR; errno == unix.EINTR; {
			n, _, errno = unix.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
		}
		return errno != unix.EAGAIN
	})
	switch {
	case err != nil:
		return 0, err
	case errno != 0:
		return 0, errno
	}
	return int(n), nil
}
