package python

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

var (
	testFile = lazily(`(^|/)(test_[^/]*|[^/]*_test|tests)\.py$`)
	// classHook and moduleHook are the names that pytest and unittest call.
	classHook  = lazily(`(?i)^(async)?(setup|teardown)_?(class|method|testdata)?$`)
	moduleHook = lazily(`(?i)^((setup|teardown)_?(module|function)|pytest_.*|load_tests|__getattr__)$`)
	decorator  = lazily(`(?m)^\s*@(?:\w+\.)*(\w+)`)
	mainGuard  = lazily(`(?m)^if __name__ == ["']__main__["']`)
)

// wrappers are the decorators of the standard library that keep no hold of a function.
const wrappers = " overload wraps cache lru_cache contextmanager asynccontextmanager singledispatch deprecated final no_type_check "

// lazily compiles a pattern when it is first used, which spares every launch.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Entry implements [lang.Runtime], by the default rules of pytest and unittest.
func (r *resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	src, err := r.tree.Read(s.File)
	switch {
	case err != nil:
		return lang.ByName, err
	case s.Def == nil:
		if path.Base(s.File.Path) == "__main__.py" || bytes.Contains(src, []byte("__main__")) && mainGuard().Match(src) {
			return lang.Program, nil
		}
	case s.Def.Kind == lang.Class && r.isSuite(s.File, s.Def):
		return lang.Test, nil
	case s.Def.Kind == lang.Method:
		return r.methodEntry(s, src[s.Def.Start:s.Def.At]), nil
	case s.Def.Kind == lang.Function && !strings.Contains(s.Def.Qualified, "."):
		return functionEntry(s, src[s.Def.Start:s.Def.At]), nil
	}
	return lang.ByName, nil
}

func functionEntry(s lang.Symbol, decorators []byte) lang.Entry {
	fixture := bytes.Contains(decorators, []byte("fixture"))
	switch {
	case fixture && bytes.Contains(decorators, []byte("autouse")), moduleHook().MatchString(s.Def.Name):
		return lang.OnLoad
	case fixture:
		return lang.Injected
	case strings.HasPrefix(s.Def.Name, "test") && testFile().MatchString(s.File.Path):
		return lang.Test
	case slices.ContainsFunc(decorator().FindAllSubmatch(decorators, -1), func(m [][]byte) bool { return !compact.Listed(wrappers, string(m[1])) }):
		return lang.Registered
	}
	return lang.ByName
}

func (r *resolver) methodEntry(s lang.Symbol, decorators []byte) lang.Entry {
	owner, ok := r.classAround(s)
	if !ok {
		return lang.ByName
	}
	class, name := owner.order[0].def(), s.Def.Name
	switch {
	case strings.HasPrefix(name, "test") && r.isSuite(s.File, class):
		return lang.Test
	case classHook().MatchString(name):
		return lang.SetUp
	case strings.HasPrefix(name, "test"), bytes.Contains(decorators, []byte("fixture")),
		strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"),
		// A base outside the checkout may call whatever it declares.
		r.extendsForeign(s.File, class, func(base string) bool { return !addsNoMembers(base) && !isTestCase(base) }):
		return lang.Implicit
	}
	return lang.ByName
}

func isTestCase(class string) bool { return strings.HasSuffix(class, "TestCase") }

// isSuite reports whether a test runner collects a class.
func (r *resolver) isSuite(f *lang.File, class *lang.Def) bool {
	if !testFile().MatchString(f.Path) {
		return false
	}
	if outer, _, nested := strings.Cut(class.Qualified, "."); nested && !strings.HasPrefix(outer, "Test") {
		return false
	}
	return strings.HasPrefix(class.Name, "Test") || r.extendsForeign(f, class, isTestCase)
}

func (r *resolver) extendsForeign(f *lang.File, class *lang.Def, test func(name string) bool) bool {
	return slices.ContainsFunc(r.foreignBases.Get(lang.Symbol{File: f, Def: class}, r.findForeignBases), test)
}

func (r *resolver) findForeignBases(class lang.Symbol) (names []string) {
	e := newEvaluator(r.locator, class.File)
	for i, list := 0, (ref{e.current, ir.Root}).kid(ir.FileClasses); i < list.len(); i++ {
		if list.kid(i).def() != class.Def {
			continue
		}
		for _, base := range e.order(list.kid(i)) {
			if base.kind == foreign {
				names = append(names, base.name)
			}
		}
	}
	return names
}

// RunsOnLoad implements [lang.Runtime].
func (r *resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	switch {
	case holder.Def == nil:
		outline := ir.Open(holder.File.Facts.Private)
		for own := range outline.Sites() {
			if own.At == site.At && own.Access == ir.Name { // only imported or exported
				return false
			}
		}
		return true
	case holder.Def.Kind.Callable():
		return site.Use == lang.Call && site.At < holder.Def.At // a decorator
	}
	return site.Use == lang.Call
}

// LoadedWith implements [lang.Runtime].
func (r *resolver) LoadedWith(f *lang.File) (files []*lang.File, imported bool) {
	if dir, name := path.Split(f.Path); name == "__init__.py" || name == "conftest.py" {
		for _, other := range r.tree.Files() {
			if other.Facts != nil && strings.HasPrefix(other.Path, dir) {
				files = append(files, other)
			}
		}
	}
	return files, true
}
