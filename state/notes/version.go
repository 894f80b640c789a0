package notes

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes/anchor"
	"github.com/roost/roost/state/secret"
)

// The limits of a note.
const (
	maxText    = 1 << 20
	maxTitle   = 1000
	maxAnchors = 64
)

// An Author wrote a version. Unless a token verified it, the name is only a claim.
type Author struct {
	Name     string `json:"author"`
	Verified bool   `json:"verified,omitempty"`
}

// A Version is one state of a note, as it is stored and exported. It never changes.
type Version struct {
	Number int    `json:"version"`
	Title  string `json:"title,omitempty"`
	Author
	// Org is the organization whose instance began the note. Only it and the user may read it.
	Org   string    `json:"org,omitempty"`
	Saved time.Time `json:"saved"`
	// Forgotten marks a tombstone, which has only the title of what it hides.
	Forgotten bool             `json:"forgotten,omitempty"`
	Text      string           `json:"text,omitempty"`
	Anchors   []*anchor.Anchor `json:"anchors,omitempty"`
	// File is its path in a memory folder, if it came from one. Raw has that file's
	// bytes where they are not UTF-8, and Text then has what can be read of them.
	File string `json:"file,omitempty"`
	Raw  []byte `json:"raw,omitempty"`
	// outline is set while only its writer and its time are known. See [Store.standIn].
	outline bool
}

// check refuses what no note may be.
func (v *Version) check() error {
	switch {
	case max(len(v.Text), len(v.Raw)) > maxText:
		return protocol.Refuse(protocol.TooLarge, "the text has %d bytes, and a note holds up to 1 MiB; split it, or save the path of a file", max(len(v.Text), len(v.Raw)))
	case strings.TrimSpace(Plain(v.Text)) == "" && !v.Forgotten && v.File == "":
		return protocol.Refuse(protocol.BadArgument, "the text is empty; to drop a note, use forget")
	case len(v.Title) > maxTitle:
		return protocol.Refuse(protocol.TooLarge, "the title has %d bytes, and may have %d; put the rest in the text", len(v.Title), maxTitle)
	case len(v.Anchors) > maxAnchors:
		return tooManyAnchors(len(v.Anchors))
	case slices.ContainsFunc(v.Anchors, func(a *anchor.Anchor) bool { return a == nil || a.Path == "" }):
		return protocol.Refuse(protocol.BadArgument, "an anchor has no path")
	}
	return nil
}

// checkSecrets refuses a version whose words hold a secret.
func (v *Version) checkSecrets(ctx context.Context, scanner secret.Scanner) error {
	return cmp.Or(scanner.Check(ctx, "the title", v.Title), scanner.Check(ctx, "the text", v.Text), scanner.Check(ctx, "the text", string(v.Raw)))
}

func tooManyAnchors(n int) error {
	return protocol.Refuse(protocol.TooLarge, "the note would be about %d things, and may be about %d; name their file or folder instead", n, maxAnchors)
}

// sameText reports whether two versions have the same words.
func (v *Version) sameText(other *Version) bool {
	return v.Forgotten == other.Forgotten && v.Title == other.Title && Plain(v.Text) == Plain(other.Text)
}

// sameTextAndAnchors reports whether two versions have the same words about the same code.
func (v *Version) sameTextAndAnchors(other *Version) bool {
	return v.sameText(other) && slices.EqualFunc(v.Anchors, other.Anchors, (*anchor.Anchor).Same)
}

// Plain returns a text without what editors change unasked: the kind of line break,
// and space at its ends. Texts are the same if these are equal.
func Plain(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return strings.TrimRight(strings.TrimLeft(text, "\uFEFF\n"), " \t\n")
}

// A note is one version, with the id and the collection that it is stored under.
type note struct {
	*Version
	id         string
	collection collection
}

// describe returns the note as a result, without its freshness.
func (n note) describe() protocol.Note {
	described := protocol.Note{
		ID: n.id, Version: n.Number, Title: n.Title, Text: n.Text, Scope: n.collection.scope, Forgotten: n.Forgotten,
		Author: n.Name, Verified: n.Verified, SavedAtMS: n.Saved.UnixMilli(), Anchors: make([]protocol.Anchor, len(n.Anchors)),
	}
	for i, a := range n.Anchors {
		described.Anchors[i].ID = a.ID()
	}
	return described
}

func (n note) saved(unchanged bool) protocol.Saved {
	saved := protocol.Saved{ID: n.id, Version: n.Number, Unchanged: unchanged}
	for _, a := range n.Anchors {
		saved.Anchors = append(saved.Anchors, a.ID())
	}
	return saved
}

// An id is "n" and 55 bits, short enough for an agent to repeat.
const (
	idLength   = 12
	idAlphabet = "abcdefghijklmnopqrstuvwxyz234567"
)

func newID() string { return IDOf(rand.Text()) }

// IDOf returns the id of the note that always stands for source, such as a file.
func IDOf(source string) string { return "n" + digest(source)[:idLength-1] }

// IsID reports whether text has the form of a note's id.
func IsID(text string) bool {
	return len(text) == idLength && text[0] == 'n' && strings.Trim(text, idAlphabet) == ""
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:15]))
}
