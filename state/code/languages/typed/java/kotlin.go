package java

import "strings"

// fromKotlin is [typed.Rules.FromPeer], by the "Mapped types" of Kotlin's guide to Java interoperability.
func fromKotlin(name, _ string) string {
	switch short := strings.TrimPrefix(name, "kotlin."); short {
	case "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double":
		return strings.ToLower(short)
	case "Unit":
		return "void"
	case "Any":
		return objectType
	case "Array":
		return arrayOf
	case "String", "CharSequence", "Number", "Comparable", "Enum", "Iterable", "Throwable":
		return "java.lang." + short
	case "Iterator", "Collection", "List", "Set", "Map", "MutableList", "MutableSet", "MutableMap", "ArrayList", "HashMap":
		return "java.util." + strings.TrimPrefix(short, "Mutable")
	case "BooleanArray", "ByteArray", "ShortArray", "CharArray", "IntArray", "LongArray", "FloatArray", "DoubleArray":
		return "" // a name alone cannot say of what it is an array
	}
	return name
}
