// Package typescript is TypeScript and JavaScript, with JSX, for the code graph. They
// are one language here, with the components of Vue, Svelte and Astro, since their files
// import each other.
//
// Package extract reduces a file to an IR, and this package resolves IRs without ever
// parsing again. Package locate maps imports to files. An evaluator works out the values
// that an expression may have, across files, and a linker turns those into targets. It is
// no type checker: it follows types only as far as it takes to tell whose member a name is. Take
//
//	import { open } from "./db"
//	open().close()
//
// The site of close has the node Attribute(Call(From(Module))). The locator finds db.ts,
// where open is declared to return a Conn, so the call's value is an instance of Conn. That
// has a member close, and the site becomes a call of db.ts#Conn.close.
//
// Each file is resolved by an evaluator of its own, as package [infer] describes.
//
// The language and its resolvers are safe for concurrent use.
package typescript

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/extract"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

type language struct {
	*extract.Extractor
	documents     locate.Documents
	installations locate.Installations
	prelude       func() *lang.File
}

// New returns the language of TypeScript and JavaScript files.
func New() lang.Language {
	l := &language{Extractor: extract.New()}
	l.installations.Extract = func(src []byte) (*lang.Facts, error) { return l.ExtractDialect(extract.Declarations, src) }
	l.prelude = sync.OnceValue(l.loadPrelude)
	return l
}

func (*language) Name() string { return "typescript" }

// CREndsLine implements [lang.LineEnds].
func (*language) CREndsLine() bool { return true }

func (*language) Role(file string) lang.Role {
	if _, extension := locate.Split(file); extension != "" {
		return lang.Source
	}
	if locate.IsConfig(file) {
		return lang.Config
	}
	return lang.Unrelated
}

// IsConfig implements [lang.Sniffing].
func (*language) IsConfig(file string, src []byte) bool { return locate.MayBeExtended(file, src) }

// Dialect implements [lang.Dialects].
func (*language) Dialect(file string) string {
	switch _, extension := locate.Split(file); {
	case component.Of(file) != "":
		return extract.ComponentDialect(file)
	case strings.HasPrefix(extension, ".d."):
		return extract.Declarations
	case extension == ".tsx":
		return extract.TSX
	case isJavaScript(file):
		return extract.JavaScript
	}
	return extract.TypeScript
}

func isJavaScript(file string) bool { return strings.Contains(path.Ext(file), "js") }

func (l *language) Resolver(tree lang.Tree) lang.Resolver {
	r := &resolver{language: l}
	if checkout, ok := tree.(lang.Rooted); ok {
		r.installation = l.installations.At(checkout.Root(), &l.documents)
	}
	r.locator = locate.New(tree, &l.documents, r.installation)
	r.Hierarchy = infer.Hierarchy[ref]{Tree: tree, Ancestries: r.ancestries, Renamed: r.renamed}
	r.Flowing = infer.NewFlowing(func(f *lang.File, b *infer.FlowBuilder) infer.Tracer { return &tracer{r.newEvaluator(f), b} })
	r.defaultImporters = sync.OnceValue(r.findDefaultImporters)
	return r
}

type resolver struct {
	infer.Hierarchy[ref]
	*infer.Flowing
	language         *language
	locator          *locate.Locator
	installation     *locate.Installation
	defaultImporters func() map[*lang.File][]defaultImporter
}

func (*resolver) Unit(f *lang.File) string { return f.Path }

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	return infer.ResolveEach(ctx, files, func(f *lang.File, l *infer.Linker) infer.SiteLinker { return &linker{r.newEvaluator(f), l} })
}

func (r *resolver) Current(_ *lang.File, links *lang.Links) bool {
	return infer.StillAnswers(links.Inputs, r.locator.Find)
}

func (*resolver) Module(f *lang.File) string { return f.Path }

func (r *resolver) Imports(f *lang.File) []lang.Import {
	s := compact.Open(f.Facts.Private)
	var imports []lang.Import
	for site := range s.Imports() {
		for _, file := range r.locator.Find(locate.Module(f.Path, s.Text(site.Node))).Files {
			imports = append(imports, lang.Import{Module: file.Path, At: site.At})
		}
	}
	return slices.Compact(imports)
}

func (*resolver) Qualifier(f *lang.File) string {
	stem, _ := locate.Split(f.Path)
	return strings.TrimSuffix(stem, "/index")
}
