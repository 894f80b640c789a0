package locate

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// The names under which a scope has an "export *" of a module whose exports are not all known,
// and so may have any name. No export is spelt so.
const (
	missingStar = "* from a missing module"
	libraryStar = "* from a library"
)

// export returns where an export of a file is declared. A library may have any name, so one
// behind "export *" counts only if the checkout's modules lack this one.
func (l *Locator) export(f *lang.File, name string) Resolution {
	if origin := l.origins.Find(f, name); origin.File != nil {
		return Resolution{Files: []*lang.File{origin.File}, Name: origin.Name, Guessed: origin.Guessed}
	}
	for _, star := range []string{missingStar, libraryStar} {
		if p := l.wildcards.Find(f, star); p != nil && name != ir.Default {
			s := compact.Open(p.File.Facts.Private)
			return Resolution{Foreign: star == libraryStar, Name: s.Text(s.Kid(s.Kid(compact.Root, ir.FileStars), p.Index))}
		}
	}
	return Resolution{}
}

// IsClosed reports whether the files of a module show all that it exports.
func IsClosed(files []*lang.File) bool {
	return len(files) > 0 && !slices.ContainsFunc(files, func(f *lang.File) bool { return !Is(f, ir.Closed) })
}

// Is reports whether a file's [ir.Dialect] has a word.
func Is(f *lang.File, word string) bool {
	s := compact.Open(f.Facts.Private)
	return strings.Contains(s.Text(s.Kid(compact.Root, ir.FileDialect)), word)
}

// nextExport implements [infer.Origins.Next]. It leaves to the evaluator any step that takes
// more than a look at a table, such as one into a CommonJS module.
func (l *Locator) nextExport(e infer.Export) infer.Export {
	binding, found := l.binding(e.File, e.Name)
	s := compact.Open(e.File.Facts.Private)
	if found != e || s.Op(binding) != ir.From {
		return found
	}
	m := l.Find(Module(e.File.Path, s.Text(s.Kid(binding, 0))))
	if len(m.Files) == 0 || compact.Open(m.Files[0].Facts.Private).Kid(compact.Root, ir.FileWhole) != 0 {
		return e
	}
	if _, next := l.binding(m.Files[0], s.Text(binding)); next.File != nil {
		next.Guessed = next.Guessed || m.Guessed
		return next
	}
	return e
}

// binding returns the file that has a name in its table of exports: f, with the name's
// node, or one behind its "export *".
func (l *Locator) binding(f *lang.File, name string) (compact.ID, infer.Export) {
	s := compact.Open(f.Facts.Private)
	if binding, ok := s.Lookup(s.Kid(compact.Root, ir.FileExports), name); ok {
		return binding, infer.Export{File: f, Name: name}
	}
	if p := l.wildcards.Find(f, name); p != nil {
		return 0, infer.Export{File: p.File, Name: name, Guessed: p.Guessed}
	}
	return 0, infer.Export{}
}

// scopeParts implements [infer.Wildcards.Parts]. A file's own exports win, and then its
// first "export *".
func (l *Locator) scopeParts(f *lang.File, included bool) (parts []infer.Part) {
	s := compact.Open(f.Facts.Private)
	stars, exports := s.Kid(compact.Root, ir.FileStars), s.Kid(compact.Root, ir.FileExports)
	for i := s.Len(stars) - 1; i >= 0; i-- {
		m := l.Find(Module(f.Path, s.Text(s.Kid(stars, i))))
		for _, file := range slices.Backward(m.Files) {
			parts = append(parts, infer.Part{Include: file, Guessed: m.Guessed})
		}
		if m.Foreign {
			parts = append(parts, infer.Part{Name: libraryStar, Index: i})
		} else if !IsClosed(m.Files) {
			parts = append(parts, infer.Part{Name: missingStar, Index: i})
		}
	}
	for i := 0; included && i < s.Len(exports); i++ {
		if name := s.Text(s.Kid(exports, i)); name != ir.Default {
			parts = append(parts, infer.Part{Name: name})
		}
	}
	return parts
}
