package java

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed"
)

// primitive returns the place of a primitive type in the order of widening, and its box.
func primitive(name string) (rank int, box string) {
	switch name {
	case "boolean":
		return -1, "java.lang.Boolean"
	case "byte":
		return 1, "java.lang.Byte"
	case "short":
		return 2, "java.lang.Short"
	case "char":
		return 2, "java.lang.Character"
	case "int":
		return 3, "java.lang.Integer"
	case "long":
		return 4, "java.lang.Long"
	case "float":
		return 5, "java.lang.Float"
	case "double":
		return 6, "java.lang.Double"
	}
	return 0, ""
}

func boxed(name string) string {
	_, box := primitive(name)
	return box
}

func unboxed(name string) string {
	for candidate := range strings.FieldsSeq("int long boolean double char float byte short") {
		if boxed(candidate) == name {
			return candidate
		}
	}
	return name
}

func widens(from, to string) bool {
	a, _ := primitive(from)
	b, _ := primitive(to)
	return from == to || 0 < a && a < b && to != "char"
}

func converts(from, to string) typed.Fit {
	fromRank, box := primitive(from)
	switch toRank, _ := primitive(to); {
	case toRank != 0 && widens(from, to):
		return typed.Widened
	case toRank != 0 && widens(unboxed(from), to):
		return typed.Converted
	case toRank != 0:
		return typed.Never
	case fromRank == 0:
		return typed.Undecided
	case to == box, to == objectType, to == "java.io.Serializable", to == "java.lang.Comparable",
		to == "java.lang.Number" && fromRank > 0 && from != "char":
		return typed.Converted
	}
	return typed.Never
}

func arithmetic(left, right string) string {
	if left == stringType || right == stringType {
		return stringType
	}
	left, right = unboxed(left), unboxed(right)
	a, _ := primitive(left)
	b, _ := primitive(right)
	switch {
	case a < 0 || b < 0:
		return "boolean"
	case a == 0 || b == 0:
		return ""
	case max(a, b) <= 3:
		return "int"
	case a > b:
		return left
	}
	return right
}
