package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/roost/roost/state/infra/jsonfile"
)

// jsonSyntax is JSON with comments and trailing commas. A new member goes first in its
// object, where it needs no comma on another's line.
type jsonSyntax struct{}

// parseJSON returns nil for a text that has only comments.
func parseJSON(text string) (*hujson.Value, error) {
	if err := jsonfile.CheckDepth(text); err != nil {
		return nil, err
	}
	tree, err := hujson.Parse([]byte(text + "\n")) // which ends a comment on the last line
	if err != nil {
		_, err = jsonfile.Decode[json.RawMessage]([]byte(text)) // whose errors quote nothing
		return nil, err
	}
	if tree.Value.Kind() != '{' {
		return nil, jsonfile.Position([]byte(text), errors.New("it must be an object"))
	}
	return &tree, nil
}

func (jsonSyntax) decode(text string) (root table, err error) {
	tree, err := parseJSON(text)
	if tree == nil {
		return nil, err
	}
	tree.Minimize()
	decoder := json.NewDecoder(bytes.NewReader(tree.Pack()))
	decoder.UseNumber()
	return root, decoder.Decode(&root)
}

// member returns the members of an object, and the index of a key or -1. Of a repeated
// key the last counts, as it does for the clients. An array's keys are its indexes, and each
// of its elements stands as its own name.
func member(object *hujson.Value, key string) (members []hujson.ObjectMember, _ int) {
	if array, ok := object.Value.(*hujson.Array); ok {
		for _, element := range array.Elements {
			members = append(members, hujson.ObjectMember{Name: element, Value: element})
		}
		if i, err := strconv.Atoi(key); err == nil && i < len(members) {
			return members, i
		}
		return members, -1
	}
	o, ok := object.Value.(*hujson.Object)
	if !ok {
		return nil, -1
	}
	for i, m := range slices.Backward(o.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return o.Members, i
		}
	}
	return o.Members, -1
}

func (jsonSyntax) set(text string, path []string, value any) (splice, error) {
	at, err := parseJSON(text)
	if err != nil {
		return splice{}, err
	}
	style := styleOf(text, at)
	if at == nil {
		object := style.write(nest(path, value), "")
		if text == "" || strings.HasSuffix(text, "\n") {
			return splice{At: len(text), New: object + style.newline}, nil
		}
		return splice{At: len(text), New: style.newline + object}, nil
	}
	depth := 0
	for ; depth < len(path) && at.Value.Kind() != 'n'; depth++ {
		members, i := member(at, path[depth])
		if i < 0 && at.Value.Kind() != '{' {
			return splice{}, jsonfile.Position([]byte(text), fmt.Errorf("%s must be an object", path[depth-1]), path[:depth]...)
		} else if i < 0 {
			return style.insert(text, at, field{path[depth], nest(path[depth+1:], value)}), nil
		}
		at = &members[i].Value
	}
	return splice{at.StartOffset, text[at.StartOffset:at.EndOffset], style.write(nest(path[depth:], value), indentAt(text, at.StartOffset))}, nil
}

// push adds a value at the end of the array at a path, which it makes if need be.
func (j jsonSyntax) push(text string, path []string, value fields) (splice, error) {
	root, err := parseJSON(text)
	if err != nil {
		return splice{}, err
	}
	array, _, _ := find(root, path)
	if array == nil || array.Value.Kind() == 'n' {
		return j.set(text, path, objects{value})
	} else if array.Value.Kind() != '[' {
		return splice{}, jsonfile.Position([]byte(text), fmt.Errorf("%s must be a list", path[len(path)-1]), path...)
	}
	style, outer := styleOf(text, root), indentAt(text, array.StartOffset)
	members, _ := member(array, "")
	if len(members) == 0 {
		return splice{At: array.StartOffset + 1, New: style.newline + outer + style.step + style.write(value, outer+style.step) + style.newline + outer}, nil
	}
	last := members[len(members)-1].Value
	if !strings.Contains(text[array.StartOffset:last.StartOffset], "\n") {
		return splice{At: last.EndOffset, New: ", " + jsonStyle{}.write(value, "")}, nil
	}
	indent := indentAt(text, last.StartOffset)
	return splice{At: last.EndOffset, New: "," + style.newline + indent + style.write(value, indent)}, nil
}

// find returns the value at a path, or nil, with the members that it is among and its index there.
func find(at *hujson.Value, path []string) (_ *hujson.Value, members []hujson.ObjectMember, i int) {
	for _, key := range path {
		if at == nil {
			break
		}
		if members, i = member(at, key); i < 0 {
			return nil, nil, i
		}
		at = &members[i].Value
	}
	return at, members, i
}

// objects are a list of tables to write.
type objects []fields

func styleOf(text string, root *hujson.Value) jsonStyle {
	style := jsonStyle{newline(text), "  "}
	if root != nil {
		if members, _ := member(root, ""); len(members) > 0 {
			style.step = cmp.Or(indentAt(text, members[0].Name.StartOffset), style.step)
		}
	}
	return style
}

// A jsonStyle is a file's way of laying out an object. The zero one uses a single line.
type jsonStyle struct{ newline, step string }

func (s jsonStyle) write(value any, indent string) string {
	switch value := value.(type) {
	case fields:
		inner := indent + s.step
		return "{" + s.newline + joined(value, ","+cmp.Or(s.newline, " "), func(f field) string { return inner + s.member(f, inner) }) + s.newline + indent + "}"
	case objects:
		inner := indent + s.step
		return "[" + s.newline + joined(value, ","+cmp.Or(s.newline, " "), func(f fields) string { return inner + s.write(f, inner) }) + s.newline + indent + "]"
	case []any:
		return "[" + joined(value, ", ", literal) + "]"
	}
	return literal(value)
}

func (s jsonStyle) member(f field, indent string) string {
	return literal(f.key) + ": " + s.write(f.value, indent)
}

func (s jsonStyle) insert(text string, object *hujson.Value, f field) splice {
	outer := indentAt(text, object.StartOffset)
	first, comma, indent := object.EndOffset-1, "", outer+s.step
	if members, _ := member(object, ""); len(members) > 0 {
		first, comma = members[0].Name.StartOffset, ","
		indent = indentAt(text, first)
	}
	open := object.StartOffset + 1
	switch n := firstBreak(text[open:first]); {
	case n >= 0:
		return splice{At: open + n + 1, New: indent + s.member(f, indent) + comma + s.newline}
	case comma == "":
		return splice{At: first, New: s.newline + indent + s.member(f, indent) + s.newline + outer}
	}
	return splice{At: first, New: jsonStyle{}.member(f, "") + comma}
}

// firstBreak finds, among spaces and comments, the first line break that is in no block comment.
func firstBreak(extra string) int {
	for i := 0; i < len(extra); i++ {
		switch {
		case strings.HasPrefix(extra[i:], "/*"):
			i += len("/*") + strings.Index(extra[i+len("/*"):], "*/") + 1
		case extra[i] == '\n', strings.HasPrefix(extra[i:], "//"):
			return lineEnd(extra, i) - 1
		}
	}
	return -1
}

func (j jsonSyntax) remove(text string, path []string) (string, error) {
	root, err := parseJSON(text)
	at, members, i := find(root, path)
	if at == nil {
		return text, err
	}
	commaAfter := func(m hujson.ObjectMember) int { return m.Value.EndOffset + len(m.Value.AfterExtra) }
	from, to, comma := members[i].Name.StartOffset, at.EndOffset, commaAfter(members[i])
	switch {
	case text[comma] == ',':
		text = cut(text[:comma]+text[comma+1:], from, to)
	case i > 0: // the last member has no comma, so the one before it must lose its own
		text, comma = cut(text, from, to), commaAfter(members[i-1])
		text = cut(text, comma, comma+1)
	default:
		text = cut(text, from, to)
	}
	if from == at.StartOffset {
		return text, nil // it was an element, whose index is now the next one's
	}
	return j.remove(text, path) // the key may be repeated
}
