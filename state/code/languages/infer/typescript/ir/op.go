// Package ir names the nodes of a TypeScript or JavaScript file in its [compact]
// form. Scopes are already gone from it: a name has been replaced by the union of its
// declarations. A type and an expression are alike here, since each stands for the
// values that it may have. The package holds no state.
package ir

import "github.com/roost/roost/state/code/engine/compact"

// The ops with the index of a definition.
const (
	Function  compact.Op = iota + compact.FirstDefining // (value): also a method
	Getter                                              // (value)
	Setter                                              // (value)
	Variable                                            // (value): also a field
	Alias                                               // (name): a Variable that holds what another name does
	Class                                               // a shape
	Interface                                           // a shape
	TypeAlias                                           // (List of TypeParameter, type)
	Enum                                                // (Table)
	Namespace                                           // (Table)
)

// The ops with another number.
const (
	Signature   compact.Op = iota + compact.FirstNumbered // see its kids; the number of arguments that it requires
	Item                                                  // (sequence): the item at the number
	Argument                                              // (Call): what it expects at that position
	ParameterOf                                           // (function type): its parameter at that position
	Predicate                                             // (type): a result that narrows the argument at that position
	Wrap                                                  // (Call, name): a call whose result runs what the name means; 1 if that is certain
	Parameter                                             // (Function or Signature): what it is given at that position
)

// The ops of what is only checked for problems, numbered from the end of their range.
const (
	Passes   = compact.Entry - 1 - iota // (callee): a call, whose text is its arguments as package arity writes them
	Fills                               // (type, Table): an object literal or an element, with the names that it sets; "" for an object
	Sets                                // (type): one of those names
	Concrete                            // (Class): one that is not abstract
	Dialect                             // what is known of a file, as a word for each thing
)

// The words of a [Dialect].
const (
	Untyped = "untyped" // it is JavaScript
	Closed  = "closed"  // its exports are all declared, as an ES module's are
)

// The ops with kids alone.
const (
	File        compact.Op = iota + compact.FirstPlain // see its kids
	List                                               // (items...)
	None                                               // null, undefined, void or never
	Local                                              // (value): a variable or a member that is no definition
	Copy                                               // (name): a Local that holds what another name does
	Object                                             // a shape: an object literal or an object type
	Overloads                                          // (Signature...)
	Rest                                               // (array type): the last parameter of a Signature
	Self                                               // (shape): an instance of it, or of a subclass
	Instance                                           // (class, type arguments...): exactly that class's
	Require                                            // (Module): the module as a value
	Call                                               // see its kids
	New                                                // as Call
	Render                                             // as Call: a JSX element, whose argument is its attributes
	Result                                             // (function type)
	ThisOf                                             // (function type): its declared this
	Index                                              // (object, key, Literal): the last is the name of a member with that computed key
	Element                                            // (iterable)
	Await                                              // (promise)
	Tuple                                              // (items...)
	Typed                                              // (name): its meaning as a type
	Typedef                                            // (type, List of TypeParameter): a name that a comment declares
	Reference                                          // (Typed, type arguments...)
	Conditional                                        // (checked, against, List of inferred TypeParameter, then, else)
	Guess                                              // (value): what is merely plausible
	Narrow                                             // (name, test): after a test held
	Exclude                                            // (name, test): after it failed
	InstanceOf                                         // (class): a test
	Holding                                            // (value, parts...): the value, which has the functions that the parts have
	Move                                               // (target, value): an assignment that may move a function
)

// The ops with a text.
const (
	Global        compact.Op = iota + compact.FirstNamed // a name that the file does not declare
	Module                                               // a specifier; "" is the file itself
	From                                                 // (Module): a name imported from it
	Attribute                                            // (object)
	Builtin                                              // (type arguments...): an instance of the standard type
	Literal                                              // a string that is a type, a key or a discriminant
	TypeParameter                                        // (constraint, default)
	Equals                                               // (value): a test of the member with that name
	Context                                              // (Class): a name in Vue's markup that no script declares, and so one of the component's instance
	Registered                                           // a component or a directive of Vue's that the file does not register
	Keyed                                                // (value): a container with the value under that key of a flow's path
)

// The kids of a [File].
const (
	FileExports        = iota // Table
	FileStars                 // List of the Module nodes of "export *"
	FileWhole                 // what "export =" or "module.exports =" is given
	FileShapes                // List of the shapes that have or may inherit definitions
	FileGlobals               // Table
	FileDefaults              // Table of the names that the default export has here
	FileDefaultImports        // List of Entry: a name given here to the default export of a Module
	FileDialect               // Dialect
)

// The kids of a shape.
const (
	ShapeMembers    = iota // Table
	ShapeStatics           // Table
	ShapeParameters        // List of TypeParameter
	ShapeBases             // List of the types whose members it has
	ShapeContracts         // List of the types that it implements
	ShapeParent            // the class whose statics it has
	ShapeRequired          // Table of the members that are abstract, or in a type are not optional
	ShapeKids
)

// The kids of a [Signature]. The types of its parameters follow.
const (
	SignatureTypes = iota // List of TypeParameter
	SignatureResult
	SignatureThis
	SignatureParameters
)

// The kids of a [Call]. Its arguments follow.
const (
	CallCallee   = iota
	CallTypes    // List
	CallExpected // the type that its result should have
	CallArguments
)

// The members of a shape that are written without a name, and the one that "new" runs.
const (
	CallMember      = "()"
	ConstructMember = "new()"
	IndexMember     = "[]"
	Constructor     = "constructor"
)

// Default is the name of a default export.
const Default = "default"

// ImportsDefault is mentioned by each file that has a [FileDefaultImports]. No name is spelt so.
const ImportsDefault = "import default"

// DeclaresGlobal returns what a file mentions if name is among its [FileGlobals].
func DeclaresGlobal(name string) string { return "global " + name }

// RegisteredName returns the name in [FileGlobals] of a component or a directive that is
// registered for a whole application.
func RegisteredName(name string) string { return "<" + name }

// The accesses.
const (
	Load     compact.Access = iota // takes its value
	Store                          // assigns to it
	Invoke                         // calls it, constructs it or renders it
	Indirect                       // uses its method call or apply, which calls it if it is a function
	Inspect                        // takes a member of it, or tests it
	Name                           // imports, exports or annotates with it
	Key                            // sets it in an object literal or an element, if the type is known
)
