//go:build unix

package bolt

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/roost/roost/state/infra/store"
)

// Check opens the store at path as a transaction would, and checks every record and page. It
// makes and changes no file. After [store.LockTimeout] of waiting it gives [context.DeadlineExceeded].
func Check(ctx context.Context, path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer unlock(file)
	ctx, cancel := context.WithTimeout(ctx, store.LockTimeout)
	defer cancel()
	for errors.Is(flock(file, syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		if time.Sleep(time.Millisecond); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	d, err := (&Store{path: path, checking: true}).open(file, false)
	if err != nil {
		return err
	}
	defer d.close()
	return survive(d.check)
}
