package extract

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// maxDocDepth bounds the nesting of a type in a comment.
const maxDocDepth = 16

// A docReader parses the part of JSDoc's types that leads to classes, which is cheaper
// than a second pass of the grammar. What it cannot read is unknown.
type docReader struct {
	*walker
	rest  string
	depth int
}

// accept skips blanks and the stars in the margin, and then token if it is next.
func (r *docReader) accept(token string) (ok bool) {
	r.rest, ok = strings.CutPrefix(strings.TrimLeft(r.rest, " \t\r\n*"), token)
	return ok
}

func (r *docReader) word() string {
	r.accept("")
	after := strings.TrimLeftFunc(r.rest, func(c rune) bool {
		return c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	})
	word := r.rest[:len(r.rest)-len(after)]
	r.rest = after
	return word
}

// subject reads the dotted name after a tag's type, which is in brackets if it is optional.
func (r *docReader) subject() string {
	r.accept("[")
	path := r.word()
	for range maxDocDepth {
		if strings.HasPrefix(r.rest, "[].") {
			path, r.rest = path+"[]", r.rest[2:]
		}
		if !strings.HasPrefix(r.rest, ".") || strings.IndexAny(r.rest, " \t\r\n") == 1 {
			break
		}
		r.rest = r.rest[1:]
		path += "." + r.word()
	}
	return path
}

// quoted reads a string, and returns its text.
func (r *docReader) quoted() (text string) {
	for _, quote := range []string{`"`, "'"} {
		if r.accept(quote) {
			text, r.rest, _ = strings.Cut(r.rest, quote)
			return strings.ReplaceAll(text, "\x00", "")
		}
	}
	return ""
}

// braced reads "{Type}", and goes on after its brace whatever it could make of it.
func (r *docReader) braced() id {
	if !r.accept("{") {
		return 0
	}
	end := 0
	for open := 1; end < len(r.rest) && open > 0; end++ {
		switch r.rest[end] {
		case '{':
			open++
		case '}':
			open--
		}
	}
	inner := docReader{walker: r.walker, rest: r.rest[:end]}
	r.rest = r.rest[end:]
	if typ := inner.element(); inner.accept("}") {
		return typ
	}
	return 0
}

// element reads a type, which may be marked as optional, or as repeated.
func (r *docReader) element() id {
	many := r.accept("...")
	typ := r.union()
	if r.accept("="); many {
		return r.Named(ir.Builtin, "Array", typ)
	}
	return typ
}

func (r *docReader) union() id {
	if r.depth++; r.depth > maxDocDepth {
		return 0
	}
	defer func() { r.depth-- }()
	r.accept("|")
	alternatives := []id{r.postfix()}
	for r.accept("|") || r.accept("&") {
		alternatives = append(alternatives, r.postfix())
	}
	return r.Union(alternatives...)
}

func (r *docReader) postfix() id {
	_ = r.accept("?") || r.accept("!") || r.accept("readonly ")
	typ := r.primary()
	for r.accept("[") {
		if r.accept("]") {
			typ = r.Named(ir.Builtin, "Array", typ)
		} else {
			typ = r.Add(ir.Index, typ, r.union())
			r.accept("]")
		}
	}
	return typ
}

// sequence reads types up to a closing token, and appends them to list.
func (r *docReader) sequence(closing string, list ...id) []id {
	for more := true; more && !r.accept(closing); {
		r.label()
		list = append(list, r.element())
		if more = r.accept(","); !more {
			r.accept(closing)
		}
	}
	return list
}

func (r *docReader) primary() id {
	switch text := r.quoted(); {
	case text != "":
		return r.share(ir.Literal, text, 0)
	case r.accept("("):
		return r.parenthesized()
	case r.accept("["):
		return r.Add(ir.Tuple, r.sequence("]")...)
	case r.accept("{"):
		s := r.newShape(ir.Object, 0)
		for more := true; more; more = r.accept(",") || r.accept(";") {
			r.accept("readonly ")
			label := r.label()
			if label == "" && r.accept("[") {
				label = ir.IndexMember
				_, r.rest, _ = strings.Cut(r.rest, "]")
				r.accept(":")
			}
			if label != "" {
				s.members.add(label, r.Add(ir.Local, r.union()))
			}
		}
		r.accept("}")
		return s.node
	case r.accept("typeof "):
		return r.name(r.word())
	case r.accept("keyof "):
		r.name(r.word())
		return r.builtin("String")
	case r.accept("function("), r.accept("function ("):
		return r.closureFunction()
	}
	switch word := r.word(); word {
	case "", "object", "any", "unknown":
		return 0
	case "this":
		return r.frame.this.value
	case "Object":
		if r.accept("."); r.accept("<") {
			return r.Add(ir.Reference, r.sequence(">", r.Add(ir.Typed, r.name("Record")))...)
		}
		return 0
	case "null", "undefined", "void", "never", "string", "number", "boolean":
		return r.predefined(word)
	default:
		if r.accept("is ") { // of the first parameter, which is all that a test narrows
			return r.Numbered(ir.Predicate, 0, r.union())
		}
		kids := []id{r.Add(ir.Typed, r.name(word))}
		if r.accept("<") {
			kids = r.sequence(">", kids...)
		}
		return r.Add(ir.Reference, kids...)
	}
}

// label reads "name:" or "name?:" if it is next, and returns the name.
func (r *docReader) label() string {
	before := r.rest
	r.accept("...")
	word := r.word()
	if r.accept("?"); word != "" && r.accept(":") {
		return word
	}
	r.rest = before
	return ""
}

// parenthesized reads what follows "(": a type, or the rest of a function type.
func (r *docReader) parenthesized() id {
	kids := make([]id, ir.SignatureParameters)
	for r.label() != "" {
		kids = append(kids, r.element())
		r.accept(",")
	}
	if !r.accept(")") {
		typ := r.union()
		r.accept(")")
		return typ
	}
	r.accept("=>")
	kids[ir.SignatureResult] = r.union()
	return r.Numbered(ir.Signature, 0, kids...)
}

// closureFunction reads the rest of "function(A, B): Result".
func (r *docReader) closureFunction() id {
	kids := make([]id, ir.SignatureParameters)
	if r.accept("this:") {
		kids[ir.SignatureThis] = r.union()
		r.accept(",")
	}
	if kids = r.sequence(")", kids...); r.accept(":") {
		kids[ir.SignatureResult] = r.union()
	}
	return r.Numbered(ir.Signature, 0, kids...)
}

// name reads the rest of a dotted name, which may start with import("…").
func (r *docReader) name(word string) id {
	var named id
	if word == "import" && r.accept("(") {
		named = r.Add(ir.Require, r.share(ir.Module, r.quoted(), 0))
		r.accept(")")
	} else {
		named = r.lookup(word, anyMeaning)
	}
	for r.accept(".") {
		if part := r.word(); part != "" {
			named = r.share(ir.Attribute, part, named)
		}
	}
	return named
}
