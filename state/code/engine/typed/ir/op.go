// Package ir is the one form into which statically typed languages lower their
// files, and the [Writer] that they lower them with.
//
// Types and expressions are the same sort of node: a type stands for a value of that
// type. So a cast is its type, and a local variable is its type or its first value.
// Locals never reach an IR by name. Every other name keeps its scope, and is looked
// up when the file is resolved.
//
// A Writer belongs to one goroutine.
package ir

import (
	"math"

	"github.com/roost/roost/state/code/engine/compact"
)

// An ID is a node. Zero stands for an unknown type or value.
type ID = compact.ID

// What may stand for the receiver of a name that has none.
const (
	Bare  ID = math.MaxUint32 - iota // a local, or else whatever the scope has
	Outer                            // as Bare, but never a local variable
)

// Definition is the op of a node whose number is the index of a [lang.Def].
const Definition = compact.FirstDefining

// The ops with a number.
const (
	Bits     = compact.FirstNumbered + iota // the Flags of a declaration
	Expected                                // (call): the type of the parameter that takes its nth argument
	Given                                   // (function type): the type of its nth parameter
	Argument                                // (type): its nth type argument
)

// The ops with children alone. A [compact.Union] is the first of its children that is known.
const (
	List       = compact.FirstPlain + iota
	Null       // fits any type that is not a primitive
	Apply      // (generic type, arguments...)
	Func       // (result, parameters...): a function's type
	Static     // (type): the type itself, as what qualifies a name
	Self       // (interface): whichever type implements it
	Super      // (type, subtype): without dispatch, the type if it is a base of the subtype, and otherwise its own first base
	Arithmetic // (left, right)
	Passed     // (variable): an argument for a parameter that is ByReference
	Wildcard   // a type argument of which only its parameter's bound is known
	IfValue    // (type, wrapped): wrapped if the type is ByValue, and otherwise the type
	Constant   // (type): the same, but not to be changed
	Guess      // (value): the same, but not proven
	First      // (values...): the first that is known
	Receiving  // (function type, receiver): the same, whose lambdas have an implicit receiver
	Imported   // (target): what a name in a table stands for

	// These take something from the type that their context expects, which is their first child.
	Call      // (expected, callee, type arguments, arguments...)
	New       // (expected, type, none, arguments...)
	Lambda    // (expected, result, parameters...)
	Reference // (expected, callee): a function as a value
	Inferred  // (expected)
)

// The ops with a text.
const (
	Name       = compact.FirstNamed + iota // (scope)
	TypeName                               // (scope)
	Member                                 // (scope, receiver)
	TypeMember                             // (scope, qualifier)
	Path                                   // a full dotted name, whatever is in scope
	Primitive                              // a type that nothing declares
	File                                   // the top level of the files that the language locates by the text
	Label                                  // (value): a named argument
	Element                                // (value): a named element of a tuple
	Pointee                                // (value): what it points at, in the way that the text says
	Unwrapped                              // (value): the result of the named method, for as long as there is one

	// The declarations, whose children are numbered below. The text of a Namespace or a
	// Type is its full dotted name.
	Namespace // a scope whose members any file may add to
	Block     // a scope that has all its members: a file, a module, a block with items
	Type
	Extension // members and bases for a type that is declared elsewhere
	Function
	Variable
	Alias
	Parameter
	TypeParameter
)

// The children of a declaration.
const (
	DeclFlags      = iota
	DeclValue      // a variable's type, a function's result, what an alias or extension is of, a type parameter's default
	DeclInputs     // a List: a function's parameters, a type's bases, a type parameter's bounds
	DeclOwner      // the scope around it
	DeclDefinition // absent if it has no Def
	DeclGenerics   // a List of TypeParameter
	DeclMembers    // a Table of a scope's names, each a List of declarations and Imported
	DeclWildcards  // a List of what a scope imports all the members of
	DeclPublished  // of the root alone: a Table, by key, of Lists of what other files can find
	declChildren
)

// Flags describe a declaration.
type Flags uint32

// The flags.
const (
	IsStatic  Flags = 1 << iota // a member that needs no instance
	Virtual                     // a use is dispatched at run time
	Abstract                    // a method that a lambda may stand for, if its type has no other
	Overrides                   // said to override or implement, perhaps what a library declares
	Private                     // a member that other files see only from another part of its type
	FileLocal                   // in a namespace, yet unseen by other files
	Partial                     // a type that is one with all others of its full name
	Closed                      // a Block that hides the scopes around it, or a Type that nothing extends and whose bases are all given
	Prototype                   // a function whose body is declared elsewhere
	Extending                   // a function that is called as a member of its Receiver
	Computed                    // a variable that runs code when it is used
	Hidden                      // an override that no name finds
	Program                     // a function that starts a program
	Test                        // a test, or a type that holds some

	ByValue     // a type that null is not of
	Conditional // only some builds have it, so that it may have a variant

	Optional    // a parameter with a default
	ByReference // a parameter whose argument must be marked as Passed
	Variadic    // a parameter for any number of arguments; its type is that of one
	Receiver    // a first parameter, which takes what the function is called on
)

// Inherent marks a member that a Rust type has of its own, and not by a trait. It shares a
// bit with a flag of types, since each flag above the sixteenth doubles the size of a file's IR.
const Inherent = ByValue

// The names of members that have none in the source.
const (
	Constructor = "<new>"
	Invoke      = "()"          // what calling a value of the type runs
	Conversion  = "<from>"      // makes its result of its one parameter, unasked
	Companion   = "<companion>" // imports the object whose members the name of a type has
	Prepended   = "<prepend>"   // imports the modules whose methods come before a type's own
	Extended    = "<extend>"    // imports the modules whose methods a type itself has
	Singleton   = "self."       // and a name: a method of a type itself
	Trailing    = "<last>"      // the Label of an argument for the last parameter
	Void        = "void"        // the Primitive that a function without a result has
)

// The accesses.
const (
	Load    compact.Access = iota // reads a value, or names what qualifies another name
	Names                         // mentions whatever the node denotes, without running it
	Calls                         // the node is a Call, a New or a Reference
	Implies                       // as Calls or Load, but with no link at all unless to the checkout
	Declares
	Store // as Load, but the target of an assignment
)

// The prefixes of the keys by which a file is found among [lang.Facts.Names]. No name
// starts with one, so only the files that declare something are looked at.
const (
	DeclaresKey  = "\x01" // and the name of a member of a namespace
	ExtendsKey   = "\x02" // and the last name of the type that an Extension is of, if it has one
	ExtendingKey = "\x03" // and the name of an Extending function
	GlobalKey    = "\x04" // alone: a Block of imports that every file has
	DerivesKey   = "\x05" // and the last name of a base
	DefinesKey   = "\x1e" // and the name of a definition that may be declared in another file
	NamespaceKey = "\x06" // and a namespace's full name, or a dot and its last
)
