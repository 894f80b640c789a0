package lower

import (
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// takes gives a function of C its parameters, unless it leaves them unsaid, as "f()" and "f(a, b)" do.
func (l *lowerer) takes(list node) {
	var items []string
	for p := range list.Children() {
		switch {
		case l.text(p) == ir.Void:
		case p.Kind() == kEllipsis:
			items = append(items, arity.Rest)
		case p.Kind() != kParameter || mayExpand(l.text(p)):
			return
		default:
			items = append(items, "_")
		}
	}
	if l.isC && list.Nth(0) != nil {
		l.Takes(arity.Takes(items...))
	}
}

// mayExpand reports whether a parameter or an argument may be a pack or a macro that stands for several.
func mayExpand(text string) bool {
	name, _, _ := strings.Cut(text, "(")
	return strings.HasSuffix(text, "...") || len(name) > 1 && name[0] > '9' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}

// passes records the arguments of the call that has just been given a site.
func (l *lowerer) passes(sites int, list node) {
	if len(l.Sites) == sites || l.Sites[len(l.Sites)-1].Access != ir.Calls {
		return
	}
	var passed arity.Arguments
	for argument := range list.Children() {
		text := l.text(argument)
		if passed.Spread = passed.Spread || mayExpand(text); !strings.HasSuffix(text, "...") {
			passed.Positional++
		}
	}
	l.Passes(l.Sites[len(l.Sites)-1].At, l.Sites[len(l.Sites)-1].Node, passed)
}
