package lsp

import (
	"bytes"
	"maps"
	"slices"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
)

// A document is one version of a file that is open in the editor. It never changes.
type document struct {
	// uri is spelt the editor's way, and path is canonical.
	uri, path string
	version   int32
	text      []byte
}

func (d *document) file() file {
	return file{uri: d.uri, path: d.path, hasBOM: bytes.HasPrefix(d.text, []byte("\ufeff"))}
}

// openParams has the URI as a string, since the protocol's type would spell it anew.
type openParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
}

func (s *session) didOpen(params openParams) {
	opened := params.TextDocument
	editorPath := pathOf(opened.URI)
	if editorPath == "" {
		return
	}
	d := &document{uri: s.client.encodeURI(opened.URI), path: canonical(editorPath), version: opened.Version, text: []byte(opened.Text)}
	s.setDocument(editorPath, d)
	if f, err := s.folderOf(d.path); err == nil && f.registration.Load() != nil {
		if _, ok := f.registered(); !ok {
			s.connect(f) // its owner has ended, and the file's marks need one
		}
	}
	s.publisher.wake()
}

func (s *session) didChange(params wire.DidChangeTextDocumentParams) {
	editorPath := pathOf(string(params.TextDocument.URI))
	before := s.document(editorPath)
	if before == nil {
		return
	}
	d := *before
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *wire.TextDocumentContentChangeWholeDocument:
			d.text = []byte(change.Text)
		case *wire.TextDocumentContentChangePartial:
			d.text = edited(d.text, change.Range, change.Text)
		}
	}
	d.version = params.TextDocument.Version
	s.setDocument(editorPath, &d)
	s.publisher.wakeAfterTyping()
}

func edited(text []byte, span wire.Range, replacement string) []byte {
	start, end := offsetOf(text, span.Start), offsetOf(text, span.End)
	return slices.Concat(text[:min(start, end)], []byte(replacement), text[max(start, end):])
}

func offsetOf(text []byte, p wire.Position) int {
	return protocol.Position{Line: int(p.Line) + 1, Column: int(p.Character) + 1}.Offset(text)
}

func (s *session) didClose(params wire.DidCloseTextDocumentParams) {
	editorPath := pathOf(string(params.TextDocument.URI))
	s.mu.Lock()
	defer s.mu.Unlock()
	closed := s.documents[editorPath]
	if closed == nil {
		return
	}
	delete(s.documents, editorPath)
	s.editor.Remove(closed.path)
	for _, d := range s.documents {
		if d.path == closed.path { // it is open through a link as well
			s.editor.Set(d.path, d.text)
		}
	}
	s.publisher.wake()
}

func (s *session) setDocument(editorPath string, d *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[editorPath] = d
	s.editor.Set(d.path, d.text)
}

// document returns nil for a file that is not open.
func (s *session) document(editorPath string) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[editorPath]
}

func (s *session) allDocuments() []*document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.documents))
}
