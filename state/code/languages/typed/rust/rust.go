// Package rust is Rust for the code graph.
//
// Package lower writes a file as an IR, and package [typed] resolves that. This
// package supplies what no file says alone: which module of which crate each one is.
//
// For example:
//
//	// src/lib.rs
//	mod cart;
//	fn pay(c: &cart::Cart) { c.total() }
//
// The mod item imports a File node, which this package's locator finds to be src/cart.rs. The reference is
// lowered as Cart itself, and the call as Call(Member("total", TypeMember("Cart", TypeName("cart")))). Each impl
// is an extension that its file publishes under its type's name, so the engine finds total in whichever file has it.
//
// The language and its resolvers are safe for concurrent use.
package rust

import (
	_ "embed"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
	"github.com/roost/roost/state/code/languages/typed/rust/lower"
)

//go:embed prelude.rs
var prelude string

// New returns the language of .rs files.
func New() lang.Language {
	grammar := sync.OnceValue(lower.Grammar)
	return typed.New(typed.Rules{
		Name:    "rust",
		Role:    role,
		Grammar: grammar,
		Lower: func(w *ir.Writer, root treesitter.Node) {
			lower.File(w, grammar(), root, w.Dialect == typed.PreludeDialect)
		},
		Layout: braces.Layout{
			Imports: []string{"use"}, NestedComments: true, Literal: literal, PreambleFiles: []string{"lib.rs", "main.rs", "mod.rs"},
		},
		Prelude:      prelude,
		Locator:      func(tree lang.Tree) typed.Locator { return readModules(tree) },
		TestCommands: testCommands,
		Checks: typed.Checks{
			Malformed:       braces.Layout{NestedComments: true, Literal: literal}.Witness(malformed.Rules{Operators: " = == != ", Terminators: true}),
			CountsArguments: true, StrictOverrides: true,
		},
		Lookup: typed.Lookup{
			Implicit: []string{
				"std.option", "std.result", "std.vec", "std.string", "std.boxed", "std.clone", "std.default", "std.convert", "std.iter",
			},
			Model: typed.Traits, Deref: "deref", ExplicitSelf: true, AssociatedTypes: true,
		},
	})
}

func role(file string) lang.Role {
	switch {
	case path.Ext(file) == ".rs":
		return lang.Source
	case path.Base(file) == cargo.Manifest:
		return lang.Config
	}
	return lang.Unrelated
}

// literal returns the length of a string, which may span lines, or of a lifetime's quote.
func literal(code string) int {
	switch code[0] {
	case '\'':
		if _, size := utf8.DecodeRuneInString(code[1:]); !strings.HasPrefix(code[1:], `\`) && !strings.HasPrefix(code[1+size:], "'") {
			return 1
		}
	case '"':
		return scan.Quoted(code, "")
	case 'r', 'b', 'c':
		fenced, raw := strings.CutPrefix(strings.TrimLeft(code[:1], "bc")+code[1:min(len(code), maxFence)], "r")
		if rest := strings.TrimLeft(fenced, "#"); raw && strings.HasPrefix(rest, `"`) {
			return scan.Until(code, strings.IndexByte(code, '"')+1, `"`+fenced[:len(fenced)-len(rest)])
		}
	}
	return 0
}

// maxFence is how far the opening of a raw string is looked for.
const maxFence = 24
