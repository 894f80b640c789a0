// Package graphtest has what the tests of the graph's packages share: a tiny [Language] that
// can be made to panic or stall in any method, and a [Checkout] of files in it. Both are
// safe for concurrent use.
package graphtest

import (
	"context"
	"path"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Language reads files named *.toy. A line "f g h" defines the function f, which calls g
// and h. A name means its one definition in the tree, and a folder is a unit. A file that
// defines "forever" is resolved until that is cancelled, which the hook sees as "Cancelled".
type Language struct {
	// Hook, if set, runs first in each method, with the method's name and what it is
	// about: the source for Extract and Tokens, and otherwise a file's path.
	Hook func(method, subject string)
}

func (l Language) hook(method, subject string) {
	if l.Hook != nil {
		l.Hook(method, subject)
	}
}

// Name implements [lang.Language].
func (Language) Name() string { return "toy" }

// Role implements [lang.Language].
func (l Language) Role(file string) lang.Role {
	if l.hook("Role", file); path.Ext(file) == ".toy" {
		return lang.Source
	}
	return lang.Unrelated
}

// Extract implements [lang.Language].
func (l Language) Extract(src []byte) (*lang.Facts, error) {
	l.hook("Extract", string(src))
	facts, at := &lang.Facts{Private: string(src)}, uint32(0)
	for line := range strings.Lines(string(src)) {
		names := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		facts.Defs = append(facts.Defs, lang.Def{
			Name: names[0], Qualified: names[0], Start: at, At: at, End: at + uint32(len(line)), Line: uint32(len(facts.Defs) + 1),
		})
		for _, name := range names {
			facts.Names = append(facts.Names, lang.KeyOf(name))
		}
		at += uint32(len(line))
	}
	facts.Finish()
	return facts, nil
}

// Tokens implements [lang.Tokenizer].
func (l Language) Tokens(code string) []string { l.hook("Tokens", code); return strings.Fields(code) }

// Resolver implements [lang.Language].
func (l Language) Resolver(tree lang.Tree) lang.Resolver {
	l.hook("Resolver", "")
	return &resolver{Language: l, tree: tree}
}

type resolver struct {
	Language
	lang.Static
	tree lang.Tree
}

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) (links []*lang.Links, _ error) {
	for _, f := range files {
		r.hook("Resolve", f.Path)
		if f.Facts.Def("forever") != nil {
			<-ctx.Done()
			r.hook("Cancelled", f.Path)
			return nil, ctx.Err()
		}
		links = append(links, r.link(f))
	}
	return links, nil
}

func (r *resolver) link(f *lang.File) *lang.Links {
	sites, inputs := lang.Sites{}, ""
	for _, def := range f.Facts.Defs {
		at := def.At + uint32(len(def.Name)) + 1
		for _, name := range strings.Fields(f.Facts.Private[at-1 : def.End]) {
			target := lang.Target{Name: name}
			if found := r.tree.Defining(name, lang.Function); len(found) == 1 {
				target.Path, target.Qualified = found[0].File.Path, name
			}
			sites.Add(target, lang.Site{At: at, Use: lang.Call})
			at, inputs = at+uint32(len(name))+1, inputs+target.Path+"\n"
		}
	}
	return &lang.Links{Uses: sites.Uses(), Inputs: inputs}
}

func (r *resolver) Current(f *lang.File, links *lang.Links) bool {
	r.hook("Current", f.Path)
	return r.link(f).Inputs == links.Inputs
}

func (r *resolver) Unit(f *lang.File) string { r.hook("Unit", f.Path); return path.Dir(f.Path) }

func (r *resolver) Module(f *lang.File) string { r.hook("Module", f.Path); return f.Path }

func (r *resolver) Qualifier(f *lang.File) string {
	r.hook("Qualifier", f.Path)
	return path.Dir(f.Path)
}

func (r *resolver) Imports(f *lang.File) []lang.Import { r.hook("Imports", f.Path); return nil }

func (r *resolver) Spellings(s lang.Symbol) []string { r.hook("Spellings", s.File.Path); return nil }

func (r *resolver) Implementations(_ context.Context, s lang.Symbol) ([]lang.Symbol, error) {
	r.hook("Implementations", s.File.Path)
	return nil, nil
}
