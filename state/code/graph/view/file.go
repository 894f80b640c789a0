package view

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rendering"
	"github.com/roost/roost/state/code/trigram"
)

// A File is one file of a snapshot.
type File struct {
	lang.File
	blob      *content.Blob // nil when unread says why not
	unread    error
	pinned    Text // of configuration and buffers, so that reading them never fails
	language  int
	bodies    lang.Bodies // its language, if that is one
	source    bool        // is parsed, as code or as prose
	prose     bool
	secondary bool
	generated bool
	test      bool
	// linked is set, in a large tree, once the cache is seen to have links for it.
	linked atomic.Bool
	// mounted is its copy for [Snapshot.Mounting], and origin is set in such a copy.
	mounted atomic.Pointer[File]
	origin  *origin
	// Routes is where package routes keeps what it has read of the file.
	Routes atomic.Value
	// renders is nil until [File.RenderSites].
	renders atomic.Pointer[[]rendering.Site]
}

// fileAt returns a file that has not been read.
func fileAt(path string) *File {
	return &File{File: lang.File{Path: path}, language: content.Plain, test: filetype.IsTest(path)}
}

// RenderSites returns the places in the file that name a template. It calls find only until that succeeds.
func (f *File) RenderSites(find func() ([]rendering.Site, error)) ([]rendering.Site, error) {
	if known := f.renders.Load(); known != nil {
		return *known, nil
	}
	sites, err := find()
	if err == nil {
		f.renders.Store(&sites)
	}
	return sites, err
}

// Unread returns why the file's text is not indexed, or nil if it is.
func (f *File) Unread() error { return f.unread }

// Missed reports whether the file may have text that is not indexed.
func (f *File) Missed() bool {
	return f.unread != nil && !errors.Is(f.unread, files.ErrBinary) &&
		!errors.Is(f.unread, files.ErrSymlink) && !errors.Is(f.unread, files.ErrSpecial)
}

// MayHave reports whether the file's text may contain the string of a query.
func (f *File) MayHave(q trigram.Query) bool { return f.blob != nil && f.blob.Filter.MayHave(q) }

// Filter returns that of the file's text, for [trigram.Sift]. It rules out nothing if the file was not read.
func (f *File) Filter() trigram.Filter {
	if f.blob == nil {
		return nil
	}
	return f.blob.Filter
}

// IsCode reports whether the file was parsed as code. Prose has facts too, but they are
// only its sections.
func (f *File) IsCode() bool { return f.Facts != nil && !f.prose }

// IsProse reports whether the file is in a language of prose, such as Markdown.
func (f *File) IsProse() bool { return f.prose }

// Secondary reports whether the file is a test, generated or vendored: not where a
// person would look first.
func (f *File) Secondary() bool { return f.secondary }

// IsTest is [filetype.IsTest] of the file's path, which is worked out once.
func (f *File) IsTest() bool { return f.test }

// Generated reports whether a program wrote the file, by its name or its first lines.
func (f *File) Generated() bool { return f.generated }

func isSecondary(f *File, text []byte) bool {
	dir, name := path.Split(f.Path)
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains([]string{"vendor", "_vendor", "third_party", "node_modules"}, folder) {
			return true
		}
	}
	return f.test || strings.Contains(name, ".min.") || filetype.SaysGenerated(text)
}

// IsAuxiliaryScript reports whether a file of code is a script, such as one that builds or deploys, in a
// project that has more definitions in another language.
func (s *Snapshot) IsAuxiliaryScript(f *File) bool {
	if _, ok := s.view.pool.languages[f.language].(lang.Scripting); !ok {
		return false
	}
	for t := range s.Trees() {
		if t.symbols > s.trees[f.language].symbols {
			return true
		}
	}
	return false
}

// Foreign reports whether a source file is only for other platforms than this one.
func (s *Snapshot) Foreign(f *File) bool {
	return Ask(s.trees[f.language], f, func(r lang.Resolver) bool {
		builds, ok := r.(lang.Builds)
		return ok && !builds.Native(&f.File)
	})
}
