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

// testCommands returns one cargo command for each crate and set of features that has some of the tests.
func testCommands(tree lang.Tree, run lang.TestRun, tests []typed.TestCase) (plan lang.TestPlan) {
	modules, names := readModules(tree), map[string][]string{}
	reader := featureReader{run.Checkout, modules, map[string]map[string]features{}}
	for _, test := range tests {
		m := modules.byPath[test.File.Path]
		if m.crate.Kind == "" { // Cargo does not know of it
			plan.Omitted = append(plan.Omitted, test.Symbol)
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
		command := shellescape.QuoteCommand(append(args, reader.options(m, test.Symbol, run.Causes[test.Symbol])...))
		name := append(m.path(), strings.Split(infer.Unnumbered(test.Def.Qualified), ".")...)
		names[command] = append(names[command], strings.Join(name, "::"))
	}
	plan.Commands = slices.Sorted(maps.Keys(names))
	for i, command := range plan.Commands {
		if !run.Wide() {
			slices.Sort(names[command])
			plan.Commands[i] += " -- --exact " + shellescape.QuoteCommand(slices.Compact(names[command]))
		}
	}
	return plan
}
