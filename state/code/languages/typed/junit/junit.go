// Package junit knows how the tests of Java and Kotlin are run: what JUnit, TestNG and
// kotlin.test call around them, and the commands of Maven and Gradle. It holds no state.
package junit

import (
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// TestAnnotations mark a method as a test.
const TestAnnotations = " Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory "

// everyTest is the filter that Maven and Gradle match any test with.
const everyTest = "*"

// Suites returns the rules of the test classes.
func Suites() *typed.Suites {
	return &typed.Suites{
		Annotations: " BeforeEach AfterEach BeforeAll AfterAll Before After BeforeClass AfterClass BeforeMethod AfterMethod BeforeTest AfterTest ",
		Methods:     " setUp tearDown ",
	}
}

// Commands is [typed.Rules.TestCommands], with one command for each Maven reactor and each
// Gradle task. A test with no build file above it is taken to be Maven's.
func Commands(_ lang.Tree, run lang.TestRun, tests []typed.TestCase) (plan lang.TestPlan) {
	byModule, byTask := map[string][]string{}, map[gradleTask][]string{}
	for _, test := range tests {
		class, method := test.Names()
		name := ir.Join(test.Qualifier, strings.ReplaceAll(class, ".", "$"))
		// A Kotlin name in backticks may have what the filters take for separators.
		if method != "" && !run.Wide() && !strings.ContainsAny(method, ",+#!*?%()") {
			name += "#" + method
		}
		if run.Breadth == lang.WholeSuites {
			name = everyTest
		}
		folder, _ := run.Nearest(test.File.Path, pomName, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
		if task, ok := gradleTaskOf(run.Checkout, folder, test.File.Path); ok {
			byTask[task] = append(byTask[task], name)
		} else {
			byModule[folder] = append(byModule[folder], name)
		}
	}
	addMaven(&plan, run.Checkout, byModule)
	for _, task := range slices.SortedFunc(maps.Keys(byTask), gradleTask.compare) {
		task.add(&plan, run.Checkout, distinct(byTask[task]))
	}
	return plan
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// program returns the nearest wrapper script at or above a folder, as a path from the
// folder from, or else the name of the installed program.
func program(c lang.Checkout, folder, from, wrapper, installed string) string {
	at, ok := c.Nearest(folder, wrapper)
	switch {
	case !ok:
		return installed
	case strings.HasPrefix(at, from):
		return "./" + at[len(from):] + wrapper
	}
	return strings.Repeat("../", strings.Count(from[len(at):], "/")) + wrapper
}
