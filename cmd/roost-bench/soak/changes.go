package soak

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/protocol"
)

// A subject is a function of a hub that is about to be changed.
type subject struct {
	*checkout
	hub, name string
}

// pickSubject gives a function at least one caller. It leaves the main checkout alone, since the
// background client ties its notes to the functions there.
func (s *soak) pickSubject() (subject, error) {
	c, d := pick(s.edits, s.checkouts[1:]), pick(s.edits, languages())
	name := d.targetName(s.edits.IntN(targets))
	return subject{c, d.hub(), name}, c.write(d.callerPath(0, 0), d.callOf(s.edits, name))
}

// renameAndBack has roost rename a function twice. Each time it must change, and list, just
// the lines that had the name.
func (s *soak) renameAndBack(context.Context) error {
	f, err := s.pickSubject()
	if err != nil {
		return err
	}
	want, err := f.lines(f.name)
	if err != nil {
		return err
	}
	other := newName(s.edits)
	for _, names := range [][2]string{{f.name, other}, {other, f.name}} {
		var renamed protocol.Rename
		if err := f.ask("rename", mcp.Object{"symbol": f.hub + "#" + names[0], "to": names[1]}, &renamed); err != nil {
			return s.tally.answered(rightRenames, err)
		}
		left, leftErr := f.lines(names[0])
		changed, changedErr := f.lines(names[1])
		if err := errors.Join(leftErr, changedErr); err != nil {
			return err
		}
		listed := len(renamed.Edits) > 0 && renamed.Total == len(want)
		for _, edit := range renamed.Edits {
			listed = listed && slices.Contains(want, site(edit.Path, edit.Line))
		}
		s.tally.check(rightRenames, listed && left == nil && slices.Equal(changed, want),
			"renaming %v in %s gave %+v, changed %v and left %v; it should change %v", names, f.checkout.name, renamed, changed, left, want)
	}
	return nil
}

// breakAndMend takes a function away from its callers, and puts it back. check and the hook
// must tell of the calls while they are broken, and of none before or after.
func (s *soak) breakAndMend(ctx context.Context) error {
	f, err := s.pickSubject()
	if err != nil {
		return err
	}
	whole, readErr := os.ReadFile(f.path(f.hub))
	calls, err := f.lines("hub." + f.name + "(")
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	session := newName(s.edits)
	for _, step := range []struct {
		text, event string
		broken      []string
	}{
		{string(whole), "PostToolUse", nil},
		{strings.Replace(string(whole), f.name, newName(s.edits), 1), "PostToolUse", calls},
		{string(whole), "Stop", nil},
	} {
		if err := errors.Join(f.write(f.hub, step.text), s.expectProblems(rightChecks, f.checkout, mcp.Object{}, step.broken)); err != nil {
			return err
		}
		said, err := s.hook(ctx, f, session, step.event)
		if err != nil {
			return err
		}
		// An answer is short, so it may cite only some.
		cited := slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(said, call) })
		s.tally.check(rightHooks, cited == (step.broken != nil), "with %v broken in %s, the hook said at %s: %s", step.broken, f.checkout.name, step.event, said)
	}
	return nil
}

// expectProblems checks that those in the project are at just some sites. A conflict's is its
// file. The corpus has problems of its own, whenever a file of it is cut short.
func (s *soak) expectProblems(p invariant, c *checkout, arguments mcp.Object, want []string) error {
	var result protocol.Check
	arguments["limit"] = 10 * everything
	if err := c.ask("check", arguments, &result); err != nil {
		return s.tally.answered(p, err)
	}
	var got []string
	for _, problem := range result.Problems {
		if problem.Kind == protocol.ConflictProblem {
			got = append(got, problem.Path)
		} else if strings.HasPrefix(problem.Path, project+"/") {
			got = append(got, site(problem.Path, problem.Line))
		}
	}
	slices.Sort(got)
	s.tally.check(p, slices.Equal(got, want), "check %v in %s gave %v, not %v", arguments, c.name, got, want)
	return nil
}

// hook returns what a session is told at an event that follows an edit of the subject's file.
func (s *soak) hook(ctx context.Context, f subject, session, event string) (string, error) {
	command := s.roost.Serve(f.Sandbox)
	command.Args = append(command.Args, "hook", "claude")
	command.Input, _ = json.Marshal(mcp.Object{ // it holds only plain values
		"session_id": session, "cwd": f.Checkout, "hook_event_name": event, "tool_name": "Edit", "tool_input": mcp.Object{"file_path": f.path(f.hub)},
	})
	out, err := command.Output(ctx)
	return string(out), err
}
