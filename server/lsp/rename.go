package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	wire "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/roost/roost/protocol"
)

// renameProvider has options only for an editor that prepares renames, as LSP demands.
func (c *client) renameProvider() wire.RenameProvider {
	if c.Capabilities.TextDocument.Rename.PrepareSupport {
		return &wire.RenameOptions{PrepareProvider: new(true)}
	}
	return wire.Boolean(true)
}

// edits asks for a rename, or with no name only whether there can be one.
func (s *session) edits(ctx context.Context, at wire.TextDocumentPositionParams, to string) (protocol.Edits, error) {
	f := s.file(at.TextDocument.URI)
	args := f.at(at.Position)
	args.To = to
	return askAbout[protocol.Edits](ctx, s, f, "editor_rename", args)
}

func (s *session) prepareRename(ctx context.Context, params wire.PrepareRenameParams) (*wire.PrepareRenamePlaceholder, error) {
	edits, err := s.edits(ctx, params.TextDocumentPositionParams, "")
	if err != nil || edits.Name == "" {
		return nil, err
	}
	return &wire.PrepareRenamePlaceholder{Range: s.file(params.TextDocument.URI).rangeOf(edits.Span), Placeholder: edits.Name}, nil
}

// rename leaves the writing to the editor.
func (s *session) rename(ctx context.Context, params wire.RenameParams) (*wire.WorkspaceEdit, error) {
	if params.NewName == "" {
		return nil, protocol.Refuse(protocol.BadArgument, "the new name is empty")
	}
	edits, err := s.edits(ctx, params.TextDocumentPositionParams, params.NewName)
	if err != nil || edits.Name == "" {
		return nil, err
	}
	if len(edits.Moves) > 0 && !slices.Contains(s.client.Capabilities.Workspace.WorkspaceEdit.ResourceOperations, "rename") {
		return nil, protocol.Refuse(protocol.BadArgument, "%s must be renamed too, and this editor cannot rename files; run roost rename in a shell", edits.Moves[0].From)
	}
	s.showLeft(edits)
	return s.workspaceEdit(edits), nil
}

// workspaceEdit uses the plain form, which every editor knows, unless a file moves.
func (s *session) workspaceEdit(edits protocol.Edits) *wire.WorkspaceEdit {
	namer := s.fileNamer(edits.Workspace)
	plain, ordered := map[uri.URI][]wire.TextEdit{}, []wire.DocumentChange{}
	for _, file := range edits.Files {
		f := namer.file(file.Path)
		change := &wire.TextDocumentEdit{}
		change.TextDocument.URI = uri.URI(f.uri)
		for _, edit := range file.Edits {
			textEdit := wire.TextEdit{Range: f.rangeOf(edit.Span), NewText: edit.Text}
			plain[uri.URI(f.uri)], change.Edits = append(plain[uri.URI(f.uri)], textEdit), append(change.Edits, &textEdit)
		}
		if change.Edits != nil {
			ordered = append(ordered, change)
		}
	}
	if len(edits.Moves) == 0 {
		return &wire.WorkspaceEdit{Changes: plain}
	}
	for _, move := range edits.Moves {
		ordered = append(ordered, &wire.RenameFile{Kind: "rename", OldURI: uri.URI(namer.file(move.From).uri), NewURI: uri.URI(namer.file(move.To).uri)})
	}
	return &wire.WorkspaceEdit{DocumentChanges: ordered}
}

func (s *session) showLeft(edits protocol.Edits) {
	const shown = 5
	var lines []string
	for _, mention := range edits.Left[:min(shown, len(edits.Left))] {
		lines = append(lines, fmt.Sprint(mention.Path, ":", mention.Line))
	}
	if edits.LeftTotal > shown {
		lines = append(lines, fmt.Sprintf("and %d more", edits.LeftTotal-shown))
	}
	if lines != nil {
		s.show(wire.MessageTypeInfo, fmt.Sprintf("roost: %s is still mentioned in %s", edits.Name, strings.Join(lines, ", ")))
	}
}
