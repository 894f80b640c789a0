package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The benchmarks take too long to run as examples, so their command lines are only parsed.
func TestTheManualNamesRealBenchmarksAndFlags(t *testing.T) {
	paths, _ := filepath.Glob("../../docs/*.md")
	below, _ := filepath.Glob("../../docs/*/*.md")
	mention, found := regexp.MustCompile("roost-bench ([a-z-][^`#\n]*?) *(?:[`#\n]|-->)"), 0
	for _, path := range slices.Concat(paths, below, []string{"../../README.md"}) {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range mention.FindAllStringSubmatch(string(page), -1) {
			found++
			cmd, rest, err := rootCommand().Find(strings.Fields(match[1]))
			if err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err != nil {
				t.Errorf("%s has `roost-bench %s`: %v; mend the page", path, match[1], err)
			}
		}
	}
	if found == 0 {
		t.Error("the manual names no benchmark")
	}
}
