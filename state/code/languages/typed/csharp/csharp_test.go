package csharp

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
)

func TestPreludeIsWellFormed(t *testing.T) {
	if facts, err := New().Extract([]byte(prelude)); err != nil || facts.Problem != "" {
		t.Errorf("error %v, problem %q", err, facts.Problem)
	}
}

func TestLines(t *testing.T) {
	const before = "\uFEFF// caf\xe9\r\n\r\n"
	facts, err := New().Extract([]byte(before + "/// Doc.\r\nclass Größe {}\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if d := facts.Def("Größe"); facts.Problem != "" || d == nil || int(d.Start) != len(before) || d.Line != 4 {
		t.Errorf("problem %q, definition %+v", facts.Problem, d)
	}
}

func TestRuntime(t *testing.T) {
	entries, commands := langtest.Entries(t, New(), langtest.NewTree(t, New(), map[string]string{
		"t/T.csproj": "",
		"t/in/A.cs":  "namespace N.M; class A { [Fact] void One() {} void Helper() {} class In { [NUnit.Framework.Test] void Two() {} } }",
		"Program.cs": "class P { static void Main() {} public override string ToString() => null; }",
	}))
	want := map[string]lang.Entry{
		"t/in/A.cs#A": lang.Test, "t/in/A.cs#A.In": lang.Test,
		"t/in/A.cs#A.One": lang.Test, "t/in/A.cs#A.In.Two": lang.Test, "Program.cs#P.Main": lang.Program, "Program.cs#P.ToString": lang.Implicit,
	}
	wantCommands := []string{
		"dotnet test ./t/T.csproj --filter 'FullyQualifiedName~N.M.A+In.Two|FullyQualifiedName~N.M.A.One'",
		"dotnet test ./t/T.csproj --filter 'FullyQualifiedName~N.M.A+In.|FullyQualifiedName~N.M.A.'",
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
	langtest.Fuzz(f, New(), "../../../../../testdata/lang/csharp", "M.cs")
}

func BenchmarkProject(b *testing.B) { langtest.Bench(b, New(), "ROOST_BENCH_CSHARP") }
