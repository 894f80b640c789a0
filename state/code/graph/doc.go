package graph

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// maxDoc is where documentation is cut, in bytes.
const maxDoc = 8 << 10

// Doc returns a definition's docstring or doc comment, without the marks around it.
func (s *Snapshot) Doc(symbol Symbol, text Text) string {
	def, doc := symbol.Def, s.Docstring(symbol, text)
	if doc == "" && def.Start < def.At {
		doc = comments(text[def.Start:def.At])
	}
	return Clip([]byte(doc), maxDoc)
}

// DeclaredDoc returns the doc comment of a declaration of a function that is defined
// elsewhere. A language that has such declarations keeps it there.
func (s *Snapshot) DeclaredDoc(ctx context.Context, symbol Symbol) (string, error) {
	const maxResolved = 20 // each may resolve a file
	t := s.TreeOf(symbol.File)
	if _, separate := t.Resolver().(lang.Declarations); !separate || !symbol.Def.Kind.Callable() {
		return "", nil
	}
	resolved := 0
	for other := range s.Defining(symbol.Def.Name) {
		if other == symbol || s.TreeOf(other.File) != t {
			continue
		}
		text, err := s.Text(other.File)
		if err != nil {
			return "", err
		}
		doc := s.Doc(other, text)
		if doc == "" {
			continue
		}
		name, err := s.NameAt(ctx, other.File, int(other.Def.At))
		if err != nil || slices.Contains(name.Used, symbol) {
			return doc, err
		}
		if resolved++; resolved == maxResolved {
			break
		}
	}
	return "", nil
}

// comments returns the words of the comments that start lines of code, in the styles of C
// and of the shell. Directives and attributes are left out.
func comments(code []byte) string {
	var text strings.Builder
	inBlock := false
	for line := range bytes.Lines(code) {
		line = bytes.TrimSpace(line)
		switch {
		case inBlock || bytes.HasPrefix(line, []byte("/*")):
			var closed bool
			if line, _, closed = bytes.Cut(line, []byte("*/")); !inBlock {
				line = bytes.TrimPrefix(line[1:], []byte("*!"))
			}
			line, inBlock = bytes.TrimLeft(line, "*"), !closed
		case bytes.HasPrefix(line, []byte("//")) && !bytes.HasPrefix(line, []byte("//go:")):
			line = bytes.TrimPrefix(bytes.TrimLeft(line, "/"), []byte("!"))
		case string(line) == "#" || bytes.HasPrefix(line, []byte("# ")):
			line = line[1:]
		default:
			continue
		}
		text.Write(bytes.TrimPrefix(line, []byte(" ")))
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
