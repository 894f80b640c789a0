// Package oracle asks a language's own tools what the names in a checkout mean.
//
// An oracle knows nothing of roost or its peers. It gives a [Survey], which is plain data,
// so that it can be kept and the oracle need not run again. An oracle serves one job at a time.
package oracle

import (
	"context"

	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// An Oracle is a compiler or a language server.
type Oracle interface {
	// Name is for reports, and names the kept surveys: change it when its answers would change.
	Name() string
	Survey(ctx context.Context, job Job) (*Survey, error)
}

// A Job is a checkout to survey. The oracle may write in it, to build it.
type Job struct {
	work.Sandbox
	Folder *work.Folder
	// Draw gives the sample. An oracle for which each name has a cost need survey no others.
	Draw func([]Definition) []Definition
}

// A Survey is what an oracle sees in a checkout.
type Survey struct {
	// Files are those that it has read. It knows nothing of a site in any other.
	Files       []string
	Definitions []Definition
	Uses        []Use
	// Partial says that Uses and Bases cover only the job's sample.
	Partial bool
}

// A Definition is something that can be called. Its site is that of its name.
type Definition struct {
	sample.Site
	Name string
	// Key is what uses and bases name it by, in any form that the oracle likes.
	Key string
	// From and To are its first and last lines.
	From, To int
	// Bases are the keys of the methods that it overrides or implements, directly or not.
	Bases []string `json:",omitempty"`
	// Unsampled marks one that only holds calls, such as a test.
	Unsampled bool `json:",omitempty"`
}

// A Use is a name in code, other than where it is defined.
type Use struct {
	sample.Site
	// Name is as written. It is empty for a call that might run a function of any name.
	Name string
	// Call is false where the name is only passed, stored or imported.
	Call bool `json:",omitempty"`
	// Targets are the keys of what it means, which need not be among the definitions. With
	// none, the oracle cannot tell.
	Targets []string `json:",omitempty"`
}
