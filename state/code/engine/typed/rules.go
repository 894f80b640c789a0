package typed

import (
	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// Rules describe a language. The first five are required.
type Rules struct {
	// Name is as [lang.Language] has it, such as "java".
	Name string
	Role func(path string) lang.Role
	// Grammar loads the grammar. It is called once, when a file first needs it.
	Grammar func() *treesitter.Grammar
	// Lower writes what the tree of a file says.
	Lower  func(w *ir.Writer, root treesitter.Node)
	Layout Layout

	// CREndsLine is as [lang.LineEnds] has it.
	CREndsLine bool
	// Dialect is as [lang.Dialects] has it.
	Dialect func(path string) string
	// Parse stands in for the grammar's own, to repair source. Offsets must not move.
	Parse func(g *treesitter.Grammar, dialect string, src []byte) (treesitter.Tree, error)
	// Translate returns the code in a template, or nil for a dialect that is all code.
	Translate func(dialect string, src []byte) *embedded.Source
	// Extract stands in for Grammar and Lower, where more than a repair comes before the parse.
	Extract func(dialect string, src []byte) (*lang.Facts, error)
	// IsHeader reports whether a file is meant to be included, under [Headers].
	IsHeader func(path string) bool
	// Prelude declares the commonest of the standard library, in the language's own syntax.
	Prelude string
	// FromPeer returns this language's full name for a library type of the other language of
	// the [JVM], given the full name of its first type argument too. With "" the type is unknown.
	FromPeer func(name, argument string) string
	// Locator returns how the [ir.File] nodes of a tree are found.
	Locator func(lang.Tree) Locator
	// TestCommands is as [lang.Runtime] has it, for the run's tests in the order of their files and
	// offsets. A language that marks any [ir.Test] must have it.
	TestCommands func(tree lang.Tree, run lang.TestRun, tests []TestCase) lang.TestPlan
	// Suites is nil if no class or file stands for tests.
	Suites *Suites

	Lookup
	Conversions
	Checks
}

// Lookup is how a language finds what a name means. The zero value has one referent for
// each name in a scope, and lets a bare name be a member of the type around it.
type Lookup struct {
	Model Model
	// Implicit are the namespaces whose members every file has, if nothing else has the name.
	Implicit []string
	// Root is the full name of the type that every other extends.
	Root string
	// Deref names the method whose result has the members that its own type lacks.
	Deref string

	// MethodsApart says that a called name is always a function, and any other never.
	MethodsApart bool
	// ExplicitSelf says that a bare name is never a member of the type around it.
	ExplicitSelf bool
	// Loads says that of declarations with one full name a file means those that it loads.
	Loads bool
	// ByName is as [lang.Untyped] has it.
	ByName bool

	// Overloads says that functions of one name are told apart by their arguments.
	Overloads bool
	// InheritsOverloads says that a method does not hide its bases' others of its name.
	InheritsOverloads bool
	// NearestOverloads says that, of those, a base's are chosen only if none of a subtype's own applies.
	NearestOverloads bool
	// Variants says that [ir.Conditional] functions of one type are variants only if they
	// have one signature, and that a call is then one of them all.
	Variants bool
	// GenericArity says that types of one name are told apart by how many arguments they take.
	GenericArity bool
	// AssociatedTypes says that an instance has member types, which a type's arguments may fix by name.
	AssociatedTypes bool
	// ImplicitParameter says that a lambda which declares no parameter may have one.
	ImplicitParameter bool
}

// Conversions rank the overloads that some arguments fit.
type Conversions struct {
	// Array is the full name of the generic type that may stand for variadic arguments.
	Array string
	// Converts says how a value fits a type, given their full names, when one is a
	// primitive or in the prelude. With [Undecided] their declarations decide. Null is "null".
	Converts func(from, to string) Fit
	// Boxed returns the full name of the type that a type parameter is when its argument is of a
	// primitive, or "" for any other name.
	Boxed func(primitive string) string
	// Prefers returns a negative order if the first of two types that a value fits is chosen,
	// where neither fits the other.
	Prefers func(a, b string) int
	// Arithmetic returns the full name of the type of an operation on two others, or "".
	// An unknown type is "".
	Arithmetic func(left, right string) string
}

// A Layout tells a language's code from the way it is laid out.
type Layout interface {
	lang.Tokenizer
	lang.Structure
}

// A Locator finds files by a language's own rules, in one tree. It is used by many
// goroutines at once.
type Locator interface {
	// Locate returns the files that the text of an [ir.File] in the file at from
	// means, or else the full name of the namespace outside the checkout that it does.
	// Beside files, namespace is a dotted path within the first.
	Locate(from, text string) (files []*lang.File, namespace string)
	// Qualifier is as [lang.Resolver] has it. With "" it is the file's first namespace.
	Qualifier(f *lang.File) string
}
