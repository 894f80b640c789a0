package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 16 << 20

// openFlags keep a symbolic link from being followed, and a FIFO from blocking.
const openFlags = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

// The reasons for which a file has no text by its nature.
var (
	ErrBinary  = errors.New("binary")
	ErrSymlink = errors.New("symbolic link")
	ErrSpecial = errors.New("not a regular file")
)

// Transient reports whether an error of the file system may pass with no change to the file,
// as when descriptors or memory run out.
func Transient(err error) bool {
	errno, ok := errors.AsType[syscall.Errno](err)
	return ok && !slices.Contains([]syscall.Errno{syscall.ENOENT, syscall.ENOTDIR, syscall.EACCES, syscall.EPERM, syscall.ELOOP, syscall.ENAMETOOLONG}, errno)
}

// Read returns the text of a regular file, without any byte order mark. An error
// is a reason fit to show beside the file's name.
func Read(path string) ([]byte, error) { return new(Reader).Read(path) }

// A Reader reads one file after another into the same memory.
type Reader struct{ raw, text []byte }

// Read is like the function, but its result is good only until the next call.
func (r *Reader) Read(path string) ([]byte, error) {
	raw, err := r.readRaw(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, syscall.ELOOP) {
		err = ErrSymlink
	}
	if err != nil {
		return nil, err
	}
	return r.Decode(raw)
}

// Decode returns the text of a file that has some bytes. It is good only until the next call.
func (r *Reader) Decode(raw []byte) (_ []byte, err error) {
	r.text, _, err = transform.Append(unicode.BOMOverride(transform.Nop), slices.Grow(r.text[:0], len(raw)), raw)
	if err != nil || isBinary(r.text) {
		return nil, ErrBinary
	}
	return r.text, nil
}

// sniffed is how far git, too, looks for a NUL.
const sniffed = 8000

func isBinary(text []byte) bool { return bytes.IndexByte(text[:min(len(text), sniffed)], 0) >= 0 }

func (r *Reader) readRaw(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|openFlags, 0)
	if errors.Is(err, syscall.ENXIO) {
		return nil, ErrSpecial
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrSpecial
	case info.Size() > MaxSize:
		head := make([]byte, sniffed)
		if n, _ := f.Read(head); isBinary(head[:n]) {
			return nil, ErrBinary
		}
		return nil, fmt.Errorf("larger than %d MiB", MaxSize>>20)
	}
	r.raw = slices.Grow(r.raw[:0], int(info.Size()))[:info.Size()]
	n, err := io.ReadFull(f, r.raw)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // it is being rewritten, and will be reported as changed
	}
	return r.raw[:n], err
}
