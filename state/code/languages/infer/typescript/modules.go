package typescript

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

func (e *evaluator) ask(q infer.Lookup) *locate.Resolution {
	return e.Ask(q, e.resolver.locator.Find)
}

// module returns what a Module node means.
func (e *evaluator) module(n ref) value {
	if n.op() != ir.Module {
		return value{}
	}
	if n.text() == "" {
		return value{kind: module, resolution: &locate.Resolution{Files: []*lang.File{n.unit.file}}}
	}
	switch p := e.ask(locate.Module(n.unit.file.Path, n.text())); {
	case len(p.Files) > 0:
		return value{kind: module, resolution: p, likely: p.Guessed}
	case p.Foreign:
		m := library(n.text())
		m.at = n
		return m
	}
	return value{}
}

// whole returns what a module has put in the place of its exports, if anything.
func (e *evaluator) whole(m value) set {
	for _, f := range m.resolution.Files {
		if n := e.unit(f).part(ir.FileWhole); n.id != 0 {
			return e.denote(n).guessedIf(m.likely)
		}
	}
	return nil
}

// required returns a module as a value.
func (e *evaluator) required(m value) set {
	if m.kind != module {
		return set{m}
	}
	return e.whole(m).with(m)
}

// imported returns what a From node names.
func (e *evaluator) imported(n ref) set {
	m := e.module(n.kid(0))
	if m.kind != module && n.text() == ir.Default {
		return set{m}
	}
	found := e.members(set{m}, n.text())
	if m.kind != module || slices.ContainsFunc(found, func(v value) bool { return !v.isTypedef() }) {
		return found
	}
	if n.text() == ir.Default { // that of a CommonJS module is all of it
		return e.required(m)
	}
	return found.with(e.members(e.load(e.whole(m)), n.text())...)
}

func (v value) isTypedef() bool { return v.kind == declaration && v.at.op() == ir.Typedef }

// exported returns what the first of a module's files to export a name means by it.
func (e *evaluator) exported(p *locate.Resolution, name string) set {
	for _, f := range p.Files {
		u := e.unit(f)
		binding, ok := u.part(ir.FileExports).lookup(name)
		if ok && binding.op() != ir.From {
			return e.denote(binding)
		}
		if !ok && u.part(ir.FileStars).len() == 0 {
			continue
		}
		switch origin := e.ask(infer.Origin(f, name)); {
		case len(origin.Files) > 0:
			binding, _ = e.unit(origin.Files[0]).part(ir.FileExports).lookup(origin.Name)
			return e.denote(binding).guessedIf(origin.Guessed)
		case origin.Foreign:
			return e.member(library(origin.Name), name)
		case origin.Name != "":
			return anything()
		}
	}
	return nil
}

// library returns a module from outside the checkout.
func library(specifier string) value {
	return value{kind: foreign, name: strings.TrimPrefix(specifier, "node:")}
}

// global returns what a name means that its file does not declare.
func (e *evaluator) global(name string) set {
	if binding, ok := e.prelude().part(ir.FileGlobals).lookup(name); ok {
		return e.denote(binding)
	}
	if isStandard(name) {
		return set{{kind: foreign, name: name}}
	}
	var found set
	scripts := 0
	for _, f := range e.ask(locate.Global(name)).Files {
		if binding, ok := e.unit(f).part(ir.FileGlobals).lookup(name); ok {
			// Nothing says which scripts are loaded together.
			script := !slices.Contains([]string{".ts", ".d.ts"}, extensionOf(f))
			if found = found.with(e.denote(binding).guessedIf(script)...); script {
				scripts++
			}
		}
	}
	if scripts > 1 {
		return anything()
	}
	return found.orAnything()
}

// free returns what a name means that the file of n neither declares nor imports.
func (e *evaluator) free(n ref) set {
	found := e.global(n.text())
	if len(found.known()) == 0 {
		return e.autoImported(n, n.text())
	}
	return found
}

// autoImported returns what a framework imports under a name into the file of n.
func (e *evaluator) autoImported(n ref, name string) set {
	switch found := e.ask(locate.AutoImport(n.unit.file.Path, name)); {
	case len(found.Files) > 0:
		return e.exported(found, found.Name).guessedIf(found.Guessed).orAnything()
	case found.Foreign:
		return e.libraryMember("vue", name).with(e.libraryMember("pinia", name)...).orAnything()
	}
	return anything()
}

// contextual returns what a Context node names.
func (e *evaluator) contextual(n ref) set {
	found := e.member(value{kind: instance, at: n.kid(0), self: true}, n.text())
	if found.has(declaration) {
		return found
	}
	return e.autoImported(n, n.text())
}

// registered returns the component or the directive that a Registered node names. Of several
// applications that register one, the file belongs to the nearest.
func (e *evaluator) registered(n ref) set {
	var found set
	name, nearest := ir.RegisteredName(n.text()), 0
	for _, f := range e.ask(locate.Global(name)).Files {
		binding, ok := e.unit(f).part(ir.FileGlobals).lookup(name)
		shared := infer.Shared(f.Path, n.unit.file.Path)
		if !ok || shared < nearest {
			continue
		}
		if shared > nearest {
			found, nearest = nil, shared
		}
		found = found.with(e.denote(binding).known()...)
	}
	if len(found) == 0 {
		return e.autoImported(n, name)
	}
	return found
}

func extensionOf(f *lang.File) string {
	_, extension := locate.Split(f.Path)
	return extension
}
