// Package check says which problems one state of a checkout has that another did not.
//
// Languages find the problems, and keep them with each file's links. This package decides
// which files a change can affect, and which of their problems a user should hear of. It
// errs towards silence: a problem that the earlier state had too is dropped, wherever its
// code has moved, and one that is not certain is only counted as unchecked.
//
// The earlier state is resolved only for the files that have a problem now, so a clean change
// costs no more than its own links. Either state may be an overlay. A [Report] is immutable,
// and everything here is safe for concurrent use.
package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A Report is what a change broke, and what cannot be said of it. Both lists are in the
// order of paths and lines.
type Report struct {
	Problems  []Problem
	Unchecked []Site
}

// Add gives a report that is the caller's own those of some problems that it lacks.
func (r *Report) Add(problems []Problem) {
	type key struct {
		Site
		message string
	}
	known, broken := map[key]bool{}, map[Site]bool{}
	r.Problems = slices.DeleteFunc(append(r.Problems, problems...), func(p Problem) bool {
		k := key{Site{p.Path, p.Line}, p.Message}
		isRepeat := known[k]
		known[k], broken[k.Site] = true, true
		return isRepeat
	})
	slices.SortStableFunc(r.Problems, byLine)
	r.Unchecked = slices.DeleteFunc(r.Unchecked, func(site Site) bool { return broken[site] })
}

func byLine(a, b Problem) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) }

// A Problem is one that is new, with its byte offset in the later state.
type Problem struct {
	protocol.Problem
	At int
}

// A Site is a line, or with none a whole file.
type Site struct {
	Path string
	Line int
}

// Compare returns the problems that a pair's later state has and its earlier one did not.
func Compare(ctx context.Context, pair *changes.Pair) (*Report, error) {
	type reported struct {
		before *graph.Snapshot
		*Report
	}
	last, _ := graph.Derive(pair.After, func() (*atomic.Pointer[reported], error) { return new(atomic.Pointer[reported]), nil })
	if known := last.Load(); known != nil && known.before == pair.Before {
		return known.Report, nil
	}
	report, err := sides{newComparison(pair)}.report(ctx)
	if err == nil {
		last.Store(&reported{pair.Before, report})
	}
	return report, err
}

// Merged returns the problems that the result of a merge has, and that none of some parents had.
// The report is the caller's own.
func Merged(ctx context.Context, merged *graph.Snapshot, parents ...*graph.Snapshot) (*Report, error) {
	var all sides
	for _, parent := range parents {
		pair, err := changes.Between(parent, merged)
		if err != nil {
			return nil, err
		}
		all = append(all, newComparison(pair))
	}
	slices.SortStableFunc(all, func(a, b *comparison) int { return len(a.edits) - len(b.edits) })
	for _, c := range all[1:] {
		c.newSearch() // for its origins
	}
	return all.report(ctx)
}

// sides are the comparisons of one state with each that it came from. A problem that is new to
// all of them is in a file that any one of them affects, so only the first is followed.
type sides []*comparison

func (all sides) report(ctx context.Context) (*Report, error) {
	files, err := all[0].affected(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	fresh, doubtful, err := all.judge(ctx, files)
	if err != nil {
		return nil, err
	}
	if report.Problems, err = all.describe(ctx, fresh); err != nil {
		return nil, err
	}
	stranded, err := all.strandedRequests(ctx)
	if err != nil {
		return nil, err
	}
	report.Problems = append(report.Problems, stranded...)
	slices.SortStableFunc(report.Problems, byLine)
	for i, c := range all {
		sites, err := c.unchecked(ctx, files, doubtful, report.Problems)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			sites = inBoth(report.Unchecked, sites)
		}
		report.Unchecked = sites
	}
	return report, nil
}

// In returns the new problems of one file of code, and looks at no other that it need not.
// They may lack a cause.
func In(ctx context.Context, before, after *graph.Snapshot, f *graph.File) ([]Problem, error) {
	c := sides{newComparison(&changes.Pair{Before: before, After: after})}
	fresh, _, err := c.judge(ctx, []*graph.File{f})
	if err != nil {
		return nil, err
	}
	return c.describe(ctx, fresh)
}

// A comparison is the work on one pair.
type comparison struct {
	*changes.Pair
	// edits are the files that differ, and edited has their paths.
	edits  []edit
	edited map[string]bool
	// origins has each definition whose users may have broken, by id, with the id of the
	// changed one that it goes back to. named has the changes by their definition's name.
	origins map[string]string
	named   map[string][]changes.Change
	// hiding remembers [comparison.hidesSource].
	hiding map[string]bool
}

// An edit is the two sides of a file. One may be nil.
type edit struct{ was, is *graph.File }

func (e edit) path() string { return cmp.Or(e.is, e.was).Path }

func newComparison(pair *changes.Pair) *comparison {
	c := &comparison{Pair: pair, edited: map[string]bool{}, origins: map[string]string{}, named: map[string][]changes.Change{}, hiding: map[string]bool{}}
	for was, is := range graph.Differing(pair.Before, pair.After) {
		e := edit{was, is}
		c.edits, c.edited[e.path()] = append(c.edits, e), true
	}
	return c
}

// A finding is a language's problem, with its file and its line of code.
type finding struct {
	lang.Problem
	file *graph.File
	code string
}

// findings returns the problems of some files of a snapshot. An unjudged one has no code.
func findings(ctx context.Context, s *graph.Snapshot, files []*graph.File) (found []finding, _ error) {
	problems, err := s.Problems(ctx, files)
	if err != nil {
		return nil, err
	}
	for i, f := range files {
		for _, p := range problems[i] {
			code := ""
			if p.Proof != lang.Unjudged {
				text, err := s.Text(f)
				if err != nil {
					return nil, err
				}
				p.At = min(p.At, uint32(len(text)))
				code = text.Row(int(p.At))
			}
			found = append(found, finding{p, f, code})
		}
	}
	return found, nil
}

// judge returns the findings in some files that are new and certain, and those that leave a doubt.
func (all sides) judge(ctx context.Context, files []*graph.File) (fresh, doubtful []finding, _ error) {
	found, err := findings(ctx, all[0].After, files)
	if err != nil {
		return nil, nil, err
	}
	var claimed []finding
	for _, f := range found {
		if f.Proof == lang.Unjudged || isUnjudged(f.file.Path) {
			doubtful = append(doubtful, f)
		} else {
			claimed = append(claimed, f)
		}
	}
	for _, c := range all {
		if claimed, err = c.withoutOld(ctx, claimed); err != nil {
			return nil, nil, err
		}
	}
	unparsed := map[string]bool{}
	for _, f := range claimed {
		if f.Kind == lang.Syntax {
			unparsed[f.file.Path] = true
		}
	}
	for _, f := range claimed {
		certain, err := all.isCertain(ctx, f, unparsed)
		switch {
		case err != nil:
			return nil, nil, err
		case certain:
			fresh = append(fresh, f)
		default:
			doubtful = append(doubtful, f)
		}
	}
	return fresh, doubtful, nil
}

// isCertain reports whether any side's changes bear a finding out.
func (all sides) isCertain(ctx context.Context, f finding, unparsed map[string]bool) (certain bool, err error) {
	for i := 0; i < len(all) && !certain && err == nil; i++ {
		certain, err = all[i].isCertain(ctx, f, unparsed)
	}
	return certain, err
}

// cause returns a side's cause of a finding. One that is not the finding's own definition says more.
func (all sides) cause(ctx context.Context, f finding, own string) (best string, _ error) {
	for _, c := range all {
		cause, err := c.cause(ctx, f)
		if err != nil {
			return "", err
		}
		if cause != "" && (best == "" || best == own || c.breaks(f.Name, cause)) {
			best = cause
		}
	}
	return best, nil
}

func (all sides) describe(ctx context.Context, found []finding) ([]Problem, error) {
	var problems []Problem
	for _, f := range found {
		hit, err := all[0].After.Hit(f.file, int(f.At))
		if err != nil {
			return nil, err
		}
		p := protocol.Problem{Path: hit.Path, Line: hit.Line, Kind: protocol.ProblemKind(f.Kind.String()), Message: f.Message, Text: hit.Text}
		if holder := f.file.Holder(int(f.At)); holder.Def != nil {
			p.ID = holder.ID()
		}
		if p.Cause, err = all.cause(ctx, f, p.ID); err != nil {
			return nil, err
		}
		problems = append(problems, Problem{p, int(f.At)})
	}
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Problem == b.Problem }), nil
}

// definition returns the definition of a snapshot that has an id, if there is one.
func definition(s *graph.Snapshot, id string) (graph.Symbol, bool) {
	// A path may have the sign too, and so may a name.
	for at, r := range id {
		if r != '#' {
			continue
		}
		if f := s.File(id[:at]); f != nil && f.IsCode() {
			def := f.Facts.Def(id[at+1:])
			return graph.Symbol{File: f, Def: def}, def != nil
		}
	}
	return graph.Symbol{}, false
}

func byPath(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) }
