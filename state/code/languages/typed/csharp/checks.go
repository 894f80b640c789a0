package csharp

import (
	"unicode"

	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func checks() typed.Checks {
	return typed.Checks{
		Malformed:       braces.Layout{Directives: true, Literal: literal}.Witness(malformed.Rules{Operators: " = == != && || => ", Statements: " return if for foreach while ", Terminators: true}),
		CountsArguments: true, StrictOverrides: true,
		Familiar: " Object Enum ValueType Exception IDisposable IAsyncDisposable IEquatable IComparable ",
		Inheritable: ` Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString EqualityContract PrintMembers Deconstruct
			CompareTo HasFlag Dispose DisposeAsync Data GetBaseException GetObjectData HelpLink InnerException Message Source StackTrace `,
	}
}

// inherit records a type's base if it may be a class. By convention the name of an interface is I and a capital.
func (l *lowerer) inherit(n node, base id) {
	words := l.dotted(n)
	if name := words[len(words)-1]; len(name) < 3 || name[0] != 'I' || !unicode.IsUpper(rune(name[1])) || unicode.IsUpper(rune(name[2])) {
		l.Inherit(base)
	}
}

// checkType says whether the type that has begun is concrete. A generator may complete a partial one.
func (l *lowerer) checkType(n node, d ir.Decl) {
	if n.Kind() != interfaceDeclaration && n.Find(baseList) != nil && !l.hasModifier(n, "abstract") && d.Flags&ir.Partial == 0 {
		l.Concrete(d.Name.At)
	}
}

// checkMember says whether subtypes must implement a method or a property.
func (l *lowerer) checkMember(n node, d ir.Decl, decl id) {
	hasBody := n.Find(block) != nil || n.Find(arrow) != nil || n.Find(accessors).Nth(0).Child(bodyField) != nil
	if d.Flags&ir.Conditional == 0 && (l.hasModifier(n, "abstract") || l.class.Kind() == interfaceDeclaration && !hasBody && d.Flags&ir.IsStatic == 0) {
		l.Require(decl)
	}
}
