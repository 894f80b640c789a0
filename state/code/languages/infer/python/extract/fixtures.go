package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// pytestUse is what a function's decorators tell pytest.
type pytestUse struct {
	fixture, autouse bool
	// name is that under which a fixture is requested, if it is not the function's.
	name string
	// given are the parameters that parametrize fills, and patches counts the first
	// ones, which mock.patch does.
	given   []string
	patches int
}

// pytestDecorator reads a decorator that calls a name. A bare one has no arguments.
func (w *walker) pytestDecorator(callee, arguments node, use *pytestUse) {
	switch name := w.text(lastName(callee)); {
	case name == "fixture", name == "yield_fixture":
		use.fixture, use.autouse = true, w.text(w.keyword(arguments, "autouse")) == "True"
		use.name, _ = w.nameInString(w.keyword(arguments, "name"))
	case name == "parametrize" && w.keyword(arguments, "indirect") == nil:
		for _, list := range w.literals(arguments.Nth(0)) {
			use.given = append(use.given, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		}
	case w.keyword(arguments, "new") != nil:
	case name == "patch" && !isPositional(arguments.Nth(1)), name == "object" && !isPositional(arguments.Nth(2)):
		use.patches++
	}
}

func isPositional(argument node) bool { return argument != nil && argument.Kind() != kKeyword }

// keyword returns the value of a keyword argument, or nil.
func (w *walker) keyword(arguments node, name string) node {
	for argument := range arguments.Children() {
		if argument.Kind() == kKeyword && w.text(argument.Child(fName)) == name {
			return argument.Child(fValue)
		}
	}
	return nil
}

// literals returns the contents of a string, or of those in a list or a tuple.
func (w *walker) literals(n node) (texts []string) {
	if n.Kind() == kKeyword {
		n = n.Child(fValue)
	}
	if n = bare(n); n.Kind() == kString {
		text, _ := w.contents(n)
		return []string{text}
	}
	for _, item := range children(n, kString) {
		text, _ := w.contents(item)
		texts = append(texts, text)
	}
	return texts
}

// request records a use of the fixture with a name. The requester is as in [ir.Request].
func (w *walker) request(name string, at uint32, requester ir.ID) ir.ID {
	var class ir.ID
	if s := w.scope.enclosingClass(); s != nil {
		class = s.class
	}
	id := w.Named(ir.Request, name, class, requester)
	w.Use(name, at, id, ir.Implicit)
	return id
}

// requestByName reads the calls that name fixtures in strings.
func (w *walker) requestByName(callee string, arguments node) {
	if callee != "usefixtures" && callee != "getfixturevalue" {
		return
	}
	for argument := range arguments.Children() {
		if name, at := w.nameInString(argument); name != "" {
			w.request(name, at, 0)
		}
	}
}

// injectFixtures records what pytest passes to the function at id, if that is a test or a fixture.
func (w *walker) injectFixtures(n node, id ir.ID, owner *scope, use pytestUse, parameters []parameter) {
	requester := id
	if !use.fixture {
		if !owner.defines() || !strings.HasPrefix(w.text(n.Child(fName)), "test") {
			return
		}
		requester = w.none
		w.request(ir.Autouse, n.Child(fParameters).Start(), requester)
	}
	filled := use.patches
	if w.scope.receiver != 0 {
		filled++
	}
	for _, p := range parameters[min(filled, len(parameters)):] {
		if p.node != 0 && !p.optional && p.name != "request" && !slices.Contains(use.given, p.name) {
			request := w.request(p.name, p.at, requester)
			w.Node(p.node).Kids = append(w.Node(p.node).Kids, request)
		}
	}
}

// provideFixture records that the function at id, whose scope is the current one, is a fixture.
func (w *walker) provideFixture(n node, id ir.ID, owner *scope, use pytestUse) {
	value := w.Node(id).Kids[0]
	if len(w.scope.yields) > 0 {
		value = w.Add(ir.Element, value)
	} else if n.Find(kAsync) != nil {
		value = w.Add(ir.Await, value)
	}
	var autouse ir.ID
	if use.autouse {
		autouse = w.none
	}
	own, fixture := w.text(n.Child(fName)), w.Add(ir.Fixture, id, value, autouse)
	name := cmp.Or(use.name, own)
	if w.fixtures == nil {
		w.fixtures = map[string][]ir.ID{}
	}
	w.fixtures[owner.prefix+name] = []ir.ID{fixture}
	w.Alias(name, own)
	if use.autouse {
		w.fixtures[owner.prefix+ir.Autouse] = append(w.fixtures[owner.prefix+ir.Autouse], w.Named(ir.Keyword, name))
		w.Alias(ir.Autouse, own)
	}
}

// notePlugins records the modules that a value lists, if it is given to pytest_plugins.
func (w *walker) notePlugins(target, value node) {
	if w.scope != w.module || w.text(target) != "pytest_plugins" {
		return
	}
	for _, name := range w.literals(value) {
		if isDottedName(name) {
			module := w.Named(ir.Module, name)
			w.noteImport(value, module)
			w.plugins = append(w.plugins, module)
		}
	}
}

func (w *walker) fixtureTable() ir.ID {
	if len(w.fixtures) == 0 {
		return 0
	}
	return w.Table(slices.Sorted(maps.Keys(w.fixtures)), func(key string) ir.ID { return w.Add(ir.Tuple, w.fixtures[key]...) })
}
