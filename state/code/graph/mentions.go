package graph

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Links returns what the names in a source file mean.
func (s *Snapshot) Links(ctx context.Context, f *File) (*lang.Links, error) {
	links, err := s.TreeOf(f).Links(ctx, []*lang.File{&f.File})
	if err != nil {
		return nil, err
	}
	return links[0], nil
}

// Mentioning returns the files in the language of path that may use a name.
func (s *Snapshot) Mentioning(path, name string) []*File {
	t := s.TreeFor(path)
	if t == nil {
		return nil
	}
	var files []*File
	for _, i := range t.Positions(name) {
		files = append(files, t.Entries()[i])
	}
	return files
}

// Mentions counts the files of code that have a name.
func (s *Snapshot) Mentions(name string) (files int) {
	for t := range s.Trees() {
		if len(t.Entries()) > 0 && !t.Entries()[0].IsProse() {
			files += len(t.Positions(name))
		}
	}
	return files
}

// UnresolvedUses returns the unresolved uses of a name, which may have meant a definition that was
// deleted from the file at path from.
func (s *Snapshot) UnresolvedUses(ctx context.Context, from, name string) ([]Position, error) {
	// An import of a deleted module resolves as one of a dependency.
	stem := strings.TrimSuffix(path.Base(from), path.Ext(from))
	foreign := func(t lang.Target) bool {
		end, _ := endsWith(t.Qualified, stem+"."+name)
		return t.External() && end && s.File(from) == nil
	}
	var positions []Position
	for _, f := range s.Mentioning(from, name) {
		links, err := s.Links(ctx, f)
		if err != nil {
			return nil, err
		}
		for _, uses := range links.Named(name) {
			for _, site := range uses.Sites {
				if uses.Unresolved() || foreign(uses.Target) {
					positions = append(positions, Position{File: f, At: int(site.At)})
				}
			}
		}
	}
	for other := range s.Defining(name) {
		if other.File.IsCode() && s.TreeOf(other.File) == s.TreeFor(from) {
			return positions, nil // a word in a string or a template may mean that one
		}
	}
	candidates, err := s.candidates(ctx, name, s.TreeFor(from))
	slices.SortFunc(candidates, compareCandidates)
	for _, c := range candidates {
		if c.isPlausible(name) {
			positions = append(positions, c.Position)
		}
	}
	return positions, err
}
