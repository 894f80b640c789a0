// Package lower writes the IR of a C or C++ file.
//
// It parses the file's [plain] form. Most macros become a definition and nothing more, so
// that a header of 100,000 of them stays small. C has no overloads, so its IR has
// neither the parameters of functions nor the arguments of calls.
//
// An [Extractor] is safe for concurrent use.
package lower

import (
	"strings"
	"sync"
	"unicode/utf8"

	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/cfamily/plain"
)

type id = ir.ID

// An Extractor loads each grammar when a file first needs it.
type Extractor struct{ c, cpp func() *treesitter.Grammar }

// New returns an extractor.
func New() *Extractor {
	return &Extractor{
		c:   sync.OnceValue(func() *treesitter.Grammar { return load(c.Language()) }),
		cpp: sync.OnceValue(func() *treesitter.Grammar { return load(cpp.Language()) }),
	}
}

// A lowerer writes one file.
type lowerer struct {
	*ir.Writer
	file *plain.File
	code string // what the offsets of nodes refer to
	isC  bool
	uses []plain.Use // that are yet to be lowered
	// heads has the file's macros that name a function.
	heads map[string]*plain.Head

	enclosure enclosure
	internal  bool // within a namespace that has no name
	class     *class
	// template has the parameters that wait for the next declaration.
	template node
	// defined has the records and enums by offset, since some are come to more than once.
	defined map[uint32]id
	// opaque has the calls of which only the callee and the count of arguments are kept.
	opaque map[[2]id]id
}

// An enclosure is what a declaration stands directly within.
type enclosure uint8

const (
	inNamespace enclosure = iota
	inRecord
	inBlock
)

// Extract returns the facts of src.
func (x *Extractor) Extract(src []byte, dialect plain.Dialect) (*lang.Facts, error) {
	file := plain.Read(string(src), dialect)
	grammar := x.cpp
	if file.Dialect == plain.C {
		grammar = x.c
	}
	tree, err := grammar().Parse(file.Text)
	if err != nil {
		return nil, err
	}
	if tree.Broken {
		tree.BrokenAt = file.Start(tree.BrokenAt)
	}
	l := lowerer{
		Writer: ir.NewWriter("", src, tree), file: file, code: string(file.Text), isC: file.Dialect == plain.C, uses: file.Uses,
		heads: namingHeads(file.Macros), defined: map[uint32]id{}, opaque: map[[2]id]id{},
	}
	l.BeginNamespace("")
	l.children(tree.Root)
	l.usesBefore(uint32(len(src)))
	l.directives()
	return l.Finish(), nil
}

func (l *lowerer) directives() {
	for _, include := range l.file.Includes {
		opener := "<"
		if include.Quoted {
			opener = `"`
		}
		if storable(include.Path) {
			l.Include(include.At, opener+include.Path)
		}
	}
	for _, m := range l.file.Macros {
		l.macro(m)
	}
}

// usesBefore lowers, in the current scope, the names outside the text up to an offset in the source.
func (l *lowerer) usesBefore(end uint32) {
	for ; len(l.uses) > 0 && l.uses[0].At < end; l.uses = l.uses[1:] {
		use := l.uses[0]
		word, receiver := ir.Word{Text: use.Name, At: use.At}, l.receiver(use)
		switch {
		case !storable(use.Name):
		case use.Tag:
			l.Type(receiver, word)
		case use.Called:
			l.Site(word, l.opaqueCall(l.Select(receiver, word.Text), use.Arguments), ir.Calls)
		default:
			l.Load(receiver, word)
		}
	}
}

func (l *lowerer) receiver(use plain.Use) id {
	switch {
	case !use.Member:
		return ir.Bare
	case use.On == "" || !storable(use.On):
		return 0
	case use.Mark == "::":
		return l.Static(l.SelectType(ir.Bare, use.On))
	case use.Mark == "->":
		return l.Pointee(l.Select(ir.Bare, use.On), ir.Followed)
	}
	return l.Select(ir.Bare, use.On)
}

func storable(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func (l *lowerer) text(n node) string { return l.code[n.Start():n.End()] }

// word returns the name that n spells, which is empty for one that the source lacks.
func (l *lowerer) word(n node) ir.Word {
	text := l.text(n)
	if text == "" || text == plain.Placeholder || !storable(text) {
		return ir.Word{}
	}
	return ir.Word{Text: text, At: l.file.Start(n.Start())}
}

// span returns the source that a declaration covers.
func (l *lowerer) span(n node) node {
	return treesitter.Span(l.file.Lead(n.Start()), l.file.End(n.End()))
}

// says reports whether a declaration, or a function's declarator, has a keyword.
func (l *lowerer) says(n node, keyword string) bool {
	for child := range n.Children() {
		if child.Kind() == kSpecifier && l.text(child) == keyword {
			return true
		}
	}
	return false
}

func (l *lowerer) children(n node) {
	for child := range n.Children() {
		l.walk(child)
	}
}

// walk lowers any node, and returns its value if it has one.
func (l *lowerer) walk(n node) id {
	switch n.Kind() {
	case kFunction, kDeclaration:
		l.declaration(n, n)
	case kTemplate:
		l.templated(n, n)
	case kTypedef:
		l.typedef(n)
	case kAlias:
		l.alias(n, n)
	case kNamespace:
		l.namespace(n)
	case kNamespaceAlias:
		l.namespaceAlias(n)
	case kUsing:
		l.using(n)
	case kFriend:
		l.friend(n)
	case kParameter:
		l.parameter(n, false)
	case kScope:
		l.inBlock(func() { l.children(n) })
	case kRangeFor:
		l.inBlock(func() { l.rangeFor(n) })
	case kReturn:
		if value := l.walk(n.Nth(0)); !l.isC {
			l.Return(value)
		}
	case kRecord, kEnum, kTypeDescriptor, kTypeIdentifier, kPrimitive:
		return l.typ(n)
	default:
		return l.expression(n)
	}
	return 0
}

func (l *lowerer) inBlock(lower func()) {
	outer := l.enclosure
	l.enclosure = inBlock
	l.BeginBlock()
	lower()
	l.End()
	l.enclosure = outer
}
