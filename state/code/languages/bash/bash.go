// Package bash is Bash and the POSIX shell for the code graph.
//
// A script defines functions and top-level variables, and imports what it sources. A name
// means the last definition among the script and all that it sources. Failing that, it
// means what the scripts that source this one have, which is only likely.
//
// Take ". ./lib.sh; greet". The path is looked for beside the script and at the root, the
// scope of lib.sh is laid over the script's own, and greet becomes a call of lib.sh#greet.
//
// Any script may bear on any other, so the inputs of all links are one hash: that of
// every script's path, definitions and imports. An edit within a function leaves it alone.
//
// The language and its resolvers are safe for concurrent use.
package bash

import (
	"path"
	"sync"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

type language struct{ grammar func() *treesitter.Grammar }

// New returns the language of .sh and .bash files, of the shell's start-up files, and of
// files whose first line names a shell.
func New() lang.Language { return language{sync.OnceValue(loadGrammar)} }

func (language) Name() string { return "bash" }

func (language) Role(file string) lang.Role {
	switch path.Ext(file) {
	case ".sh", ".bash", ".bashrc", ".bash_profile", ".bash_aliases":
		return lang.Source
	}
	return lang.Unrelated
}

func (language) Resolver(tree lang.Tree) lang.Resolver {
	return &resolver{scripts: sync.OnceValue(func() *scripts { return readScripts(tree) })}
}
