package java

import (
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func checks() typed.Checks {
	return typed.Checks{
		Malformed:       braces.Layout{}.Witness(malformed.Rules{Operators: malformed.Operators, Statements: " return if for while ", OneLineStrings: true, Terminators: true}),
		CountsArguments: true, StrictOverrides: true,
		BuiltIn: " Override Deprecated SuppressWarnings FunctionalInterface SafeVarargs ",
		Familiar: ` Object Any Enum Comparable Serializable Cloneable Closeable AutoCloseable Runnable Iterable
			Throwable Exception RuntimeException IOException IllegalArgumentException IllegalStateException `,
		Inheritable: ` clone equals finalize getClass hashCode notify notifyAll toString wait
			compareTo describeConstable getDeclaringClass name ordinal valueOf close run forEach iterator spliterator
			addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace getSuppressed initCause printStackTrace setStackTrace `,
	}
}

// checkType says whether the type that has begun is concrete. The constants of an enum may implement for it.
func (l *lowerer) checkType(n node, name ir.Word) {
	l.impliedSuper(n, nil, name.At)
	if l.fromLombok != nil && strings.Contains(l.Text(n), "@Delegate") {
		l.Inherit(0)
	}
	for constant := range n.Child(bodyField).Children() {
		if constant.Kind() == enumConstant && constant.Find(classBody) != nil {
			return
		}
	}
	if n.Kind() != interfaceDeclaration && n.Find(modifiers).Find(abstractToken) == nil {
		l.Concrete(name.At)
	}
}

// isRequired reports whether a method's subtypes must implement it.
func (l *lowerer) isRequired(method node) bool {
	return method.Find(modifiers).Find(abstractToken) != nil ||
		l.class.Kind() == interfaceDeclaration && method.Child(bodyField) == nil && method.Child(parametersField) != nil
}

// impliedSuper records the call of the superclass's constructor that is made where none is
// written: in a constructor with some body, or with none in a class without constructors.
func (l *lowerer) impliedSuper(class, body node, at uint32) {
	written := body.Find(constructorCall) != nil || body == nil && (l.fromLombok != nil || class.Child(bodyField).Find(constructorDeclaration) != nil)
	if !written && class.Kind() == classDeclaration && strings.HasPrefix(l.Text(class.Find(bases)), "extends") {
		l.Passes(at, l.New(l.Super(), nil), arity.Arguments{})
	}
}
