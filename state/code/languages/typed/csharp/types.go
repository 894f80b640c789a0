package csharp

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// word returns a name without the "@" that lets a keyword be one.
func (l *lowerer) word(n node) ir.Word {
	word := l.Word(n)
	if name, ok := strings.CutPrefix(word.Text, "@"); ok {
		return ir.Word{Text: name, At: word.At + 1}
	}
	return word
}

// typ lowers a type. Those of "var" and "dynamic" are unknown.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case predefinedType:
		if l.Text(n) == ir.Void {
			return l.Primitive(ir.Void)
		}
		return l.Path(predefined(l.Text(n)))
	case arrayType:
		l.Children(n.Last())
		return l.array(l.typ(n.Child(typeField)))
	case nullableType:
		t := l.typ(n.Child(typeField))
		return l.Add(ir.IfValue, t, l.Apply(l.Path("System.Nullable"), t))
	case wrappedType:
		return l.typ(n.Child(typeField))
	case tupleType:
		var elements []id
		for element := range n.Children() {
			elements = append(elements, l.element(element.Child(nameField), l.typ(element.Child(typeField))))
		}
		return l.Apply(l.Primitive(tupleOf), elements...)
	}
	qualifier, word, arguments := l.typeParts(n)
	if word.Text == "" || qualifier == ir.Bare && (word.Text == "var" || word.Text == "dynamic") {
		return 0
	}
	t := l.Type(qualifier, word, arguments...)
	if word.Text == "Expression" && len(arguments) == 1 { // it takes the lambdas that its delegate does
		return arguments[0]
	}
	return t
}

// element returns one of a tuple, which may have a name.
func (l *lowerer) element(name node, value id) id {
	if name.Kind() != identifier || value == 0 {
		return value
	}
	return l.Named(ir.Element, l.word(name).Text, value)
}

// typeParts lowers all of a named type but its last name.
func (l *lowerer) typeParts(n node) (qualifier id, word ir.Word, arguments []id) {
	switch n.Kind() {
	case identifier, genericName:
		qualifier = ir.Bare
	case qualifiedName:
		qualifier, n = l.typ(n.Child(objectField)), n.Child(nameField)
	case aliasedName:
		if qualifier = l.Path(""); l.Text(n.Child(objectField)) != "global" {
			qualifier = l.typ(n.Child(objectField))
		}
		n = n.Child(nameField)
	default:
		return 0, ir.Word{}, nil
	}
	word, arguments = l.simpleName(n)
	return qualifier, word, arguments
}

// simpleName lowers the type arguments of a name that may have some.
func (l *lowerer) simpleName(n node) (word ir.Word, arguments []id) {
	if n.Kind() != genericName {
		return l.word(n), nil
	}
	list := n.Find(typeArguments)
	for argument := range list.Children() {
		arguments = append(arguments, l.typ(argument))
	}
	if len(arguments) == 0 { // as in typeof(Pair<,>)
		arguments = make([]id, 1+strings.Count(l.Text(list), ","))
	}
	return l.word(n.Nth(0)), arguments
}

// dotted returns the words of a name, without "global::".
func (l *lowerer) dotted(n node) []string {
	switch n.Kind() {
	case qualifiedName:
		return append(l.dotted(n.Child(objectField)), l.dotted(n.Child(nameField))...)
	case aliasedName:
		return l.dotted(n.Child(nameField))
	case genericName:
		return l.dotted(n.Nth(0))
	}
	return []string{l.word(n).Text}
}

func (l *lowerer) array(element id) id { return l.Apply(l.Path(arrayOf), element) }

// elementOf returns what a loop over a sequence gets.
func (l *lowerer) elementOf(sequence id) id {
	return l.Select(l.Through(sequence, "GetEnumerator"), "Current")
}

// valueOf returns what a nullable value has when it is not null.
func (l *lowerer) valueOf(nullable id) id {
	return l.Named(ir.Unwrapped, "GetValueOrDefault", nullable)
}

// typeParameters declares those of a declaration, with their constraints.
func (l *lowerer) typeParameters(n node) {
	for p := range n.Find(typeParameters).Children() {
		l.TypeParameter(l.word(p.Child(nameField)).Text)
	}
	for clause := range n.Children() {
		if clause.Kind() != constraints {
			continue
		}
		for constraint := range clause.Children() {
			if bound := constraint.Child(typeField); bound != nil {
				l.Bound(l.word(clause.Nth(0)).Text, l.typ(bound))
			}
		}
	}
}
