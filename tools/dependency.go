package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/dependency"
	"github.com/roost/roost/state/code/graph"
)

func isNotFound(err error) bool {
	return err != nil && protocol.AsRefusal(err).Code == protocol.NotFound
}

// dependencies prefers the versions of the folder that a workspace argument names.
func (r request) dependencies(s *graph.Snapshot, workspace string) dependency.Question {
	near, _ := s.Relative(r.folder(workspace)) // one outside the checkout prefers none
	return dependency.Question{Reader: r.Code.Dependencies, Snapshot: s, Near: near}
}

// showDependency is [show] for a target that the checkout lacks. It returns missing if no dependency has it either.
func showDependency(ctx context.Context, q dependency.Question, target string, p page, missing error) (*protocol.Excerpt, error) {
	source, err := q.Find(ctx, target)
	if source == nil {
		return nil, cmp.Or(err, missing)
	}
	e, _, err := show(ctx, source.Snapshot, source.Target, p)
	e.Package = &source.Package
	return &e, err
}

// addDependencyUses traces a symbol that the checkout lacks. It returns missing if no dependency has it either.
func (t tracer) addDependencyUses(ctx context.Context, q dependency.Question, missing error) error {
	name, trace, err := q.Trace(ctx, t.args.Symbol, t.args.Relation, max(t.args.Depth, 1))
	if trace == nil {
		return cmp.Or(err, missing)
	}
	t.result.Symbol = name
	return t.addTrace(trace)
}

func writePackage(b *strings.Builder, p *protocol.Package) {
	if p == nil {
		return
	}
	fmt.Fprintf(b, ", of %s in %s", oneLine(strings.TrimSpace(p.Name+" "+p.Version)), oneLine(p.Folder))
	if p.Others != nil {
		fmt.Fprintf(b, "; other folders have %s, so pass one as workspace for its own", oneLine(strings.Join(p.Others, ", ")))
	}
}
