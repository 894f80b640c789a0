package accuracy

import (
	"context"

	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// languages returns every language that is measured. A new one needs a line here.
func languages() []language {
	return []language{
		golang(),
		python(),
		c(),
		cPlusPlus(),
		typescript(),
		vue(),
		svelte(),
		rust(),
		java(),
		csharp(),
	}
}

// A language is some real code, and an oracle that knows what it means.
type language struct {
	name     string
	oracle   oracle.Oracle
	projects []project
}

// A project is code that nobody here wrote.
type project struct {
	// name is for reports and flags, and is what fetch is given.
	name string
	// fetch gives a git repository, as [work.Folder.Module] does.
	fetch func(f *work.Folder, ctx context.Context, name string) (string, error)
	// heldOut marks a project whose disagreements did not shape roost's rules.
	heldOut bool
}
