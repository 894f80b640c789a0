// Package lang is the contract between the code graph and a language.
//
// A language does two things. It extracts [Facts], which are a pure function of
// one file's bytes. And it resolves a file's names into [Links], which are a pure
// function of the [Tree] and never of the order in which files are asked about.
// The graph does the rest: storage, memoisation, scheduling and queries.
//
// Every method here may be called from many goroutines at once, and should start none.
// Facts and Links are immutable once returned. A panic costs the file that the call was
// about, and the graph then discards the [Resolver], so one need not clean up after it.
package lang

import (
	"context"

	"github.com/zeebo/xxh3"
)

// A Language is one programming language. Every start makes one of each, so that must be
// cheap: load a grammar only when a file needs it.
type Language interface {
	// Name identifies the language, such as "go".
	Name() string
	// Role says what the file at a slash-separated path is to this language.
	Role(path string) Role
	// Extract returns what src says alone. Broken source gives what it still has;
	// an error means that the file cannot be parsed at all, and says why.
	Extract(src []byte) (*Facts, error)
	// Resolver returns the resolver for one state of one checkout. It is called
	// after every edit, so it must leave its work until it is asked.
	Resolver(tree Tree) Resolver
}

// Dialects is implemented by a language in which the same bytes say different things
// under different file names. Facts are then kept by content and dialect.
type Dialects interface {
	// Dialect names the dialect of the source file at path. [Language.Extract] reads
	// the one named "".
	Dialect(path string) string
	// ExtractDialect is Extract for any other dialect.
	ExtractDialect(dialect string, src []byte) (*Facts, error)
}

// A Role is what a file is to a language.
type Role uint8

// The roles.
const (
	Unrelated Role = iota
	Source         // has facts and links
	Config         // steers resolution, as go.mod does
	Prose          // has facts, whose definitions are all sections
)

// A Hash identifies content.
type Hash = xxh3.Uint128

// A File is a source or configuration file of a tree.
type File struct {
	Path  string // relative to the checkout, with slashes
	Hash  Hash
	Facts *Facts // nil for configuration
}

// A Tree is one language's files in one immutable state of a checkout.
type Tree interface {
	// Files returns them all, sorted by path.
	Files() []*File
	// File returns the file at path, or nil.
	File(path string) *File
	// Mentioning returns, sorted by path, the files whose Facts.Names has name.
	Mentioning(name string) []*File
	// Defining returns the definitions of exactly this name and one of kinds, in no order.
	Defining(name string, kinds ...Kind) []Symbol
	// Read returns the bytes that f had in this state. The caller must not change
	// them, and must pass an error up: it tells the graph to try a newer state.
	// It never fails for a configuration file.
	Read(f *File) ([]byte, error)
	// Links returns the memoised links of each file, resolving as needed. It must
	// not be called from Resolver.Resolve.
	Links(ctx context.Context, files []*File) ([]*Links, error)
}

// A Symbol is a definition in its file.
type Symbol struct {
	File *File
	Def  *Def
	// Likely marks an implementation that could not be proven to be one.
	Likely bool
}

// ID returns the symbol's id, path#Qualified.Name.
func (s Symbol) ID() string { return ID(s.File.Path, s.Def.Qualified) }

// ID joins a path and a qualified name into a symbol's id.
func ID(path, qualified string) string { return path + "#" + qualified }

// A Resolver answers questions about one Tree.
type Resolver interface {
	// Unit names the group of files that are cheapest to resolve together.
	Unit(f *File) string
	// Resolve returns the links of each of files, which share a unit.
	Resolve(ctx context.Context, files []*File) ([]*Links, error)
	// Current reports whether links, resolved for the same path and content in
	// some other tree, are what Resolve would return here. It judges by
	// Links.Inputs, and must be much cheaper than Resolve.
	Current(f *File, links *Links) bool

	// Spellings returns the names, besides its own, that a use of s may be written
	// with before any alias applies: a constructor is called by its class's name.
	Spellings(s Symbol) []string
	// Dispatch returns a test for targets that have a Receiver and the name of
	// method: might a use of that target reach method at run time, and does the
	// target at least declare a method that this one implements?
	Dispatch(ctx context.Context, method Symbol) (func(*Target) Reachability, error)
	// Implementations returns every type or method that implements, extends or
	// overrides s, directly or not, in any order.
	Implementations(ctx context.Context, s Symbol) ([]Symbol, error)

	// Module returns the name under which Imports reports an import of f.
	Module(f *File) string
	// Imports returns f's imports of modules in this tree.
	Imports(f *File) []Import
	// Qualifier returns the dotted or slashed name of f's package or module. Any
	// tail of it may stand before a symbol's name.
	Qualifier(f *File) string
}

// Reachability is how a dynamically dispatched target relates to a method.
type Reachability uint8

// The degrees of reach.
const (
	Apart    Reachability = iota
	Declares              // the method implements the target, but this receiver cannot hold its type
	// Unknown is for a receiver of a dependency's interface, such as error. It could
	// hold the method's type, but as well any of countless others.
	Unknown
	Reaches // a use of the target may run the method
)

// An Import is one import of a module in a file.
type Import struct {
	Module string
	At     uint32 // byte offset
}

// Builds is implemented by the resolver of a language in which one definition may
// be written once for each platform. A file's links name one of them only.
type Builds interface {
	// Variants returns the other definitions that replace s in some build.
	Variants(s Symbol) []Symbol
	// Native reports whether this machine's own build has the file.
	Native(f *File) bool
	// Together reports whether some build has both files.
	Together(a, b *File) bool
}

// Rooted is implemented by a [Tree] that is a checkout on disk.
type Rooted interface {
	// Root returns the checkout's absolute path.
	Root() string
}

// Conclusive is implemented by a resolver that finds every library as the compiler does,
// so that a target which it takes for external is certainly no definition of the checkout.
type Conclusive interface {
	// ProvesExternals does nothing but mark the resolver.
	ProvesExternals()
}

// Caching is implemented by a language that keeps results outside its resolvers.
type Caching interface {
	// ClearCaches frees those that are quick to work out again. Resolvers may be in use meanwhile.
	ClearCaches()
}

// Expiring is implemented by a resolver that also looks outside its tree.
type Expiring interface {
	// Expiry returns a test of whether a new resolver would see more, as after a
	// dependency is installed. Every call runs it, so it must be cheap. Once true, it
	// stays true. It outlives the resolver, and should hold on to little.
	Expiry() func() bool
}
