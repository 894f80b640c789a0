package python_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/python"
)

func TestRefusals(t *testing.T) {
	var staircase strings.Builder
	for i := range 600 {
		staircase.WriteString(strings.Repeat(" ", i) + "if 'x':\n")
	}
	for want, src := range map[string]string{
		"levels deep":  "x = " + strings.Repeat("[", 16000) + strings.Repeat("]", 16000),
		"indentations": staircase.String(),
		"branches":     "if a: pass\n" + langtest.Repeat(8000, "elif a: v%[1]d = %[2]d\n"),
		"larger than":  strings.Repeat("x = 1\n", 3<<20),
	} {
		if _, err := python.New().Extract([]byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// TestLimits checks that code which defeats inference costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	for name, src := range map[string]string{
		"minified":        langtest.Repeat(20000, "v%[1]d=f(%[2]d);"),
		"unclosed":        "x = " + strings.Repeat("{", 16000),
		"assignments":     "def f(x):\n" + strings.Repeat(" x = x.a()\n", 10000),
		"returns":         langtest.Repeat(5000, "def f%[1]d(): return f%[2]d()\n") + "f0().x",
		"doubling":        "t0 = 1\n" + langtest.Repeat(200, "t%[2]d = (t%[1]d, t%[1]d)\n") + "def f(x: t200): x.y",
		"mutual":          langtest.Repeat(60, "def f%[1]d(x): return f%[2]d([x]) or f%[2]d((x, x)) or f0(x)\n") + "f0(1).x",
		"deep hierarchy":  "class C0: pass\n" + langtest.Repeat(1000, "class C%[2]d(C%[1]d): pass\n") + "C1000().x",
		"own iterator":    "class I:\n def __iter__(self): return self\n def __next__(self): return next(self)\n __call__ = I()\nfor x in I(): x().y",
		"aliases in ring": "def g(): a()\na = b\nb = a\n",
	} {
		t.Run(name, func(t *testing.T) {
			tr := langtest.NewTree(t, python.New(), map[string]string{"m.py": src + "\nclass Z:\n def end(self): pass\nZ().end()\n"})
			uses := langtest.Resolve(t, python.New().Resolver(tr), tr.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "m.py#Z.end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}

func TestProblemAndLines(t *testing.T) {
	for _, c := range []struct{ name, before, problem string }{
		{"Latin-1", "# caf\xe9\ns = 'na\xefve'\n", ""},
		{"byte order mark and CRLF", "\ufeffimport a\r\n\r\n", ""},
		{"dedent inside brackets", "if a:\n    (a.\nb)\n", ""},
		{"unclosed bracket", "a = 1\nb = f(a,\n", "syntax error on line 2"},
		{"unclosed docstring", "a = 1\n'''oops\n", "syntax error on line 2"},
		{"stray operator", "a = 1\nb = * / 2\n", "syntax error on line 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := langtest.NewTree(t, python.New(), map[string]string{"m.py": c.before + "def größe(): pass\n"}).Files()[0].Facts
			if facts.Problem != c.problem {
				t.Errorf("problem %q, want %q", facts.Problem, c.problem)
			}
			d := facts.Def("größe")
			if d == nil || int(d.At) != len(c.before+"def ") || int(d.Line) != strings.Count(c.before, "\n")+1 {
				t.Errorf("definition %+v", d)
			}
		})
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte("def\x00(\xff:\n\t@\nclass :'''\\"))
	f.Add([]byte(":*A0"))
	langtest.Fuzz(f, python.New(), "../../../../../testdata/lang/python", "m.py")
}
