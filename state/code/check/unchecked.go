package check

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// unchecked returns what the change bears on and nobody judged: the edited files whose language
// is not checked, and the doubts about new code or about a use of something that changed.
func (c *comparison) unchecked(ctx context.Context, files []*graph.File, doubtful []finding, reported []Problem) (sites []Site, _ error) {
	for _, path := range c.Unread {
		sites = append(sites, Site{Path: path})
	}
	for _, e := range c.edits {
		if e.is != nil && !e.is.IsCode() && c.After.IsSource(e.is.Path) {
			sites = append(sites, Site{Path: e.is.Path})
		}
	}
	doubts := map[*graph.File][]doubt{}
	for _, f := range doubtful {
		doubts[f.file] = append(doubts[f.file], doubt{int(f.At), f.Proof != lang.Unjudged || c.breaks(f.Name, f.Cause)})
	}
	if err := c.doubtOrphans(ctx, doubts); err != nil {
		return nil, err
	}
	links, err := c.After.LinksOf(ctx, files)
	if err != nil {
		return nil, err
	}
	for i, f := range files {
		if c.edited[f.Path] && !links[i].Checked {
			sites = append(sites, Site{Path: f.Path})
			continue
		}
		lines, err := c.doubtedLines(f, append(doubts[f], c.doubtsOf(f, links[i])...))
		if err != nil {
			return nil, err
		}
		sites = append(sites, lines...)
	}
	broken := map[Site]bool{}
	for _, p := range reported {
		broken[Site{p.Path, p.Line}] = true
		if p.Kind == protocol.SyntaxProblem {
			broken[Site{Path: p.Path}] = true
		}
	}
	sites = slices.DeleteFunc(sites, func(site Site) bool { return broken[site] })
	return Sorted(sites), nil
}

// Sorted puts sites in the order of a [Report], each once.
func Sorted(sites []Site) []Site {
	slices.SortFunc(sites, func(a, b Site) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return slices.Compact(sites)
}

// inBoth returns the sites of either list that the other has too, or whose whole file it has.
func inBoth(a, b []Site) (sites []Site) {
	for _, lists := range [][2][]Site{{a, b}, {b, a}} {
		other := map[Site]bool{}
		for _, site := range lists[1] {
			other[site] = true
		}
		for _, site := range lists[0] {
			if other[site] || other[Site{Path: site.Path}] {
				sites = append(sites, site)
			}
		}
	}
	return Sorted(sites)
}

// A doubt is an offset at which nothing was judged. It counts if its line is new, or else if
// it is about something that changed.
type doubt struct {
	at       int
	relevant bool
}

// breaks reports whether a definition of a name, and of an id if that is known, was removed or has another signature.
func (c *comparison) breaks(name, id string) bool {
	return slices.ContainsFunc(c.named[name], func(change changes.Change) bool {
		return change.Breaks() && (!strings.Contains(id, "#") || id == change.ID())
	})
}

func (c *comparison) doubtsOf(f *graph.File, links *lang.Links) (doubts []doubt) {
	edited := c.edited[f.Path]
	for _, uses := range links.Uses {
		relevant := len(c.named[uses.Name]) > 0 && !uses.External() && c.breaks(uses.Name, uses.ID())
		if !relevant && !edited {
			continue
		}
		for _, site := range uses.Sites {
			if uses.Unresolved() || site.Likely || !links.Checked {
				doubts = append(doubts, doubt{int(site.At), relevant})
			}
		}
	}
	return doubts
}

// doubtOrphans adds a doubt for each site that meant a field which is gone, and now has no link at
// all. A key or an attribute that matches nothing is no use of anything, so no language reports it.
func (c *comparison) doubtOrphans(ctx context.Context, doubts map[*graph.File][]doubt) error {
	for _, change := range c.Changes {
		gone, ok := change.Symbol(c.Before)
		if change.Kind != protocol.Removed || !ok || gone.Def == nil || gone.Def.Kind != lang.Field || !gone.File.IsCode() {
			continue
		}
		users, _ := c.Before.Naming(gone)
		for _, was := range users {
			is := c.After.File(was.Path)
			if is == nil || !is.IsCode() {
				continue
			}
			orphans, err := c.orphans(ctx, gone, was, is)
			if err != nil {
				return err
			}
			doubts[is] = append(doubts[is], orphans...)
		}
	}
	return nil
}

func (c *comparison) orphans(ctx context.Context, gone graph.Symbol, was, is *graph.File) (doubts []doubt, _ error) {
	earlier, err1 := c.Before.Links(ctx, was)
	later, err2 := c.After.Links(ctx, is)
	old, err3 := c.Before.Text(was)
	text, err4 := c.After.Text(is)
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	linked := map[int]bool{}
	for _, uses := range later.Uses {
		for _, site := range uses.Sites {
			linked[int(site.At)] = true
		}
	}
	for _, uses := range earlier.Named(gone.Def.Name) {
		for _, site := range uses.Sites {
			at := int(site.At)
			if c.edited[is.Path] { // it counts if its line is still there
				start, end := old.LineAround(at)
				moved := bytes.Index(text, old[start:end])
				if at += moved - start; moved < 0 {
					continue
				}
			}
			if uses.ID() == gone.ID() && !linked[at] {
				doubts = append(doubts, doubt{at, true})
			}
		}
	}
	return doubts, nil
}

// doubtedLines returns the lines of the doubts that count.
func (c *comparison) doubtedLines(f *graph.File, doubts []doubt) (sites []Site, _ error) {
	if !c.edited[f.Path] {
		doubts = slices.DeleteFunc(doubts, func(d doubt) bool { return !d.relevant })
	}
	if len(doubts) == 0 {
		return nil, nil
	}
	text, err := c.After.Text(f)
	if err != nil {
		return nil, err
	}
	old := map[string]bool{}
	if was := c.Before.File(f.Path); was != nil && c.edited[f.Path] && was.IsCode() {
		earlier, err := c.Before.Text(was)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(earlier)) {
			old[strings.TrimSpace(line)] = true
		}
	}
	slices.SortFunc(doubts, func(a, b doubt) int { return a.at - b.at })
	line, start, end, isNew := 1, 0, -1, false
	for _, d := range doubts {
		if at := min(d.at, len(text)); at > end {
			line += text.Lines(start, at)
			start, end = text.LineAround(at)
			isNew = !old[string(bytes.TrimSpace(text[start:end]))]
		}
		if d.relevant || isNew {
			sites = append(sites, Site{f.Path, line})
		}
	}
	return sites, nil
}
