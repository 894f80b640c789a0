package csharp

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed"
)

// constant is the type of an int that is written out as an argument or an operand, which fits any number.
const constant = "int"

// predefined returns the full name of the type that a keyword stands for.
func predefined(keyword string) string {
	const pairs = " bool=Boolean byte=Byte sbyte=SByte char=Char short=Int16 ushort=UInt16 int=Int32 uint=UInt32 long=Int64" +
		" ulong=UInt64 nint=IntPtr nuint=UIntPtr float=Single double=Double decimal=Decimal string=String object=Object "
	_, rest, _ := strings.Cut(pairs, " "+keyword+"=")
	name, _, _ := strings.Cut(rest, " ")
	return "System." + name
}

// wider lists the numbers that a number becomes without a cast. It is "" for any other type.
func wider(full string) string {
	name, ok := strings.CutPrefix(full, "System.")
	switch {
	case !ok:
	case name == "SByte":
		return " Int16 Int32 Int64 Single Double Decimal "
	case name == "Byte":
		return " Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal "
	case name == "Int16":
		return " Int32 Int64 Single Double Decimal "
	case name == "UInt16", name == "Char":
		return " UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal "
	case name == "Int32":
		return " Int64 Single Double Decimal "
	case name == "UInt32":
		return " Int64 UInt64 Single Double Decimal "
	case name == "Int64", name == "UInt64":
		return " Single Double Decimal "
	case name == "Single", name == "Double":
		return " Double "
	case name == "Decimal":
		return " Decimal "
	}
	return ""
}

func widens(from, to string) bool {
	return wider(from) != "" && wider(to) != "" && compact.Listed(wider(from), strings.TrimPrefix(to, "System."))
}

func converts(from, to string) typed.Fit {
	switch {
	case from != constant && widens(from, to):
		return typed.Widened
	case from != constant:
		return typed.Undecided
	case to == intType:
		return typed.Same
	case to == objectType, wider(to) != "" && to != "System.Char":
		return typed.Widened
	}
	return typed.Never
}

func boxed(name string) string {
	if name == constant {
		return intType
	}
	return ""
}

func prefersSigned(a, b string) int {
	if wider(a) == "" || wider(b) == "" {
		return 0
	}
	unsigned := func(name string) int { return strings.Count(name, ".UInt") + strings.Count(name, ".Byte") }
	return unsigned(a) - unsigned(b)
}

func arithmetic(left, right string) string {
	if left == constant && right == constant {
		return intType
	} else if left == constant {
		left = right
	} else if right == constant {
		right = left
	}
	switch {
	case left == stringType || right == stringType:
		return stringType
	case left == right && wider(left) == "":
		return left // flags, or truth values
	case wider(left) == "" || wider(right) == "":
		return ""
	}
	for name := range strings.FieldsSeq("Int32 UInt32 Int64 UInt64 Single Double Decimal") {
		if to := "System." + name; (left == to || widens(left, to)) && (right == to || widens(right, to)) {
			return to
		}
	}
	return ""
}
