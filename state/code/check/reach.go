package check

import (
	"context"
	"path"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A Reach is what a change bears on. It tells, without a merge, that two changes cannot
// break each other. It holds no snapshot, and never changes.
type Reach struct {
	// files are the paths of those that it affects.
	files map[string]bool
	// suspects are the names whose users it may break, and mentioned all that its edited files have.
	suspects, mentioned map[lang.NameKey]bool
	// These are sets of languages: those that it edits, those in which it may break a file whatever
	// names that has, and those in which it may close a cycle of imports.
	edited, wide, rewired map[string]bool
}

// ReachOf returns that of the change from a pair's earlier state to its later one.
func ReachOf(ctx context.Context, pair *changes.Pair) (*Reach, error) {
	s := newComparison(pair).newSearch()
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	r := &Reach{files: map[string]bool{}, suspects: s.names, mentioned: map[lang.NameKey]bool{}, edited: map[string]bool{}, wide: s.wide, rewired: map[string]bool{}}
	for f := range s.files {
		r.files[f.Path] = true
	}
	for language := range s.wide {
		r.edited[language] = true
	}
	for _, e := range s.edits {
		if e.is == nil || !e.is.IsCode() {
			continue
		}
		language := s.After.TreeOf(e.is).LanguageName()
		r.edited[language] = true
		for _, name := range e.is.Facts.Names {
			r.mentioned[name] = true
		}
		if !r.rewired[language] && s.After.HasLayout(e.is) {
			var err error
			if r.rewired[language], err = s.rewires(ctx, e); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// rewires reports whether an edit starts a package, or makes a file use a folder that it did not.
func (c *comparison) rewires(ctx context.Context, e edit) (bool, error) {
	dir := path.Dir(e.is.Path)
	if !c.Before.HasFolder(dir) {
		return true, nil
	}
	now, err := foldersUsed(ctx, c.After, e.is)
	if delete(now, dir); err != nil || len(now) == 0 || e.was == nil || !e.was.IsCode() {
		return len(now) > 0, err
	}
	before, err := foldersUsed(ctx, c.Before, e.was)
	for folder := range before {
		delete(now, folder)
	}
	return len(now) > 0, err
}

func foldersUsed(ctx context.Context, s *graph.Snapshot, f *graph.File) (map[string]bool, error) {
	links, err := s.Links(ctx, f)
	if err != nil {
		return nil, err
	}
	folders := map[string]bool{}
	for _, uses := range links.Uses {
		if uses.Path != "" {
			folders[path.Dir(uses.Path)] = true
		}
	}
	return folders, nil
}

// Touches reports whether the two changes together may have a problem that neither has alone.
func (r *Reach) Touches(other *Reach) bool {
	return meet(r.files, other.files) || meet(r.rewired, other.rewired) ||
		meet(r.suspects, other.mentioned) || meet(r.mentioned, other.suspects) ||
		meet(r.wide, other.edited) || meet(r.edited, other.wide)
}

// meet reports whether two sets have a member in common.
func meet[T comparable](a, b map[T]bool) bool {
	if len(b) < len(a) {
		a, b = b, a
	}
	for member, has := range a {
		if has && b[member] {
			return true
		}
	}
	return false
}
