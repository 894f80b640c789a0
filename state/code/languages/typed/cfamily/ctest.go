package cfamily

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

const (
	cmakeFile = "CMakeLists.txt"
	// build is where CMake's own documents build.
	build = "cmake -B build && cmake --build build && ctest --test-dir build --no-tests=error"
)

// testCommands runs a CMake project's tests. CTest knows them by name only where the project
// has it discover them, so otherwise all are run.
func testCommands(_ lang.Tree, run lang.TestRun, tests []typed.TestCase) lang.TestPlan {
	if !run.Has(cmakeFile) {
		return lang.TestPlan{Omitted: run.Tests}
	}
	var patterns []string
	for _, test := range tests {
		if folder, _ := run.Nearest(test.File.Path, cmakeFile); run.Wide() || !strings.Contains(run.Text(folder+cmakeFile), "_discover_tests(") {
			return lang.TestPlan{Commands: []string{build}}
		}
		patterns = append(patterns, testPattern(test.Def))
	}
	slices.Sort(patterns)
	return lang.TestPlan{Commands: []string{build + " -R " + shellescape.Quote(strings.Join(slices.Compact(patterns), "|"))}}
}

// testPattern matches the name of a GoogleTest case with any parameters, or the words of a title.
func testPattern(test *lang.Def) string {
	suite, name := ir.Split(infer.Unnumbered(test.Qualified))
	if test.Kind == lang.Method {
		return regexp.QuoteMeta(ir.Last(suite)) + `[/0-9]*\.` + regexp.QuoteMeta(name)
	}
	if suite == "" && strings.ToUpper(name) == name { // only the macro is known
		return "."
	}
	return strings.ReplaceAll(regexp.QuoteMeta(name), "_", ".+")
}

func isCMake(file string) bool { return path.Base(file) == cmakeFile }
