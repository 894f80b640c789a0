package golang

import (
	"cmp"
	"go/build/constraint"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/lang"
)

// standardMethods are those that the standard library calls through its interfaces.
const standardMethods = " Accept AppendBinary AppendText As Close Deadline Done Enabled Err Error Flush Format Get GoString GobDecode GobEncode" +
	" Handle Header Is IsBoolFlag IsZero Len Less Lock LogValue MarshalBinary MarshalJSON MarshalText MarshalXML MarshalXMLAttr Open Pop Push" +
	" Read ReadAt ReadByte ReadDir ReadFrom ReadRune Reset RoundTrip Scan Seek ServeHTTP Set Stat String Sum Swap Timeout Unlock" +
	" UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML UnmarshalXMLAttr Unwrap Value Visit WithAttrs WithGroup" +
	" Write WriteAt WriteByte WriteHeader WriteString WriteTo "

// Entry implements [lang.Runtime].
func (*resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	switch {
	case s.Def == nil:
	case s.Def.Kind == lang.Method && strings.Contains(standardMethods, " "+s.Def.Name+" "):
		return lang.Implicit, nil
	case s.Def.Kind != lang.Function:
	case s.Def.Name == "init", s.Def.Name == "TestMain" && hasTests(s.File):
		return lang.OnLoad, nil
	case s.Def.Name == "main" && headerOf(s.File).pkg == "main":
		return lang.Program, nil
	case hasTests(s.File) && isTest(*s.Def):
		return lang.Test, nil
	}
	return lang.ByName, nil
}

// hasTests reports whether `go test` looks for tests in a file.
func hasTests(f *lang.File) bool {
	return strings.HasSuffix(f.Path, "_test.go") && !strings.Contains("/"+f.Path, "/testdata/")
}

func isTest(def lang.Def) bool {
	return def.Kind == lang.Function && def.Name != "TestMain" && slices.ContainsFunc([]string{"Test", "Example", "Fuzz"}, func(prefix string) bool {
		rest, ok := strings.CutPrefix(def.Name, prefix)
		first, _ := utf8.DecodeRuneInString(rest)
		return ok && !unicode.IsLower(first)
	})
}

// RunsOnLoad implements [lang.Runtime].
func (*resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	return site.Use == lang.Call && (holder.Def == nil || holder.Def.Kind == lang.Var)
}

// LoadedWith implements [lang.Runtime].
func (r *resolver) LoadedWith(f *lang.File) (files []*lang.File, imported bool) {
	for _, src := range r.folder(path.Dir(f.Path)).sources {
		if hasTests(src.file) {
			files = append(files, src.file)
		}
	}
	return files, !strings.HasSuffix(f.Path, "_test.go")
}

// TestCommands implements [lang.Runtime]. Packages that run whole with the same tags share a command.
func (r *resolver) TestCommands(run lang.TestRun) (plan lang.TestPlan, _ error) {
	type build struct{ dir, tags string }
	compare := func(a, b build) int { return cmp.Or(strings.Compare(a.dir, b.dir), strings.Compare(a.tags, b.tags)) }
	names := map[build][]string{}
	for _, test := range run.Tests {
		if tags, ok := testTags(test.File, run.Causes[test].File); ok {
			b := build{path.Dir(test.File.Path), tags}
			names[b] = append(names[b], test.Def.Name)
		} else {
			plan.Omitted = append(plan.Omitted, test)
		}
	}
	whole := map[build][]string{} // by module
	for _, b := range slices.SortedFunc(maps.Keys(names), compare) {
		module, pkg := ".", "./"+b.dir
		if m := r.folder(b.dir).module; m != nil && m.dir != "." {
			module, pkg = "./"+m.dir, "."+b.dir[len(m.dir):]
		} else if b.dir == "." {
			pkg = "."
		}
		if run.Breadth == lang.WholeSuites {
			pkg = "./..."
		}
		if run.Wide() || len(names[b]) == r.countTests(b.dir) {
			whole[build{module, b.tags}] = append(whole[build{module, b.tags}], pkg)
			continue
		}
		slices.Sort(names[b])
		plan.Add("", goTest(module, b.tags, pkg, "-run", "^("+strings.Join(slices.Compact(names[b]), "|")+")$")...)
	}
	for _, b := range slices.SortedFunc(maps.Keys(whole), compare) {
		plan.Add("", goTest(b.dir, b.tags, slices.Compact(whole[b])...)...)
	}
	return plan, nil
}

// testTags returns the tags with which this machine builds a test's file, and if it can
// also the changed file, which may be nil. It reports false if no tags would do.
func testTags(test, changed *lang.File) (string, bool) {
	constraintOf := func(f *lang.File) constraint.Expr {
		return and(headerOf(f).constraint, nameConstraint(path.Base(f.Path)))
	}
	wanted := []constraint.Expr{constraintOf(test)}
	if changed != nil {
		wanted = slices.Insert(wanted, 0, and(wanted[0], constraintOf(changed)))
	}
	for _, c := range wanted {
		p, ok := solve(c)
		tags := strings.Fields(p.flipped)
		// The toolchain sets these itself.
		fixed := func(tag string) bool {
			return tag == "gc" || tag == "cgo" || tag == "race" || strings.HasPrefix(tag, "go1.")
		}
		if host := hostPlatform(); ok && p.os == host.os && p.arch == host.arch && !slices.ContainsFunc(tags, fixed) {
			return strings.Join(tags, ","), true
		}
	}
	return "", false
}

func (r *resolver) countTests(dir string) (n int) {
	for _, src := range r.folder(dir).sources {
		for _, def := range src.file.Facts.Defs {
			if hasTests(src.file) && isTest(def) {
				n++
			}
		}
	}
	return n
}

func goTest(module, tags string, args ...string) []string {
	words := []string{"go", "test"}
	if module != "." {
		words = append(words, "-C", module)
	}
	if tags != "" {
		words = append(words, "-tags", tags)
	}
	return append(words, args...)
}
