package spill

import (
	"reflect"
	"sync"
	"testing"
	"unsafe"

	"github.com/roost/roost/state/infra/bug"
)

// A Span is the offset and size of some data in a file.
type Span struct{ At, Size int }

// Span returns where a string lies in the file, and whether it does.
func (f *File) Span(s string) (Span, bool) {
	if s == "" || f.mapped.Load() == nil {
		return Span{}, s == ""
	}
	at := uintptr(unsafe.Pointer(unsafe.StringData(s))) - f.address()
	return Span{int(at), len(s)}, at < Capacity
}

func (f *File) contains(address uintptr) bool {
	return f.mapped.Load() != nil && address-f.address() < Capacity
}

// Text returns the string at a span.
func (f *File) Text(s Span) string { return Bytes((*f.mapped.Load())[s.At:][:s.Size]) }

// Bytes returns the memory of s, which must not change afterwards.
func Bytes[T any](s []T) string {
	var zero T
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
}

// As reverses [Bytes]. The memory must be aligned for T, and the result must not be changed.
// T must have no pointers, which every test checks.
func As[T any](memory string) []T {
	if testing.Testing() && len(pointersOf(reflect.TypeFor[T]())) > 0 {
		_ = bug.Errorf("a %v has pointers, which the collector would not see", reflect.TypeFor[T]())
	}
	return cast[T](memory)
}

func cast[T any](memory string) []T {
	if memory == "" {
		return nil
	}
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(memory))), len(memory)/int(unsafe.Sizeof(zero)))
}

var pointerOffsets sync.Map // of a reflect.Type to a []uintptr

// pointersOf returns the offsets of the pointers in a value of a type.
func pointersOf(t reflect.Type) (offsets []uintptr) {
	if known, ok := pointerOffsets.Load(t); ok {
		return known.([]uintptr)
	}
	add := func(at uintptr, part reflect.Type) {
		for _, offset := range pointersOf(part) {
			offsets = append(offsets, at+offset)
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			add(field.Offset, field.Type)
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			add(i*t.Elem().Size(), t.Elem())
		}
	case reflect.Interface:
		offsets = []uintptr{0, t.Size() / 2}
	case reflect.String, reflect.Slice, reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		offsets = []uintptr{0}
	}
	pointerOffsets.Store(t, offsets)
	return offsets
}
