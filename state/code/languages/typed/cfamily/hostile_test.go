package cfamily_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/cfamily"
)

// TestLimits checks that code which defeats resolution costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	for name, src := range map[string]string{
		"defines":          langtest.Repeat(20000, "#define M%[1]d M%[2]d /* next */\n"),
		"nested #if":       strings.Repeat("#if A\nint a\n#else\n", 5000) + strings.Repeat("#endif\n", 5000) + ";",
		"bare macros":      langtest.Repeat(5000, "M(%[1]d, %[2]d)\n") + "int x;",
		"angles":           "int f() { " + strings.Repeat("g(a < b, ", 50) + "1" + strings.Repeat(")", 50) + "; }",
		"typedefs in ring": "typedef b a; typedef a b; void f(a x) { x->y(); }",
		"usings in ring":   "namespace a { using namespace b; using b::f; } namespace b { using namespace a; using a::f; } void g() { a::f(); a::h(); }",
		"own base":         "struct A : A { A operator->(); }; void f(A a) { a->b(); }",
		"overloads":        langtest.Repeat(1000, "struct T%[1]d {}; void f(T%[1]d, T%[2]d);\n") + "void g() { f(1, 2); }",
		"includes itself":  "#include \"m.cc\"\n",
	} {
		t.Run(name, func(t *testing.T) {
			tr := langtest.NewTree(t, cfamily.New(), map[string]string{"m.cc": src + "\nstruct Z { void end() {} };\nvoid z() { Z().end(); }\n"})
			uses := langtest.Resolve(t, cfamily.New().Resolver(tr), tr.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "m.cc#Z.end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}

// TestAFileMayEndAnywhere cuts a file short in each construct that is looked ahead in.
func TestAFileMayEndAnywhere(t *testing.T) {
	const first = "void first(void) {}\n"
	const rest = `<<<<<<< ours
void a(void) { k<<<1, 2>>>(x); asm volatile ("" : "=r"(x)); }
=======
[[nodiscard]] int __attribute__((cold)) b(int c[]) { int d[] = {1, 2}; return M(a < b, "s" T); }
>>>>>>> theirs
`
	for end := range len(rest) + 1 {
		for _, name := range []string{"m.c", "m.cc"} {
			facts := langtest.NewTree(t, cfamily.New(), map[string]string{name: first + rest[:end]}).Files()[0].Facts
			if facts.Def("first") == nil {
				t.Errorf("%s loses its first function if it ends in %q", name, rest[:end])
			}
		}
	}
}

func TestProblemAndLines(t *testing.T) {
	for _, c := range []struct{ name, before, problem string }{
		{"Latin-1", "// caf\xe9\nchar *s = \"na\xefve\";\n", ""},
		{"byte order mark and CRLF", "\ufeff#define A \\\r\n 1\r\n\r\n", ""},
		{"attributes", "static const char __user *const __aligned(8) name[] __initdata = { A(1) B(2) };\n", ""},
		{"bits", "struct s { unsigned : 5; int a : 1 __unused; };\n", ""},
		{"C23", "enum mode : unsigned char { FAST };\nstatic_assert(sizeof(int) == 4);\nconstexpr int limit = 1'000;\n", ""},
		{"operator as argument", "int f(void) { return op(+, 1, 2); }\n", ""},
		{"stray operator", "int a;\nint b = * / 2;\n", "syntax error on line 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := langtest.NewTree(t, cfamily.New(), map[string]string{"m.c": c.before + "API int größe(void) {}\n"}).Files()[0].Facts
			if facts.Problem != c.problem {
				t.Errorf("problem %q, want %q", facts.Problem, c.problem)
			}
			d := facts.Def("größe")
			if d == nil || int(d.At) != len(c.before+"API int ") || int(d.Line) != strings.Count(c.before, "\n")+1 {
				t.Errorf("definition %+v", d)
			}
		})
	}
}

// TestInputs checks that an edit resolves again only the files that it may concern.
func TestInputs(t *testing.T) {
	before := map[string]string{
		"a.h": "#include \"late.h\"\nint f(void);", "a.c": "#include \"a.h\"\nint g(void) { return f(); }",
		"f.c": "int f(void) { return 1; }", "other.h": "int other(void);",
	}
	for _, c := range []struct {
		name, path, src string
		current         bool
	}{
		{"the callee's body", "f.c", "int f(void) { int x = 2; return x; }", true},
		{"a header that is not included", "other.h", "int f(int);", true},
		{"a static namesake", "g.c", "static int f(void) { return 3; }", true},
		{"another definition", "g.c", "int f(void) { return 3; }", false},
		{"the header that was awaited", "late.h", "#define f() 4", false},
	} {
		language := cfamily.New()
		old := langtest.NewTree(t, language, before)
		links := langtest.Resolve(t, language.Resolver(old), old.File("a.c"))[0]
		after := maps.Clone(before)
		after[c.path] = c.src
		tr := langtest.NewTree(t, language, after)
		if got := language.Resolver(tr).Current(tr.File("a.c"), links); got != c.current {
			t.Errorf("after a change to %s, Current is %v", c.name, got)
		}
	}
}

func TestEntries(t *testing.T) {
	tr := langtest.NewTree(t, cfamily.New(), map[string]string{"t.cc": `
		int main() {} void helper() {} TEST(Suite, Case) {} TEST_CASE("adds two", "[math]") {}
		struct A : Library { void run() override; }; void A::run() {}`})
	f, runtime := tr.File("t.cc"), cfamily.New().Resolver(tr).(lang.Runtime)
	for name, want := range map[string]lang.Entry{
		"main": lang.Program, "helper": lang.ByName, "Suite.Case": lang.Test, "TEST_CASE.adds_two": lang.Test, "A.run~2": lang.Implicit,
	} {
		d := f.Facts.Def(name)
		if d == nil {
			t.Fatalf("no %s among %+v", name, f.Facts.Defs)
		}
		if got, err := runtime.Entry(lang.Symbol{File: f, Def: d}); got != want || err != nil {
			t.Errorf("%s is entry %d, %v; want %d", name, got, err, want)
		}
	}
}

func TestCommands(t *testing.T) {
	const all = "cmake -B build && cmake --build build && ctest --test-dir build --no-tests=error"
	for cmake, want := range map[string]string{
		"gtest_discover_tests(unit)":       all + ` -R 'Suite[/0-9]*\.Case|adds.+two'`,
		"add_test(NAME unit COMMAND unit)": all,
	} {
		_, commands := langtest.Entries(t, cfamily.New(), langtest.NewTree(t, cfamily.New(), map[string]string{
			"CMakeLists.txt": "", "test/CMakeLists.txt": cmake,
			"test/t.cc": "#include \"CMakeLists.txt\"\nTEST(Suite, Case) {} TEST_CASE(\"adds two\") {}",
		}))
		if !slices.Equal(commands, []string{want, all}) {
			t.Errorf("with %s, commands %q", cmake, commands)
		}
	}
}

func FuzzC(f *testing.F) {
	f.Add([]byte("#if\n#define (\n#include <\n}{ f(a) int a; { extern \"C\" { '\\"))
	langtest.Fuzz(f, cfamily.New(), "../../../../../testdata/lang/c", "m.c", "m.h")
}

func FuzzCPlusPlus(f *testing.F) {
	f.Add([]byte("template<class ::~ operator R\"x( namespace a:: { using ; friend"))
	langtest.Fuzz(f, cfamily.New(), "../../../../../testdata/lang/cpp", "m.cc")
}
