//go:build unix

package mcpserver

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// OnStdio returns the client with standard input and output as its streams, and a
// function that leaves them as they were found.
//
// A pipe is made non-blocking, which puts it on the poller that serves the network.
// One thread then carries a call from the client to the owner and back, where a
// blocking read would wake a second thread for each message.
func (c Client) OnStdio() (_ Client, restore func()) {
	restore = func() {}
	var stat unix.Stat_t
	if unix.Fstat(unix.Stdin, &stat) == nil && (stat.Mode&unix.S_IFMT == unix.S_IFIFO || stat.Mode&unix.S_IFMT == unix.S_IFSOCK) {
		flags, err := unix.FcntlInt(uintptr(unix.Stdin), unix.F_GETFL, 0)
		if err == nil && flags&unix.O_NONBLOCK == 0 && unix.SetNonblock(unix.Stdin, true) == nil {
			restore = func() { _ = unix.SetNonblock(unix.Stdin, false) }
		}
	}
	// Both are opened anew, since they may be one socket and so share the flag.
	c.In, c.Out, c.Gone = reopen(unix.Stdin, os.Stdin), reopen(unix.Stdout, os.Stdout), stdoutClosed
	return c, restore
}

func reopen(fd int, file *os.File) *os.File {
	dup, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return file
	}
	return os.NewFile(uintptr(dup), file.Name())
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
