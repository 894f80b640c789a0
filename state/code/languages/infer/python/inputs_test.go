package python_test

import (
	"maps"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/python"
)

func TestCurrent(t *testing.T) {
	before := map[string]string{
		"app.py":          "import late, pkg\npkg.make().go()\nlate.f()\npkg.sub.f()\n",
		"pkg/__init__.py": "from .impl import make\n",
		"pkg/impl.py":     "class A:\n def go(self): print(1)\nclass B:\n def go(self): pass\ndef make(): return A()\n",
		"other.py":        "x = 1\n",
	}
	old := langtest.NewTree(t, python.New(), before)
	links := langtest.Resolve(t, python.New().Resolver(old), old.File("app.py"))[0]
	for _, c := range []struct {
		name, path, source string // an empty source deletes the file
		current            bool
	}{
		{"an unrelated file changes", "other.py", "def f(): pass\n", true},
		{"an unrelated file is added", "pkg/new.py", "def f(): pass\n", true},
		{"a body and a comment change", "pkg/impl.py", "# hi\nclass A:\n def go(self): len(self.z)\nclass B:\n def go(self): pass\ndef make(): return A()\n", true},
		{"a result changes", "pkg/impl.py", "class A:\n def go(self): print(1)\nclass B:\n def go(self): pass\ndef make(): return B()\n", false},
		{"a method is renamed", "pkg/impl.py", "class A:\n def og(self): print(1)\nclass B:\n def go(self): pass\ndef make(): return A()\n", false},
		{"a module is deleted", "pkg/impl.py", "", false},
		{"an awaited module is added", "late.py", "def f(): pass\n", false},
		{"an awaited module is added to another project", "lib/src/late.py", "def f(): pass\n", false},
		{"an awaited submodule is added", "pkg/sub.py", "def f(): pass\n", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := maps.Clone(before)
			if after[c.path] = c.source; c.source == "" {
				delete(after, c.path)
			}
			now := langtest.NewTree(t, python.New(), after)
			if got := python.New().Resolver(now).Current(now.File("app.py"), links); got != c.current {
				t.Errorf("Current = %v, want %v", got, c.current)
			}
		})
	}
}
