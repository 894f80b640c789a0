//go:build unix

package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/roost/roost/state/infra/store"
)

var (
	errBusy   = fmt.Errorf("another transaction has held it for over %v; try again", store.LockTimeout)
	errClosed = errors.New("its owner is ending")
)

// acquire waits for this process's turn and then for the file, and returns it locked.
func (s *Store) acquire(ctx context.Context) (*os.File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, store.LockTimeout, errBusy)
	defer cancel()
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	file, err := s.lock(syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return s.queue(ctx)
	}
	if err != nil {
		<-s.turn
	}
	return file, err
}

// queue sleeps in the kernel, which wakes it at once where polling would cost tens of
// milliseconds. That sleep cannot be cancelled, so a goroutine that has been given up
// on keeps the turn until it wakes, and there is never more than one.
func (s *Store) queue(ctx context.Context) (*os.File, error) {
	type outcome struct {
		file *os.File
		err  error
	}
	locked := make(chan outcome)
	go func() {
		file, err := s.lock(0)
		if err != nil {
			<-s.turn
		}
		select {
		case locked <- outcome{file, err}:
		case <-ctx.Done():
			if err == nil {
				s.release(file)
			}
		}
	}()
	select {
	case o := <-locked:
		return o.file, o.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// lock locks the database by way of the side file. Only the holder of the side file
// may wait for the database, so a busy process cannot take it back the moment that it
// lets go, and starve the others.
func (s *Store) lock(flags int) (*os.File, error) {
	side, err := s.side.open()
	if err != nil {
		return nil, err
	}
	defer unlock(side)
	if err := flock(side, syscall.LOCK_EX|flags); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(s.path, os.O_RDWR, 0)
	fresh := errors.Is(err, fs.ErrNotExist)
	if fresh && s.closed.Load() { // a wait that was given up has outlived the store
		return nil, errClosed
	}
	if fresh {
		if err = create(s.path); err == nil {
			file, err = os.OpenFile(s.path, os.O_RDWR, 0)
		}
	}
	if err != nil {
		return nil, err
	}
	if err = flock(file, syscall.LOCK_EX|flags); err == nil {
		err = fillStamps(side, fresh)
	}
	if err == nil && s.closed.Load() {
		err = errClosed
	}
	if err != nil {
		unlock(file)
		return nil, err
	}
	return file, nil
}

func (s *Store) release(file *os.File) {
	unlock(file)
	<-s.turn
}

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// unlock also closes the file. Closing alone would leave the lock with a child that
// was forked meanwhile, or with a memory map that bbolt lost in a panic.
func unlock(file *os.File) {
	_ = flock(file, syscall.LOCK_UN)
	_ = file.Close()
}

// share returns a second descriptor for a locked file, which holds the same lock.
func share(file *os.File) (*os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(file.Fd()))
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), file.Name()), nil
}
