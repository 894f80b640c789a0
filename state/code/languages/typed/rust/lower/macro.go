package lower

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// quoting are the macros whose arguments are not code that runs here.
const quoting = " cfg stringify quote quote_spanned parse_quote parse_quote_spanned "

// maxFailures bounds the parses that fail in one file. Each costs as much as a page of code.
const maxFailures = 256

// invoke records the use of a macro, whose path may start with the name of a crate, and
// returns its value.
func (l *lowerer) invoke(name ir.Word, crate string, first id) id {
	text := name.Text + "!"
	if crate != "" {
		text = crate + "::" + text
	}
	call := l.Call(l.Select(ir.Bare, text), nil, []id{first})
	l.Site(name, call, ir.Calls)
	return call
}

// macro lowers an invocation. It is not expanded, but its arguments are taken for code
// wherever they parse as such.
func (l *lowerer) macro(n node) id {
	path, tokens := n.Child(fName), n.Find(kTokens)
	name, crate := l.word(lastName(path)), ""
	if path.Kind() == kScoped {
		crate, _, _ = strings.Cut(strings.TrimPrefix(l.Word(path).Text, "::"), "::")
	}
	var first id
	if !compact.Listed(quoting, name.Text) {
		outer := l.inMacro
		l.inMacro = true
		first = l.arguments(tokens, name.Text == "matches")
		l.inMacro = outer
		l.captures(name.Text, tokens)
	}
	value := l.invoke(name, crate, first)
	switch name.Text {
	case "vec":
		return l.Apply(l.Path(vectorType), first)
	case "format":
		return l.Path(stringType)
	case "dbg", "pin":
		return first
	case "try":
		return l.Through(first, "unwrap")
	case "ready":
		return l.field(first, "Ready.0")
	}
	return value
}

// arguments lowers a group of tokens as a list of expressions, as statements and items, or
// else piece by piece. It returns the value of the first in a list.
func (l *lowerer) arguments(tokens node, isMatch bool) id {
	if !slices.ContainsFunc(slices.Collect(tokens.Descendants()), func(n node) bool { return n.Kind() == kName || n.Kind() == kSelf }) {
		return 0
	}
	if l.isObject(tokens) {
		l.pieces(tokens)
		return 0
	}
	from, to := tokens.Start()+1, tokens.End()-1
	if l.Source[tokens.Start()] != '{' && !isMatch {
		if list := l.reparse("[", from, to, "];"); list != nil {
			return l.list(list)
		}
	}
	if block := l.reparse("{", from, to, "}"); block != nil {
		l.statements(block)
	} else if isMatch {
		l.match(tokens)
	} else {
		l.pieces(tokens)
	}
	return 0
}

// formatting has the macros that take a format string, by how many arguments come before it.
var formatting = [...]string{
	" format format_args print println eprint eprintln panic unreachable todo unimplemented trace debug info warn error anyhow bail ",
	" write writeln assert debug_assert ensure ",
	" assert_eq assert_ne debug_assert_eq debug_assert_ne ",
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u\{|\{\{|\{([A-Z][A-Z0-9_]*)[:}]`) })

// captures records the constants that a macro's format string names, as in "{LIMIT}".
func (l *lowerer) captures(macro string, tokens node) {
	before := slices.IndexFunc(formatting[:], func(macros string) bool { return compact.Listed(macros, macro) })
	if before < 0 {
		return
	}
	for i, g := range l.split(tokens) {
		if i < before || len(g.parts) != 1 || g.parts[0].Kind() != kString {
			continue
		}
		start := g.parts[0].Start()
		text := l.Source[start:g.parts[0].End()]
		for _, m := range placeholder().FindAllStringSubmatchIndex(text, -1) {
			if m[2] >= 0 {
				l.Load(ir.Bare, ir.Word{Text: text[m[2]:m[3]], At: start + uint32(m[2])})
			}
		}
		return
	}
}

// isObject reports whether tokens are written as an object of JSON, or start with one. No
// Rust looks so, and a parse would only fail.
func (l *lowerer) isObject(tokens node) bool {
	for tokens.Nth(0).Kind() == kTokens && strings.TrimSpace(l.gap(tokens.Start()+1, tokens.Nth(0).Start())) == "" {
		tokens = tokens.Nth(0)
	}
	key := tokens.Nth(0)
	return key.Kind() == kString && l.valueAfter(key) > 0
}

// valueAfter returns the offset after the single colon that follows a token, or 0 if none does.
func (l *lowerer) valueAfter(key node) uint32 {
	rest, ok := strings.CutPrefix(strings.TrimLeft(l.Source[key.End():], " \t"), ":")
	if !ok || strings.HasPrefix(rest, ":") {
		return 0
	}
	return uint32(len(l.Source) - len(rest))
}

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//.*|/\*(?s:.*?)\*/`) })

// gap returns the punctuation between two tokens, with blanks for its comments.
func (l *lowerer) gap(from, to uint32) string {
	text := l.Source[from:max(from, to)]
	if !strings.Contains(text, "/") {
		return text
	}
	return comment().ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat(" ", len(c)) })
}

// list lowers the arguments of a macro, of which some may have names.
func (l *lowerer) list(array node) (first id) {
	for n := range array.Children() {
		if n.Kind() == kAssignment && n.Child(fLeft).Kind() == kName {
			n = n.Child(fRight)
		}
		if value := l.expr(n); n.Start() == array.Nth(0).Start() {
			first = value
		}
	}
	return first
}

// match lowers the arguments of matches!: a value, and a pattern that may have a guard.
func (l *lowerer) match(tokens node) {
	groups := l.split(tokens)
	if len(groups) < 2 {
		return
	}
	value := l.list(l.reparse("[", groups[0].from, groups[0].to, "];"))
	arm := l.reparse("match x{", groups[1].from, groups[1].to, "=>0}").Child(fBody).Nth(0)
	l.BeginBlock()
	l.pattern(arm.Child(fPattern), value)
	l.End()
}

// A group is the tokens between two separators.
type group struct {
	from, to uint32
	parts    []node
}

// split cuts tokens at each comma, semicolon and "=>" that no bracket holds.
func (l *lowerer) split(tokens node) (groups []group) {
	g, at := group{from: tokens.Start() + 1}, tokens.Start()+1
	cut := func(next uint32) {
		gap := strings.ReplaceAll(l.gap(at, next), "=>", ",,")
		if first := strings.IndexAny(gap, ",;"); first >= 0 {
			g.to = at + uint32(first)
			groups, g = append(groups, g), group{from: at + uint32(strings.LastIndexAny(gap, ",;")) + 1}
		}
	}
	for n := range tokens.Children() {
		cut(n.Start())
		g.parts, at = append(g.parts, n), n.End()
	}
	cut(tokens.End() - 1)
	g.to = max(g.from, tokens.End()-1)
	return append(groups, g)
}

// pieces lowers what it can of the arguments of a macro with a syntax of its own.
func (l *lowerer) pieces(tokens node) {
	for _, g := range l.split(tokens) {
		isValue := len(g.parts) > 1 && g.parts[0].Kind() == kString && l.valueAfter(g.parts[0]) > 0
		if isValue {
			g.from, g.parts = l.valueAfter(g.parts[0]), g.parts[1:]
		}
		if len(g.parts) == 0 {
			continue
		}
		if only := g.parts[0]; len(g.parts) == 1 && only.Kind() != kTokens {
			if isValue && only.Kind() == kName && l.Text(only) != "null" {
				l.expr(only)
			}
			continue
		}
		if g.parts[0].Kind() != kTokens || len(g.parts) > 1 {
			if list := l.reparse("[", g.from, g.to, "];"); list != nil {
				l.list(list)
				continue
			}
		}
		for i, n := range g.parts {
			if n.Kind() != kTokens {
				continue
			}
			if i > 0 && g.parts[i-1].Kind() == kName && g.parts[i-1].End() == n.Start() && l.Source[n.Start()] == '(' {
				l.Invoke(0, l.word(g.parts[i-1]), nil, nil)
			}
			if !strings.HasSuffix(l.Source[:n.Start()], "#") {
				l.arguments(n, false)
			}
		}
	}
}

// reparse returns the expression that a stretch of the source makes between two texts, or
// nil if that is none.
func (l *lowerer) reparse(before string, from, to uint32, after string) node {
	if from > to || int(from) < len(before) {
		return nil
	}
	tree := l.parse([]byte(before+l.Source[from:to]+after), from-uint32(len(before)))
	if tree.Broken && !onlyItems(tree.Root.Nth(0).Nth(0)) || tree.Root.Nth(1) != nil {
		return nil
	}
	return tree.Root.Nth(0).Nth(0)
}

// onlyItems reports whether n is a block of items, whose errors are all within them.
func onlyItems(n node) bool {
	parts := slices.Collect(n.Children())
	return n.Kind() == kBlock && slices.ContainsFunc(parts, isItem) &&
		!slices.ContainsFunc(parts, func(part node) bool { return !isItem(part) && part.Kind() != kAttribute })
}

// parse returns the tree of a text that stands at an offset. Past the limits it is empty.
func (l *lowerer) parse(text []byte, at uint32) treesitter.Tree {
	if l.budget -= len(text); l.budget < 0 || l.failures > maxFailures {
		return treesitter.Tree{}
	}
	tree, err := l.grammar.ParseAt(text, at)
	if err != nil || tree.Broken {
		l.failures++
	}
	return tree
}
