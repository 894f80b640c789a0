package view

import (
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/lang"
)

// An origin is where a mounted file really is.
type origin struct {
	view *View
	file *File
}

// Mounting is [Snapshot.With] for all the files of another checkout, which it puts in [lang.Mount].
// It reads and parses nothing.
func (s *Snapshot) Mounting(library, last *Snapshot) *Snapshot {
	var files []*File
	for _, f := range library.files {
		// A file has one copy, so that its links are carried over.
		if f.blob != nil && f.mounted.Load() == nil {
			f.mounted.CompareAndSwap(nil, &File{
				File: lang.File{Path: lang.Mount + f.Path, Hash: f.Hash, Facts: f.Facts}, origin: &origin{library.view, f},
				blob: f.blob, language: f.language, bodies: f.bodies, source: f.source, prose: f.prose,
				secondary: f.secondary, generated: f.generated, test: filetype.IsTest(lang.Mount + f.Path),
			})
		}
		if f.blob != nil {
			files = append(files, f.mounted.Load())
		}
	}
	return s.With(files, nil, last)
}

// Apart returns a private snapshot that has only some files, which [Snapshot.NewFile] makes.
func (s *Snapshot) Apart(files []*File) *Snapshot {
	empty := &Snapshot{view: s.view, trees: make([]*Tree, len(s.trees))}
	return empty.With(files, nil, empty)
}
