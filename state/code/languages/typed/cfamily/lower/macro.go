package lower

import (
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/cfamily/plain"
)

// macro lowers a #define.
func (l *lowerer) macro(m plain.Macro) {
	if !storable(m.Name) {
		return
	}
	d := lang.Def{Name: m.Name, Start: compact.CommentStart(l.Source, m.Start), At: m.At, End: m.End, Kind: lang.Const}
	if m.Parameters {
		d.Kind = lang.Function
	}
	l.Define("", d)
	if m.Head != nil && m.Head.Named > 0 {
		l.Variable(ir.Decl{Key: ir.NamesFunction(m.Name, m.Head.Named)}, 0)
	}
	if m.Head != nil && m.Head.Prefix+m.Head.Suffix != "" && storable(m.Head.Prefix+m.Head.Suffix) {
		l.Pastes(ir.Pasting{Macro: m.Name, Prefix: m.Head.Prefix, Suffix: m.Head.Suffix})
	}
	if m.Head != nil && !l.isC {
		l.fixture(m)
	}
	// What stands between such a macro and its end is read as global, so its namespace leads there.
	if name := strings.Join(m.Opens, "."); name != "" && name != "std" && storable(name) {
		l.BeginNamespace(name)
		l.Forward(ir.Everything, l.Path(""))
		l.End()
	}
}

// fixtureOf names the type that has what a macro declares for the function whose head it is.
func fixtureOf(macro string) string { return ir.Nameless + macro }

// fixture declares that type. Which of its variables the function has in scope is a guess.
func (l *lowerer) fixture(m plain.Macro) {
	if m.Head.Variables == nil && m.Head.Through == "" || !storable(l.Source[m.At:m.End]) {
		return
	}
	l.BeginType(ir.Decl{Key: fixtureOf(m.Name)})
	if m.Head.Through != "" {
		l.Base(l.SelectType(ir.Bare, fixtureOf(m.Head.Through)))
	}
	l.Body()
	for _, v := range m.Head.Variables {
		t := ir.Bare
		for _, part := range v.Type {
			t = l.SelectType(t, part)
		}
		for range v.Pointers {
			t = l.pointer(t)
		}
		l.Variable(ir.Decl{Key: v.Name, Flags: ir.IsStatic}, l.Add(ir.Guess, t))
	}
	l.End()
}

// generated lowers a function whose head is a macro. Unless this file tells its name, it is
// named for the macro's arguments, and a test in the manner of GoogleTest is a method of its fixture.
func (l *lowerer) generated(n, name node) {
	at, depth := l.file.Start(name.Start()), l.Depth()
	invocation := l.file.Invocation(at)
	arguments, head := invocation.Arguments, l.heads[invocation.Macro]
	d := ir.Decl{Name: ir.Word{Text: invocation.Macro, At: at}, Key: ir.Nameless, Node: l.span(n), Flags: ir.Overrides}
	test := strings.Contains(invocation.Macro, "TEST") || invocation.Macro == "SCENARIO"
	if test {
		d.Flags |= ir.Test
	}
	switch {
	case !storable(invocation.Macro + strings.Join(arguments, "")):
		d.Name.Text, invocation.Macro = "", ""
	case len(arguments) == 0:
	case head != nil && head.Named <= len(arguments) && l.enclosure == inNamespace && !slices.ContainsFunc(arguments[:head.Named], isTitle):
		d.Name.Text, d.Key, d.Kind, d.Flags = arguments[head.Named-1], "", lang.Function, d.Flags&ir.Test|ir.Unchecked
		if head.Static || l.internal {
			d.Flags |= ir.Internal
		}
	case test && len(arguments) == 2 && !l.isC && !isTitle(arguments[0]):
		l.BeginWithin(l.SelectType(ir.Bare, arguments[0]), arguments[0])
		d.Name.Text, d.Kind = identifier(arguments[1]), lang.Method
	default:
		l.BeginWithin(0, invocation.Macro)
		d.Name.Text = identifier(arguments[0])
	}
	after := int(at) + len(invocation.Macro) // a name that an argument spells stands there
	if i := strings.Index(l.Source[min(after, int(d.Node.End())):d.Node.End()], d.Name.Text); !test && i > 0 && slices.Contains(arguments, d.Name.Text) {
		d.Name.At = uint32(after + i)
	}
	fn := l.BeginFunction(d)
	if d.Key == "" && d.Flags&ir.Internal == 0 {
		l.Link(fn, d.Name.Text, "", "")
	}
	if !l.isC {
		fixture := l.SelectType(ir.Bare, fixtureOf(invocation.Macro))
		l.BeginScope(ir.Decl{})
		l.ImportAll(0, fixture)
	}
	l.body(n, false)
	if l.EndTo(depth); d.Key == ir.Nameless && d.Name.Text != "" && !test && l.enclosure == inNamespace {
		l.mayBeNamed(fn, invocation)
	}
}

// mayBeNamed declares a function under each argument of the macro that is its head. Only the
// header that defines the macro can say which is its name, so each declaration depends on that.
func (l *lowerer) mayBeNamed(fn id, invocation plain.Invocation) {
	for i, name := range invocation.Arguments {
		if name != "" && !isTitle(name) {
			l.GeneratedFrom(l.BeginFunction(ir.Decl{Key: name, Flags: ir.Unchecked}), fn)
			named := l.End()
			l.Link(named, name, "", "")
			l.OnlyIf(named, ir.NamesFunction(invocation.Macro, i+1))
		}
	}
}

// namingHeads returns the macros that give a function one of their arguments as its name.
func namingHeads(macros []plain.Macro) map[string]*plain.Head {
	heads := map[string]*plain.Head{}
	for _, m := range macros {
		if m.Head != nil && m.Head.Named > 0 {
			heads[m.Name] = m.Head
		}
	}
	return heads
}

func isTitle(argument string) bool { return strings.Contains(argument, `"`) }

// identifier joins the words of a test's title.
func identifier(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
}
