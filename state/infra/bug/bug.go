// Package bug is the one way to report that roost has broken one of its own invariants,
// and the one place that recovers from a panic.
//
// A report is logged with its stack and becomes an [*Error], so the caller gives up one
// file or one call and the process goes on. In a test binary a report ends the process,
// unless a test has announced it with [Expect]. Bad input is never a bug.
//
// Everything here is safe for concurrent use.
package bug

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"sync/atomic"
	"testing"
)

// An Error is a bug that has been reported.
type Error struct {
	// Cause is the text of the report, or of the panic's value.
	Cause string
}

func (e *Error) Error() string { return "a bug in roost: " + e.Cause }

// Is reports whether err is or wraps an [*Error].
func Is(err error) bool {
	_, is := errors.AsType[*Error](err)
	return is
}

var logger atomic.Pointer[slog.Logger]

// LogTo sets the process's log of reports. Until then they show only as errors.
func LogTo(log *slog.Logger) { logger.Store(log) }

func logStack(message, cause string) {
	if log := logger.Load(); log != nil {
		log.Error(message, "cause", cause, "stack", string(debug.Stack()))
	}
}

// Errorf reports a broken invariant, and returns it as an [*Error].
func Errorf(format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	logStack("a bug in roost", cause)
	if testing.Testing() && !expected(cause) {
		// Not a panic, which a caller could recover from.
		fmt.Fprintf(os.Stderr, "unexpected bug: %s\n%s", cause, debug.Stack())
		os.Exit(2)
	}
	return &Error{Cause: cause}
}

// Recover reports a panic and stores it in *err. It must be deferred directly, on the
// goroutine that may panic:
//
//	defer bug.Recover(&err)
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = Errorf("%v", value)
	}
}

// Guard returns the error of work, or reports its panic and returns that.
func Guard(work func() error) (err error) {
	defer Recover(&err)
	return work()
}

// GuardMapped runs work that reads a memory-mapped database, whose library meets a
// damaged file with a panic or a memory fault. Either is logged with its stack and
// returned as an error that wraps damaged. It is bad input, so no test fails for it.
func GuardMapped(damaged error, work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			logStack("a database is damaged", fmt.Sprint(value))
			err = fmt.Errorf("%w: %v", damaged, value)
		}
	}()
	return work()
}
