// Package typed resolves names in the languages whose types are declared: Java, Kotlin, C#, Rust, C and
// C++, and with guesses PHP and Ruby. A language supplies [Rules]: a grammar, a function that lowers
// a syntax tree into the [ir], an object [Model], and the switches of its name lookup.
//
// # From source to edge
//
//	// lib/Maker.java
//	package lib;
//	public class Maker { public static Maker make() { … } public void go(int n) { … } }
//
//	// app/Main.java
//	import lib.Maker;
//	… Maker.make().go(1) …
//
// Extraction sees one file at a time. Maker.java becomes a Type node with a table of its members, which the
// file publishes under the key [ir.DeclaresKey]+"Maker". Main.java gets a site at the word "go", whose
// node is Call(Member("go", Call(Member("make", Name("Maker")))), Primitive("int")).
//
// To resolve Main.java, a [linker] has an [evaluator] work out the node of each site. Name("Maker") is looked
// up through the scopes around it (scopes.go), where the import leads to the published key (lookups.go). Its
// [value] is the type Maker. "make" is found in that type's lineage (members.go), and the call's value is the
// declared result. "go" is found on that value, and the argument chooses among its overloads (calls.go,
// overloads.go). The linker records an edge from the site to lib/Maker.java#Maker.go.
//
// This is no type checker. It follows types only as far as it takes to tell whose member, and
// which overload, a name is. What it cannot tell is unresolved, and what it guesses is likely.
//
// # Terms
//
//   - A [unit] is one file's IR, and a [ref] is a node in one.
//   - A [value] is the static type of an expression. A [referent] is a declaration that a name may mean.
//   - The lineage of a type lists it and its supertypes, in the order in which members are looked up.
//   - An extension adds members to a type that is declared elsewhere, as Rust's impl does. An
//     extending function is called as if it were a member, as C#'s extension methods are.
//   - Variants are definitions of one function for different builds.
//   - The prelude is a short description of a standard library. Edges to it are external.
//
// # Invariants
//
// Each file has an evaluator of its own, which reaches other files only through [evaluator.ask]. So a file's
// links do not depend on what was resolved before, and the keys that it asked for are a complete record of
// its inputs. A lookup opens only the files that declare a name, however many use it. A list of more than
// [maxScanned] namesakes is indexed once for the tree (groups.go, derived.go).
//
// A language and its resolvers are safe for concurrent use. An evaluator belongs to one goroutine.
package typed
