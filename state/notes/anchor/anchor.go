// Package anchor ties a note to code, and finds that code again in any checkout.
//
// An [Anchor] records a symbol as it was. What has become of it is a pure function of
// that record and one snapshot, and is never stored. So each worktree has its own
// answer, and undoing an edit undoes its effect.
//
// An anchor keeps its code's text, for diffs and to follow renames, only where the [Policy]
// allows. Otherwise it keeps a digest.
//
// An anchor does not change once made, and is safe for concurrent use.
package anchor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// maxCode is the most code that an anchor keeps. Of more it keeps a digest, which
// shows a change but gives no diff and follows no rename.
const maxCode = 64 << 10

// The kinds of anchor besides those of definitions.
const (
	fileKind   = "file"
	folderKind = "folder"
)

// An Anchor is a definition, a file or a folder, as it was when a note was saved.
type Anchor struct {
	Path string `json:"path"`
	// Name is a definition's qualified name.
	Name string `json:"name,omitempty"`
	Kind string `json:"kind"`
	// Mentioned marks an anchor that comes from the note's text, and goes with it.
	Mentioned bool `json:"mentioned,omitempty"`
	// Project is the project of the code, in a note that is not itself of one project.
	Project string `json:"project,omitempty"`

	// File is the hash of the whole file. While that holds, nothing need be read.
	File   string `json:"file,omitempty"`
	Code   string `json:"code,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Vetted marks the Code of a whole file or a section that the [Policy] has allowed.
	Vetted bool `json:"vetted,omitempty"`
	// Clues are a few words of Code. Only a file that has them can be its new home.
	Clues []string `json:"clues,omitempty"`
	// Rivals are the hashed ids of what already had this name or this code, and so
	// cannot be where it went. If there were too many, Crowded is set, and only the
	// anchor's own folder is listed here or ever searched.
	Rivals  []uint32 `json:"rivals,omitempty"`
	Crowded bool     `json:"crowded,omitempty"`
	// Unmerged is nil for code that the base branch had too.
	Unmerged *Unmerged `json:"unmerged,omitempty"`

	compile sync.Once
	filters filters
	last    atomic.Pointer[memo]
	// foundCommitted spares git a second search for Code.
	foundCommitted atomic.Bool
	// predated does so too. It is the last snapshot for which [Finder.Predates] held.
	predated atomic.Pointer[weak.Pointer[graph.Snapshot]]
}

// ID returns the id that the code had.
func (a *Anchor) ID() string {
	if a.Name == "" {
		return a.Path
	}
	return lang.ID(a.Path, a.Name)
}

// IsFolder reports whether the anchor is a folder, which is fresh while it exists.
func (a *Anchor) IsFolder() bool { return a.Kind == folderKind }

// Same reports whether two anchors record the same code in the same place.
func (a *Anchor) Same(b *Anchor) bool {
	return a.ID() == b.ID() && a.Code == b.Code && a.Digest == b.Digest && a.Mentioned == b.Mentioned && a.Project == b.Project
}

// Anchor records a target as it is now. See [Anchor.Mentioned].
func (f *Finder) Anchor(ctx context.Context, t Target, mentioned bool, policy Policy) (*Anchor, error) {
	if t.File == nil {
		return &Anchor{Path: t.Folder, Kind: folderKind, Mentioned: mentioned}, nil
	}
	code, err := codeOf(f.Snapshot, t.Symbol)
	if err != nil {
		return nil, err
	}
	a := &Anchor{Path: t.File.Path, Kind: kindOf(t.Symbol), Mentioned: mentioned, File: hex(t.File.Hash)}
	if t.Def != nil {
		a.Name = t.Def.Qualified
	}
	tokens := f.Tokens(a.Path, code)
	if len(code) > maxCode || !policy.mayKeep(ctx, t.File, a, code) {
		a.Digest = digest(tokens)
	} else {
		a.Code, a.Clues = code, clues(code, tokens, nameParts(a.Name))
		a.Vetted = t.Def == nil || !t.File.IsCode()
	}
	return a, f.search(a, tokens).noteRivals()
}

func kindOf(symbol graph.Symbol) string {
	if symbol.Def == nil {
		return fileKind
	}
	return symbol.Def.Kind.String()
}

func codeOf(s *graph.Snapshot, symbol graph.Symbol) (string, error) {
	code, err := s.Code(symbol)
	return storable(code), err
}

// storable returns code in the form in which it survives being stored and exported.
func storable(code string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(code, "\r\n", "\n"), "\uFFFD")
}

func hex(hash lang.Hash) string { return fmt.Sprintf("%016x", hash.Lo) }

func digest(tokens []string) string { return hex(xxh3.HashString128(strings.Join(tokens, "\x00"))) }

// clues picks the longest tokens that neither a formatter nor a rename would respell.
func clues(code string, tokens, name []string) []string {
	const most, shortest, longest = 3, 4, 80
	words := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool {
		return len(token) < shortest || len(token) > longest || token[0] < 'A' || strings.ContainsAny(token, "\"`") || slices.Contains(name, token)
	})
	slices.Sort(words)
	words = slices.DeleteFunc(slices.Compact(words), func(word string) bool { return !strings.Contains(code, word) })
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return words[:min(most, len(words))]
}

// unnumbered returns a qualified name without the number that tells repeats apart.
func unnumbered(qualified string) string {
	name, _, _ := strings.Cut(qualified, "~")
	return name
}

func nameParts(qualified string) []string { return strings.Split(unnumbered(qualified), ".") }

// ownName is the last part of a definition's name, or the name of a file.
func (a *Anchor) ownName() string {
	if a.Name == "" {
		return path.Base(a.Path)
	}
	parts := nameParts(a.Name)
	return parts[len(parts)-1]
}

// Answers reports whether name meant the anchor's code when the note was saved, or
// meant a file or folder around it.
func (a *Anchor) Answers(name string) bool {
	if file, qualified, ok := strings.Cut(name, "#"); ok {
		return file == a.Path && qualified == a.Name
	}
	if outer, ok := strings.CutSuffix(a.Name, name); ok && name != "" && (outer == "" || strings.HasSuffix(outer, ".")) {
		return true
	}
	return under(a.Path, strings.TrimSuffix(name, "/"))
}

// under reports whether a path is dir or lies in it.
func under(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
