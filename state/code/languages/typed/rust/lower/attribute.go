package lower

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
)

// attributes are what those before an item say.
type attributes struct {
	first node
	// conditional says that some builds lack the item, and inactive that the usual one does.
	conditional, inactive bool
	test, exported        bool
	path                  string
	derives               []string
}

func (l *lowerer) readAttribute(a *attributes, item node) {
	if a.first == nil {
		a.first = item
	}
	n := item.Nth(0)
	switch name, args := l.Text(lastName(n.Nth(0))), n.Child(fArguments); name {
	case "cfg":
		a.conditional, a.inactive = true, a.inactive || slices.Contains(l.conditions(args), false)
	case "test", "bench", "rstest", "test_case", "quickcheck":
		a.test = true
	case "macro_export":
		a.exported = true
	case "path":
		a.path = strings.Trim(l.Word(n.Child(fValue)).Text, `"`)
	case "serde":
		l.serdePaths(args)
	case "derive":
		for trait := range args.Children() {
			a.derives = append(a.derives, l.Text(trait))
		}
	}
}

// serdeFunctions are the options of serde whose string is the path of a function.
const serdeFunctions = " default serialize_with deserialize_with skip_serializing_if getter "

// serdePaths lowers the paths that the options of a serde attribute have in strings.
func (l *lowerer) serdePaths(options node) {
	var option string
	for n := range options.Children() {
		if n.Kind() == kString && compact.Listed(serdeFunctions, option) {
			l.list(l.reparse("[", n.Start()+1, n.End()-1, "];"))
		}
		option = l.Text(n)
	}
}

// usual is the build whose items come first among their variants. It also has every feature.
const usual = ` unix test debug_assertions "unix" "linux" "gnu" "x86_64" "64" "little" "unwind" `

// conditions returns whether each of a list of cfg predicates holds in the usual build.
func (l *lowerer) conditions(list node) (holds []bool) {
	var previous string
	for n := range list.Children() {
		text := l.Text(n)
		switch k := len(holds) - 1; {
		case n.Kind() == kName:
			holds = append(holds, compact.Listed(usual, text))
		case k < 0:
		case n.Kind() == kString:
			holds[k] = previous == "feature" || previous == "target_has_atomic" || compact.Listed(usual, text)
		case previous == "all":
			holds[k] = !slices.Contains(l.conditions(n), false)
		default:
			holds[k] = slices.Contains(l.conditions(n), true) == (previous == "any")
		}
		previous = text
	}
	return holds
}

// each visits the children of a list, each with its attributes.
func (l *lowerer) each(list node, visit func(node, attributes)) {
	var a attributes
	for n := range list.Children() {
		if n.Kind() == kAttribute {
			l.readAttribute(&a, n)
		} else {
			visit(n, a)
			a = attributes{}
		}
	}
}
