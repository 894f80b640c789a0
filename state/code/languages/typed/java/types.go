package java

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// typ lowers a type. That of "var" is unknown.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case primitiveType:
		return l.Primitive(l.Word(n).Text)
	case arrayType:
		return l.array(l.typ(n.Child(typeField)), l.rank(n))
	case wrappedType: // a wildcard is taken for its bound
		var t id
		if l.Dialect != typed.PreludeDialect { // where it stands for what cannot be said
			t = l.Add(ir.Wildcard)
		}
		for child := range n.Children() {
			if isType(child) {
				t = l.typ(child)
			} else if child.Kind() == annotation {
				l.lower(child)
			}
		}
		return t
	}
	qualifier, word, arguments := l.typeParts(n)
	if word.Text == "" || word.Text == "var" || word.Text == "val" && (l.fromLombok["val"] || l.fromLombok["*"]) {
		return 0
	}
	return l.Type(qualifier, word, arguments...)
}

// typeParts lowers all of a named type but its last name.
func (l *lowerer) typeParts(n node) (qualifier id, word ir.Word, arguments []id) {
	switch n.Kind() {
	case typeName, identifier:
		return ir.Bare, l.Word(n), nil
	case genericType:
		qualifier, word, _ = l.typeParts(n.Nth(0))
		return qualifier, word, l.typeArguments(n)
	case scopedType, scopedName:
		for child := range n.Children() {
			word = l.Word(child)
		}
		outer, name, arguments := l.typeParts(n.Nth(0))
		if name.Text != "" && strings.ToLower(name.Text) == name.Text { // a package, which is no use of anything
			return l.SelectType(outer, name.Text), word, nil
		}
		return l.Type(outer, name, arguments...), word, nil
	}
	return 0, ir.Word{}, nil
}

func (l *lowerer) typeArguments(n node) (arguments []id) {
	for child := range n.Find(typeArguments).Children() {
		if isType(child) {
			arguments = append(arguments, l.typ(child))
		}
	}
	return arguments
}

// declaredType returns a type with the brackets that may follow the name of what has it.
func (l *lowerer) declaredType(t, declaration node) id { return l.array(l.typ(t), l.rank(declaration)) }

// maxRank is the most dimensions that Java allows an array.
const maxRank = 255

// rank counts the pairs of brackets among n's children.
func (l *lowerer) rank(n node) (rank int) {
	for child := range n.Children() {
		if child.Kind() != dimensions {
			continue
		}
		if child.Nth(0) != nil { // it holds a length
			rank++
		} else {
			rank += strings.Count(l.Text(child), "[")
		}
	}
	return min(rank, maxRank)
}

func (l *lowerer) array(element id, rank int) id {
	for range rank {
		element = l.Apply(l.Path(arrayOf), element)
	}
	return element
}
