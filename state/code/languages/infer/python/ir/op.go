// Package ir names the nodes of a Python file in its [compact] form. Scopes and
// control flow are already gone from it: a local name has been replaced by the values
// that can reach it. The package holds no state.
package ir

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// The parts of the compact form.
type (
	ID     = compact.ID
	Op     = compact.Op
	Access = compact.Access
	Site   = compact.Site
)

// The nodes that every language has.
const (
	Root    = compact.Root // a File
	Unknown = compact.Unknown
	Union   = compact.Union
)

// Open returns the IR in a file's private facts.
func Open(private string) *compact.IR { return compact.Open(private) }

// The ops with the index of a definition.
const (
	Variable Op = iota + compact.FirstDefining // (value): of a module or a class
	Alias                                      // (value): a Variable that is assigned a dotted name
	Field                                      // (value): an attribute that is assigned through self
	Function                                   // (result, parameters...); a zero parameter ends the positional ones
	Class                                      // (Table, Tuple of bases, metaclass, Tuple of type parameters)
)

// Item is (sequence): the item at its number.
const Item = compact.FirstNumbered

// The ops with kids alone.
const (
	File        Op = iota + compact.FirstPlain // see its kids
	None                                       //
	Local                                      // (value): a variable that is no definition
	Property                                   // (getter, setter, deleter)
	Static                                     // (function)
	ClassMethod                                // (function)
	Overloads                                  // (functions...)
	Self                                       // (class): an instance of it, or of a subclass
	SelfClass                                  // (class): it, or a subclass
	Super                                      // (class, receiver)
	Call                                       // (callee, arguments...)
	Index                                      // (object, subscripts...)
	Slice                                      // (object)
	Element                                    // (iterable)
	Await                                      // (awaitable)
	Enter                                      // (context manager)
	Tuple                                      // (items...)
	Instance                                   // (type): what an annotation describes
	Assigned                                   // (declared, value): the more telling of the two
	Narrow                                     // (value, type): after isinstance held
	Exclude                                    // (value, type): after isinstance failed
	Fixture                                    // (Function, what it provides, None if it is autouse): one of pytest's
	Holding                                    // (value, parts...): the value, which has the functions that the parts have
	Move                                       // (target, value): an assignment that may move a function
	Rest                                       // (Function): its *args
)

// The ops with a text.
const (
	Global    Op = iota + compact.FirstNamed // a name that the file does not bind
	Module                                   // a module as an import spells it, with leading dots
	From                                     // (Module): a name imported from it
	Attribute                                // (object)
	Keyword                                  // (value): an argument
	Argument                                 // (callee): the field that a keyword argument sets
	Parameter                                // see its kids
	TypeVar                                  // (bound)
	Builtin                                  // (type arguments...): an object of the named built-in type
	Operator                                 // (left, right): the text is the special method
	Request                                  // (Class around it, requester): of a fixture, by a Function that is one, by a test (None), or by a string
	Text                                     // a string that may be a key, as a [lang.Path] has it
	Keyed                                    // (value): a container with the value under that key
)

// The ops that serve only to find problems, numbered from the end of their range. Each has a text.
const (
	// Takes is the last kid of a Function that no decorator may have changed, or the second of
	// the Local that stands for a generated constructor. Its text is the parameters.
	Takes  = compact.Entry - 1 - iota
	Passes // (callee): a call, whose text is its arguments
	Probes // a test of whether something has an attribute of that name
)

// Dynamic is the name in the table of a module or a class that may have any other too.
const Dynamic = "__getattr__"

// The kids of a [File].
const (
	FileTable    = iota // Table
	FileStars           // Tuple of star imports
	FileAll             // Table of __all__
	FileClasses         // Tuple of every class
	FileFixtures        // Table, by qualified name, of a Tuple with the Fixture; under [Autouse], with a Keyword that names each
	FilePlugins         // Tuple of the Module nodes in pytest_plugins
	FileOpen            // None, if its code may give it names that it does not bind
)

// Autouse is the name by which a test requests every fixture that needs no request. No name is spelt so.
const Autouse = "autouse fixtures"

// The keys of a [Keyed] that the source does not spell.
const (
	AnyKey    = lang.AnyKey
	ResultKey = lang.ResultKey
)

// The kids of a [Parameter].
const (
	ParameterDeclared = iota
	ParameterDefault
	ParameterFunction // none for a lambda's
	ParameterRequest
)

// The kids of a [Class].
const (
	ClassTable = iota
	ClassBases
	ClassMeta
	ClassParameters
	ClassAbstract // Table of its abstract methods
	ClassOpen     // None, if a decorator may have changed it
)

// The accesses. The first three are in the order of a [Property]'s kids.
const (
	Load     Access = iota // takes its value
	Store                  // assigns to it
	Delete                 // deletes it
	Invoke                 // calls it
	Inspect                // takes an attribute of it, or tests it
	Name                   // imports, exports or annotates with it
	Implicit               // has Python or pytest call it, though the code does not name it
	Raise                  // raises it, which calls it if it is a class
)
