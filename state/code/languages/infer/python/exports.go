package python

import (
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// export returns where a name of f is declared. The file may be gone since it was asked about.
func (l *locator) export(f *lang.File, name string) location {
	if f == nil || f.Facts == nil {
		return location{}
	}
	origin := l.origins.Find(f, name)
	if origin.File == nil {
		return location{}
	}
	return location{kind: plain, file: origin.File, surface: ir.Open(origin.File.Facts.Private).Surface, name: origin.Name, guessed: origin.Guessed}
}

// nextExport implements [infer.Origins.Next]. It leaves to the evaluator any import that
// is not plainly of a name that another file has.
func (l *locator) nextExport(at infer.Export) infer.Export {
	e := newEvaluator(l, at.File)
	binding, found := l.binding(e.current, at.Name)
	if found != at || binding.op() != ir.From {
		return found
	}
	if from := e.locate(binding.kid(0)); from.file != nil && from.file != at.File {
		if _, next := l.binding(e.unit(from.file), binding.text()); next.File != nil && next.File != at.File {
			next.Guessed = next.Guessed || from.guessed
			return next
		}
	}
	return at
}

// binding returns the file that binds a name of u: u itself, with the name's node, or one
// behind its star imports. A name that is only in __all__ is left for that file's submodule.
func (l *locator) binding(u *unit, name string) (ref, infer.Export) {
	file := ref{u, ir.Root}
	binding, ok := file.kid(ir.FileTable).lookup(name)
	if !ok {
		if p := l.wildcards.Find(u.file, name); p != nil && p.File != u.file {
			return binding, infer.Export{File: p.File, Name: name, Guessed: p.Guessed}
		}
		if _, listed := file.kid(ir.FileAll).lookup(name); !listed {
			return binding, infer.Export{}
		}
	}
	return binding, infer.Export{File: u.file, Name: name}
}

// scopeParts implements [infer.Wildcards.Parts]. A module gives others what its __all__
// lists, or else its public names over those of its star imports, of which the last wins.
func (l *locator) scopeParts(f *lang.File, included bool) (parts []infer.Part) {
	e := newEvaluator(l, f)
	file := ref{e.current, ir.Root}
	names, stars := file.kid(ir.FileAll), file.kid(ir.FileStars)
	listed := included && names.id != 0
	if !listed {
		names = file.kid(ir.FileTable)
		for i := range stars.len() {
			if p := e.locate(stars.kid(i)); p.file != nil {
				parts = append(parts, infer.Part{Include: p.file, Guessed: p.guessed})
			}
		}
	}
	for i := 0; included && i < names.len(); i++ {
		if name := names.kid(i).text(); listed || !strings.HasPrefix(name, "_") {
			parts = append(parts, infer.Part{Name: name})
		}
	}
	return parts
}
