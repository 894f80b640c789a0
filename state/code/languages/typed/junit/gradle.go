package junit

import (
	"cmp"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A gradleTask is a test task of the project in a folder.
type gradleTask struct{ folder, name string }

func (t gradleTask) compare(other gradleTask) int {
	return cmp.Or(strings.Compare(t.folder, other.folder), strings.Compare(t.name, other.name))
}

// gradleTaskOf returns the task that runs a file's tests, unless the build in the folder above it is not Gradle's.
func gradleTaskOf(c lang.Checkout, folder, file string) (gradleTask, bool) {
	script := c.Text(folder+"build.gradle") + c.Text(folder+"build.gradle.kts")
	isGradle := c.Has(folder+"build.gradle") || c.Has(folder+"build.gradle.kts") || c.Has(folder+"settings.gradle") || c.Has(folder+"settings.gradle.kts")
	if !isGradle || c.Has(folder+pomName) {
		return gradleTask{}, false
	}
	// A project needs no script of its own, but its sources are in src/SET.
	project, rest, ok := strings.Cut("/"+file[len(folder):], "/src/")
	if !ok {
		return gradleTask{folder, "test"}, true
	}
	set, _, _ := strings.Cut(rest, "/")
	return gradleTask{folder + (project + "/")[1:], taskName(set, script)}, true
}

// taskName returns the task for a source set, by the conventions of Gradle's test suites,
// Kotlin Multiplatform and Android. The "test" of the last two takes no filter.
func taskName(set, script string) string {
	switch {
	case set == "androidUnitTest", set == "test" && (strings.Contains(script, "android {") || strings.Contains(script, "android{")):
		return "testDebugUnitTest"
	case set == "androidHostTest":
		return "testAndroidHostTest"
	case set == "androidTest", set == "androidInstrumentedTest", set == "androidDeviceTest":
		return deviceTask
	case set == "commonTest" && (strings.Contains(script, "jvm()") || strings.Contains(script, "jvm {")):
		return "jvmTest"
	case set == "commonTest":
		return allTargetsTask
	case strings.HasSuffix(set, "Test"):
		return set
	}
	return "test"
}

// The tasks that have no --tests option.
const (
	deviceTask     = "connectedAndroidTest"
	allTargetsTask = "allTests"
)

func (t gradleTask) add(plan *lang.TestPlan, c lang.Checkout, tests []string) {
	words := []string{program(c, t.folder, "", "gradlew", "gradle")}
	if t.folder != "" {
		words = append(words, "-p", "./"+t.folder)
	}
	switch words = append(words, t.name); {
	case t.name == allTargetsTask, tests[0] == everyTest:
	case t.name == deviceTask:
		words = append(words, "-Pandroid.testInstrumentationRunnerArguments.class="+strings.Join(tests, ","))
	default:
		for _, test := range tests {
			words = append(words, "--tests", strings.Replace(test, "#", ".", 1))
		}
	}
	plan.Add("", words...)
}
