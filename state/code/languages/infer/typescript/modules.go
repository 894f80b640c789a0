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
	return e.asked.Ask(q, e.resolver.locator.Find)
}

// module returns what a Module node means.
func (e *evaluator) module(n ref) value {
	if n.op() != ir.Module {
		return value{}
	}
	if n.text() == "" {
		return value{kind: module, place: &locate.Resolution{Files: []*lang.File{n.unit.file}}}
	}
	switch p := e.ask(locate.Module(n.unit.file.Path, n.text())); {
	case len(p.Files) > 0:
		return value{kind: module, place: p, likely: p.Guessed}
	case p.Foreign:
		return value{kind: foreign, name: strings.TrimPrefix(n.text(), "node:")}
	}
	return value{}
}

// whole returns what a module has put in the place of its exports, if anything.
func (e *evaluator) whole(m value) set {
	for _, f := range m.place.Files {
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

// An export is a name in a module.
type export struct {
	unit *unit
	name string
}

// exported returns what the first of a module's files to export a name means by it.
func (e *evaluator) exported(p *locate.Resolution, name string) set {
	for _, f := range p.Files {
		u := e.unit(f)
		if binding, ok := u.part(ir.FileExports).lookup(name); ok {
			return e.denote(binding)
		}
		if name == ir.Default || u.part(ir.FileStars).len() == 0 {
			continue
		}
		if found := solve(e, e.exports, export{u, name}, func(*result) set { return e.starred(u, name) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// starred looks for a name behind a file's "export *". A library may have any name,
// so it counts only if the checkout's modules lack this one.
func (e *evaluator) starred(u *unit, name string) set {
	var elsewhere set
	for i, stars := 0, u.part(ir.FileStars); i < stars.len(); i++ {
		m := e.module(stars.kid(i))
		found := e.member(m, name).guessedIf(m.likely)
		if found.has(declaration) || found.has(module) {
			return found
		}
		elsewhere = elsewhere.with(found...)
	}
	return elsewhere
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

func extensionOf(f *lang.File) string {
	_, extension := locate.Split(f.Path)
	return extension
}
