package plain

import "strings"

// A kind is a sort of token. That of a single mark is the mark itself.
type kind uint8

const (
	none kind = iota
	word
	number
	quoted
	character
	arrow     // ->
	scope     // ::
	unmatched // a bracket without a partner

	primitive // names a type
	specifier // may stand anywhere in a declaration
	tag       // struct, union, enum, class
	typeOf    // names a type, with its operand
	ignored   // says nothing about names, nor does its operand
	assembly
	control // if, for, while, switch
	branch  // else, do
	access  // public, protected, private
	keyword // any other
)

func (k kind) closer() kind {
	if k == '(' {
		return ')'
	}
	return k + 2 // as ASCII has it for [ and {
}

// selects reports whether a token stands before the name of a member.
func (k kind) selects() bool { return k == '.' || k == arrow || k == scope }

// wordy reports whether a token is a name or a keyword.
func (k kind) wordy() bool { return k == word || k >= primitive && k <= keyword }

type token struct {
	start, end uint32
	// lead is start, or that of the attributes that were stripped before it, or of the macro
	// that was expanded to it.
	lead    uint32
	partner int32 // the index of a bracket's other half, or else its own
	kind    kind
	flags   flags
	// before and after are written beside the token, even if that is dropped.
	before, after insertion
}

type flags uint8

const (
	spaced flags = 1 << iota
	startsLine
	dropped
	attribute  // dropped, but part of the declaration that follows
	parameters // opens a list of parameters
	opensRecord
	opensEnum
	opensNamespace
)

// An insertion is text that the source lacks.
type insertion uint8

const (
	_ insertion = iota
	semicolon
	comma
	someType
	someValue
	someVariable
	someFunction
	openSizeof
	closeSizeof
	someName
	openBody
	closeBody
	nextUsing
)

func (i insertion) text() string {
	return [...]string{"", ";", ",", " int ", " 0", " int " + Placeholder, " void " + Placeholder + "()", "sizeof(", ")", " " + Placeholder, "{", "}", "; using "}[i]
}

func kindOfWord(text string, dialect Dialect) kind {
	switch text {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool":
		return primitive
	case "static", "extern", "const", "volatile", "inline", "typedef", "register":
		return specifier
	case "struct", "union", "enum":
		return tag
	case "typeof", "__typeof", "__typeof__":
		return typeOf
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma", "__pragma", "__extension__",
		"restrict", "__restrict", "__restrict__", "__inline", "__inline__", "__volatile__", "_Noreturn", "__thread", "_Thread_local", "thread_local",
		"__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__grid_constant__", // CUDA's
		"__forceinline__", "__noinline__", "__launch_bounds__", "__cluster_dims__", "__maxnreg__", "__align__":
		return ignored
	case "asm", "__asm", "__asm__":
		return assembly
	case "if", "for", "while", "switch":
		return control
	case "else", "do":
		return branch
	case "return", "case", "default", "goto", "break", "continue", "sizeof", "_Generic", "defined", "__VA_ARGS__":
		return keyword
	}
	if dialect == CPlusPlus {
		return kindOfCPlusPlusWord(text)
	}
	return word
}

func kindOfCPlusPlusWord(text string) kind {
	switch text {
	case "auto":
		return primitive
	case "virtual", "explicit", "friend", "mutable", "constexpr", "consteval", "constinit", "typename", "noexcept", "override", "final":
		return specifier
	case "class":
		return tag
	case "decltype":
		return typeOf
	case "public", "protected", "private":
		return access
	case "namespace", "using", "template", "operator", "new", "delete", "throw", "try", "catch", "this", "static_assert", "alignof",
		"requires", "concept", "co_await", "co_return", "co_yield", "and", "or", "not", "xor", "true", "false", "nullptr",
		"static_cast", "const_cast", "dynamic_cast", "reinterpret_cast":
		return keyword
	}
	return word
}

// macroLike reports whether a name is spelt as macros are by custom.
func macroLike(name string) bool {
	return strings.HasPrefix(name, "__") || len(name) > 1 && !strings.ContainsFunc(name, func(r rune) bool { return r >= 'a' })
}
