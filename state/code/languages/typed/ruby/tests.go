package ruby

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
)

// suites describes RSpec and Minitest, which Rails' tests are built on. Their cases are mostly
// blocks without names, so the test is the class around them, or else the file.
func suites() *typed.Suites {
	return &typed.Suites{Methods: " setup teardown before_setup after_setup before_teardown after_teardown ", Collects: collects, Prepares: prepares}
}

func isSpec(file string) bool { return strings.HasSuffix(file, "_spec.rb") }

func isMinitest(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, "_test.rb") && !strings.Contains("/"+file, "/app/") ||
		strings.HasPrefix(name, "test_") && !strings.HasPrefix(name, "test_helper") && strings.Contains("/"+file, "/test/")
}

func collects(s lang.Symbol) bool {
	isSuite := func(def lang.Def) bool {
		return def.Kind == lang.Class && (strings.HasSuffix(def.Name, "Test") || strings.HasPrefix(def.Name, "Test"))
	}
	if s.Def != nil {
		return isMinitest(s.File.Path) && isSuite(*s.Def)
	}
	// A Minitest file without a test class is written with describe.
	named := slices.ContainsFunc(s.File.Facts.Defs, isSuite)
	return isSpec(s.File.Path) || isMinitest(s.File.Path) && !named && strings.Contains("/"+s.File.Path, "/test/")
}

// prepares knows the files that .rspec requires, and the support folder that those load whole.
func prepares(file string) string {
	above, rest, ok := strings.Cut("/"+file, "/spec/")
	if ok && (rest == "spec_helper.rb" || rest == "rails_helper.rb" || strings.HasPrefix(rest, "support/")) {
		return (above + "/spec/")[1:]
	}
	return ""
}

// testCommands runs whole files, with one command for each project and runner.
func testCommands(_ lang.Tree, run lang.TestRun, tests []typed.TestCase) (plan lang.TestPlan) {
	byProject := map[string][]string{}
	for _, test := range tests {
		root, _ := run.Nearest(test.File.Path, "Gemfile", "gems.rb", ".rspec", "Rakefile")
		byProject[root] = append(byProject[root], "./"+test.File.Path[len(root):])
	}
	for _, root := range slices.Sorted(maps.Keys(byProject)) {
		var bundler, specs, others []string
		if run.Has(root+"Gemfile") || run.Has(root+"gems.rb") {
			bundler = []string{"bundle", "exec"}
		}
		for _, file := range slices.Compact(byProject[root]) {
			// Minitest has specs too.
			helpers := run.Text(path.Join(root, file)) + run.Text(root+"spec/spec_helper.rb")
			if isSpec(file) && !strings.Contains(helpers, "minitest/autorun") && !strings.HasPrefix(file, "./test/") {
				specs = append(specs, file)
			} else {
				others = append(others, file)
			}
		}
		if specs != nil {
			plan.Add(root, slices.Concat(bundler, []string{"rspec"}, paths(specs, run.Wide()))...)
		}
		switch {
		case others == nil:
		case run.Has(root + "bin/rails"):
			plan.Add(root, append([]string{"bin/rails", "test"}, paths(others, run.Wide())...)...)
		default: // ruby would run only the first of several files
			plan.Add(root, slices.Concat(bundler, []string{"ruby", "-Ilib:test:spec", "-e", "require ARGV.shift until ARGV.empty?"}, others)...)
		}
	}
	return plan
}

// paths returns some files, or with wide their folders of the second level, such as spec/models.
func paths(files []string, wide bool) []string {
	if !wide {
		return files
	}
	var folders []string
	for _, file := range files {
		// In a folder, the runners take only the files with their own suffix.
		if parts := strings.Split(file, "/"); len(parts) > 3 && !strings.HasPrefix(path.Base(file), "test_") {
			file = strings.Join(parts[:3], "/")
		}
		folders = append(folders, file)
	}
	return slices.Compact(folders)
}
