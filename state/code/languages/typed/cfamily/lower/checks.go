package lower

import (
	"regexp"
	"strings"
	"sync"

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
	if len(l.Sites) == sites || l.Sites[len(l.Sites)-1].Access == ir.Load {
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

// instantiate is construct for an object of its own, whose class may therefore not be abstract.
func (l *lowerer) instantiate(at node, t id, list node, arguments []id) {
	sites := len(l.Sites)
	if l.construct(at, t, arguments); len(l.Sites) > sites {
		l.Instantiates(l.Sites[sites].At, l.Sites[sites].Node)
		if list.Kind() != kList { // braces may fill an initializer list
			l.passes(sites, list)
		}
	}
}

// macroMember matches a macro among the members of a class, as GoogleMock's MOCK_METHOD is.
var macroMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|[{;:])\s*[A-Z][A-Z0-9]*_\w+\s*(\(|;|\r?$)`) })

// checkRecord says whether a macro may give the class that has begun more members.
func (l *lowerer) checkRecord(n node) {
	if !l.isC && macroMember().MatchString(l.Source[l.file.Start(n.Start()):max(l.file.Start(n.Start()), l.file.Start(n.End()-1))]) {
		l.Inherit(0)
	}
}

// isPure reports whether a member function's declaration ends in "= 0".
func (l *lowerer) isPure(n node) bool {
	before, ok := strings.CutSuffix(strings.TrimRight(l.text(n), "; "), "0")
	return ok && l.enclosure == inRecord && strings.HasSuffix(strings.TrimSpace(before), "=")
}
