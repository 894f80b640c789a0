// Package python is Python for the code graph.
//
// Package extract reduces a file to an IR, and this package resolves IRs without ever
// parsing again. A locator maps imports to files. An evaluator works out the values that
// an expression may have, across files, and a linker turns those into targets. Take
//
//	from db import connect
//	connect().close()
//
// The site of close has the node Attribute(Call(From(Module))). The locator finds db.py,
// where connect returns Conn(), so the call's value is an instance of Conn. Its method
// resolution order has close, and the site becomes a call of db.py#Conn.close.
//
// Each file is resolved by an evaluator of its own, as package [infer] describes.
//
// The language and its resolvers are safe for concurrent use.
package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/extract"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

type language struct{ *extract.Extractor }

// New returns the language of .py and .pyi files.
func New() lang.Language { return language{extract.New()} }

func (language) Name() string { return "python" }

// CREndsLine implements [lang.LineEnds].
func (language) CREndsLine() bool { return true }

func (language) Role(file string) lang.Role {
	switch {
	case strings.HasSuffix(file, ".py"), strings.HasSuffix(file, ".pyi"):
		return lang.Source
	case marksProject(path.Base(file)):
		return lang.Config
	}
	return lang.Unrelated
}

func (language) Resolver(tree lang.Tree) lang.Resolver {
	r := &resolver{tree: tree, locator: newLocator(tree)}
	r.Flowing = infer.NewFlowing(func(f *lang.File, b *infer.FlowBuilder) infer.Tracer { return &tracer{newEvaluator(r.locator, f), b} })
	r.Hierarchy = infer.Hierarchy[ref]{Tree: tree, Ancestries: r.ancestries}
	return r
}

type resolver struct {
	infer.Hierarchy[ref]
	*infer.Flowing
	tree    lang.Tree
	locator *locator
	// foreignBases saves working out a class's ancestry again for each of its methods.
	foreignBases infer.Memo[lang.Symbol, []string]
}

func (*resolver) Unit(f *lang.File) string { return f.Path }

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	return infer.ResolveEach(ctx, files, func(f *lang.File, l *infer.Linker) infer.SiteLinker { return &linker{newEvaluator(r.locator, f), l} })
}

func (r *resolver) Current(_ *lang.File, links *lang.Links) bool {
	return infer.StillAnswers(links.Inputs, r.locator.find)
}

func (*resolver) Module(f *lang.File) string { return f.Path }

func (r *resolver) Imports(f *lang.File) []lang.Import {
	e := newEvaluator(r.locator, f)
	var imports []lang.Import
	for site := range e.current.Imports() {
		if file := e.importedFile(ref{e.current, site.Node}); file != nil && file.Path != f.Path {
			if imported := (lang.Import{Module: file.Path, At: site.At}); !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
	}
	return imports
}

// importedFile returns the file that a Module or From node imports, or nil.
func (e *evaluator) importedFile(node ref) *lang.File {
	if node.op() == ir.Module {
		return e.locate(node).file
	}
	from := e.locate(node.kid(0))
	if from.kind != absent {
		if sub := e.ask(from.child(node.text())); sub.file != nil {
			return sub.file
		}
	}
	return from.file
}

func (*resolver) Qualifier(f *lang.File) string {
	stem := strings.TrimSuffix(f.Path, path.Ext(f.Path))
	return strings.ReplaceAll(strings.TrimSuffix(stem, "/__init__"), "/", ".")
}
