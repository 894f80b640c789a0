package csharp

import (
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// testCommands returns one command for each project that has some of the tests. xUnit,
// NUnit and MSTest all take the same filter.
func testCommands(tree lang.Tree, tests []typed.TestCase, wide bool) ([]string, error) {
	projects := map[string]string{}
	for _, f := range tree.Files() {
		if f.Facts == nil {
			projects[infer.Parent(f.Path)] = f.Path
		}
	}
	byProject := map[string][]string{}
	for _, test := range tests {
		class, method := infer.Unnumbered(test.Def.Qualified), ""
		if test.Def.Kind.Callable() {
			class, method = ir.Split(class)
		}
		// A name is matched by its start, since a test with data has its arguments after it.
		filter := "FullyQualifiedName~" + ir.Join(test.Qualifier, strings.ReplaceAll(class, ".", "+")) + "."
		if !wide {
			filter += method
		}
		folder := infer.Parent(test.File.Path)
		for folder != "" && projects[folder] == "" {
			folder = infer.Parent(folder)
		}
		byProject[projects[folder]] = append(byProject[projects[folder]], filter)
	}
	var commands []string
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		words := []string{"dotnet", "test"}
		if project != "" {
			words = append(words, "./"+project)
		}
		slices.Sort(byProject[project])
		commands = append(commands, shellescape.QuoteCommand(append(words, "--filter", strings.Join(slices.Compact(byProject[project]), "|"))))
	}
	return commands, nil
}
