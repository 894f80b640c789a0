package lang

// Renaming is implemented by a language in which links do not say all that a rename must know.
type Renaming interface {
	// Forms returns how the source of the file at path writes a word.
	Forms(path string, src []byte, word string) (Forms, error)
}

// Forms are the ways in which one file writes one word. Offsets count bytes.
type Forms struct {
	Shorthands []Shorthand
	// Overloads each have the offsets at which the signatures of one function name it.
	Overloads [][]int
	// Keys are the offsets of the word in strings that the compiler may check against a type's members.
	Keys []int
	// Shapes are those that have the word for a member, in a language whose types fit by their members' names.
	Shapes []Shape
}

// A Shorthand is a word that must be written twice before one of its meanings can be renamed.
type Shorthand struct {
	At int
	// Long is what to write from Start to End instead: a format that takes the key, then the variable.
	Long       string
	Start, End int
	// Binds says that the variable is declared here, and is not read.
	Binds bool
}

// A Shape is a type or an object that lists its members.
type Shape struct {
	At      int // of the word
	Kind    ShapeKind
	Members []string
	// Standard is set if it has the member for a standard type that it extends or implements.
	Standard bool
}

// A ShapeKind is a sort of shape.
type ShapeKind uint8

// The kinds of shape.
const (
	Anonymous ShapeKind = iota // a literal, or a type that has no name
	Argument                   // a literal that is passed to a call
	NamedType
	ClassBody
)
