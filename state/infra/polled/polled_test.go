package polled_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"

	"github.com/roost/roost/state/infra/polled"
)

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestMoreThanAPipeHoldsArrivesWhole(t *testing.T) {
	sent := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(sent)
	for _, blocks := range []bool{false, true} {
		r, w := pipe(t)
		if blocks {
			_, _ = r.Fd(), w.Fd() // which makes them block
		}
		written := make(chan error)
		go func() {
			_, err := polled.Stream(w).Write(sent)
			err = errors.Join(err, w.Close())
			written <- err
		}()
		got, err := io.ReadAll(polled.Stream(r))
		if err = errors.Join(err, <-written); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("blocking %v: %d bytes of %d, %v", blocks, len(got), len(sent), err)
		}
	}
}

func TestClosingTheSourceEndsAReadAndThePeersWrites(t *testing.T) {
	r, w := pipe(t)
	in, ended := polled.Stream(r), make(chan error)
	go func() {
		_, err := in.Read(make([]byte, 1))
		ended <- err
	}()
	_ = r.Close()
	if err := <-ended; err == nil || errors.Is(err, io.EOF) {
		t.Errorf("the read ended with %v", err)
	}
	if n, err := polled.Stream(w).Write([]byte("x")); n != 0 || !errors.Is(err, syscall.EPIPE) {
		t.Errorf("wrote %d bytes, %v", n, err)
	}
}
