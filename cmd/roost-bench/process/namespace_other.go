//go:build !linux

package process

import (
	"context"
	"errors"
	"os/exec"
)

// InNamespace gives a command that cannot start, since only Linux has namespaces.
func InNamespace(context.Context, ...string) *exec.Cmd { return &exec.Cmd{Err: errors.ErrUnsupported} }

// MountSmall fails.
func MountSmall(string, int) (unmount func() error, err error) { return nil, errors.ErrUnsupported }
