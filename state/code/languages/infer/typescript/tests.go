package typescript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

var patterns = sync.OnceValue(func() (p struct{ testFile, testFolder, testCall, testDir, separator *regexp.Regexp }) {
	p.testFile = regexp.MustCompile(`(^|/)(__tests__/.*|tests?/[^/]*|[^/]*[._-](test|spec)|[^/]*\.cy)\.[cm]?[jt]sx?$`)
	p.testFolder = regexp.MustCompile(`(^|/)(tests?|specs?|e2e)/.*\.[cm]?[jt]sx?$`)
	p.testCall = regexp.MustCompile(`(?m)^[ \t]*(describe|context|suite|it|test)(\.\w+)*\s*\(`)
	p.testDir = regexp.MustCompile(`testDir\s*:\s*["'](.*?)["']`)
	p.separator = regexp.MustCompile(`&&|\|\||[;|]`)
	return p
})

// isTest reports whether a file is a test: by its name, or by declaring cases somewhere
// below a folder of tests, which also has their helpers and fixtures.
func isTest(f *lang.File, src []byte) bool {
	p := patterns()
	return !strings.HasPrefix(extensionOf(f), ".d.") && (p.testFile.MatchString(f.Path) || p.testFolder.MatchString(f.Path) && p.testCall.Match(src))
}

// A runner is a program that runs tests.
type runner struct {
	// command starts it, as a script in package.json would. The last word may be a subcommand or an option.
	command string
	// dependency is the package that has it, and module what its tests import.
	dependency, module string
	// options make it run the files after them, once.
	options string
}

// runners are in the order in which a package's dependencies are tried.
func runners() []runner {
	return []runner{
		{"vitest", "vitest", "vitest", "run"},
		{"vp test", "", "vite-plus/test", "run"},
		{"react-scripts test", "react-scripts", "", "--watchAll=false --runTestsByPath"},
		{"craco test", "", "", "--watchAll=false --runTestsByPath"},
		{"react-app-rewired test", "", "", "--watchAll=false --runTestsByPath"},
		{"jest", "jest", "@jest/globals", "--runTestsByPath"},
		{"ng test", "", "", "--watch=false"},
		{"karma start", "karma", "", "--single-run"},
		{"mocha", "mocha", "", ""},
		{"ava", "ava", "ava", ""},
		{"jasmine", "jasmine", "", ""},
		{"tap", "tap", "tap", ""},
		{"playwright test", "@playwright/test", "@playwright/test", ""},
		{"cypress run", "", "", "--spec"},
		{"bun test", "", "bun:test", ""},
		{"deno test", "", "", ""},
		{"tsx --test", "", "", ""},
		{"node --test", "", "node:test", ""},
	}
}

func findRunner(fits func(runner) bool) runner {
	if i := slices.IndexFunc(runners(), fits); i >= 0 {
		return runners()[i]
	}
	return runner{}
}

func runnerNamed(command string) runner {
	return findRunner(func(r runner) bool { return r.command == command })
}

// startedBy reports whether a shell command has the runner's words.
func (r runner) startedBy(command string) bool {
	words := strings.Fields(command)
	for i, word := range words {
		words[i] = strings.TrimSuffix(path.Base(word), ".js")
	}
	return !slices.ContainsFunc(strings.Fields(r.command), func(word string) bool { return !slices.Contains(words, word) })
}

// arguments returns what follows the runner's options to select some files.
func (r runner) arguments(files []string) (words []string) {
	for _, file := range files {
		switch r.command {
		case "karma start": // its configuration alone lists the files
		case "ng test":
			words = append(words, "--include="+file[len("./"):])
		case "cypress run":
			return []string{strings.Join(files, ",")}
		case "playwright test": // takes regular expressions
			words = append(words, strings.ReplaceAll(regexp.QuoteMeta(file), `\.`, "."))
		default:
			words = append(words, file)
		}
	}
	return words
}

// A launch is how some files of the package in a folder are run.
type launch struct {
	root string
	runner
	// script is the name of the script to go through, which has options or steps that the runner needs.
	// With no runner it takes no files, and runs all the tests.
	script string
}

// TestCommands implements [lang.Runtime], with one command for each package and runner.
func (r *resolver) TestCommands(run lang.TestRun) (plan lang.TestPlan, _ error) {
	files := map[launch][]string{}
	var read infer.Memo[string, map[string]string]
	scripts := func(root string) map[string]string {
		return read.Get(root, func(root string) map[string]string {
			var manifest struct{ Scripts map[string]string }
			_ = json.Unmarshal([]byte(run.Text(root+"package.json")), &manifest) // one that is absent or broken has no scripts
			return manifest.Scripts
		})
	}
	for _, test := range run.Tests {
		root := testRoot(r.locator.PackageRoot(infer.Parent(test.File.Path)), run.Checkout, scripts)
		l := r.launchOf(run.Checkout, root, scripts(root), test.File.Path)
		// With "./", no file's name is read as an option.
		files[l] = append(files[l], "./"+test.File.Path[len(root):])
	}
	for _, l := range slices.SortedFunc(maps.Keys(files), func(a, b launch) int {
		return cmp.Or(strings.Compare(a.root, b.root), strings.Compare(a.command, b.command), strings.Compare(a.script, b.script))
	}) {
		own := slices.Compact(slices.Sorted(slices.Values(files[l])))
		// Without files, a runner takes those of its configuration. Mocha's default leaves out nested folders.
		if run.Breadth == lang.WholeSuites && l.command != "mocha" {
			own, l.options = nil, strings.TrimSuffix(strings.TrimSuffix(l.options, "--runTestsByPath"), "--spec")
		}
		plan.Add(l.root, l.words(scripts(l.root)[l.script], own)...)
	}
	return plan, nil
}

// testRoot returns the folder from which a package's tests are run. That is its own, unless it
// leaves them to a workspace whose script starts a runner, with the workspace's configuration.
func testRoot(root string, c lang.Checkout, scripts func(root string) map[string]string) string {
	for name := range scripts(root) {
		if strings.HasPrefix(name, "test") {
			return root
		}
	}
	if root == "" {
		return root
	}
	outer, _ := c.Nearest(infer.Parent(root), "package.json")
	if findRunner(func(r runner) bool { return r.startedBy(expand(scripts(outer), "test")) }).command != "" {
		return outer
	}
	return root
}

// launchOf prefers the runner that the file itself implies, then that of the package's
// test script, then one that the package depends on.
func (r *resolver) launchOf(c lang.Checkout, root string, scripts map[string]string, file string) launch {
	own := impliedRunner(c, root, file)
	names := []string{"test", "test:unit"}
	if strings.Contains(file[len(root):], "e2e") {
		names = []string{"test:e2e", "test"}
	}
	for _, name := range names {
		steps := patterns().separator.Split(expand(scripts, name), -1)
		last := strings.Join(strings.Fields(steps[len(steps)-1]), " ")
		used := findRunner(func(r runner) bool { return r.startedBy(last) })
		// Jest's API is also that of the tools that wrap it, and tsx has Node's.
		wraps := own.command == "jest" && strings.HasSuffix(used.options, own.options) || own.module == "node:test" && used.command == "tsx --test" ||
			own.command == "vitest" && used.command == "vp test"
		switch {
		case used.command == "" || own.command != "" && own != used && !wraps:
		case slices.ContainsFunc(steps[:len(steps)-1], runner{command: "tsc"}.startedBy) && used.command == "node --test":
			return launch{root: root, script: name} // it runs what the compiler wrote, and not these files
		case len(steps) == 1 && (last == used.command || last == used.command+" run"), strings.Contains(last+" ", " --watch "), strings.Contains(last+" ", " --watchAll "):
			return launch{root: root, runner: used}
		case expand(scripts, name) != scripts[name]: // arguments would not reach the inner script
			return launch{root, used, aliasOf(scripts[name])}
		default:
			return launch{root, used, name}
		}
	}
	if own.command == "" {
		own = findRunner(func(own runner) bool { return own.dependency != "" && r.locator.Dependency(root, own.dependency) != "" })
	}
	switch script := scripts["test"]; {
	case own.command != "":
		return launch{root: root, runner: own}
	case script != "" && !strings.Contains(script, "no test specified"): // as npm init writes it
		return launch{root: root, script: "test"}
	}
	return launch{root: root, runner: runnerNamed("node --test")}
}

// expand returns a script, or the one that it only runs.
func expand(scripts map[string]string, name string) string {
	return cmp.Or(scripts[aliasOf(scripts[name])], scripts[name])
}

// aliasOf returns the name of the script that a script such as "npm run unit" runs, or "".
func aliasOf(script string) string {
	words := slices.DeleteFunc(strings.Fields(script), func(word string) bool { return word == "run" })
	if len(words) == 2 && slices.Contains([]string{"npm", "pnpm", "yarn"}, words[0]) {
		return words[1]
	}
	return ""
}

// impliedRunner returns the runner that a test imports, or whose own folder it is in.
func impliedRunner(c lang.Checkout, root, file string) runner {
	src := c.Text(file)
	imported := findRunner(func(r runner) bool {
		return r.module != "" && slices.ContainsFunc([]string{"from '%'", `from "%"`, "require('%')", `require("%")`}, func(form string) bool {
			return strings.Contains(src, strings.Replace(form, "%", r.module, 1))
		})
	})
	config := c.Text(root+"playwright.config.ts") + c.Text(root+"playwright.config.js") + c.Text(root+"playwright.config.mjs")
	switch dir := patterns().testDir.FindStringSubmatch(config); {
	case imported.command != "":
		return imported
	case strings.Contains(path.Base(file), ".cy."):
		return runnerNamed("cypress run")
	case strings.Contains(src, "Deno.test("):
		return runnerNamed("deno test")
	case dir != nil && strings.HasPrefix(file, path.Join(root, dir[1])+"/"):
		return runnerNamed("playwright test")
	}
	return runner{}
}

// words returns the command that runs some files, given the text of the launch's script.
func (l launch) words(script string, files []string) []string {
	options := strings.Fields(l.options)
	if l.script == "" {
		words := slices.Concat(strings.Fields(l.command), options, l.arguments(files))
		if slices.Contains([]string{"node", "bun", "deno"}, words[0]) {
			return words
		}
		return append([]string{"npx", "--no", "--"}, words...)
	}
	words := []string{"npm", "run", l.script}
	if l.command == "" {
		return words
	}
	if l.options == "run" && !slices.Contains(strings.Fields(script), "run") { // too late for a subcommand
		options = []string{"--run"}
	}
	options = slices.DeleteFunc(options, func(option string) bool { return slices.Contains(strings.Fields(script), option) })
	if options = append(options, l.arguments(files)...); len(options) > 0 {
		words = append(words, "--")
	}
	return append(words, options...)
}
