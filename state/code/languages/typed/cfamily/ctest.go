package cfamily

import (
	"bytes"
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
func testCommands(tree lang.Tree, tests []typed.TestCase, wide bool) ([]string, error) {
	if tree.File(cmakeFile) == nil || len(tests) == 0 {
		return nil, nil
	}
	var patterns []string
	for _, test := range tests {
		if named, err := discovers(tree, test.File.Path); err != nil || !named || wide {
			return []string{build}, err
		}
		patterns = append(patterns, testPattern(test.Def))
	}
	slices.Sort(patterns)
	return []string{build + " -R " + shellescape.Quote(strings.Join(slices.Compact(patterns), "|"))}, nil
}

// discovers reports whether the nearest CMake file above a test's gives CTest each case.
func discovers(tree lang.Tree, file string) (bool, error) {
	folder := infer.Parent(file)
	for tree.File(folder+cmakeFile) == nil {
		folder = infer.Parent(folder)
	}
	src, err := tree.Read(tree.File(folder + cmakeFile))
	return bytes.Contains(src, []byte("_discover_tests(")), err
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
