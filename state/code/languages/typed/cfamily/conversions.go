package cfamily

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/languages/typed/cfamily/lower"
)

// A category is a group of built-in types that convert alike.
type category uint8

const (
	other category = iota
	integer
	floating
	pointer
	null
	text    // a string of the standard library
	library // any other of its types
)

const integers = ` bool char short int long signed unsigned size_t ssize_t ptrdiff_t intptr_t uintptr_t off_t wchar_t char16_t char32_t
	int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t `

func categoryOf(full string) category {
	name := strings.TrimPrefix(full, "std.")
	switch last := name[strings.LastIndexByte(name, ' ')+1:]; {
	case name == "nullptr_t":
		return null
	case strings.HasSuffix(name, ir.Pointer):
		return pointer
	case last == "float", last == "double":
		return floating
	case compact.Listed(integers, last):
		return integer
	case name == "string", name == "string_view":
		return text
	case name != full:
		return library
	}
	return other
}

// converts ranks the standard conversions of C++.
func converts(from, to string) typed.Fit {
	source, target := categoryOf(from), categoryOf(to)
	number := source == integer || source == floating
	switch {
	case from == "" && (target == integer || target == floating || target == text): // a function
		return typed.Never
	case to == lower.Ellipsis:
		return typed.Converted
	case to == "va_list" && source != other:
		return typed.Never
	case source == other, target == other, from == "std.atomic", target == library:
		return typed.Undecided
	case strings.TrimPrefix(from, "std.") == strings.TrimPrefix(to, "std."):
		return typed.Same
	case number && to == "bool":
		return typed.Converted
	case source == target && number, source == null && target == pointer, source == pointer && (to == "void*" || to == "bool"):
		return typed.Widened
	case number && (target == integer || target == floating), target == text && (from == "char*" || source == text):
		return typed.Converted
	case source == library && target != pointer && target != text:
		return typed.Undecided // it may be another name for a number
	}
	return typed.Never
}
