// Package extract turns TypeScript and JavaScript source into facts, with an IR
// as their private part.
//
// One walk of the syntax tree applies the scoping, and hands each expression the type
// that its destination expects, from which a callback's parameters take theirs. Since
// declarations are hoisted, names are resolved at the end. The result is a pure
// function of the bytes and the dialect, and the work is bounded by their number.
//
// An [Extractor] is safe for concurrent use.
package extract

import (
	"strings"
	"sync"
	"unicode/utf8"

	grammars "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// The dialects, as [lang.Dialects] names them. A component has its [ComponentDialect].
const (
	TypeScript   = ""     // "<T>x" is a cast
	Declarations = "d.ts" // a module's declarations are exported without saying so
	TSX          = "tsx"  // "<T>x" opens an element
	JavaScript   = "js"   // as TSX, and assignments and comments declare things
)

type id = compact.ID

// An Extractor extracts the facts of files in any dialect.
type Extractor struct{ plain, jsx func() *treesitter.Grammar }

// New returns an extractor, which loads each grammar when it first needs it.
func New() *Extractor {
	return &Extractor{
		plain: sync.OnceValue(func() *treesitter.Grammar { return loadGrammar(grammars.LanguageTypescript()) }),
		jsx:   sync.OnceValue(func() *treesitter.Grammar { return loadGrammar(grammars.LanguageTSX()) }),
	}
}

// Extract returns what TypeScript source says alone.
func (e *Extractor) Extract(src []byte) (*lang.Facts, error) {
	return e.ExtractDialect(TypeScript, src)
}

// ExtractDialect returns what source in a dialect says alone.
func (e *Extractor) ExtractDialect(dialect string, src []byte) (*lang.Facts, error) {
	if framework := component.Of(dialect); framework != "" && len(src) > 0 {
		return e.extractComponent(framework, strings.TrimSuffix(dialect, string(framework)), src)
	}
	return e.extract(dialect, src, nil)
}

// extract reads src, which is the translation of a component if there is one.
func (e *Extractor) extract(dialect string, src []byte, translated *componentFile) (*lang.Facts, error) {
	tree, jsx, err := e.parseDialect(dialect, src)
	if err != nil {
		return nil, err
	}
	w := &walker{
		FactsBuilder: compact.NewFactsBuilder(src, len(tree.Root)/2),
		src:          string(src),
		component:    translated,
		untyped:      dialect == JavaScript,
		opened:       map[string]*shape{},
		shared:       map[sharedKey]id{},
		module:       module{exports: members{}, globals: members{}, defaults: members{}, ambient: dialect == Declarations},
	}
	w.none = w.Add(ir.None)
	w.frame = &frame{}
	w.top = w.enter(true)
	w.top.exports, w.top.exportsAll = w.exports, w.ambient
	if translated != nil {
		w.beginComponent()
	}
	if tree.Broken {
		w.BrokenAt(tree.BrokenAt)
	}
	if w.untyped {
		w.docDeclarations()
	}
	if w.statements(tree.Root); translated != nil {
		w.endComponent()
	}
	w.excuseLines()
	facts := w.Close(w.finish())
	host := src
	if translated != nil {
		host = translated.Host
	}
	malformed.Prove(facts, host, func(uint32) string { return syntaxFault(src, tree.BrokenAt, jsx) })
	return facts, nil
}

// parseDialect also reports whether the dialect has JSX.
func (e *Extractor) parseDialect(dialect string, src []byte) (_ treesitter.Tree, jsx bool, _ error) {
	grammar := e.plain
	if jsx = dialect == TSX || dialect == JavaScript; jsx {
		grammar = e.jsx
	}
	tree, err := parse(grammar(), src, jsx)
	return tree, jsx, err
}

// A walker extracts one file.
type walker struct {
	compact.FactsBuilder
	module
	pending

	src     string
	untyped bool // JavaScript
	// component is set in a file of Vue's, Svelte's or Astro's.
	component *componentFile

	top, scope *scope
	frame      *frame
	// prefix qualifies the definitions that are met.
	prefix string
	// narrowings are the tests known to have held or failed here, latest last.
	narrowings []narrowing
	// opened has the object literals that assignments may add to, by how they are spelt.
	opened map[string]*shape
	// inferring is the conditional type being read.
	inferring inferring

	// Equal expressions share a node, which is then evaluated once.
	shared map[sharedKey]id
	none   id
}

type sharedKey struct {
	op   compact.Op
	text string
	kid  id
}

// share returns the one node with a text and at most one kid.
func (w *walker) share(op compact.Op, text string, kid id) id {
	key := sharedKey{op, text, kid}
	n, ok := w.shared[key]
	if !ok {
		n = w.Named(op, text, kid)
		w.shared[key] = n
	}
	return n
}

func (w *walker) text(n node) string { return w.src[n.Start():n.End()] }

// A name is a word of the source, and where it is.
type name struct {
	text string
	at   uint32
}

// nameOf returns the name that an identifier, a key or a string spells. It is empty
// for a computed key, and for one that an IR or a reply could not hold.
func (w *walker) nameOf(n node) name {
	text, at := w.text(n), n.Start()
	switch n.Kind() {
	case identifier, propertyName, typeName, number, defaultToken, classToken:
	case stringLiteral, template:
		if len(n) > 1 || len(text) < 2 {
			return name{}
		}
		text, at = text[1:len(text)-1], at+1
	default:
		return name{}
	}
	if strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text) {
		return name{}
	}
	return name{text, at}
}

// isWord reports whether a name can stand in an id, which a quoted key may not.
func (n name) isWord() bool {
	return n.word() != "" && !strings.ContainsAny(n.word(), " #.~/:*[\\\r\n")
}

// word returns a name without the mark of a private member, which ends an id's path.
func (n name) word() string { return strings.TrimPrefix(n.text, "#") }

// A span is the source that a definition covers.
type span struct{ start, end uint32 }

func spanOf(n node) span { return span{n.Start(), n.End()} }

// define records a definition, with the comment above it, and returns its number.
func (w *walker) define(n name, s span, kind lang.Kind) uint32 {
	return w.Define(w.prefix, lang.Def{Name: n.word(), Kind: kind, At: n.at, Start: compact.CommentStart(w.src, s.start), End: s.end})
}

// qualify makes the definitions that follow those of a name, until its result is called.
func (w *walker) qualify(n name) (restore func()) {
	outer := w.prefix
	if n.isWord() {
		w.prefix += n.word() + "."
	}
	return func() { w.prefix = outer }
}
