// Package spill moves immutable data out of the heap, into a file that is mapped
// read-only. The system keeps as much of it in memory as it has room for, and the
// garbage collector neither scans it nor sizes the heap by it.
//
// What is spilled stays valid and in place until the process ends, so it may be
// pointed to like any other memory. When the disk or the mapping is full, data stays
// on the heap. A later process can resume a file from a [Mark]. If another
// program cuts the file short, reading what was lost ends the process.
//
// A [File] is safe for concurrent use, by one process at a time. A nil one spills nothing.
package spill

import (
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"github.com/roost/roost/state/infra/bug"
)

const (
	// Capacity is the most that a file takes. Until it is used it is only address space.
	Capacity  = 16 << 30
	alignment = 8
)

// A File takes spilled data. It is made on first use.
type File struct {
	path string
	// A scratch file is unlinked at once, and so ends with the process.
	scratch  bool
	log      *slog.Logger
	releaser Releaser
	// mapped is set once.
	mapped atomic.Pointer[[]byte]
	// size changes only under mu.
	size atomic.Int64

	mu    sync.Mutex
	file  *os.File
	sum   xxh3.Hasher
	ended bool
}

// At returns a file that replaces any at path, unless it is resumed.
func At(path string, log *slog.Logger) *File {
	f := &File{path: path, log: log}
	f.releaser.Release = f.Release
	return f
}

// Scratch returns a file that is created at path and unlinked at once.
func Scratch(path string, log *slog.Logger) *File {
	f := At(path, log)
	f.scratch = true
	return f
}

// String returns a string equal to s, spilled if it can be.
func (f *File) String(s string) string {
	if f == nil || s == "" {
		return s
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended {
		return s
	}
	at := f.next()
	if err := f.write(s); err != nil {
		f.ended = true
		f.log.Warn("the rest of the index is kept on the heap", "cause", err)
		return s
	}
	return f.Text(Span{at, len(s)})
}

// Slice returns a slice equal to s, spilled if it can be. It must not be changed. T must
// have no pointers; see [Structs].
func Slice[T any](f *File, s []T) []T {
	if f == nil {
		return s
	}
	return As[T](f.String(Bytes(s)))
}

// Structs is [Slice] for structs whose pointers all lead into another file, as spilled strings do.
// The collector does not scan mapped memory, so it would free whatever only such a struct
// pointed to. If any pointer leads elsewhere, that is a bug, and s stays on the heap.
func Structs[T any](f *File, s []T, into *File) []T {
	for _, offset := range pointersOf(reflect.TypeFor[T]()) {
		for i := range s {
			at := *(*uintptr)(unsafe.Add(unsafe.Pointer(&s[i]), offset))
			if at != 0 && !into.contains(at) {
				_ = bug.Errorf("a %T in mapped memory would point into the heap", s[i])
				return s
			}
		}
	}
	return cast[T](f.String(Bytes(s)))
}

// write goes through the descriptor, where a full disk is an error and not a fault.
func (f *File) write(data string) error {
	if f.next()+len(data) > Capacity {
		return errors.New("the spill file is full")
	}
	if f.file == nil {
		if err := f.create(); err != nil {
			return err
		}
	}
	// Writing past the end would turn what was cut off into zeros, which read like data.
	if !f.scratch { // which no other program can name
		if info, err := f.file.Stat(); err != nil || info.Size() < f.size.Load() {
			return errors.Join(errors.New("the spill file was cut short"), err)
		}
	}
	if _, err := f.file.WriteAt(As[byte](data), int64(f.next())); err != nil {
		return err
	}
	var gap [alignment]byte                     // reads as zeros
	_, _ = f.sum.Write(gap[:f.next()-f.Size()]) // it never fails
	_, _ = f.sum.WriteString(data)
	f.size.Store(int64(f.next() + len(data)))
	return nil
}

// next returns the offset of the next write.
func (f *File) next() int { return (f.Size() + alignment - 1) &^ (alignment - 1) }

func (f *File) create() error {
	// Cutting an old file short would pull it from under a process that is still ending.
	if err := f.Remove(); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil && f.scratch {
		err = f.Remove()
	}
	if err != nil {
		return err
	}
	return f.adopt(file)
}

func (f *File) adopt(file *os.File) error {
	mapped, err := unix.Mmap(int(file.Fd()), 0, Capacity, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	f.file = file
	f.mapped.Store(&mapped)
	return nil
}

func (f *File) address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(*f.mapped.Load()))) }

// Read announces that spilled data is read until done is called, so that its pages are
// released afterwards.
func (f *File) Read() (done func()) {
	if f == nil || f.mapped.Load() == nil {
		return func() {}
	}
	return f.releaser.Read()
}

// Release takes the file's pages out of the process, until they are read again.
func (f *File) Release() {
	if f.mapped.Load() != nil {
		Drop(f.address(), Capacity)
	}
}

// Remove unlinks the file, if it exists. What was spilled stays valid.
func (f *File) Remove() error {
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Close ends spilling. What was spilled stays valid.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended = true; f.file == nil {
		return nil
	}
	return f.file.Close()
}

// Size returns how many bytes have been spilled. It waits for no write.
func (f *File) Size() int { return int(f.size.Load()) }

// A Mark identifies all that a file held at one moment.
type Mark struct {
	Size int
	Sum  uint64
}

// Mark returns the mark of what has been spilled so far.
func (f *File) Mark() Mark {
	f.mu.Lock()
	defer f.mu.Unlock()
	return Mark{f.Size(), f.sum.Sum64()}
}

// Resume makes the spans that came before a mark valid again, before anything is spilled.
// It fails if the file is not as it was, so a file needs no syncing.
func (f *File) Resume(m Mark) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	file, err := os.OpenFile(f.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	n, err := io.CopyBuffer(&f.sum, io.LimitReader(file, int64(m.Size)), make([]byte, 256<<10))
	if err != nil || (Mark{int(n), f.sum.Sum64()}) != m {
		err = errors.Join(errors.New("it is damaged"), err, file.Close())
	} else if err = f.adopt(file); err == nil {
		f.size.Store(int64(m.Size))
		return file.Truncate(int64(m.Size)) // so that the gap before the next write is zeros
	}
	f.sum.Reset()
	return err
}
