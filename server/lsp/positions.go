package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	wire "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// pathOf returns the path in a URI, or "" if it is not that of a file on this machine.
func pathOf(text string) string {
	u, err := uri.Parse(text) // which takes a % that an editor has not escaped
	if err != nil || !u.IsFile() || u.Authority() != "" && u.Authority() != "localhost" || !strings.HasPrefix(text, "file:/") {
		return ""
	}
	return filepath.Clean(u.Path())
}

// canonical resolves the links in as much of an absolute path as exists.
func canonical(path string) string {
	resolved, err := registry.Canonical(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(canonical(parent), filepath.Base(path))
	}
	return resolved
}

// A file translates between the editor's positions in it and the owner's.
type file struct {
	uri, path string
	// hasBOM is set if the editor's text starts with a byte order mark, which takes a
	// column of its first line and none of the owner's.
	hasBOM bool
}

// file returns the file that the editor names. Its path is "" if the URI has none.
func (s *session) file(named uri.URI) file {
	editorPath := pathOf(string(named))
	if d := s.document(editorPath); d != nil {
		return d.file()
	}
	if editorPath == "" {
		return file{}
	}
	return file{uri: string(named), path: canonical(editorPath)}
}

// dir returns the nearest folder above the file that exists. As a tool's workspace it
// picks the file's own checkout, which may be nested in the editor's folder.
func (f file) dir() string {
	for dir := filepath.Dir(f.path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
	}
}

func (f file) shift(line int) int {
	if f.hasBOM && line == 1 {
		return 1
	}
	return 0
}

// at returns the arguments that name a position in the file.
func (f file) at(p wire.Position) arguments {
	line := int(p.Line) + 1
	return arguments{Line: line, Column: int(p.Character) + 1 - f.shift(line)}
}

func (f file) position(p protocol.Position) wire.Position {
	return wire.Position{Line: uint32(p.Line - 1), Character: uint32(p.Column - 1 + f.shift(p.Line))}
}

func (f file) rangeOf(span protocol.Span) wire.Range {
	return wire.Range{Start: f.position(span.Start()), End: f.position(span.End())}
}

func (f file) ranges(spans []protocol.Span) []wire.Range {
	ranges := make([]wire.Range, len(spans))
	for i, span := range spans {
		ranges[i] = f.rangeOf(span)
	}
	return ranges
}

func (f file) location(span protocol.Span) wire.Location {
	return wire.Location{URI: uri.URI(f.uri), Range: f.rangeOf(span)}
}

// A fileNamer names the files of one answer as the editor does, so that a folder that it
// reached through a link does not open a second time under its real name.
type fileNamer struct {
	root    string
	client  *client
	folders []*folder
	open    map[string]*document // by canonical path
}

func (s *session) fileNamer(root string) fileNamer {
	a := fileNamer{root: root, client: &s.client, folders: s.allFolders(), open: map[string]*document{}}
	for _, d := range s.allDocuments() {
		a.open[d.path] = d
	}
	return a
}

// file returns the file at a path of the answer.
func (a fileNamer) file(relative string) file {
	path := filepath.Join(a.root, relative)
	if d := a.open[path]; d != nil {
		return d.file()
	}
	editorPath := path
	if f := innermost(a.folders, path); f != nil {
		editorPath = filepath.Join(f.editorPath, strings.TrimPrefix(path, f.dir))
	}
	return file{uri: a.client.encodeURI((&url.URL{Scheme: "file", Path: editorPath}).String()), path: path}
}
