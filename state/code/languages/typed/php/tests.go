package php

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
)

// testSuffix ends the files that PHPUnit and Pest look for in a folder.
const testSuffix = "Test.php"

// suites describes PHPUnit, and Pest, whose tests are closures, so that a whole file is one.
func suites() *typed.Suites {
	return &typed.Suites{
		Annotations: " Before After BeforeClass AfterClass PreCondition PostCondition ",
		Methods:     " setUp tearDown setUpBeforeClass tearDownAfterClass assertPreConditions assertPostConditions ",
		Collects:    collects,
		Prepares: func(file string) string {
			if folder, name := path.Split(file); name == "Pest.php" {
				return folder
			}
			return ""
		},
	}
}

func collects(s lang.Symbol) bool {
	if !strings.HasSuffix(s.File.Path, testSuffix) || !strings.Contains("/"+strings.ToLower(path.Dir(s.File.Path)), "/test") {
		return false
	}
	name := strings.TrimSuffix(path.Base(s.File.Path), ".php")
	if s.Def == nil {
		return s.File.Facts.Def(name) == nil
	}
	return s.Def.Name == name
}

// isMarkedTest reports whether the attributes or the doc comment before a method's name make it a test.
func isMarkedTest(head string) bool {
	if !strings.Contains(head, "Test") && !strings.Contains(head, "@test") {
		return false
	}
	words := strings.FieldsFunc(head, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`*/\#[],`, r) })
	return slices.Contains(words, "@test") || strings.Contains(head, "#[") && slices.Contains(words, "Test")
}

// testCommands returns the commands for each project. Before version 10, PHPUnit ignores
// every path but the first. So a command has one path, and a filter picks the tests in it.
func testCommands(_ lang.Tree, run lang.TestRun, tests []typed.TestCase) (plan lang.TestPlan) {
	byProject := map[string][]typed.TestCase{}
	for _, test := range tests {
		root, _ := run.Nearest(test.File.Path, "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml", "composer.json")
		byProject[root] = append(byProject[root], test)
	}
	for _, root := range slices.Sorted(maps.Keys(byProject)) {
		byPath := map[string][]string{}
		for _, test := range byProject[root] {
			file := test.File.Path[len(root):]
			// A folder is searched only for the suffix, and Pest's tests have no class to filter by.
			if top, _, nested := strings.Cut(file, "/"); nested && strings.HasSuffix(file, testSuffix) && (test.Def != nil || run.Wide()) {
				file = top
			}
			byPath[file] = append(byPath[file], filter(test, run.Wide()))
		}
		for _, at := range slices.Sorted(maps.Keys(byPath)) {
			words := []string{runner(run.Checkout, root, byProject[root])}
			if filters := slices.Compact(byPath[at]); !slices.Contains(filters, "") && run.Breadth != lang.WholeSuites {
				words = append(words, "--filter", `/\b(`+strings.Join(filters, "|")+")/")
			}
			plan.Add(root, append(words, "./"+at)...)
		}
	}
	return plan
}

// filter returns the pattern of a test's name, or "" for a whole file.
func filter(test typed.TestCase, wide bool) string {
	switch class, method := test.Names(); {
	case class == "":
		return ""
	case method == "" || wide:
		return regexp.QuoteMeta(class) + "::"
	default:
		return regexp.QuoteMeta(class+"::"+method) + `\b`
	}
}

// runner returns the program that Composer installs for the project in a folder, or else the system's.
func runner(c lang.Checkout, root string, tests []typed.TestCase) string {
	const manifest = "composer.json"
	at, _ := c.Nearest(root, manifest)
	// A package of a monorepo has the runner of the repository around it.
	for ; ; at = infer.Parent(at) {
		text, bin := c.Text(at+manifest), strings.Repeat("../", strings.Count(root[len(at):], "/"))+"vendor/bin/"
		switch {
		case strings.Contains(text, `"pestphp/pest"`):
			return bin + "pest"
		case strings.Contains(text, `"phpunit/phpunit"`), strings.Contains(c.Text(at+"composer.lock"), `"name": "phpunit/phpunit"`):
			return bin + "phpunit"
		case strings.Contains(text, `"symfony/phpunit-bridge"`):
			return bin + "simple-phpunit"
		case at != "":
		case slices.ContainsFunc(tests, func(t typed.TestCase) bool { return t.Def == nil }):
			return bin + "pest"
		default:
			return "phpunit"
		}
	}
}
