package rust

import (
	"maps"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
)

// testCommands returns one cargo command for each crate that has some of the tests.
func testCommands(tree lang.Tree, tests []typed.TestCase, wide bool) ([]string, error) {
	modules, names := readModules(tree), map[string][]string{}
	for _, test := range tests {
		m := modules.byPath[test.File.Path]
		if m.crate.Kind == "" { // Cargo does not know of it
			continue
		}
		args := []string{"cargo", "test"}
		if m.pkg.Folder != "." {
			args = append(args, "--manifest-path="+path.Join(m.pkg.Folder, cargo.Manifest))
		}
		if m.crate.Kind == "lib" {
			args = append(args, "--lib")
		} else {
			args = append(args, "--"+m.crate.Kind+"="+m.crate.Name)
		}
		command := shellescape.QuoteCommand(args)
		name := append(m.path(), strings.Split(infer.Unnumbered(test.Def.Qualified), ".")...)
		names[command] = append(names[command], strings.Join(name, "::"))
	}
	commands := slices.Sorted(maps.Keys(names))
	for i, command := range commands {
		if !wide {
			slices.Sort(names[command])
			commands[i] += " -- --exact " + shellescape.QuoteCommand(slices.Compact(names[command]))
		}
	}
	return commands, nil
}
