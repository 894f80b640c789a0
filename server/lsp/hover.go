package lsp

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
)

func (s *session) hover(ctx context.Context, params wire.HoverParams) (*wire.Hover, error) {
	meaning, err := s.locate(ctx, params.TextDocumentPositionParams, true)
	if len(meaning.Definitions) == 0 && len(meaning.External) == 0 {
		return nil, err
	}
	c := hoverText{markdown: s.client.readsMarkdown()}
	c.describe(meaning)
	contents := &wire.MarkupContent{Kind: wire.MarkupKindPlainText, Value: strings.Join(c.paragraphs, "\n\n")}
	if c.markdown {
		contents.Kind = wire.MarkupKindMarkdown
	}
	return &wire.Hover{Contents: contents, Range: new(s.file(params.TextDocument.URI).rangeOf(meaning.Span))}, nil
}

// A hoverText is the text of a hover. In Markdown, whatever code, a note or an agent says is
// within a code span or block. Nothing there is markup, so no link, image or HTML can come
// of it, and no editor shows a backslash that the author did not write.
type hoverText struct {
	markdown   bool
	paragraphs []string
}

func (c *hoverText) describe(m protocol.Meaning) {
	var ids []string
	for _, d := range m.Definitions {
		if ids = append(ids, d.ID); len(m.Definitions) > 1 {
			c.line("%s", d.ID)
		}
		c.block(languageOf(d.Path), d.Signature)
		c.block("text", d.Doc)
	}
	for _, name := range m.External {
		c.line("%s is defined outside this checkout.", name)
	}
	for _, n := range m.Notes {
		c.note(n, ids)
	}
	if rest := m.NotesTotal - len(m.Notes); rest > 0 {
		c.line(fmt.Sprintf("And %d more, which recall lists.", rest))
	}
	if m.NotesBehind {
		c.line("Its notes are not loaded yet.")
	}
}

// note adds a note on the symbols with the given ids, or on something near them.
func (c *hoverText) note(n protocol.Note, ids []string) {
	format, names := "Note %s by %s", []string{n.ID, n.Author}
	if !n.Verified {
		format += " (unverified)"
	}
	format += ", " + time.UnixMilli(n.SavedAtMS).UTC().Format(time.DateOnly)
	if len(n.Anchors) > 0 && !slices.ContainsFunc(n.Anchors, func(a protocol.Anchor) bool { return slices.Contains(ids, a.ID) }) {
		format, names = format+", about %s", append(names, n.Anchors[0].ID)
	}
	switch n.Freshness {
	case protocol.Changed:
		format += ". Its code has changed since."
	case protocol.Unmerged:
		if i := slices.IndexFunc(n.Anchors, func(a protocol.Anchor) bool { return a.Freshness == protocol.Unmerged }); i >= 0 {
			format, names = format+". It was written on the branch %s, whose work is not here.", append(names, n.Anchors[i].Branch)
		}
	case protocol.Gone:
		format += ". Some of its code is gone."
	}
	c.line(format, names...)
	text := strings.TrimSpace(n.Title + "\n" + n.Text)
	if n.Omitted > 0 {
		text += "…"
	}
	c.block("text", text)
}

// line adds a paragraph in roost's own words, with others' names in place of each %s.
func (c *hoverText) line(format string, names ...string) {
	args := make([]any, len(names))
	for i, name := range names {
		if args[i] = strings.Join(strings.Fields(protocol.Printable(name)), " "); c.markdown {
			args[i] = fmt.Sprintf("%s %s %[1]s", fence(name, 1), args[i])
		}
	}
	c.paragraphs = append(c.paragraphs, fmt.Sprintf(format, args...))
}

func (c *hoverText) block(language, text string) {
	if text = protocol.Printable(text); text == "" {
		return
	}
	if c.markdown {
		text = fmt.Sprintf("%s%s\n%s\n%[1]s", fence(text, 3), language, text)
	}
	c.paragraphs = append(c.paragraphs, text)
}

// fence returns more backticks than text has in a row, and at least least.
func fence(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// languageOf returns the name by which editors highlight a block of code from a file. Most
// know a language by its extension as well.
func languageOf(file string) string {
	switch extension := strings.TrimPrefix(path.Ext(file), "."); extension {
	case "py", "pyi":
		return "python"
	case "ts", "mts", "cts":
		return "typescript"
	case "js", "mjs", "cjs":
		return "javascript"
	case "rs":
		return "rust"
	case "rb":
		return "ruby"
	case "kt", "kts":
		return "kotlin"
	case "h":
		return "c"
	case "cc", "cxx", "hh", "hpp":
		return "cpp"
	default:
		if strings.ContainsFunc(extension, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return ""
		}
		return extension
	}
}
