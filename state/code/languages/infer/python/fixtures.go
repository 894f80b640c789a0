package python

import (
	"iter"
	"slices"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// linkRequest links a request to the fixtures that pytest runs for it. One that the checkout's
// conftest files lack may be an installed plugin's, and so is unresolved.
func (l *linker) linkRequest(n ref) {
	if !isCollected(n) {
		return
	}
	names := []string{n.text()}
	if n.text() == ir.Autouse {
		names = l.autouse(n)
	}
	for _, name := range names {
		if fixture, ok := l.fixture(n, name); !ok {
			l.Add(lang.Target{Name: name}, lang.Mention, false)
		} else if n.text() != ir.Autouse || fixture.kid(2).id != 0 { // only then does a query look here
			l.linkTo(value{}, fixture.kid(0), lang.Call)
		}
	}
}

// isCollected reports whether pytest would answer a request: a function that is merely
// named like a test is none.
func isCollected(request ref) bool {
	return request.kid(1).op() != ir.None || testFile().MatchString(request.unit.file.Path)
}

// requested returns what pytest passes for a Request, or nothing.
func (e *evaluator) requested(n ref) set {
	if n.id != 0 && isCollected(n) {
		if fixture, ok := e.fixture(n, n.text()); ok {
			return e.eval(fixture.kid(1))
		}
	}
	return nil
}

// A fixtureScope is a module, or with a prefix one of its classes.
type fixtureScope struct {
	unit   *unit
	prefix string
}

// own returns the Tuple that the scope has in its file's fixtures, which may be empty.
func (s fixtureScope) own(name string) ref {
	list, _ := ref{s.unit, ir.Root}.kid(ir.FileFixtures).lookup(s.prefix + name)
	return list
}

// fixture returns the nearest Fixture of a name for a request. One that requests its own name
// gets the one that it overrides.
func (e *evaluator) fixture(request ref, name string) (ref, bool) {
	for s := range e.fixtureScopes(request) {
		found := s.own(name).kid(0)
		if found.id == 0 && s.prefix == "" {
			for _, v := range e.moduleName(s.unit, name) { // an import makes a fixture the module's own
				if v.kind == function && v.at.unit != s.unit {
					found = fixtureScope{unit: v.at.unit}.own(v.code().def().Qualified).kid(0)
				}
			}
		}
		if found.id != 0 && found.kid(0) != request.kid(1) {
			return found, true
		}
	}
	return ref{}, false
}

// autouse returns the names of the fixtures that a test gets without asking.
func (e *evaluator) autouse(request ref) (names []string) {
	for s := range e.fixtureScopes(request) {
		for i, list := 0, s.own(ir.Autouse); i < list.len(); i++ {
			names = append(names, list.kid(i).text())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fixtureScopes yields where pytest looks for a request's fixture, nearest first: its class and the
// ancestors, its module, each conftest.py above that, and the plugins that those list.
func (e *evaluator) fixtureScopes(request ref) iter.Seq[fixtureScope] {
	return func(yield func(fixtureScope) bool) {
		if around := request.kid(0); around.id != 0 {
			for _, c := range e.order(around) {
				if c.kind == class && !yield(fixtureScope{c.at.unit, infer.Unnumbered(c.at.def().Qualified) + "."}) {
					return
				}
			}
		}
		modules := []*unit{request.unit}
		add := func(p location) {
			if p.file != nil && !slices.Contains(modules, e.unit(p.file)) {
				modules = append(modules, e.unit(p.file))
			}
		}
		for folder := request.unit.file.Path; folder != ""; {
			folder = infer.Parent(folder)
			add(e.ask(lookup{Folder: folder, Name: "conftest"}))
		}
		for i := 0; i < len(modules) && yield(fixtureScope{unit: modules[i]}); i++ {
			for j, plugins := 0, (ref{modules[i], ir.Root}).kid(ir.FilePlugins); j < plugins.len(); j++ {
				add(e.locate(plugins.kid(j)))
			}
		}
	}
}
