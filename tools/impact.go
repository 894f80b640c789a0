package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/impact"
)

// The bytes of the budget that each part of an impact may take.
const (
	changedShare  = 2000
	affectedShare = 2200
	overlapsShare = 600
)

func impactTool() Tool {
	return Tool{
		Name:        "impact",
		Description: "What a symbol, or else this checkout's changes, may break: dependents, tests with the command to run them, notes and overlaps.",
		Example:     "roost impact --base v1.2.0",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(runImpact, impactText),
	}
}

type impactArguments struct {
	Symbol string `json:"symbol" arg:"positional" doc:"A symbol or a file."`
	Base   string `json:"base" doc:"Revision to compare with; by default the main branch."`
	page
	inWorkspace
}

// A subject is what an impact is of.
type subject struct {
	changes []protocol.Change
	// symbols are those of the changes that exist.
	symbols []graph.Symbol
	reach   *impact.Affected
	// set is nil for a symbol that was asked about.
	set *changes.Set
}

func runImpact(ctx context.Context, req request, args impactArguments) (result protocol.Impact, err error) {
	if args.Symbol != "" && args.Base != "" {
		return result, protocol.Refuse(protocol.BadArgument, "base is for the checkout's changes, and has no meaning for a symbol; pass one of the two")
	}
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	lookup := req.lookUpNotes(view)
	err = view.Query(ctx, func(s *graph.Snapshot) (err error) {
		var of subject
		result = protocol.Impact{Offset: args.Offset}
		if args.Symbol != "" {
			of, err = symbolSubject(ctx, s, args.Symbol)
		} else {
			of, err = changesSubject(ctx, req, view.Root(), s, args.Base, &result)
		}
		if err != nil {
			return err
		}
		if result.Annotations, err = annotate(lookup, s, of.noted()...); err != nil {
			return err
		}
		if err := of.describe(args.page, &result); err != nil {
			return err
		}
		if err := of.addUsers(ctx, req, view, s, args.page, &result); err != nil {
			return err
		}
		return of.addSenders(ctx, req, view, s, args.page, &result)
	})
	if err != nil {
		return result, err
	}
	worktrees, err := req.worktrees(ctx, view)
	if err != nil {
		return result, err
	}
	overlaps := worktrees.Overlaps()
	if args.Symbol != "" {
		overlaps = worktrees.Touching(result.Changed[0].ID)
	}
	result.Overlaps, result.OverlapsTotal = share(args.page, overlaps, overlapsShare, overlapSize), len(overlaps)
	return result, nil
}

func symbolSubject(ctx context.Context, s *graph.Snapshot, name string) (subject, error) {
	symbol, err := s.Find(name)
	if err != nil {
		return subject{}, err
	}
	if !graph.IsTraced(symbol.File) {
		return subject{}, protocol.Refuse(protocol.BadArgument, "%s is not parsed as code, so nothing is known to depend on it; use search", symbol.File.Path)
	}
	of := subject{changes: []protocol.Change{{ID: symbol.ID()}}, symbols: []graph.Symbol{symbol}}
	of.reach, err = impact.OfSymbols(ctx, s, of.symbols)
	return of, err
}

// changesSubject also puts in result what it learns of the base and the files.
func changesSubject(ctx context.Context, req request, root string, s *graph.Snapshot, revision string, result *protocol.Impact) (of subject, err error) {
	set, base, err := req.Peers.Changes(ctx, root, s, revision)
	if err != nil {
		return of, err
	}
	of.set, result.Base, result.BaseReason = set, base.Commit, base.Reason
	result.Untraced, result.UntracedTotal = first(set.Untraced, shownUnresolved), len(set.Untraced)
	for _, c := range set.Changes {
		of.changes = append(of.changes, c.Describe())
		if symbol, ok := c.Symbol(s); ok {
			of.symbols = append(of.symbols, symbol)
		}
	}
	slices.SortStableFunc(of.changes, func(a, b protocol.Change) int { return urgency(a) - urgency(b) })
	if of.reach, err = impact.OfChanges(ctx, s, set); err != nil {
		return of, err
	}
	report, _, err := req.problems(ctx, root, s, revision)
	if err != nil {
		return of, err
	}
	broken := make([]graph.Position, len(report.Problems))
	for i, p := range report.Problems {
		broken[i] = graph.Position{File: s.File(p.Path), At: p.At}
	}
	of.reach.MarkBroken(broken)
	return of, nil
}

// urgency puts first what may break others, and files last, in case the page ends early.
func urgency(c protocol.Change) int {
	order := []protocol.ChangeKind{protocol.Removed, protocol.SignatureChanged, protocol.BodyChanged, protocol.Added, protocol.Moved}
	if !strings.Contains(c.ID, "#") {
		return len(order)
	}
	return slices.Index(order, c.Change)
}

// noted returns the symbols whose notes matter: what changed, and its nearest dependents.
func (of subject) noted() []graph.Symbol {
	symbols := slices.Clone(of.symbols)
	for _, step := range first(of.reach.Affected, shownNames) {
		if step.Def != nil {
			symbols = append(symbols, step.Symbol)
		}
	}
	return symbols
}

func (of subject) describe(p page, result *protocol.Impact) (err error) {
	result.ChangedTotal, result.AffectedTotal, result.TestsTotal = len(of.changes), len(of.reach.Affected), len(of.reach.Tests)
	result.GuessedTotal, result.Unfollowed = of.reach.Guessed, of.reach.Unfollowed
	if result.Changed = of.changes; result.BaseReason != "" {
		result.Changed = share(p, of.changes, changedShare, changeSizes())
	}
	if result.Affected, err = describeSteps(of.reach, of.reach.Affected, p, affectedShare, withCode); err != nil || len(of.changes) == 0 {
		result.Tests, result.Commands = []protocol.Dependent{}, []string{}
		return err
	}
	return describeTests(of.reach, p, result)
}

func impactText(r protocol.Impact) string {
	var b strings.Builder
	about := "SYMBOL"
	if r.BaseReason == "" {
		about = oneLine(r.Changed[0].ID)
		fmt.Fprintf(&b, "impact of %s\n", about)
	} else {
		writeChanges(&b, r)
	}
	if r.ChangedTotal == 0 {
		return b.String()
	}
	for _, o := range worthTelling(r.Overlaps) {
		b.WriteString(overlapText(o) + "\n")
	}
	writeRest(&b, r.Offset, len(r.Overlaps), r.OverlapsTotal)
	fmt.Fprintf(&b, "affected: %d\n", r.AffectedTotal)
	writeDependentRows(&b, r.Affected, withCode)
	writeRest(&b, r.Offset, len(r.Affected), r.AffectedTotal)
	writeWorkspaces(&b, r.Workspaces, r.Unsearched)
	if r.GuessedTotal > 0 {
		fmt.Fprintf(&b, "%d more only by guesses, which count for the tests; trace lists a name's unresolved uses\n", r.GuessedTotal)
	}
	if r.Unfollowed > 0 {
		fmt.Fprintf(&b, "%d were not followed further, since the checkout is too large, so dependents and tests may be missing; ask about one to go on from it\n", r.Unfollowed)
	}
	writeTests(&b, r)
	if r.UntracedTotal > 0 {
		fmt.Fprintf(&b, "not followed, since not parsed or only in part: %s\n", someOf(r.Untraced, r.UntracedTotal))
	}
	writeAnnotations(&b, r.Annotations, about)
	return b.String()
}

func writeChanges(b *strings.Builder, r protocol.Impact) {
	fmt.Fprintf(b, "changed since %s (%s): %d\n", shortCommit(r.Base), oneLine(r.BaseReason), r.ChangedTotal)
	writeChangeRows(b, r.Changed)
	writeRest(b, r.Offset, len(r.Changed), r.ChangedTotal)
}
