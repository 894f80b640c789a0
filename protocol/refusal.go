// Package protocol holds what crosses a process boundary: the results of tools,
// refusals, and the description of a caller. It does no I/O and imports nothing
// else of roost. Its values are plain data, safe to share once built.
package protocol

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// A Code classifies a refusal for programs.
type Code string

// The refusal codes.
const (
	Ambiguous        Code = "ambiguous"
	AmbiguousOwner   Code = "ambiguous-owner"
	BadArgument      Code = "bad-argument"
	Conflict         Code = "conflict"
	FileSystem       Code = "file-system"
	Forbidden        Code = "forbidden"
	Internal         Code = "internal"
	NoOwner          Code = "no-owner"
	NoWorkspace      Code = "no-workspace"
	NotFound         Code = "not-found"
	ReadOnly         Code = "read-only"
	StoreUnavailable Code = "store-unavailable"
	TooLarge         Code = "too-large"
)

// A Refusal is an answer of no. Its message says what was asked, why not, and
// what to do next.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Candidates are the ids that an ambiguous name could mean, or those near a
	// name that was not found.
	Candidates []string `json:"candidates,omitempty"`
}

// Refuse makes a refusal with a formatted message.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Message }

// AsRefusal returns the refusal in err's chain. Any other error is an internal one, unless it
// is a state of the disk that the user can mend.
func AsRefusal(err error) *Refusal {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Refuse(FileSystem, "%v; the disk is full, so free some space on it", err)
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission) && errors.As(err, new(*fs.PathError)):
		return Refuse(FileSystem, "%v; give roost access there, or if that is roost's own folder, set ROOST_HOME to one that it can write", err)
	}
	return &Refusal{Code: Internal, Message: err.Error()}
}
