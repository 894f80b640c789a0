// Package sketch reads the expressions of nine languages into one small tree: names, strings,
// calls, lists, assignments, annotations and anonymous functions.
//
// It is for rules about how a library is called, which then need no grammar of their own. It knows
// no declarations and hardly any statements: what it cannot place is a [Phrase] of the parts that it
// can. It never fails, and its time is linear in the size of the file.
//
// A tree is a function of the text, and is immutable.
package sketch

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
)

// A Language is a way to write strings, comments and calls.
type Language uint8

// The languages.
const (
	None Language = iota
	Go
	Python
	Script // JavaScript and TypeScript
	Ruby
	PHP
	Java
	Kotlin
	CSharp
	Rust
)

// LanguageOf returns the language of a file's code, which may be embedded in markup.
func LanguageOf(file string) Language {
	switch path.Ext(file) {
	case ".go":
		return Go
	case ".py":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro":
		return Script
	case ".rb", ".erb", ".haml", ".slim", ".jbuilder":
		return Ruby
	case ".php":
		return PHP
	case ".java", ".proto":
		return Java
	case ".kt":
		return Kotlin
	case ".cs", ".cshtml", ".razor":
		return CSharp
	case ".rs":
		return Rust
	}
	return None
}

// A Kind is a sort of node.
type Kind uint8

// The kinds.
const (
	Phrase     Kind = iota // Items side by side, or joined by the operator in Text
	Name                   // Text, as a member of Of if that is set
	String                 // Text; also a symbol
	Regexp                 // Text
	Concat                 // Items, joined or interpolated
	Call                   // Of, with Items for arguments and perhaps a Body
	List                   // Items in brackets or parentheses, or an index of Of
	Block                  // Items in braces, or between do and end; Of lists a Ruby block's parameters
	Pair                   // Of is a key or a label, and Body its value
	Assign                 // Of is given Body; Text is the keyword that declares it
	Function               // has no name, with Items for parameters and a Body
	Annotation             // Body is a decorator or an attribute
	Return                 // of Body
)

// A Node is one expression. Its methods take nil for one that is absent.
type Node struct {
	Kind Kind
	// Start and End bound it, in bytes. At is where its last name is.
	Start, At, End int
	Text           string
	Of, Body       *Node
	Items          []*Node
}

// spare has empty slices of tokens. A text's tokens take ten times its size, and no node points to them.
var spare = sync.Pool{New: func() any { return new([]token) }}

// Parse returns a Block of all that is in a text.
func Parse(language Language, text string) *Node {
	t := tokenizer{language: language, text: text}
	room := spare.Get().(*[]token)
	p := parser{language: language, tokens: t.run(slices.Grow(*room, len(text)/6), 0)}
	defer func(tokens []token) {
		clear(tokens)
		*room = tokens[:0]
		spare.Put(room)
	}(p.tokens)
	return &Node{Kind: Block, End: len(text), Items: p.items(len(p.tokens), Block)}
}

// Is reports whether there is a node, and it is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Name returns a name, or that of the function in a call.
func (n *Node) Name() string {
	if n.Is(Call) {
		n = n.Of
	}
	if n.Is(Name) {
		return n.Text
	}
	return ""
}

// Receiver returns what a name, or the function in a call, is a member of.
func (n *Node) Receiver() *Node {
	if n.Is(Call) {
		n = n.Of
	}
	if n.Is(Name) {
		return n.Of
	}
	return nil
}

// Dotted returns a chain of names with dots between them, or "" for anything else.
func (n *Node) Dotted() string {
	const longest = 16
	dotted := ""
	for i := 0; n.Is(Name) && i < longest; i, n = i+1, n.Of {
		if dotted = n.Text + dotted; n.Of == nil {
			return dotted
		}
		dotted = "." + dotted
	}
	return ""
}

// Args returns the items that have no label.
func (n *Node) Args() (args []*Node) {
	for i := 0; n != nil && i < len(n.Items); i++ {
		if !n.Items[i].Is(Pair) {
			args = append(args, n.Items[i])
		}
	}
	return args
}

// Arg returns one of [Node.Args]. A negative position counts from the end.
func (n *Node) Arg(position int) *Node {
	args := n.Args()
	if position < 0 {
		position += len(args)
	}
	if position < 0 || position >= len(args) {
		return nil
	}
	return args[position]
}

// Option returns the value under the first of some labels that is among the items, or within an
// item that is an object or a list.
func (n *Node) Option(labels ...string) *Node {
	if n == nil {
		return nil
	}
	for _, label := range labels {
		for _, item := range n.Items {
			if item.Is(Pair) && item.Of.Text == label {
				return item.Body
			}
			for i := 0; (item.Is(Block) || item.Is(List)) && i < len(item.Items); i++ {
				if entry := item.Items[i]; entry.Is(Pair) && entry.Of.Text == label {
					return entry.Body
				}
			}
		}
	}
	return nil
}

// Elements returns the items of a list, however the language writes one, and else the node alone.
func (n *Node) Elements() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Is(List) && n.Of == nil, n.Is(Block), n.Is(Call) && strings.HasSuffix(n.Name(), "Of"), n.Is(Call) && n.Name() == "array":
		return n.Items
	case n.Is(Call) && n.Body != nil && n.Items == nil: // as in []string{"a"}
		return n.Body.Items
	case n.Is(Phrase) && n.Text == "" && len(n.Items) > 0:
		return n.Items[len(n.Items)-1].Elements()
	}
	return []*Node{n}
}

// All yields a node and all within it, each before its parts.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) || !n.Of.walk(yield) {
		return false
	}
	for _, item := range n.Items {
		if !item.walk(yield) {
			return false
		}
	}
	return n.Body.walk(yield)
}
