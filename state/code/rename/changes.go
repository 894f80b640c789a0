package rename

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rewrite"
)

// Changes returns the plan as bytes on the disk, in each file's own encoding and line ends. It
// refuses if a file is no longer as the snapshot that the plan was made in has it.
func (p *Plan) Changes(s *graph.Snapshot) ([]rewrite.Change, error) {
	changes := make([]rewrite.Change, len(p.Files))
	for i, f := range p.Files {
		seen, err := s.Text(f.File)
		if err != nil {
			return nil, err
		}
		raw, err := os.ReadFile(filepath.Join(s.Root(), f.Path))
		mark, encoding := encodingOf(raw)
		text, decodeErr := encoding.NewDecoder().Bytes(raw[len(mark):])
		if err != nil || decodeErr != nil || !bytes.Equal(text, seen) && !bytes.Equal(s.AsRead(f.Path, text), seen) {
			return nil, rewrite.Changed(f.Path)
		}
		same, _ := encoding.NewEncoder().Bytes(text) // the comparison shows a failure
		edited, err := encoding.NewEncoder().Bytes(f.Apply(text))
		if err != nil || !bytes.Equal(same, raw[len(mark):]) || !utf8.Valid(text) && slices.ContainsFunc(f.Edits, isBeyondASCII) {
			return nil, protocol.Refuse(protocol.BadArgument, "%s is in an encoding in which the new name cannot be written safely; convert it to UTF-8", f.Path)
		}
		changes[i] = rewrite.Change{Path: f.Path, NewPath: f.NewPath, Old: raw, New: append([]byte(mark), edited...)}
	}
	return changes, nil
}

func isBeyondASCII(e Edit) bool { return utf8.RuneCountInString(e.Text) < len(e.Text) }

// encodingOf returns a file's byte order mark, and the encoding of the rest.
func encodingOf(raw []byte) (string, encoding.Encoding) {
	for mark, e := range map[string]encoding.Encoding{
		"\ufeff":   encoding.Nop,
		"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(raw, []byte(mark)) {
			return mark, e
		}
	}
	return "", encoding.Nop
}
