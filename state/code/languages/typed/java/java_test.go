package java

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
)

func TestPreludeIsWellFormed(t *testing.T) {
	if facts, err := typed.New(Rules()).Extract([]byte(prelude)); err != nil || facts.Problem != "" {
		t.Errorf("error %v, problem %q", err, facts.Problem)
	}
}

func TestLines(t *testing.T) {
	const before = "\uFEFF// caf\xe9\r\n\r\n"
	facts, err := typed.New(Rules()).Extract([]byte(before + "/** Doc. */\r\nclass Größe {}\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if d := facts.Def("Größe"); facts.Problem != "" || d == nil || int(d.Start) != len(before) || d.Line != 4 {
		t.Errorf("problem %q, definition %+v", facts.Problem, d)
	}
}

func TestRuntime(t *testing.T) {
	entries, commands := langtest.Entries(t, typed.New(Rules()), langtest.NewTree(t, typed.New(Rules()), map[string]string{
		"gradlew": "", "a/pom.xml": "", "b/build.gradle.kts": "",
		"a/ATest.java": "package p; class ATest { @Test void one() {} void helper() {} class In { @org.junit.Test void two() {} } }",
		"b/BTest.java": "class BTest extends TestCase { void testOld() {} }",
		"Main.java":    "class Main { static void main(String[] a) {} @Override String toString() {} void testNot() {} }",
	}))
	want := map[string]lang.Entry{
		"a/ATest.java#ATest.one": lang.Test, "a/ATest.java#ATest.In.two": lang.Test, "b/BTest.java#BTest.testOld": lang.Test,
		"a/ATest.java#ATest": lang.Test, "a/ATest.java#ATest.In": lang.Test, "b/BTest.java#BTest": lang.Test,
		"Main.java#Main.main": lang.Program, "Main.java#Main.toString": lang.Implicit,
	}
	wantCommands := []string{
		"(cd ./a/ && mvn test '-Dtest=p.ATest#one,p.ATest$In#two')", "./gradlew -p ./b/ test --tests BTest.testOld",
		"(cd ./a/ && mvn test '-Dtest=p.ATest,p.ATest$In')", "./gradlew -p ./b/ test --tests BTest",
	}
	if !maps.Equal(entries, want) {
		t.Errorf("entries %v, want %v", entries, want)
	}
	if !slices.Equal(commands, wantCommands) {
		t.Errorf("commands:\n%s", strings.Join(commands, "\n"))
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte("class\x00{\xff(){'"))
	langtest.Fuzz(f, typed.New(Rules()), "../../../../../testdata/lang/java", "M.java")
}

func BenchmarkProject(b *testing.B) { langtest.Bench(b, typed.New(Rules()), "ROOST_BENCH_JAVA") }
