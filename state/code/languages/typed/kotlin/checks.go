package kotlin

import (
	"strings"

	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func checks() typed.Checks {
	return typed.Checks{
		Malformed:       braces.Layout{NestedComments: true, Literal: quoted}.Witness(malformed.Rules{Operators: " = == != && || ", Statements: " val var "}),
		CountsArguments: true, StrictOverrides: true,
		Familiar: " Any Object Enum Comparable Serializable Cloneable Closeable AutoCloseable Runnable Throwable Exception RuntimeException IOException ",
		// With the scope functions, which extend every type.
		Inheritable: ` clone equals finalize hashCode toString compareTo entries name ordinal valueOf values close run
			addSuppressed cause fillInStackTrace initCause message printStackTrace stackTrace also apply let takeIf takeUnless to use `,
	}
}

// quoted returns the length of the name in backticks or the string that code starts with, or 0.
// A string may hold code, and a raw one may end in more than three quotes.
func quoted(code string) int {
	if code[0] != '"' {
		return backticked(code)
	}
	if strings.HasPrefix(code, `"""`) {
		end := scan.Until(code, 3, `"""`)
		return len(code) - len(strings.TrimLeft(code[end:], `"`))
	}
	for i, depth := 1, 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == '{' && (depth > 0 || code[i-1] == '$' && code[i-2] != '\\'):
			depth++
		case c == '}' && depth > 0:
			depth--
		case depth == 0 && (c == '"' || c == '\n'):
			return i + 1
		}
	}
	return len(code)
}

// checkType says whether the type that has begun is concrete. The entries of an enum may implement for it.
func (l *lowerer) checkType(n node, name ir.Word) {
	if n.Find(interfaceToken) == nil && !l.has(n, "abstract") && !l.has(n, "sealed") && !l.has(n, "enum") && !l.has(n, "expect") && !l.has(n, "external") {
		l.Concrete(max(name.At, n.Start()))
	}
}

// checkMember says whether subtypes must implement a function or a property, given whether it has code.
func (l *lowerer) checkMember(n node, decl id, hasBody bool) {
	if !l.local && (l.has(n, "abstract") || l.class.Find(interfaceToken) != nil && !hasBody) {
		l.Require(decl)
	}
}
