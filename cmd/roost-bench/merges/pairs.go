package merges

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// rest lets the owner notice that the checkout has moved, as it would have long before a merge.
const rest = 500 * time.Millisecond

// A trial is the work on one project.
type trial struct {
	*run
	name     string
	language language
	checker  checker.Checker
	sandbox  work.Sandbox
	owner    *owner.Owner
	// clean is the checker's verdict on the project as it came.
	clean checker.Verdict

	// These count the pairs that git merges cleanly.
	breaking, found, building, alarms int
	// forecasts and builds are the times of roost and of the real thing, for the pairs that were seeded to break.
	forecasts, builds []time.Duration
}

func (r *run) seed(ctx context.Context, given string) error {
	name, source, _ := strings.Cut(given, "=")
	l, known := languages()[name]
	if !known {
		return fmt.Errorf("%q is no language of this benchmark; write go=, typescript= or python= before a project", name)
	}
	c, err := checker.For(ctx, r.folder, name)
	if err != nil {
		return err
	}
	t := &trial{run: r, name: path.Base(source), language: l, checker: c}
	if _, absent := os.Stat(source); absent != nil {
		source, err = c.Fetch(ctx, source)
	} else {
		source, err = filepath.Abs(source)
	}
	if err != nil {
		return err
	}
	return r.folder.WithSandbox(ctx, source, t.measure)
}

func (t *trial) measure(ctx context.Context, sandbox work.Sandbox) (err error) {
	t.sandbox = sandbox
	if t.owner, err = owner.Start(ctx, t.Roost, sandbox); err != nil {
		return err
	}
	p, err := t.read(ctx)
	if err != nil {
		return err
	}
	if t.clean, err = t.checker.Run(ctx, sandbox); err != nil {
		return err
	}
	start, err := t.commit(ctx, "HEAD", nil)
	if err != nil {
		return err
	}
	last := ""
	for _, makeSeed := range p.seeds(t.Seed) {
		// The name is new to every cache, also to those of an earlier run.
		s, ok := makeSeed("X" + strconv.FormatInt(time.Now().UnixMilli(), 36))
		if !ok {
			continue
		}
		theirs, err := t.try(ctx, start, s, last)
		if err != nil {
			return fmt.Errorf("with %s: %w", s.about, err)
		}
		if theirs != "" {
			last = theirs
		}
		if t.breaking >= t.Pairs {
			break
		}
	}
	t.seeded = append(t.seeded, []string{t.name, strconv.Itoa(t.breaking), strconv.Itoa(t.found), strconv.Itoa(t.building), strconv.Itoa(t.alarms)})
	if own, built := stats.Median(t.forecasts), stats.Median(t.builds); len(t.builds) > 0 {
		met := t.folder.Targets.Judge(built/own >= 10, "%s: the time of check --with", t.name)
		t.speed = append(t.speed, []string{t.name, t.checker.Name, fmt.Sprintf("%.0f", own), fmt.Sprintf("%.0f", built), fmt.Sprintf("%.1fx", built/own), "10x", met})
	}
	return nil
}

func (t *trial) read(ctx context.Context) (project, error) {
	p := project{language: t.language, files: texts{}}
	paths, err := t.checker.Files(ctx, t.sandbox)
	for _, file := range paths {
		var outline protocol.Definitions
		text, unread := os.ReadFile(filepath.Join(t.sandbox.Checkout, file))
		err = errors.Join(err, unread, t.owner.Decode(mcp.Call{Tool: "editor_outline", Arguments: mcp.Object{"path": file}}, &outline))
		p.files[file], p.definitions = string(text), append(p.definitions, outline.Definitions...)
	}
	return p, err
}

// commit checks out a new commit that has some files over a parent.
func (t *trial) commit(ctx context.Context, parent string, files texts) (string, error) {
	err := switchTo(ctx, t.sandbox, parent)
	for file, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(t.sandbox.Checkout, file), []byte(text), 0o600))
	}
	if err == nil && files != nil {
		err = errors.Join(t.sandbox.Git(ctx, "add", "--all"), t.sandbox.Git(ctx, "commit", "--quiet", "--allow-empty", "--message", "Seed"))
	}
	head, unknown := t.sandbox.GitOutput(ctx, "rev-parse", "HEAD")
	return strings.TrimSpace(head), errors.Join(err, unknown)
}

// newErrors returns those that the checkout has and the project did not.
func (t *trial) newErrors(ctx context.Context) (map[checker.Site]checker.Errors, error) {
	v, err := t.checker.Run(ctx, t.sandbox)
	v.Drop(t.clean)
	return v.Errors, err
}

// try judges a seed's pair, and then its first side with the second side of an earlier seed, which
// seldom breaks. It returns its own second side, or "" if a side does not build by itself.
func (t *trial) try(ctx context.Context, start string, s seed, earlier string) (theirs string, err error) {
	base, err := t.commit(ctx, start, s.base)
	if err != nil {
		return "", err
	}
	var sides [2]string
	for i, files := range []texts{s.ours, s.theirs} {
		if sides[i], err = t.commit(ctx, base, files); err != nil {
			return "", err
		}
		if broken, err := t.newErrors(ctx); err != nil || len(broken) > 0 {
			return "", err
		}
	}
	if err := t.judge(ctx, s.about, sides[0], sides[1], true); err != nil || earlier == "" {
		return sides[1], err
	}
	return sides[1], t.judge(ctx, s.about+", but with the last seed's other side", sides[0], earlier, false)
}

// judge asks roost about a merge, and then makes and checks it. Both sides have been built before, so every cache is warm.
func (t *trial) judge(ctx context.Context, about, ours, theirs string, timed bool) error {
	if err := errors.Join(switchTo(ctx, t.sandbox, ours), t.owner.Settle(ctx), process.Pause(ctx, rest)); err != nil {
		return err
	}
	start := time.Now()
	f, err := checkWith(t.owner, theirs)
	if err != nil {
		return err
	}
	asked := time.Now()
	unmerged, err := merge(ctx, t.sandbox, theirs)
	if err != nil || len(unmerged)+len(f.conflicts) > 0 {
		if fmt.Sprint(unmerged) != fmt.Sprint(f.conflicts) {
			fmt.Fprintf(&t.details, "%s: git has conflicts in %q, and roost in %q\n", about, unmerged, f.conflicts)
		}
		return err
	}
	broken, err := t.newErrors(ctx)
	if timed {
		t.forecasts, t.builds = append(t.forecasts, asked.Sub(start)), append(t.builds, time.Since(asked))
	}
	switch {
	case len(broken) == 0:
		t.building, t.alarms = t.building+1, t.alarms+min(1, len(f.breaks))
		t.listBreaks("false, with "+about, f.breaks)
	case len(f.breaks) > 0:
		t.breaking, t.found = t.breaking+1, t.found+1
	default:
		t.breaking++
		for at, e := range broken {
			fmt.Fprintf(&t.details, "missed, with %s: %s:%d: %s\n", about, at.Path, at.Line, e.Message)
		}
	}
	return err
}
