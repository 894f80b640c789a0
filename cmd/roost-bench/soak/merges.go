package soak

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// The branches of the repository in which work is landed. It is one of its own, with the
// project alone, because land wants a base branch that is checked out and has no work in hand.
const trunkBranch, sideBranch = "main", "side"

func (s *soak) openTrunk(ctx context.Context, sandbox work.Sandbox) (err error) {
	sandbox.Checkout = filepath.Join(filepath.Dir(sandbox.Home), "trunk", "src")
	if err := errors.Join(os.MkdirAll(sandbox.Checkout, 0o750), sandbox.Git(ctx, "init", "--initial-branch", trunkBranch),
		sandbox.Git(ctx, "config", "user.name", "soak"), sandbox.Git(ctx, "config", "user.email", "soak@example.invalid")); err != nil {
		return err
	}
	if s.trunk, err = addProject(ctx, sandbox); err != nil {
		return err
	}
	s.trunk.name, s.side = trunkBranch, &checkout{name: sideBranch}
	if s.side.Sandbox, err = sandbox.Branch(ctx, sideBranch); err != nil {
		return err
	}
	s.trunk.client, err = s.connect(ctx, sandbox)
	return err
}

// clashAndLand adds a call on a branch, while the trunk removes the function or writes the same
// file. The merge must be found bad and be refused. Once the trunk has given way, it must land.
func (s *soak) clashAndLand(ctx context.Context) error {
	trunk, side, d := s.trunk, s.side, pick(s.edits, languages())
	name, file := d.targetName(s.edits.IntN(targets)), d.callerPath(0, 0)
	call, folder := d.callOf(s.edits, name), trunk.path(filepath.Dir(file))
	err := errors.Join(side.Git(ctx, "reset", "--hard", trunkBranch), side.write(file, call), side.commit(ctx))
	if err != nil {
		return err
	}
	want, err := side.lines("hub." + name + "(")
	if s.edits.IntN(2) == 0 {
		err = errors.Join(err, trunk.write(d.hub(), strings.Replace(d.hubText(s.edits), name, newName(s.edits), 1)))
	} else {
		want, err = []string{file}, errors.Join(err, trunk.write(file, d.callerText(s.edits)))
	}
	if err := errors.Join(err, trunk.commit(ctx), s.tryLanding(ctx, want)); err != nil {
		return err
	}
	if err := errors.Join(trunk.write(d.hub(), d.hubText(s.edits)), os.RemoveAll(folder), trunk.commit(ctx), s.tryLanding(ctx, nil)); err != nil {
		return err
	}
	landed, _ := os.ReadFile(trunk.path(file)) // it is missing if it did not land
	s.tally.check(rightMerges, string(landed) == call, "the trunk has %q in %s, not %q", landed, file, call)
	return errors.Join(s.expectCallers(trunk, d, name), os.RemoveAll(folder), trunk.commit(ctx))
}

// tryLanding checks that the merge has just some problems, and lands only if it has none.
func (s *soak) tryLanding(ctx context.Context, problems []string) error {
	before, err := s.trunk.GitOutput(ctx, "rev-parse", "HEAD")
	if err := errors.Join(err, s.expectProblems(rightMerges, s.trunk, mcp.Object{"with": sideBranch}, problems)); err != nil {
		return err
	}
	var landed protocol.Landed
	refusal := s.trunk.ask(protocol.LandTool, mcp.Object{"worktree": sideBranch}, &landed)
	if refusal != nil && !refused(refusal) {
		return refusal
	}
	after, err := s.trunk.GitOutput(ctx, "rev-parse", "HEAD")
	right := refusal == nil && after != before && strings.TrimSpace(after) == landed.Commit
	if problems != nil {
		right = refusal != nil && after == before && strings.Contains(refusal.Error(), strings.Split(problems[0], ":")[0])
	}
	s.tally.check(rightMerges, right, "with the problems %v, land gave %+v and %v, and moved the trunk from %s to %s", problems, landed, refusal, before, after)
	return err
}
