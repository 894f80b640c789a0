package python

import (
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

func (e *evaluator) ask(q lookup) location {
	return e.Ask(q, e.locator.find)
}

// locate returns the location of a Module node.
func (e *evaluator) locate(n ref) location {
	name := strings.TrimLeft(n.text(), ".")
	folder := infer.Parent(n.unit.file.Path)
	if dots := len(n.text()) - len(name); dots > 0 {
		for range dots - 1 {
			if folder == "" {
				return location{}
			}
			folder = infer.Parent(folder)
		}
		return e.ask(lookup{Folder: folder, Name: strings.ReplaceAll(name, ".", "/")})
	}
	p := e.top(n.unit, name)
	_, rest, _ := strings.Cut(name, ".")
	for part := range strings.SplitSeq(rest, ".") {
		switch {
		case part == "" || p.kind == absent || p.kind == ambiguousRoot:
			return p
		case p.kind == plain:
			return location{}
		}
		guessed := p.guessed
		p = e.ask(p.child(part))
		p.guessed = p.guessed || guessed
	}
	return p
}

// top returns the location of the first part of an absolute name that u imports.
func (e *evaluator) top(u *unit, name string) location {
	first, _, _ := strings.Cut(name, ".")
	p := e.ask(lookup{Folder: infer.Parent(u.file.Path), Name: first, Search: true})
	if p.kind == plain && p.file.Path == u.file.Path { // a file that is named after the library it wraps
		return location{}
	}
	return p
}

// module returns the value of a Module node.
func (e *evaluator) module(n ref) set {
	switch p := e.locate(n); {
	case p.kind != absent:
		return moduleAt(p)
	case strings.HasPrefix(n.text(), "."):
		return anything()
	}
	// The missing part of a namespace package is another distribution's.
	if top := e.top(n.unit, n.text()).kind; top == absent || top == namespace {
		return set{{kind: foreign, name: n.text()}}
	}
	return anything()
}

func moduleAt(p location) set {
	if p.kind == absent || p.kind == ambiguousRoot {
		return anything()
	}
	return set{{kind: module, location: &p, likely: p.guessed}}
}

// imported returns what a From node names.
func (e *evaluator) imported(n ref) set {
	return e.denote(n.kid(0)).flatMap(func(from value) set {
		// A package that imports from itself means its submodule, not the name being bound.
		if from.kind == module && from.location.file != nil && from.location.file.Path == n.unit.file.Path {
			if sub := e.submodule(*from.location, n.text()); sub != nil {
				return sub
			}
		}
		return e.member(from, n.text())
	})
}

func (e *evaluator) submodule(of location, name string) set {
	if of.kind == plain {
		return nil
	}
	if p := e.ask(of.child(name)); p.kind != absent {
		return moduleAt(p)
	}
	return nil
}

func (e *evaluator) moduleMember(p location, name string) set {
	if p.file != nil {
		if found := e.moduleName(e.unit(p.file), name); len(found) > 0 {
			return found
		}
	}
	if sub := e.submodule(p, name); sub != nil {
		return sub
	}
	return anything()
}

// global returns what a name means that u does not bind.
func (e *evaluator) global(u *unit, name string) set {
	if found := e.moduleName(u, name); len(found) > 0 {
		return found
	}
	if ir.IsBuiltin(name) {
		return set{{kind: foreign, name: name}}
	}
	if sub := e.ownSubmodule(u.file, name); sub != nil {
		return sub
	}
	return anything()
}

// moduleName returns what u binds name to, itself or by a star import, or nothing.
func (e *evaluator) moduleName(u *unit, name string) set {
	file := ref{u, ir.Root}
	binding, ok := file.kid(ir.FileTable).lookup(name)
	if ok && binding.op() != ir.From {
		return e.denote(binding)
	}
	if !ok && file.kid(ir.FileStars).len() == 0 {
		return nil
	}
	origin := e.ask(infer.Origin(u.file, name))
	if origin.file == nil {
		if ok { // packages import it from each other, and one means its submodule
			return e.denote(binding)
		}
		return nil
	}
	if binding, ok := (ref{e.unit(origin.file), ir.Root}).kid(ir.FileTable).lookup(origin.name); ok {
		return e.denote(binding).guessedIf(origin.guessed)
	}
	return e.ownSubmodule(origin.file, origin.name).guessedIf(origin.guessed)
}

// ownSubmodule returns a module of the package whose __init__ file is f, or nothing.
func (e *evaluator) ownSubmodule(f *lang.File, name string) set {
	folder := infer.Parent(f.Path)
	if !strings.HasPrefix(f.Path[len(folder):], "__init__.") {
		return nil
	}
	return e.submodule(location{kind: regular, inside: lookup{Folder: folder}}, name)
}
