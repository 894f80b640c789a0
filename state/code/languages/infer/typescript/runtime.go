package typescript

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

var testFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|/)(__tests__/.*|tests?/[^/]*|[^/]*[._-](test|spec))\.[cm]?[jt]sx?$`)
})

// Entry implements [lang.Runtime]. A test is a whole file, since its cases are
// callbacks without names.
func (r *resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	switch {
	case s.Def != nil:
		return lang.ByName, nil
	case testFile().MatchString(s.File.Path) && !strings.HasPrefix(extensionOf(s.File), ".d."):
		return lang.Test, nil
	}
	src, err := r.Tree.Read(s.File)
	if bytes.HasPrefix(src, []byte("#!")) {
		return lang.Program, err
	}
	return lang.ByName, err
}

// RunsOnLoad implements [lang.Runtime].
func (*resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	switch {
	case holder.Def == nil:
		for s := range compact.Open(holder.File.Facts.Private).Sites() {
			if s.At >= site.At {
				return s.Access != ir.Name
			}
		}
	case holder.Def.Kind == lang.Component: // its code runs when it is rendered
		return false
	case holder.Def.Kind.Callable():
		return site.Use == lang.Call && site.At < holder.Def.At // a decorator
	}
	return site.Use == lang.Call && holder.Def != nil && holder.Def.Kind != lang.Field
}

// LoadedWith implements [lang.Runtime].
func (*resolver) LoadedWith(*lang.File) ([]*lang.File, bool) { return nil, true }

// TestCommands implements [lang.Runtime], with one command for each package.
func (r *resolver) TestCommands(tests []lang.Symbol, _ bool) ([]string, error) {
	byPackage := map[string][]string{}
	for _, test := range tests {
		root := r.locator.PackageRoot(infer.Parent(test.File.Path))
		// With "./", no file's name is read as an option.
		byPackage[root] = append(byPackage[root], "./"+test.File.Path[len(root):])
	}
	var commands []string
	for _, root := range slices.Sorted(maps.Keys(byPackage)) {
		slices.Sort(byPackage[root])
		command := r.testRunner(root) + " " + shellescape.QuoteCommand(slices.Compact(byPackage[root]))
		if root != "" {
			command = "(cd " + shellescape.Quote("./"+root) + " && " + command + ")"
		}
		commands = append(commands, command)
	}
	return commands, nil
}

// testRunner returns the command of the runner that a package depends on, or Node's own.
func (r *resolver) testRunner(root string) string {
	for _, command := range []string{"vitest run", "jest --runTestsByPath", "mocha", "ava"} {
		if name, _, _ := strings.Cut(command, " "); r.locator.Dependency(root, name) != "" {
			return "npx --no -- " + command
		}
	}
	return "node --test"
}
