package tools

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// An editorView is a snapshot that includes an editor's unsaved buffers. It turns symbols and
// byte offsets into the lines and UTF-16 columns that the editor counts in.
type editorView struct {
	*graph.Snapshot
	// saved is the snapshot without the caller's buffers, by which notes are judged.
	saved     *graph.Snapshot
	root      string
	documents map[*graph.File]document
}

// A document is a file's text with the means to turn its offsets into positions.
type document struct {
	text graph.Text
	*protocol.Ruler
}

// editorQuery returns what ask makes of an up-to-date view of a workspace, with the caller's
// unsaved buffers.
func editorQuery[R any](ctx context.Context, req request, in inWorkspace, ask func(editorView) (R, error)) (result R, err error) {
	view, err := req.view(in.Workspace)
	if err != nil {
		return result, err
	}
	err = req.buffers().Compare(ctx, view, func(seen, saved *graph.Snapshot) error {
		result, err = ask(editorView{seen, saved, view.Root(), map[*graph.File]document{}})
		return err
	})
	return result, err
}

func (s editorView) document(f *graph.File) (document, error) {
	if known, ok := s.documents[f]; ok {
		return known, nil
	}
	text, err := s.Text(f)
	if err != nil {
		return document{}, err
	}
	s.documents[f] = document{text, protocol.NewRuler(text)}
	return s.documents[f], nil
}

// name returns the name at a position, and its span.
func (s editorView) name(ctx context.Context, at atPosition) (name graph.Name, span protocol.Span, err error) {
	if at.Path == "" || at.Line == 0 {
		return name, span, protocol.Refuse(protocol.BadArgument, "a position needs path, line and column, both counted from 1")
	}
	f, err := s.Open(at.Path)
	if err != nil {
		return name, span, err
	}
	document, err := s.document(f)
	if err != nil {
		return name, span, err
	}
	name, err = s.NameAt(ctx, f, protocol.Position{Line: at.Line, Column: at.Column}.Offset(document.text))
	if err == nil && name.End == 0 {
		err = protocol.Refuse(protocol.NotFound, "%s:%d has no definition and no use of one at column %d; keywords and local variables are not in the graph", f.Path, at.Line, at.Column)
	}
	return name, document.Span(name.Start, name.End), err
}

// A detail is how much is said of a definition besides its location.
type detail int

const (
	locationOnly detail = iota
	withSignature
	withDoc
)

func (s editorView) define(symbol graph.Symbol, level detail) (protocol.Definition, error) {
	document, err := s.document(symbol.File)
	if err != nil {
		return protocol.Definition{}, err
	}
	d, def := protocol.Definition{ID: symbol.ID(), Path: symbol.File.Path}, symbol.Def
	if def == nil {
		d.Name, d.Kind, d.Span, d.Extent = path.Base(d.Path), "file", document.Span(0, 0), document.Span(0, len(document.text))
		return d, nil
	}
	nameEnd := symbol.NameEnd(document.text)
	d.Name, d.Kind, d.Span = def.Name, def.Kind.String(), document.Span(int(def.At), nameEnd)
	d.Extent = document.Span(int(min(def.Start, def.At)), max(int(def.End), nameEnd))
	if def.Kind == lang.Section { // its name is a slug, and a person knows it by its heading
		_, end := document.text.LineAround(int(def.At))
		d.Name = cmp.Or(strings.TrimRight(string(document.text[def.At:end]), "# \t\r"), d.Name)
	}
	if level >= withSignature {
		d.Signature = symbol.Signature(document.text)
	}
	if level >= withDoc {
		d.Doc = s.Doc(symbol, document.text)
	}
	return d, nil
}

func (s editorView) defineAll(symbols []graph.Symbol, level detail) (all []protocol.Definition, err error) {
	all = make([]protocol.Definition, len(symbols))
	for i, symbol := range symbols {
		if all[i], err = s.define(symbol, level); err != nil {
			return nil, err
		}
	}
	return all, nil
}
