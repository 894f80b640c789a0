package anchor

import (
	"context"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/secret"
)

// versionsSearched bounds the committed versions of a file in which an old anchor's text is sought.
const versionsSearched = 64

// A Policy decides which text an anchor may keep and show: source code, and of any other
// file, such as configuration or prose, only what is committed. Neither may hold a secret. A whole
// file that a note merely mentions counts as no code, since it may be one such as env.sh or settings.py.
type Policy struct {
	// History is that of the anchor's checkout, or zero if that is not at hand.
	History git.History
	Secrets secret.Scanner
}

// committed reports whether one of a file's last versions has a text. In doubt it says no.
func (p Policy) committed(ctx context.Context, path, text string, versions int) bool {
	if p.History.GitDir == "" {
		return false
	}
	contents, _ := p.History.Contents(ctx, path, versions)
	for _, content := range contents {
		if strings.Contains(storable(content), text) {
			return true
		}
	}
	return false
}

func (a *Anchor) isMentionedFile() bool { return a.Mentioned && a.Name == "" }

func (p Policy) mayKeep(ctx context.Context, f *graph.File, a *Anchor, code string) bool {
	return p.Secrets.Check(ctx, "", code) == nil && (f.IsCode() && !a.isMentionedFile() || p.committed(ctx, f.Path, code, 1))
}

// MayShow reports whether the anchor's text may appear in a diff or an export. Only one that
// roost 0.1.0 made can fail, since that kept whatever a file held. s may be nil.
func (p Policy) MayShow(ctx context.Context, s *graph.Snapshot, a *Anchor) bool {
	isProse := a.Kind == lang.Section.String()
	switch {
	case a.Code == "":
		return true
	case p.Secrets.Check(ctx, "", a.Code) != nil:
		return false
	case a.Vetted || a.Name != "" && !isProse || s != nil && s.IsSource(a.Path) && !isProse && !a.isMentionedFile() || a.foundCommitted.Load():
		return true
	}
	a.foundCommitted.Store(p.committed(ctx, a.Path, a.Code, versionsSearched))
	return a.foundCommitted.Load()
}

// WithoutCode returns the anchor with a digest in place of its text. With a nil snapshot that
// digest matches nothing, so the anchor is fresh only while its file is exactly as it was.
func (a *Anchor) WithoutCode(s *graph.Snapshot) *Anchor {
	var tokens []string
	if s != nil {
		tokens = s.Tokens(a.Path, a.Code)
	}
	return &Anchor{
		Path: a.Path, Name: a.Name, Kind: a.Kind, Mentioned: a.Mentioned, Project: a.Project,
		File: a.File, Digest: digest(tokens), Rivals: a.Rivals, Crowded: a.Crowded, Unmerged: a.Unmerged,
	}
}
