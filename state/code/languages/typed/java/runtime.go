package java

import (
	"maps"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

func buildFiles() []string { return []string{"pom.xml", "build.gradle", "build.gradle.kts"} }

func isBuildFile(file string) bool {
	return slices.Contains(buildFiles(), path.Base(file)) || file == "gradlew" || file == "mvnw"
}

// buildFile returns the nearest Maven or Gradle file above a source file. With none it is Maven's.
func buildFile(tree lang.Tree, file string) string {
	for folder := infer.Parent(file); ; folder = infer.Parent(folder) {
		for _, name := range buildFiles() {
			if tree.File(folder+name) != nil {
				return folder + name
			}
		}
		if folder == "" {
			return "pom.xml"
		}
	}
}

// testCommands returns one command for each module that has some of the tests.
func testCommands(tree lang.Tree, tests []typed.TestCase, wide bool) ([]string, error) {
	byBuild := map[string][]string{}
	for _, test := range tests {
		class, method := infer.Unnumbered(test.Def.Qualified), ""
		if test.Def.Kind.Callable() {
			class, method = ir.Split(class)
		}
		name := ir.Join(test.Qualifier, strings.ReplaceAll(class, ".", "$"))
		if method != "" && !wide {
			name += "#" + method
		}
		build := buildFile(tree, test.File.Path)
		byBuild[build] = append(byBuild[build], name)
	}
	var commands []string
	for _, build := range slices.Sorted(maps.Keys(byBuild)) {
		slices.Sort(byBuild[build])
		commands = append(commands, shellescape.QuoteCommand(testCommand(tree, build, slices.Compact(byBuild[build]))))
	}
	return commands, nil
}

func testCommand(tree lang.Tree, build string, tests []string) []string {
	program := func(wrapper, installed string) string {
		if tree.File(wrapper) != nil {
			return "./" + wrapper
		}
		return installed
	}
	folder := infer.Parent(build)
	if path.Base(build) == "pom.xml" {
		words := []string{program("mvnw", "mvn"), "test", "-Dtest=" + strings.Join(tests, ",")}
		if folder != "" {
			words = append(words, "-f", "./"+build)
		}
		return words
	}
	words := []string{program("gradlew", "gradle")}
	if folder != "" {
		words = append(words, "-p", "./"+folder)
	}
	words = append(words, "test")
	for _, test := range tests {
		words = append(words, "--tests", strings.Replace(test, "#", ".", 1))
	}
	return words
}
