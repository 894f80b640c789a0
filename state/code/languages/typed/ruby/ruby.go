// Package ruby is Ruby for the code graph: its syntax lowered for package [typed].
//
// All of a checkout is taken to be loaded, as an autoloader would have it: a class is
// every body that opens its full name. A receiver is proven when it is self, a constant,
// or a local that is only ever given a new instance. Instance variables and what methods
// return are guesses.
//
// For example:
//
//	class Cart; include Priced; end
//	cart = Cart.new
//	cart.total
//
// The class body is one part of the type Cart, and the include adds a base to it. The local stands for the
// node of Cart.new, so the last line is a site whose node is a call of Member("total", that node). The engine
// finds the constant, looks through every body of Cart and then its bases, and links the site to Priced's total.
//
// What Rails makes of names that are written as symbols is in rails.go, and its templates are in views.go.
//
// The language is safe for concurrent use.
package ruby

import (
	"path"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
)

// New returns the language of Ruby files, ERB templates, Rakefiles and gem specifications.
func New() lang.Language {
	grammar := sync.OnceValue(loadGrammar)
	return typed.New(typed.Rules{
		Name: "ruby", Role: role, Grammar: grammar, Lower: lower, Layout: layout{grammar}, Locator: newLocator,
		TestCommands: testCommands, Suites: suites(),
		Parse: func(g *treesitter.Grammar, _ string, src []byte) (treesitter.Tree, error) {
			plain, _ := withoutHeredocs(src)
			return g.Parse(plain)
		},
		Checks:  checks(grammar),
		Lookup:  typed.Lookup{Model: typed.Open, ExplicitSelf: true, Loads: true, ByName: true},
		Dialect: dialect, Translate: translate, Prelude: prelude(),
	})
}

func role(file string) lang.Role {
	switch path.Ext(file) {
	case ".rb", ".rake", ".gemspec", ".ru", ".erb", ".rhtml", ".jbuilder", ".builder":
		return lang.Source
	}
	if path.Base(file) == "Rakefile" {
		return lang.Source
	}
	return lang.Unrelated
}

type locator struct {
	tree lang.Tree
	// libraries has the files under each lib folder, by their paths from there.
	libraries func() map[string][]*lang.File
}

func newLocator(tree lang.Tree) typed.Locator {
	return locator{tree, sync.OnceValue(func() map[string][]*lang.File {
		files := map[string][]*lang.File{}
		for _, f := range tree.Files() {
			if _, feature, ok := strings.Cut("/"+f.Path, "/lib/"); ok {
				files[feature] = append(files[feature], f)
			}
		}
		return files
	})}
}

// Locate finds a path that starts with a dot beside the file. Any other is on the load
// path: the nearest lib, test or spec folder that has it, the root, or the only gem that does.
func (l locator) Locate(from, text string) ([]*lang.File, string) {
	feature := strings.TrimSuffix(text, ".rb") + ".rb"
	candidates := []string{path.Join(path.Dir(from), feature)}
	if !strings.HasPrefix(text, ".") {
		candidates = nil
		for folder := from; folder != ""; {
			folder = infer.Parent(folder)
			candidates = append(candidates, folder+"lib/"+feature, folder+"test/"+feature, folder+"spec/"+feature)
		}
		candidates = append(candidates, feature)
	}
	for _, candidate := range candidates {
		if f := l.tree.File(candidate); f != nil {
			return []*lang.File{f}, ""
		}
	}
	if files := l.libraries()[feature]; len(files) == 1 {
		return files, ""
	}
	return nil, ""
}

func (locator) Qualifier(*lang.File) string { return "" }
