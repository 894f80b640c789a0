// Package php is PHP for the code graph: its syntax lowered for package [typed].
//
// A class's full name follows from its file's namespace and imports alone, and is found
// wherever it is declared, so no autoloader is read. A declared type is proof. One from a
// doc comment, or from what is assigned or returned, is a guess.
//
// For example:
//
//	use Shop\Cart;
//	function pay(Cart $cart) { $cart->total(); }
//
// Lowering expands Cart to the path Shop.Cart itself (names.go), and binds $cart to it. The call becomes
// a site whose node is Call(Member("total", Path("Shop.Cart"))). The engine finds the file that publishes
// that class, looks through its traits and bases, and links the site to the nearest total.
//
// The language is safe for concurrent use.
package php

import (
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
)

// New returns the language of .php and .phtml files, and of Blade templates.
func New() lang.Language {
	return typed.New(typed.Rules{
		Name: "php", CREndsLine: true, Role: role, Grammar: loadGrammar, Lower: lower, TestCommands: testCommands, Suites: suites(),
		Layout:  braces.Layout{Imports: []string{"use", "require", "require_once", "include", "include_once"}, ImportsNames: true, HashComments: true, Literal: literal},
		Locator: func(tree lang.Tree) typed.Locator { return locator{tree} },
		Checks:  checks(),
		Lookup:  typed.Lookup{MethodsApart: true, ExplicitSelf: true, Loads: true, ByName: true},
		Dialect: dialect, Translate: translate,
	})
}

func role(file string) lang.Role {
	if ext := path.Ext(file); ext == ".php" || ext == ".phtml" {
		return lang.Source
	}
	return lang.Unrelated
}

type locator struct{ tree lang.Tree }

// Locate looks beside the including file. A path that does not start with a dot may also
// be from the root, where the include path most often leads.
func (l locator) Locate(from, text string) ([]*lang.File, string) {
	f := l.tree.File(path.Join(path.Dir(from), text))
	if f == nil && !strings.HasPrefix(text, ".") {
		f = l.tree.File(path.Clean(text))
	}
	if f == nil || path.IsAbs(text) {
		return nil, ""
	}
	return []*lang.File{f}, ""
}

func (locator) Qualifier(*lang.File) string { return "" }

// literal returns the length of the string, heredoc or stretch of HTML that code starts with, or 0.
func literal(code string) int {
	switch {
	case strings.HasPrefix(code, "?>"):
		return scan.Until(code, 2, "<?")
	case strings.HasPrefix(code, "<<<"):
		return heredoc(code)
	case code[0] == '"' || code[0] == '\'' || code[0] == '`':
		return scan.Quoted(code, "")
	}
	return 0
}

func heredoc(code string) int {
	opening, body, _ := strings.Cut(code, "\n")
	label, end := strings.Trim(opening, "<'\" \t\r"), len(opening)+1
	for line := range strings.Lines(body) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), label); ok && (rest == "" || strings.ContainsAny(rest[:1], ";,)]. \r\n")) {
			return end + len(line) - len(rest)
		}
		end += len(line)
	}
	return len(code)
}
