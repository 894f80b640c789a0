package graph

import (
	"cmp"
	"iter"

	"github.com/roost/roost/state/code/lang"
)

// With returns a private snapshot that has some files, which [Snapshot.NewFile] makes, in
// place of its own, and none at the paths in gone. It shares all other contents and links
// with s, and with last, which is an earlier result or nil.
func (s *Snapshot) With(files []*File, gone []string, last *Snapshot) *Snapshot {
	return snapshotOf(s.Snapshot.With(files, gone, cmp.Or(last, s).Snapshot))
}

// Differing yields the two sides of each path at which two snapshots differ, in order.
// A side that has no file there is nil.
func Differing(before, after *Snapshot) iter.Seq2[*File, *File] {
	return func(yield func(*File, *File) bool) {
		for old, now := before.Files(), after.Files(); len(old) > 0 || len(now) > 0; {
			var was, is *File
			if len(old) > 0 && (len(now) == 0 || old[0] == now[0] || old[0].Path <= now[0].Path) {
				was, old = old[0], old[1:]
			}
			if len(now) > 0 && (was == nil || was.Path == now[0].Path) {
				is, now = now[0], now[1:]
			}
			if (was == nil || is == nil || was.Hash != is.Hash) && !yield(was, is) {
				return
			}
		}
	}
}

// Mounting returns a private snapshot that also has the files of a library's checkout, in
// [lang.Mount]. It shares links with s and with last, as [Snapshot.With] does.
func (s *Snapshot) Mounting(library, last *Snapshot) *Snapshot {
	return snapshotOf(s.Snapshot.Mounting(library.Snapshot, cmp.Or(last, s).Snapshot))
}

// Mounted returns the copy of one of the mounted library's symbols.
func (s *Snapshot) Mounted(symbol Symbol) Symbol {
	return Symbol{File: s.File(lang.Mount + symbol.File.Path), Def: symbol.Def}
}

// Apart returns a private snapshot that has only some files, which [Snapshot.NewFile] makes.
func (s *Snapshot) Apart(files []*File) *Snapshot { return snapshotOf(s.Snapshot.Apart(files)) }
