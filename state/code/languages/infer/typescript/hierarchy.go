package typescript

import (
	"context"
	"strconv"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// Symbol implements [infer.Class].
func (r ref) Symbol() lang.Symbol {
	if !r.op().Defines() {
		return lang.Symbol{File: r.unit.file}
	}
	return lang.Symbol{File: r.unit.file, Def: r.def()}
}

// Member implements [infer.Class].
func (r ref) Member(name string) (infer.Member, bool) {
	binding, ok := r.kid(ir.ShapeMembers).lookup(name) // a private one is never overridden
	declarations := []ref{binding}
	for i := 0; binding.op() == compact.Union && i < binding.len(); i++ {
		declarations = append(declarations, binding.kid(i))
	}
	var member infer.Member
	for _, n := range declarations {
		if n.op().Defines() {
			member.Defs = append(member.Defs, n.Symbol())
		}
	}
	member.Accessors = len(member.Defs) > 1 && binding.kid(0).op() != ir.Function
	return member, ok
}

// shapeID names a shape. That of an anonymous one holds for as long as its file's surface.
func (r ref) shapeID() string {
	if r.op().Defines() {
		return r.Symbol().ID()
	}
	return lang.ID(r.unit.file.Path, strconv.Itoa(int(r.id)))
}

// ancestries returns the ancestry of each shape in f.
func (r *resolver) ancestries(f *lang.File) []infer.Ancestry[ref] {
	e := r.newEvaluator(f)
	list := e.current.part(ir.FileShapes)
	ancestries := make([]infer.Ancestry[ref], list.len())
	for i := range ancestries {
		e.Refill()
		l := &ancestries[i]
		for _, v := range e.ancestors(value{kind: instance, at: list.kid(i), self: true}) {
			if !v.at.unit.isLibrary() {
				l.Order, l.IDs = append(l.Order, v.at), append(l.IDs, v.at.shapeID())
			}
		}
	}
	for _, u := range e.units { // the ancestries keep the units
		u.results = nil
	}
	return ancestries
}

func (r *resolver) Spellings(s lang.Symbol) []string {
	names := []string{s.Def.Name}
	if s.Def.Name == ir.Constructor {
		names = r.Inheritors(s)
	}
	names, _ = r.Spread(context.Background(), names, nil) // only cancellation fails
	return names
}

// A defaultImporter is a file that may use the default export of another by some name.
type defaultImporter struct {
	file *lang.File
	name string
}

func (r *resolver) findDefaultImporters() map[*lang.File][]defaultImporter {
	defaultImporters := map[*lang.File][]defaultImporter{}
	for _, f := range r.Tree.Mentioning(ir.ImportsDefault) {
		list := (&unit{IR: compact.Open(f.Facts.Private)}).part(ir.FileDefaultImports)
		for i := range list.len() {
			for _, exporter := range r.locator.Find(locate.Module(f.Path, list.kid(i).kid(0).text())).Files {
				defaultImporters[exporter] = append(defaultImporters[exporter], defaultImporter{f, list.kid(i).text()})
			}
		}
	}
	return defaultImporters
}

// renamed returns the names that f's importers give to its default export, if that is
// what f calls name.
func (r *resolver) renamed(f *lang.File, name string) []string {
	if _, ok := (&unit{IR: compact.Open(f.Facts.Private)}).part(ir.FileDefaults).lookup(name); !ok {
		return nil
	}
	names := r.locator.AutoNames(f)
	seen := map[*lang.File]bool{f: true}
	for queue := []*lang.File{f}; len(queue) > 0; queue = queue[1:] {
		for _, a := range r.defaultImporters()[queue[0]] {
			if a.name != ir.Default {
				names = append(names, a.name)
			} else if !seen[a.file] { // it hands the export on as its own
				seen[a.file], queue = true, append(queue, a.file)
			}
		}
	}
	return names
}
