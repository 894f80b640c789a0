// Package golang resolves Go exactly, with go/parser and go/types and no build step.
//
// A file's facts include its skeleton: its declarations without comments, function
// bodies or the elements of literals. To resolve some files of a package, the type
// checker is given those whole, and from the skeletons of the rest and of the imports
// only the declarations that they can reach. So the work follows the files asked about, and an edit inside a body, which leaves the
// skeleton alone, makes only its own file out of date.
//
// Each file is checked in a build that includes it: the host's if possible, else the
// nearest platform and tags that satisfy its constraints. Type errors are ignored,
// and every name that the checker could still place is kept.
//
// Everything is safe for concurrent use. Checked packages are shared by all checkouts
// under a hash of their skeletons and their imports' hashes.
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

// New returns the Go language, which reads imported packages from the given places.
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

func (l *language) Resolver(tree lang.Tree) lang.Resolver { return newResolver(l, tree) }
