package extract

import (
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// annotation walks an expression that is a type.
func (w *walker) annotation(n node) ir.ID {
	was := w.inAnnotation
	w.inAnnotation = true
	id := w.value(n)
	w.inAnnotation = was
	return id
}

// takesType reports whether the subscript at an index of form[...] is a type.
func takesType(form string, index int, inAnnotation bool) bool {
	switch form {
	case "Literal":
		return false
	case "Annotated":
		return index == 0
	case "Optional", "Union", "List", "Dict", "Set", "Tuple", "Type", "Callable", "Sequence", "Iterable", "Mapping":
		return true
	}
	return inAnnotation
}

// contents returns the text between the quotes of a string without a prefix, and
// where it starts.
func (w *walker) contents(n node) (string, uint32) {
	if n.Kind() != kString {
		return "", 0
	}
	text := strings.TrimLeft(w.text(n), `"'`)
	return strings.TrimRight(text, `"'`), n.End() - uint32(len(text))
}

// nameInString returns the identifier that a string literal holds, or "".
func (w *walker) nameInString(n node) (string, uint32) {
	text, at := w.contents(n)
	if nameLength(text) != len(text) {
		return "", 0
	}
	return text, at
}

// nameLength returns the length of the identifier that starts text.
func nameLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.In(r, unicode.Digit, unicode.Mark)) {
			return i
		}
	}
	return len(text)
}

// forwardReference walks the type in a string, such as "Optional[a.B]".
func (w *walker) forwardReference(n node) ir.ID {
	text, at := w.contents(n)
	q := quotedType{walker: w, rest: text, end: at + uint32(len(text))}
	names, sites := len(w.names), len(w.Sites)
	id := q.union(0)
	if strings.TrimSpace(q.rest) != "" { // it was prose
		w.names, w.Sites = w.names[:names], w.Sites[:sites]
		return 0
	}
	return id
}

// A quotedType parses the part of Python's syntax that types use, which is cheaper
// than a second visit to the real parser.
type quotedType struct {
	walker *walker
	rest   string
	end    uint32 // the offset of the end of rest
}

const maxQuotedDepth = 16

func (q *quotedType) accept(token string) (ok bool) {
	q.rest, ok = strings.CutPrefix(strings.TrimLeft(q.rest, " \t\r\n"), token)
	return ok
}

func (q *quotedType) name() (name string, at uint32) {
	q.accept("")
	n := nameLength(q.rest)
	name, at, q.rest = q.rest[:n], q.end-uint32(len(q.rest)), q.rest[n:]
	return name, at
}

func (q *quotedType) union(depth int) ir.ID {
	alternatives := []ir.ID{q.primary(depth)}
	for q.accept("|") {
		alternatives = append(alternatives, q.primary(depth))
	}
	return q.walker.Union(alternatives...)
}

func (q *quotedType) primary(depth int) ir.ID {
	w := q.walker
	switch {
	case depth > maxQuotedDepth, q.accept("..."):
		return 0
	case q.accept("["):
		q.list(depth)
		return 0
	}
	name, at := q.name()
	if name == "None" {
		return w.none
	}
	id := w.identifier(name, at, ir.Name)
	for q.accept(".") {
		if name, at = q.name(); name != "" {
			id = w.member(id, name, at, ir.Name)
		}
	}
	switch {
	case !q.accept("["):
		return id
	case name == "Literal":
		_, q.rest, _ = strings.Cut(q.rest, "]")
		return w.Add(ir.Index, id)
	}
	return w.Add(ir.Index, append([]ir.ID{id}, q.list(depth)...)...)
}

// list parses the types after an opening bracket.
func (q *quotedType) list(depth int) []ir.ID {
	items := []ir.ID{q.union(depth + 1)}
	for q.accept(",") {
		items = append(items, q.union(depth+1))
	}
	q.accept("]")
	return items
}
