package code_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

// A randomEditor makes random changes to a project. Its few names collide often, so that
// most changes alter what some other file means.
type randomEditor struct {
	*project
	*rand.Rand
}

func (s randomEditor) pick(options ...string) string { return options[s.IntN(len(options))] }

func (s randomEditor) folder() string { return s.pick("a", "b", "c") }

func (s randomEditor) goType(pkg string) string {
	name := s.pick("T", "U", "I", "hidden")
	if other := s.folder(); other != pkg && name != "hidden" {
		return other + "." + name
	}
	return name
}

func (s randomEditor) goFile(pkg string, test bool) string {
	text := s.pick("", "", "", "", "//go:build windows\n\n", "//go:build extra\n\n")
	if test && s.IntN(2) == 0 {
		pkg += "_test"
	}
	text += "package " + pkg + "\n\n"
	for _, other := range []string{"a", "b", "c"} {
		if other != pkg {
			text += fmt.Sprintf("import \"example.com/m/%s\"\n", other)
		}
	}
	function := func() string {
		name := s.pick("F", "G", "make1")
		if other := s.folder(); other != pkg && name != "make1" {
			return other + "." + name
		}
		return name
	}
	for range 5 + s.IntN(10) {
		method, own := s.pick("M", "N", "n"), s.pick("T", "U", "hidden")
		text += s.pick(
			fmt.Sprintf("type %s struct{ X %s }", own, s.goType(pkg)),
			fmt.Sprintf("type %s struct{ *%s }", own, s.goType(pkg)),
			fmt.Sprintf("type %s = %s", own, s.goType(pkg)),
			fmt.Sprintf("type I interface{ %s() }", method),
			fmt.Sprintf("func (%s) %s() {}", own, method),
			fmt.Sprintf("func (v %s) %s() { v.X.%s(); V.M() }", own, method, s.pick("M", "N")),
			fmt.Sprintf("func %s() %s { %s().%s() }", s.pick("F", "G", "make1"), s.goType(pkg), function(), method),
			fmt.Sprintf("func use(v %s) { v.%s(); v.X.M(); %s.V.N() }", s.goType(pkg), method, s.folder()),
			fmt.Sprintf("var V = %s()", function()),
		) + s.pick("\n", "\n", "\n\n// comment\n")
	}
	return text + s.pick("", "", "", "", "func unclosed() {\n")
}

func (s randomEditor) pythonFile() string {
	module := func() string { return s.pick("a", "b", "c", ".x", ".y", "a.x", "b.y") }
	name := func() string { return s.pick("f", "g", "P", "Q") }
	var text strings.Builder
	for range 2 + s.IntN(6) {
		text.WriteString(s.pick(
			fmt.Sprintf("from %s import %s", module(), name()),
			fmt.Sprintf("from %s import %s as %s", module(), name(), name()),
			fmt.Sprintf("from %s import *", module()),
			fmt.Sprintf("def %s():\n    return %s()", s.pick("f", "g"), name()),
			fmt.Sprintf("def use(v: %s):\n    v.m()\n    %s().n()", name(), name()),
			fmt.Sprintf("class %s(%s):\n    def %s(self):\n        self.m()\n        super().n()", s.pick("P", "Q"), name(), s.pick("m", "n", "__init__")),
		) + "\n")
	}
	return text.String()
}

func (s randomEditor) scriptFile() string {
	module := func() string { return s.pick("./x", "./y.js", ".", "../a", "../b/x", "@/c", "@/a/y", "pkg") }
	name := func() string { return s.pick("run", "build", "K", "L") }
	var text strings.Builder
	for range 3 + s.IntN(6) {
		text.WriteString(s.pick(
			fmt.Sprintf("import { %s, %s as %s } from %q", name(), name(), name(), module()),
			fmt.Sprintf("import %s from %q", name(), module()),
			fmt.Sprintf("const { %s } = require(%q)", name(), module()),
			fmt.Sprintf("export %s from %q", s.pick("*", "*", "{ default }"), module()),
			fmt.Sprintf("%s %s", s.pick("export default", "module.exports ="), name()),
			fmt.Sprintf("export function %s() { return %s%s() }", s.pick("run", "build"), s.pick("", "new "), name()),
			fmt.Sprintf("function apply(v: %s) { v.up(); %s().down() }", name(), name()),
			fmt.Sprintf("export class %s extends %s { %s() { this.up(); super.down() } }", s.pick("K", "L"), name(), s.pick("up", "down", "constructor")),
			fmt.Sprintf("export const it: %s = { up() { <%s>it } }", name(), name()),
		) + ";\n")
	}
	return text.String()
}

func (s randomEditor) writeScript() {
	switch pkg := s.folder(); s.IntN(8) {
	case 0:
		s.write("tsconfig.json", fmt.Sprintf(`{"compilerOptions": {"paths": {"@/*": [%q]}}}`, s.pick("./*", "./*", "./a/*")))
	case 1:
		s.write(pkg+"/package.json", fmt.Sprintf(`{"name": %q, "main": %q}`, s.pick("pkg", "other"), s.pick("x.js", "y.js")))
	default:
		s.write(path.Join(pkg, s.pick("x.ts", "x.js", "y.tsx", "y.d.ts", "index.ts")), s.scriptFile())
	}
}

func (s randomEditor) writeAny() {
	if s.IntN(3) == 0 {
		s.writeScript()
		return
	}
	pkg := s.folder()
	if name := s.pick("x.go", "y.go", "z_linux.go", "x_test.go", "x.py", "y.py", "__init__.py"); path.Ext(name) == ".go" {
		s.write(path.Join(pkg, name), s.goFile(pkg, name == "x_test.go"))
	} else {
		s.write(path.Join(pkg, name), s.pythonFile())
	}
}

// change makes one change. Those that the state does not allow fail, harmlessly.
func (s randomEditor) change() {
	files := s.files()
	some := func() string { return s.path(s.pick(append(files, "none")...)) }
	switch s.IntN(14) {
	case 0:
		_ = os.Remove(some())
	case 1:
		from := some()
		_ = os.Rename(from, s.path(path.Join(s.folder(), path.Base(from))))
	case 2:
		_ = os.Rename(s.path(s.folder()), s.path(s.pick("a", "b", "c", "d", "a/d")))
	case 3, 4:
		s.commit()
		s.git("switch", "-q", s.pick("main", "one", "two"))
	case 5:
		s.write("go.mod", "module example.com/"+s.pick("m", "m", "other")+"\n")
	case 6:
		s.write(".roostignore", s.pick("", "", "y.go\n", "/b\n"))
	case 7:
		s.close()
		s.writeAny()
		s.open()
	default:
		s.writeAny()
	}
}

func TestUpdatedGraphEqualsRebuilt(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := randomEditor{newRepository(t, "-- go.mod --\nmodule example.com/m\n"), rand.New(rand.NewPCG(seed, 0))}
			for range 45 {
				s.writeAny()
			}
			s.commit()
			s.git("branch", "one")
			s.git("branch", "two")
			if !slices.ContainsFunc(s.graph(), func(line string) bool { return strings.Contains(line, string(protocol.Callers)+` [{"Site"`) }) {
				t.Fatal("the generated code has no calls, so the test would show nothing")
			}
			for range 30 {
				for range 1 + s.IntN(3) {
					s.change()
				}
				s.wantRebuilt()
			}
		})
	}
}

// TestIgnoreRulesAgreeWithGit compares random rules with what git itself lists.
func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	s := randomEditor{newRepository(t, ""), rand.New(rand.NewPCG(7, 0))}
	folders := []string{"", "a", "a/b", "a/b/a", "b", "b/x y", "{a,b}"}
	for _, folder := range folders {
		for _, name := range []string{"f.c", "F.h", "ab", "#1", "!n", "t ", "1"} {
			s.write(path.Join(folder, name), "")
		}
	}
	s.git("add", "a/b/f.c")
	for range 150 {
		var rules string
		for range 1 + s.IntN(3) {
			rules += s.pick("", "", "!") + s.pick("", "", "/", "**/")
			for range s.IntN(3) {
				rules += s.pick("a", "b", "*", "**", "x y", "{a,b}") + "/"
			}
			rules += s.pick("*.c", "a", "b", "*", "**", "?b", "[a-f].*", "[!f].?", "[[:digit:]]", `\#1`, `\!n`, `t\ `, "a**", "{a,b}", "[") + s.pick("", "", "/", " ") + "\n"
		}
		s.write(path.Join(s.pick("", "", "a", "a/b", "b"), ".gitignore"), rules)
		want := strings.FieldsFunc(s.git("ls-files", "-zco", "--exclude-standard"), func(r rune) bool { return r == 0 })
		slices.Sort(want)
		if wantList(t, "files after the rules\n"+rules, s.files(), want...); t.Failed() {
			return
		}
	}
}
