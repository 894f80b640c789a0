package lower

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// The prefixes of the keys, among [lang.Facts.Names], of the macros that a file defines
// and of those that it exports.
const (
	MacroKey  = "!"
	ExportKey = "!!"
)

func (l *lowerer) macroRules(n node, a attributes) {
	d := l.decl(n, a, lang.Function)
	d.Key = d.Name.Text + "!"
	if l.Mention(MacroKey + d.Name.Text); a.exported {
		l.Mention(ExportKey + d.Name.Text)
	}
	l.Excuse(n.Start(), n.End(), lang.Arguments) // its calls are recorded without them
	l.BeginFunction(d)
	first := l.Parameter("", l.TypeParameter("$"), 0)
	for rule := range n.Children() {
		if body := rule.Child(fRight); body != nil {
			l.Return(l.expansion(l.Source[rule.Start():body.Start()], body, first))
			l.template(body)
		}
	}
	l.End()
}

var (
	// firstFragment matches the pattern of a rule that starts with an expression.
	firstFragment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^.\s*(\$\w+)\s*:\s*(expr|ident)`) })
	// unwrapping matches a body that does what "?" does.
	unwrapping = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s{(]*match (\$\w+) \{\s*[\w:]*(?:Ok|Some)\((\w+)\) => (\w+),`)
	})
)

// expansion returns the value of a rule's body, as far as it follows from the rule itself
// and the macro's first argument. It records no sites.
func (l *lowerer) expansion(pattern string, body node, first id) id {
	if strings.HasPrefix(strings.TrimLeft(pattern, "({[ \t\r\n"), "@") { // a step of another rule
		return 0
	}
	l.BeginBlock()
	defer l.End()
	if m := firstFragment().FindStringSubmatch(pattern); m != nil {
		if u := unwrapping().FindStringSubmatch(l.Text(body)); u != nil && u[1] == m[1] && u[2] == u[3] {
			return l.element(first)
		}
		l.Local(m[1], first)
	}
	text := []byte(l.Text(body))
	for n := range body.Descendants() {
		if at := n.Start() - body.Start(); n.Kind() == kTokens && text[at] == '$' { // a repetition
			copy(text[at:], strings.Repeat(" ", len(l.Text(n))))
		}
	}
	text[0], text[len(text)-1] = '{', '}'
	sites, inRule := len(l.Sites), l.inRule
	l.inRule = true
	defer func() { l.Sites, l.inRule = l.Sites[:sites], inRule }()
	if tree := l.parse(text, body.Start()); !tree.Broken {
		return l.expr(tree.Root.Nth(0))
	}
	return 0
}

// template records the calls among tokens that do not parse, or that mean what the place
// of their expansion makes of them. Only macros and paths from $crate can be placed.
func (l *lowerer) template(tokens node) {
	parts := slices.Collect(tokens.Children())
	var path id // what the names so far lead to
	for i, n := range parts {
		name, after := l.word(n), strings.TrimLeft(l.Source[n.End():], " ")
		if i > 0 && l.Source[parts[i-1].End():n.Start()] != "::" {
			path = 0
		}
		switch {
		case n.Kind() == kTokens:
			l.template(n)
		case n.Kind() == kCrate || name.Text == "$crate":
			path = l.Static(l.File("crate"))
		case n.Kind() != kName || strings.HasSuffix(l.Source[:n.Start()], "fn "):
		case strings.HasPrefix(after, "!") && !strings.HasPrefix(after, "!="):
			l.invoke(name, "", 0)
		case strings.HasPrefix(after, "("):
			l.Invoke(path, name, nil, nil)
		case path != 0:
			path = l.Static(l.Type(path, name))
		}
	}
}
