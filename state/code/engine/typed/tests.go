package typed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// Suites says how the test runners of a language treat classes and files. A class that is
// not abstract is a suite if it declares, inherits or encloses a method marked [ir.Test].
// Each function may be nil.
type Suites struct {
	// Annotations and Methods name what a runner calls around each test of a class, as
	// [compact.Listed] lists. The methods, and constructors, count only in a path that has "test".
	Annotations, Methods string
	// Collects reports whether a runner takes a class, or with no Def a file, by its name alone.
	Collects func(s lang.Symbol) bool
	// Prepares returns the folder, with a final slash, whose tests a runner loads a file for
	// though they do not import it. For other files it returns "".
	Prepares func(file string) string
}

// A TestCase is a test to run.
type TestCase struct {
	lang.Symbol
	// Qualifier is that of its file.
	Qualifier string
}

// Names returns the dotted name of the test's class within its file, and the name of its
// method. The method is "" if it is a whole class, and both are if it is a whole file.
func (t TestCase) Names() (class, method string) {
	switch {
	case t.Def == nil:
		return "", ""
	case t.Def.Kind.Callable():
		return ir.Split(infer.Unnumbered(t.Def.Qualified))
	}
	return infer.Unnumbered(t.Def.Qualified), ""
}

// Entry implements [lang.Runtime].
func (r *resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	r = r.of(s.File)
	n := r.declaration(s)
	if r.rules.Suites != nil {
		if entry, err := r.suiteEntry(s, n); entry != lang.ByName || err != nil {
			return entry, err
		}
	}
	switch {
	case n.is(ir.Program):
		return lang.Program, nil
	case n.is(ir.Test):
		return lang.Test, nil
	case n.is(ir.Overrides):
		return lang.Implicit, nil
	}
	return lang.ByName, nil
}

// suiteEntry returns the entry that a symbol, which n declares, has by [Suites].
func (r *resolver) suiteEntry(s lang.Symbol, n ref) (lang.Entry, error) {
	suites := r.rules.Suites
	collected := suites.Collects != nil && (s.Def == nil || s.Def.Kind == lang.Class) && suites.Collects(s)
	switch {
	case s.Def == nil && collected:
		return lang.Test, nil
	case !n.exists():
	case s.Def.Kind == lang.Class && (collected || r.hasTests(n)):
		if abstract, err := r.isAbstract(s); !abstract {
			return lang.Test, err
		}
	case n.is(ir.Test):
		if abstract, err := r.isAbstract(n.owner().symbol()); abstract {
			return lang.SetUp, err
		}
	case s.Def.Kind.Callable() && n.owner().hasMembers():
		if (n.text() == ir.Constructor || compact.Listed(suites.Methods, s.Def.Name)) && strings.Contains(strings.ToLower(s.File.Path), "test") {
			return lang.SetUp, nil
		}
		if annotated, err := r.isMarked(s, suites.Annotations); annotated || err != nil {
			return lang.SetUp, err
		}
	}
	return lang.ByName, nil
}

// isMarked reports whether a definition has one of some annotations or modifiers before its name.
func (r *resolver) isMarked(s lang.Symbol, marks string) (bool, error) {
	src, err := r.tree.Read(s.File)
	if err != nil {
		return false, err
	}
	head := string(src[s.Def.Start:s.Def.At])
	// Tokens leave out comments and strings, but some languages must parse to tell them.
	return slices.ContainsFunc(strings.Fields(marks), func(mark string) bool {
		return strings.Contains(head, mark) && slices.Contains(r.Tokens(head), mark)
	}), nil
}

// isAbstract reports whether a type's tests run only in the types that inherit them.
func (r *resolver) isAbstract(class lang.Symbol) (bool, error) {
	if class.Def == nil {
		return false, nil
	}
	abstract, err := r.isMarked(class, " abstract ")
	return class.Def.Kind == lang.Interface || abstract, err
}

// hasTests reports whether a class encloses or inherits a test.
func (r *resolver) hasTests(class ref) bool {
	if class.op() != ir.Type {
		return false
	}
	e := r.newEvaluator(class.unit)
	return slices.ContainsFunc(e.lineage(e.own(class)), func(f supertype) bool {
		return r.enclosesTest(f.scope) || slices.ContainsFunc(f.parts, r.enclosesTest)
	})
}

func (r *resolver) enclosesTest(scope ref) bool {
	if !scope.exists() || scope.unit.isPrelude() || scope.symbol().Def == nil {
		return false
	}
	offsets := r.testOffsets.Get(scope.unit, func(u *unit) (offsets []uint32) {
		for site := range u.Sites() {
			if site.Access == ir.Declares && (ref{u, site.Node}).is(ir.Test) {
				offsets = append(offsets, site.At)
			}
		}
		slices.Sort(offsets)
		return offsets
	})
	def := scope.symbol().Def
	i, _ := slices.BinarySearch(offsets, def.Start)
	return i < len(offsets) && offsets[i] < def.End
}

// RunsOnLoad implements [lang.Runtime]. Compiled code runs nothing by being imported. A
// script runs what is outside its definitions, other than its imports.
func (r *resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	if !r.rules.Loads || holder.Def != nil {
		return false
	}
	for imported := range r.unit(holder.File).Imports() {
		if imported.At == site.At {
			return false
		}
	}
	return true
}

// LoadedWith implements [lang.Runtime].
func (r *resolver) LoadedWith(f *lang.File) (files []*lang.File, imported bool) {
	suites := r.rules.Suites
	if suites == nil || suites.Prepares == nil {
		return nil, true
	}
	if folder := suites.Prepares(f.Path); folder != "" {
		for _, other := range r.tree.Files() {
			if other.Facts != nil && strings.HasPrefix(other.Path, folder) {
				files = append(files, other)
			}
		}
	}
	return files, true
}

// TestCommands implements [lang.Runtime]. A suite stands for its methods, and for the suites
// within it, which some runners must be told of by name.
func (r *resolver) TestCommands(run lang.TestRun) (lang.TestPlan, error) {
	tests := slices.Clone(run.Tests)
	for _, s := range run.Tests {
		if s.Def == nil || s.Def.Kind != lang.Class {
			continue
		}
		for i, def := range s.File.Facts.Defs {
			if inner := (lang.Symbol{File: s.File, Def: &s.File.Facts.Defs[i]}); def.Kind == lang.Class && s.Def.At < def.At && def.At < s.Def.End {
				if entry, err := r.Entry(inner); err != nil {
					return lang.TestPlan{}, err
				} else if entry == lang.Test {
					tests = append(tests, inner)
				}
			}
		}
	}
	slices.SortFunc(tests, func(a, b lang.Symbol) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(offsetOf(a), offsetOf(b)))
	})
	var cases []TestCase
	whole := map[[2]string]bool{} // by path and class
	for _, s := range slices.Compact(tests) {
		test := TestCase{s, r.Qualifier(s.File)}
		class, method := test.Names()
		if key := [2]string{s.File.Path, class}; !whole[key] {
			cases, whole[key] = append(cases, test), method == ""
		}
	}
	return r.rules.TestCommands(r.tree, run, cases), nil
}

func offsetOf(s lang.Symbol) int {
	if s.Def == nil {
		return -1
	}
	return int(s.Def.At)
}
