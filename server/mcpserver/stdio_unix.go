//go:build unix

package mcpserver

import (
	"errors"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/roost/roost/state/infra/polled"
)

// OnStdio returns the client with standard input and output as its streams, and a
// function that leaves them as they were found.
//
// A pipe is made non-blocking, which puts it on the poller that serves the network.
// One thread then carries a call from the client to the owner and back, where a
// blocking read or write would wake a second thread for each message.
func (c Client) OnStdio() (_ Client, restore func()) {
	// Both are changed before either is opened anew, since they may be one socket and so share the flag.
	changed := slices.DeleteFunc([]int{unix.Stdin, unix.Stdout}, func(fd int) bool { return !unblockPipe(fd) })
	in, closeIn := reopen(unix.Stdin, os.Stdin)
	out, closeOut := reopen(unix.Stdout, os.Stdout)
	c.In, c.Out, c.Gone = in, out, stdoutClosed
	return c, func() {
		closeIn()
		closeOut()
		for _, fd := range changed {
			_ = unix.SetNonblock(fd, false)
		}
	}
}

// unblockPipe makes a pipe or a socket non-blocking, and reports whether that was a change.
func unblockPipe(fd int) bool {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO && stat.Mode&unix.S_IFMT != unix.S_IFSOCK {
		return false
	}
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0 && unix.SetNonblock(fd, true) == nil
}

func reopen(fd int, file *os.File) (_ io.ReadWriter, end func()) {
	dup, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return file, func() {}
	}
	file = os.NewFile(uintptr(dup), file.Name())
	return polled.Stream(file), func() { _ = file.Close() }
}

// stdoutClosed tells a client that was killed from one that has only finished
// writing, as in `printf … | roost`, and still wants its replies.
func stdoutClosed() <-chan struct{} {
	closed := make(chan struct{})
	go func() {
		watched := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLHUP}}
		_, err := unix.Poll(watched, -1)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(watched, -1)
		}
		if err == nil && watched[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0 {
			close(closed)
		}
	}()
	return closed
}
