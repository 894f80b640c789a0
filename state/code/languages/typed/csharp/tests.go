package csharp

import (
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// suites describes xUnit, NUnit, MSTest and TUnit.
func suites() *typed.Suites {
	return &typed.Suites{
		Annotations: " SetUp TearDown OneTimeSetUp OneTimeTearDown TestInitialize TestCleanup ClassInitialize ClassCleanup Before After ",
		Methods:     " InitializeAsync DisposeAsync Dispose ",
	}
}

// testCommands returns one command for each project that has some of the tests.
func testCommands(tree lang.Tree, run lang.TestRun, tests []typed.TestCase) (plan lang.TestPlan) {
	projects := map[string]string{}
	for _, f := range tree.Files() {
		if strings.HasSuffix(f.Path, ".csproj") {
			projects[infer.Parent(f.Path)] = f.Path
		}
	}
	byProject := map[string][]typed.TestCase{}
	for _, test := range tests {
		folder := infer.Parent(test.File.Path)
		for folder != "" && projects[folder] == "" {
			folder = infer.Parent(folder)
		}
		byProject[projects[folder]] = append(byProject[projects[folder]], test)
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		addProject(&plan, run, project, byProject[project])
	}
	return plan
}

// addProject adds the command for a project's tests. "dotnet test" has three forms: for VSTest,
// for Microsoft.Testing.Platform as global.json selects it, and for that platform behind VSTest's
// form, which ignores VSTest's options.
func addProject(plan *lang.TestPlan, run lang.TestRun, project string, tests []typed.TestCase) {
	settings := run.Text(project)
	for folder := project; folder != ""; {
		folder = infer.Parent(folder)
		settings += run.Text(folder+"Directory.Build.props") + run.Text(folder+"Directory.Build.targets")
	}
	settings = strings.ToLower(strings.Join(strings.Fields(settings), ""))
	root, _ := run.Nearest(project, "global.json") // which dotnet looks for from where it runs
	native := strings.Contains(strings.ToLower(run.Text(root+"global.json")), `"microsoft.testing.platform"`)
	isTUnit := strings.Contains(settings, `include="tunit"`)
	bridged := !native && (isTUnit || strings.Contains(settings, "<testingplatformdotnettestsupport>true"))

	words := []string{"dotnet", "test"}
	if project != "" && native {
		words = append(words, "--project")
	}
	if project != "" {
		words = append(words, "./"+project[len(root):])
	}
	if run.Breadth == lang.WholeSuites {
		plan.Add(root, words...)
		return
	}
	if bridged {
		words = append(words, "--")
	}
	// A name is matched by its start, since a test with data has its arguments after it.
	names := func(format func(qualifier, class, method string) string) (list []string) {
		for _, test := range tests {
			class, method := test.Names()
			if run.Wide() {
				method = ""
			}
			list = append(list, format(test.Qualifier, class, method))
		}
		slices.Sort(list)
		return slices.Compact(list)
	}
	switch {
	case isTUnit:
		classes := names(func(_, class, _ string) string { return "(*" + ir.Last(class) + "*)" })
		words = append(words, "--treenode-filter", "/*/*/"+strings.Join(classes, "|")+"/*")
	case (native || bridged) && strings.Contains(settings, "xunit.v3"):
		words = append(words, "--filter-method")
		words = append(words, names(func(qualifier, class, method string) string { return fullName(qualifier, class, method) + "*" })...)
	default:
		words = append(words, "--filter", "FullyQualifiedName~"+strings.Join(names(fullName), "|FullyQualifiedName~"))
	}
	plan.Add(root, words...)
}

func fullName(qualifier, class, method string) string {
	return ir.Join(qualifier, strings.ReplaceAll(class, ".", "+")) + "." + method
}
