package infer

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// MaxAliases bounds a chain of variables that each name the next.
const MaxAliases = 8

// A SiteLinker is a language's evaluator of one file, with the rules that turn values into links.
type SiteLinker interface {
	// LinkSite gives targets to the [Linker]'s current site.
	LinkSite()
	// Check records the file's problems, once all its sites are linked.
	Check(*Report)
	Refill()        // from its [Solver]
	Inputs() string // from its [Record]
}

// ResolveEach is [lang.Resolver.Resolve] for a language that resolves each file alone.
func ResolveEach(ctx context.Context, files []*lang.File, newLinker func(*lang.File, *Linker) SiteLinker) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(files))
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l := &Linker{file: f, sites: lang.Sites{}}
		language := newLinker(f, l)
		for l.Site = range compact.Open(f.Facts.Private).Sites() {
			language.Refill()
			language.LinkSite()
		}
		var report Report
		parsed := f.Facts.Problem == ""
		if parsed {
			language.Check(&report)
		}
		links[i] = &lang.Links{Uses: l.sites.Uses(), Checked: parsed, Inputs: language.Inputs()}
		links[i].Problems = compact.Open(f.Facts.Private).Unexcused(report.Problems())
	}
	return links, nil
}

// A Linker gathers the targets of one file's sites. It belongs to one goroutine.
type Linker struct {
	// Site is the one being linked.
	Site  compact.Site
	file  *lang.File
	sites lang.Sites
}

// Add gives the site a target.
func (l *Linker) Add(t lang.Target, use lang.Use, likely bool) {
	Link(l.sites, t, lang.Site{At: l.Site.At, Use: use, Likely: likely})
}

// AddSymbol gives the site a definition as its target, unless it is that definition's own name.
func (l *Linker) AddSymbol(s lang.Symbol, receiver string, use lang.Use, likely bool) {
	if s.File.Path != l.file.Path || s.Def.At != l.Site.At {
		l.Add(lang.Target{Name: s.Def.Name, Path: s.File.Path, Qualified: s.Def.Qualified, Receiver: receiver}, use, likely)
	}
}

// Findable reports whether a query for a definition would look at this file. It looks only
// at those that mention the name, so others must claim no link that no alias leads to.
func (l *Linker) Findable(d *lang.Def) bool {
	_, mentioned := slices.BinarySearch(l.file.Facts.Names, lang.KeyOf(d.Name))
	return mentioned
}
