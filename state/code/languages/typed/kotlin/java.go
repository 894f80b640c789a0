package kotlin

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

const javaPrimitives = " boolean byte short char int long float double "

// fromJava is [typed.Rules.FromPeer], by the "Mapped types" of Kotlin's guide to Java interoperability.
func fromJava(name, element string) string {
	if compact.Listed(javaPrimitives, name) {
		return "kotlin." + ir.Capitalise(name)
	}
	switch owner, short := ir.Split(name); {
	case name == ir.Void:
		return "kotlin.Unit"
	case owner != "java.lang" && owner != "java.util":
	case short == "$Array" && compact.Listed(javaPrimitives, element):
		return "kotlin." + ir.Capitalise(element) + "Array"
	case short == "$Array":
		return "kotlin.Array"
	case short == "Object":
		return "kotlin.Any"
	case short == "Integer":
		return "kotlin.Int"
	case short == "Character":
		return "kotlin.Char"
	case compact.Listed(" Boolean Byte Short Long Float Double String CharSequence Number Comparable Enum Iterable Iterator Collection List Set Map ArrayList HashMap ", short):
		return "kotlin." + short
	}
	return name
}

// jvmNames returns the arguments of the JvmName annotations in some source, whatever they are for.
func jvmNames(source string) (names []string) {
	for {
		_, rest, ok := strings.Cut(source, `JvmName("`)
		if !ok {
			return names
		}
		var name string
		if name, source, ok = strings.Cut(rest, `"`); ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
			names = append(names, name)
		}
	}
}

// jvmNamesOf returns those among the modifiers of a declaration and of its accessors.
func (l *lowerer) jvmNamesOf(n node) []string {
	names := jvmNames(l.Text(n.Find(modifiers)))
	for child := range n.Children() {
		if child.Kind() == accessor {
			names = append(names, l.jvmNamesOf(child)...)
		}
	}
	return names
}

// rename lets Java find what n declares by its JvmName.
func (l *lowerer) rename(n node, decl id) {
	for _, name := range l.jvmNamesOf(n) {
		l.Rename(decl, name)
	}
}

// nameFacade declares the class that "@file:JvmName" puts the file's top-level declarations in.
func (l *lowerer) nameFacade(root node) {
	for child := range root.Children() {
		if annotation := l.Text(child); strings.HasPrefix(annotation, "@file:") {
			for _, name := range jvmNames(annotation) {
				l.Variable(ir.Decl{Key: ir.JVMName + name}, 0)
			}
		}
	}
}
