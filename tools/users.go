package tools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/impact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/registry"
)

// otherRoots returns the declared roots of other repositories, within the caller's project if it has one.
func (r request) otherRoots(view *graph.View) []string {
	return slices.DeleteFunc(r.Code.Others(view), func(root string) bool {
		return r.Caller.Project != "" && !registry.Within(root, r.Caller.Project)
	})
}

// eachUser calls ask for each other repository that the caller may see, and that depends on the
// checkout in the language of one of some paths. joined has its files, with the checkout's mounted.
func (r request) eachUser(ctx context.Context, view *graph.View, s *graph.Snapshot, paths []string, ask func(root string, joined *graph.Snapshot) error) error {
	users, err := r.Code.Users(ctx, s, r.otherRoots(view))
	if err != nil {
		return err
	}
	for _, user := range users {
		if !slices.ContainsFunc(paths, func(path string) bool {
			t := s.TreeFor(path)
			return t != nil && slices.Contains(user.Languages, t.LanguageName())
		}) {
			continue
		}
		other, err := r.view(user.Root)
		if err != nil { // it is hidden from the caller, or was dropped just now
			continue
		}
		if err := r.Code.Join(ctx, other, s, func(joined *graph.Snapshot) error { return ask(other.Root(), joined) }); err != nil {
			return err
		}
	}
	return nil
}

// addUsers adds the edges that lie in other repositories, after the checkout's own.
func (t tracer) addUsers(ctx context.Context, req request, view *graph.View, symbol graph.Symbol) error {
	if t.args.Relation == protocol.Callees {
		return nil
	}
	result := t.result
	return req.eachUser(ctx, view, t.Snapshot, []string{symbol.File.Path}, func(root string, joined *graph.Snapshot) error {
		trace, err := joined.Trace(ctx, joined.Mounted(symbol), t.args.Relation, max(t.args.Depth, 1))
		if err != nil {
			return err
		}
		unwanted := func(p graph.Position) bool { return lang.IsMounted(p.File.Path) || !t.args.Tests.Keeps(p.File, p.At) }
		edges := slices.DeleteFunc(trace.Edges, func(e graph.Edge) bool { return unwanted(e.Position) })
		described, err := describeEdges(joined, following(t.args.page, usualEdges, len(result.Edges), result.Total, edges), t.args.Context)
		if err != nil {
			return err
		}
		for _, e := range described {
			e.Workspace, e.Via, e.Of = root, unmounted(e.Via), unmounted(e.Of)
			result.Edges = append(result.Edges, e)
		}
		t.fitEdges()
		result.Total, result.Workspaces = result.Total+len(edges), append(result.Workspaces, protocol.WorkspaceCount{Workspace: root, Count: len(edges)})

		unresolved := slices.DeleteFunc(trace.Unresolved, unwanted)
		for _, site := range following(page{Limit: t.args.Limit}, usualSites, len(result.UnresolvedSites), result.Unresolved, unresolved) {
			hit, err := describeSite(joined, site, t.args.Context)
			if err != nil {
				return err
			}
			hit.Workspace = root
			result.UnresolvedSites = append(result.UnresolvedSites, hit)
		}
		result.Unresolved += len(unresolved)
		return nil
	})
}

// addUsers adds the dependents in other repositories, other than guesses, after the checkout's own.
func (of subject) addUsers(ctx context.Context, req request, view *graph.View, s *graph.Snapshot, p page, result *protocol.Impact) error {
	paths := make([]string, len(of.changes))
	for i, c := range of.changes {
		paths[i] = changedPath(c)
	}
	return req.eachUser(ctx, view, s, paths, func(root string, joined *graph.Snapshot) error {
		reach, err := of.reachIn(ctx, joined)
		if err != nil {
			return err
		}
		steps := slices.DeleteFunc(slices.Concat(reach.Affected, reach.Tests[:reach.KnownTests()]), func(step *impact.Step) bool { return lang.IsMounted(step.File.Path) })
		described, err := describeSteps(reach, following(p, maxLimit, len(result.Affected), result.AffectedTotal, steps), page{Limit: p.Limit}, affectedShare, withCode)
		for _, d := range described {
			d.Workspace, d.Via = root, unmounted(d.Via)
			for i, id := range d.Chain {
				d.Chain[i] = unmounted(id)
			}
			result.Affected = append(result.Affected, d)
		}
		result.AffectedTotal += len(steps)
		result.Workspaces = append(result.Workspaces, protocol.WorkspaceCount{Workspace: root, Count: len(steps)})
		return err
	})
}

// reachIn follows the subject in a snapshot that has its checkout mounted.
func (of subject) reachIn(ctx context.Context, joined *graph.Snapshot) (*impact.Affected, error) {
	if of.set == nil {
		return impact.OfSymbols(ctx, joined, []graph.Symbol{joined.Mounted(of.symbols[0])})
	}
	mounted := slices.Clone(of.set.Changes)
	for i := range mounted {
		mounted[i].Path = lang.Mount + mounted[i].Path
	}
	return impact.OfChanges(ctx, joined, &changes.Set{Changes: mounted})
}

// following returns the rows of a further list that belong on a page, which shows some of the total before them.
func following[T any](p page, byDefault, shown, total int, rows []T) []T {
	room := p.size(byDefault) - shown
	if p.Offset+shown < total || room <= 0 {
		return nil
	}
	return window(page{Limit: room, Offset: max(0, p.Offset-total)}, rows, 0)
}

func unmounted(id string) string { return strings.TrimPrefix(id, lang.Mount) }

// inRepository returns a path or an id as text shows it: absolute, if it is in another workspace.
func inRepository(workspace, id string) string {
	if workspace == "" || id == "" {
		return id
	}
	return path.Clean(workspace) + "/" + id
}

// placed returns a hit as text shows it.
func placed(hit protocol.Hit) protocol.Hit {
	hit.Path, hit.ID, hit.Workspace = inRepository(hit.Workspace, hit.Path), inRepository(hit.Workspace, hit.ID), ""
	return hit
}

func writeWorkspaces(b *strings.Builder, counts []protocol.WorkspaceCount, unsearched []string) {
	if unsearched != nil {
		fmt.Fprintf(b, "not yet indexed, so not searched for requests or routes: %s; ask again\n", oneLine(someOf(first(unsearched, shownUnresolved), len(unsearched))))
	}
	for _, c := range counts {
		fmt.Fprintf(b, "%d of them in workspace %s\n", c.Count, oneLine(c.Workspace))
	}
}
