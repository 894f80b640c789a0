// Package polled reads and writes pipes and sockets without waking a second thread.
//
// Go's runtime takes every system call for one that may block. So the first after a pause wakes the
// thread that watches for that, which then polls for a millisecond. For a process that only relays
// short messages, this is a third of its work. A call on a non-blocking descriptor cannot block, so
// on Linux a [Stream] makes it unannounced. It waits in the runtime's poller, as its source would.
//
// A stream is as safe for concurrent use as its source, and ends when that is closed.
package polled

import (
	"io"
	"syscall"
)

// A Source is a file or a connection.
type Source interface {
	io.ReadWriter
	syscall.Conn
}
