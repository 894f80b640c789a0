package jsonfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// A shapeError is a value of the wrong type, or a key that is unknown or repeated.
type shapeError struct {
	line, column int
	reason       string
}

func (m *shapeError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", m.line, m.column, m.reason)
}

// A source is the text that a tree was parsed from.
type source []byte

func (s source) fault(at *hujson.Value, format string, args ...any) error {
	before := s[:at.StartOffset]
	line, column := bytes.Count(before, []byte("\n")), utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &shapeError{line + 1, column + 1, fmt.Sprintf(format, args...)}
}

// Position gives a line and column to a fault that the caller found in a text that decoded:
// those of the last of these nested keys that is there, or else of the whole value.
func Position(text []byte, fault error, keys ...string) error {
	tree, err := hujson.Parse(append(slices.Clip(text), '\n'))
	if err != nil {
		return source(text).fault(&hujson.Value{}, "%v", fault) // there are only comments
	}
	at, within := &tree, &tree
	for _, key := range keys {
		object, ok := within.Value.(*hujson.Object)
		if !ok {
			break
		}
		i := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return keyOf(m) == key })
		if i < 0 {
			break
		}
		at, within = &object.Members[i].Name, &object.Members[i].Value
	}
	return source(text).fault(at, "%v", fault)
}

// Quote returns a key as an error may show it: short, and without the folders of what
// might be a path.
func Quote(key string) string {
	if i := strings.LastIndexAny(key, `/\`); i >= 0 {
		key = "…" + key[i:]
	}
	return fmt.Sprintf("%.80q", key)
}

func keyOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }
