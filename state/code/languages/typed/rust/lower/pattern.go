package lower

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// pattern binds the names in a pattern that a value is matched against.
func (l *lowerer) pattern(n node, value id) {
	switch n.Kind() {
	case kName:
		// Only lookup could tell a constant from a new name, but the compiler's lints insist on case.
		if first, _ := utf8.DecodeRuneInString(l.word(n).Text); !unicode.IsUpper(first) {
			l.Local(l.word(n).Text, value)
			return
		}
		fallthrough
	case kScoped:
		l.mention(n)
	case kTuplePattern:
		l.positions(n, func(name string) id { return l.field(value, name) })
	case kVariantPattern:
		l.positions(n, l.destructured(n.Child(fType), value))
	case kStructPattern:
		field := l.destructured(n.Child(fType), value)
		for part := range n.Children() {
			if name := l.word(part.Child(fName)); part.Kind() == kFieldPattern {
				l.Site(name, l.field(value, "."+name.Text), ir.Implies)
				if inner := part.Child(fPattern); inner != nil {
					l.pattern(inner, field("."+name.Text))
				} else {
					l.Local(name.Text, field("."+name.Text))
				}
			}
		}
	case kSlicePattern:
		for part := range n.Children() {
			if part.Find(kRest) != nil {
				l.pattern(part, value)
			} else {
				l.pattern(part, l.Through(value, "index"))
			}
		}
	case kMacro:
		l.macro(n)
	default:
		for part := range n.Children() {
			if part.Field() == fCondition {
				l.expr(part)
			} else {
				l.pattern(part, value)
			}
		}
	}
}

// mention records the use of a path in a pattern, and returns what it names.
func (l *lowerer) mention(path node) id {
	if l.Text(path) == "Self" {
		return l.Self()
	}
	name := l.word(lastName(path))
	named := l.Select(l.within(path, ir.Outer), name.Text)
	l.Site(name, named, ir.Names)
	return named
}

// destructured returns how to get the fields of the struct or variant at a path. They come
// from the value, which knows its type arguments, or else from the path.
func (l *lowerer) destructured(path node, value id) func(name string) id {
	if path.Kind() == kGeneric {
		path = path.Nth(0)
	}
	variant, named := l.word(lastName(path)).Text, l.mention(path)
	declared := l.Either(l.Call(named, nil, nil), named)
	return func(name string) id {
		return l.Either(l.field(value, variant+name), l.field(declared, variant+name), l.field(value, name), l.field(declared, name))
	}
}

// positions binds the parts of a tuple. Those after a ".." are left unknown.
func (l *lowerer) positions(n node, field func(name string) id) {
	index := 0
	for part := range n.Children() {
		switch {
		case part.Field() == fType:
		case part.Kind() == kRest:
			field = func(string) id { return 0 }
		case part.Kind() == kWildcard:
			index++
		default:
			l.pattern(part, field("."+strconv.Itoa(index)))
			index++
		}
	}
}

func (l *lowerer) field(value id, name string) id {
	if value == 0 {
		return 0
	}
	return l.Select(value, name)
}
