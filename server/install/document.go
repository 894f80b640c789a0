package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff"

// A table is part of a client's configuration, decoded.
type table = map[string]any

// fields are a table to write, in order.
type (
	fields []field
	field  struct {
		key   string
		value any
	}
)

// A syntax edits the text of one format. A path is a series of keys.
type syntax interface {
	// decode gives the line of a fault, and no value from the text.
	decode(text string) (table, error)
	// set gives a path a value, which is a string, a list or [fields].
	set(text string, path []string, value any) (splice, error)
	// remove takes out a path, if the text has it.
	remove(text string, path []string) (string, error)
}

// A splice replaces Old, at an offset, with New.
type splice struct {
	At  int    `json:"at"`
	Old string `json:"old"`
	New string `json:"new"`
}

func (s splice) apply(text string) string { return text[:s.At] + s.New + text[s.At+len(s.Old):] }

// A part is roost's share of a file: the entry for its server, or its hooks.
type part interface {
	// source is the file's text, without its byte order mark.
	source() string
	installed() bool
	// hasTable reports whether the file has the table that the part goes in.
	hasTable() bool
	// without returns the text without the part. With tidy, a table that this leaves empty goes too.
	without(tidy bool) (string, error)
	// sameBesidesEntry reports whether text says all that the file does about other things.
	sameBesidesEntry(text string) bool
}

// A document is the text of a client's file, without its byte order mark.
type document struct {
	syntax syntax
	// key is that of the table of servers.
	key  string
	text string
	root table
}

func (c client) open(path string) (file, document, error) {
	f, err := readFile(path)
	if err != nil {
		return f, document{}, fmt.Errorf("it cannot be read: %w", err)
	}
	d, err := c.parse(f.text)
	return f, d, err
}

func (c client) parse(text string) (document, error) {
	root, err := c.syntax.decode(text)
	if err != nil {
		return document{}, fmt.Errorf("it does not parse: %w", err)
	}
	d := document{c.syntax, c.key, text, root}
	if d.entry() == nil { // then the way to its place must be free
		if _, err := c.syntax.set(text, d.path(), fields{}); err != nil {
			return document{}, err
		}
	}
	return d, nil
}

func (d document) path() []string { return []string{d.key, name} }

func (d document) servers() table {
	servers, _ := d.root[d.key].(table)
	return servers
}

// entry returns roost's, or nil.
func (d document) entry() table {
	entry, _ := d.servers()[name].(table)
	return entry
}

func (d document) source() string { return d.text }

func (d document) installed() bool { return d.entry() != nil }

func (d document) hasTable() bool { return d.root[d.key] != nil }

func (d document) without(tidy bool) (string, error) {
	text, err := d.syntax.remove(d.text, d.path())
	if err != nil || !tidy || len(d.servers()) > 1 {
		return text, err
	}
	tidied, err := d.syntax.remove(text, []string{d.key})
	if strings.Count(tidied, "/") != strings.Count(text, "/") {
		return text, err // the user has put a comment in it
	}
	return tidied, err
}

func (d document) sameBesidesEntry(text string) bool {
	root, err := d.syntax.decode(text)
	return err == nil && d.rest() == document{key: d.key, root: root}.rest()
}

// rest is printed for comparison, since TOML has a number that does not equal itself.
func (d document) rest() string {
	root, servers := maps.Clone(d.root), maps.Clone(d.servers())
	delete(root, d.key)
	delete(servers, name)
	return fmt.Sprint(root, servers)
}

// nest returns value as it stands under a series of keys.
func nest(keys []string, value any) any {
	for _, key := range slices.Backward(keys) {
		value = fields{{key, value}}
	}
	return value
}

// literal writes a string or a number so that both JSON and TOML read it.
func literal(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what it cannot write leaves a text that fails its check
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\x7f", `\u007f`)
}

func joined[T any](items []T, separator string, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}

// newline returns the line ending that a text uses.
func newline(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); first != text && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset of the next line.
func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// cut removes a range, and its lines if they have nothing else.
func cut(text string, from, to int) string {
	if start, end := lineStart(text, from), lineEnd(text, to); strings.TrimSpace(text[start:from]+text[to:end]) == "" {
		from, to = start, end
	}
	return text[:from] + text[to:]
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// blank reports whether a text has neither settings nor comments.
func blank(text string) bool { return squeeze(text) == "" || squeeze(text) == "{}" }
