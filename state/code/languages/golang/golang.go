// Package golang resolves Go exactly, with go/parser and go/types and no build step.
//
// # From source to edge
//
//	base/base.go:  type DB struct{};  func (*DB) Close() {}
//	app/app.go:    import "ex/base";  func Stop(db *base.DB) { db.Close() }
//
// Extraction gives each file its definitions and its [skeleton]: its declarations without
// comments, function bodies or the elements of literals. To resolve app.go, the [planner]
// finds the folder of "ex/base" through go.mod, and makes a [handle] for each package with a
// hash of its skeletons and its imports' hashes. The checker gets app.go whole. Of all other
// files it gets only a [slice], the declarations that app.go's names or a package's exported
// names can reach. The [linker] turns go/types' object for Close into the target
// base/base.go#DB.Close, which the graph shows as a call from Stop. For a call through an
// interface the target has the interface's method set, which is matched when a query comes
// with each type's [typeSummary].
//
// # Invariants
//
// A file's links depend only on its bytes and on its plan's hash, and not on which other
// files were checked with it. So an edit inside a body, which leaves the skeleton alone,
// outdates only its own file. Whatever is cached across trees is keyed by a digest of all
// that it was computed from. A check that panics or is cancelled leaves nothing behind.
//
// Each file is checked in a build that includes it: the host's if possible, else the
// nearest platform and tags that satisfy its constraints. A [reviewer] keeps the checker's
// errors as problems, and every name that could still be resolved is kept. See [size] for
// what bounds the checker's work.
//
// Everything is safe for concurrent use. Checked packages are immutable, and are shared by
// all checkouts.
package golang

import (
	"path"
	"strings"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
)

type language struct {
	dependencies *dependencies
	surfaces     surfaces
	packages     packageCache
	// parses numbers each syntax tree that the checker sees. See [parse].
	parses atomic.Int32
}

// New returns the Go language, which reads imported packages from the given folders.
func New(from Dependencies) lang.Language {
	return &language{dependencies: &dependencies{Dependencies: from}}
}

func (*language) Name() string { return "go" }

func (*language) Role(file string) lang.Role {
	switch name := path.Base(file); {
	case strings.HasSuffix(name, ".go"):
		return lang.Source
	case name == goMod || name == goWork:
		return lang.Config
	}
	return lang.Unrelated
}

func (*language) Extract(src []byte) (*lang.Facts, error) { return extract(src) }

// ClearCaches implements [lang.Caching].
func (l *language) ClearCaches() {
	l.packages.clear()
	l.surfaces.clear()
	l.dependencies.clear()
}

func (l *language) Resolver(tree lang.Tree) lang.Resolver { return newResolver(l, tree) }
