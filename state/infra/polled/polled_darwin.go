package polled

import "io"

// Stream returns the source itself, since system calls go through the C library here.
func Stream(source Source) io.ReadWriter { return source }
