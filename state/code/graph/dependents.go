package graph

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
)

// A Dependent is code that may behave otherwise when some other code does. One with
// no Def stands for the loading of its file.
type Dependent struct {
	Symbol
	// At is the offset in its file that ties it to the other.
	At int
	// Via is the id of the method that a dynamic use names.
	Via    string
	Likely bool
	// Guessed marks one that only has a use of the right name, or is Assumed.
	Guessed bool
	// Assumed marks one that does not name the other at all: its type, the file that
	// registers it with a framework, or the test class that is named after it.
	Assumed bool
	// Route is set for one that sends a request.
	Route *routes.Route
	// Unaffected marks one that behaves as before, so that nothing depends on the other through
	// it: a link to a route, or the declaration of one whose requests are known.
	Unaffected bool
}

// runtime returns what the language of a file knows of how code starts, or nil.
func (s *Snapshot) runtime(f *File) lang.Runtime {
	if !f.IsCode() {
		return nil
	}
	runtime, _ := s.TreeOf(f).Resolver().(lang.Runtime)
	return runtime
}

// Entry says what may start a symbol, besides the code that names it.
func (s *Snapshot) Entry(symbol Symbol) (entry lang.Entry, err error) {
	if s.runtime(symbol.File) != nil {
		err = view.Ask(s.TreeOf(symbol.File), symbol.File, func(r lang.Resolver) (err error) {
			entry, err = r.(lang.Runtime).Entry(symbol.Lang())
			return err
		})
	}
	return entry, err
}

// KnowsTests reports whether a file is code in a language whose tests can be told.
func (s *Snapshot) KnowsTests(f *File) bool { return s.runtime(f) != nil }

// TestCommands returns the shell commands that run some tests, and the tests that no
// command runs. The keys of causes are the tests, and each value is the changed code
// that it was selected for.
func (s *Snapshot) TestCommands(causes map[Symbol]Symbol, breadth lang.Breadth) (commands []string, omitted []Symbol, err error) {
	var unread error
	texts := map[*File]string{}
	checkout := func(path string) (string, bool) {
		f := s.File(path)
		if _, read := texts[f]; f != nil && f.Unread() == nil && !read {
			text, err := s.Text(f)
			texts[f], unread = string(text), cmp.Or(unread, err)
		}
		return texts[f], f != nil
	}
	tests := slices.SortedFunc(maps.Keys(causes), func(a, b Symbol) int { return strings.Compare(a.ID(), b.ID()) })
	for t := range s.Trees() {
		run := lang.TestRun{Checkout: checkout, Causes: map[lang.Symbol]lang.Symbol{}, Breadth: breadth}
		for _, test := range tests {
			if s.TreeOf(test.File) != t {
				continue
			}
			run.Tests = append(run.Tests, test.Lang())
			if cause := causes[test]; cause.File.IsCode() && s.TreeOf(cause.File) == t {
				run.Causes[test.Lang()] = cause.Lang()
			}
		}
		if run.Tests == nil {
			continue
		}
		plan, err := t.Resolver().(lang.Runtime).TestCommands(run) // only a Runtime has tests
		if err != nil {
			return nil, nil, err
		}
		commands = append(commands, plan.Commands...)
		for _, test := range plan.Omitted {
			omitted = append(omitted, t.Symbol(test))
		}
	}
	return commands, omitted, unread
}

// Owner returns the type that has a member, which need not exist any more.
func (s *Snapshot) Owner(file, member string) (Symbol, bool) {
	name := ownerName(member)
	candidates := slices.DeleteFunc(slices.Collect(s.Defining(lastName(name))), func(c Symbol) bool {
		return c.Def.Qualified != name || c.Def.Kind.Callable() || !s.SameModule(c.File, file)
	})
	if len(candidates) == 0 {
		return Symbol{}, false
	}
	slices.SortFunc(candidates, Symbol.Compare)
	return candidates[max(0, slices.IndexFunc(candidates, func(c Symbol) bool { return c.File.Path == file }))], true
}

func ownerName(member string) string { return member[:max(0, strings.LastIndexByte(member, '.'))] }

// Dependents returns what depends directly on a symbol, with repeats. It errs on the
// side of too much: a use that could not be resolved counts if its name fits.
func (s *Snapshot) Dependents(ctx context.Context, of Symbol) ([]Dependent, error) {
	if !IsTraced(of.File) {
		return nil, nil
	}
	d := dependents{Snapshot: s, tree: s.TreeOf(of.File), of: of}
	var err error
	switch {
	case isTemplate(of):
		err = d.ofTemplate(ctx)
	case of.Def == nil:
		err = d.ofFileLoad()
	default:
		err = cmp.Or(d.users(ctx), d.implicitCallers(ctx))
	}
	if err == nil {
		err = d.addRequests(ctx)
	}
	return d.found, err
}

// Reads estimates how many files' links [Snapshot.Dependents] would read from the disk.
// It is zero unless the symbol's language is past the pool's budget, and it does not depend
// on what earlier queries have left in memory.
func (s *Snapshot) Reads(of Symbol) int {
	if !of.File.IsCode() || !s.TreeOf(of.File).Large() {
		return 0
	}
	if of.Def == nil {
		return 1
	}
	return max(1, len(s.TreeOf(of.File).Positions(of.Def.Name)))
}

type dependents struct {
	*Snapshot
	tree  *view.Tree
	of    Symbol
	found []Dependent
	// used is set if some other definition is known to name the symbol.
	used bool
	// loaded is the last file that was found to use it on loading.
	loaded Dependent
}

func (d *dependents) add(symbol Symbol, likely bool) {
	at := 0
	if symbol.Def != nil {
		at = int(symbol.Def.At)
	}
	d.found = append(d.found, Dependent{Symbol: symbol, At: at, Likely: likely})
}

func (d *dependents) guess(symbol Symbol) {
	at := cmp.Or(symbol.Def, d.of.Def).At
	d.found = append(d.found, Dependent{Symbol: symbol, At: int(at), Likely: true, Guessed: true, Assumed: true})
}

func (d *dependents) users(ctx context.Context) error {
	w, use := walk{snapshot: d.Snapshot, allDynamic: true, Tree: d.tree, relation: protocol.References}, lang.Mention
	if d.of.Def.Kind.Callable() {
		w.relation, use = protocol.Callers, lang.Call
	}
	if err := w.followAll(ctx, d.of); err != nil {
		return err
	}
	slices.SortFunc(w.Edges, compareEdges)
	for _, e := range w.Edges {
		d.addUse(e, use, false)
		d.used = d.used || e.File.Holder(e.At) != d.of
	}
	for _, position := range w.Unresolved {
		d.addUse(Edge{Position: position, Likely: true}, use, true)
	}
	slices.SortFunc(w.candidates, compareCandidates)
	for _, c := range w.candidates {
		if c.isPlausible(d.of.Def.Name) && !filetype.IsGenerated(c.File.Path, nil) {
			d.addUse(Edge{Position: c.Position, Likely: true}, use, true)
		}
	}
	return nil
}

func (d *dependents) addUse(e Edge, use lang.Use, guessed bool) {
	if e.Value {
		use = lang.Value
	}
	user := Dependent{Symbol: e.File.Holder(e.At), At: e.At, Via: e.Via, Likely: e.Likely, Guessed: guessed}
	if user.Def != nil || d.runtime(e.File) == nil || filetype.IsTemplate(e.File.Path) {
		d.found = append(d.found, user)
	}
	// Uses come file by file, and a language may read the whole of one to answer.
	if last := d.loaded; last.File == e.File && last.Likely == user.Likely && last.Guessed == user.Guessed {
		return
	}
	if runtime := d.runtime(e.File); runtime != nil && runtime.RunsOnLoad(user.Lang(), lang.Site{At: uint32(e.At), Use: use}) {
		user.Def = nil
		d.found, d.loaded = append(d.found, user), user
	}
}

// implicitCallers adds what runs the symbol without naming it.
func (d *dependents) implicitCallers(ctx context.Context) error {
	if holder := d.of.File.Holder(int(d.of.Def.At)); holder != d.of {
		d.add(holder, false)
		return nil
	}
	entry, err := d.Entry(d.of)
	kind := d.of.Def.Kind
	isPlaced := false
	if err == nil && kind.Callable() {
		isPlaced, err = d.isPlacedHandler(ctx)
	}
	switch {
	case err != nil || isPlaced:
		return err
	case entry == lang.OnLoad:
		d.add(Symbol{File: d.of.File}, false)
	case entry == lang.Injected:
		return d.injected()
	case entry == lang.Registered:
		d.guess(Symbol{File: d.of.File})
	case entry == lang.SetUp:
		return d.suites(ctx)
	case kind.IsType() && entry != lang.Test:
		return d.namesakeTests()
	case entry == lang.Test && kind == lang.Method:
		return d.subclasses(ctx)
	// A method that nothing names is there for reflection or for someone else's code.
	case entry == lang.Implicit, kind == lang.Field, kind == lang.Method && !d.used:
		if owner, ok := d.Owner(d.of.File.Path, d.of.Def.Qualified); ok {
			d.guess(owner)
		}
	}
	return nil
}

// suites adds the classes whose tests a set-up method runs for.
func (d *dependents) suites(ctx context.Context) error {
	// Kotlin has those that run once in a companion object.
	owner, ok := d.Owner(d.of.File.Path, strings.Replace(d.of.Def.Qualified, ".Companion.", ".", 1))
	if !ok {
		return nil
	}
	entry, err := d.Entry(owner)
	if err != nil {
		return err
	}
	if entry == lang.Test {
		d.add(owner, false)
	} else if !d.used {
		d.guess(owner)
	}
	return d.implementations(ctx, owner)
}

// namesakeTests adds the test classes that are named after a type. A framework finds their
// subject by that name, as Rails does, or they reach it over HTTP.
func (d *dependents) namesakeTests() error {
	for _, suffix := range []string{"Test", "Tests"} {
		for _, class := range slices.SortedFunc(d.Defining(d.of.Def.Name+suffix), Symbol.Compare) {
			if entry, err := d.Entry(class); err != nil {
				return err
			} else if entry == lang.Test && d.TreeOf(class.File) == d.tree {
				d.guess(class)
			}
		}
	}
	return nil
}

// subclasses adds the classes that inherit a test.
func (d *dependents) subclasses(ctx context.Context) error {
	if owner, ok := d.Owner(d.of.File.Path, d.of.Def.Qualified); ok {
		return d.implementations(ctx, owner)
	}
	return nil
}

func (d *dependents) implementations(ctx context.Context, of Symbol) error {
	found, err := d.tree.Implementations(ctx, of)
	slices.SortFunc(found, func(a, b lang.Symbol) int { return strings.Compare(a.ID(), b.ID()) })
	for _, symbol := range found {
		d.add(d.tree.Symbol(symbol), false)
	}
	return err
}

// Implementers returns the methods that implement or override one. A change to an
// interface may leave it with none, and then its method's namesakes are the guess.
func (s *Snapshot) Implementers(ctx context.Context, of Symbol) ([]Dependent, error) {
	if of.Def == nil || of.Def.Kind != lang.Method {
		return nil, nil
	}
	d := dependents{Snapshot: s, tree: s.TreeOf(of.File), of: of}
	if err := d.implementations(ctx, of); err != nil || d.found != nil {
		return d.found, err
	}
	if owner, ok := s.Owner(of.File.Path, of.Def.Qualified); ok && owner.Def.Kind == lang.Interface {
		for _, other := range slices.SortedFunc(s.Defining(of.Def.Name), Symbol.Compare) {
			if other.Def.Kind == lang.Method && s.TreeOf(other.File) == d.tree {
				d.found = append(d.found, Dependent{Symbol: other, At: int(other.Def.At), Likely: true, Guessed: true})
			}
		}
	}
	return d.found, nil
}

// injected adds the test fixtures that one may override, since what requests those may be given it.
func (d *dependents) injected() error {
	for _, other := range slices.SortedFunc(d.Defining(d.of.Def.Name), Symbol.Compare) {
		if other.File == d.of.File || d.TreeOf(other.File) != d.tree {
			continue
		}
		entry, err := d.Entry(other)
		if err != nil {
			return err
		}
		if entry != lang.Injected {
			continue
		}
		if scope, _ := d.runtime(other.File).LoadedWith(&other.File.File); slices.Contains(scope, &d.of.File.File) {
			d.guess(other)
		}
	}
	return nil
}

// ofFileLoad adds the file's own tests, and the files that load it.
func (d *dependents) ofFileLoad() error {
	f, imported := d.of.File, true
	var covered uint32
	for i, def := range f.Facts.Defs {
		if def.At < covered {
			continue
		}
		symbol := Symbol{File: f, Def: &f.Facts.Defs[i]}
		entry, err := d.Entry(symbol)
		if err != nil {
			return err
		}
		if entry == lang.Test {
			d.add(symbol, false)
		}
		if entry == lang.Test || def.Kind != lang.Module { // a module may hold tests
			covered = def.End
		}
	}
	if runtime := d.runtime(f); runtime != nil {
		var files []*lang.File
		files, imported = runtime.LoadedWith(&f.File)
		for _, file := range files {
			d.add(Symbol{File: d.tree.Lookup(file)}, false)
		}
	}
	if imported {
		for _, site := range d.Importers(f) {
			d.found = append(d.found, Dependent{Symbol: Symbol{File: site.File}, At: site.At})
		}
	}
	return nil
}
