package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// historyTimeout bounds each command that reads history.
const historyTimeout = 30 * time.Second

// A History is the commits of one checkout. Only [History.Now], and the [State] that it returns,
// read the working tree. They turn filters off, so no filter or diff driver can run.
type History struct {
	registry.Location
	// Dir is the checkout's Root or a folder in it. Paths are relative to it.
	Dir string
	// objects is the folder of a [Quarantine], if it is seen through one.
	objects string
}

func (h History) run(ctx context.Context, args ...string) (string, error) {
	return h.runWith(ctx, "", nil, args...)
}

// runWithInput is [History.run] for a command that reads one item a line.
func (h History) runWithInput(ctx context.Context, lines []string, args ...string) (string, error) {
	return h.runWith(ctx, strings.Join(lines, "\n")+"\n", nil, args...)
}

// runWith gives a command an input, and more variables.
func (h History) runWith(ctx context.Context, input string, env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	cmd := command(ctx, h.Location, h.Dir, args...)
	if cmd.Env = append(cmd.Env, env...); h.objects != "" {
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+h.objects)
	}
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	return output(ctx, cmd, args)
}

// atRoot returns the history with paths that are relative to the whole checkout.
func (h History) atRoot() History {
	h.Dir = h.Root
	return h
}

// query returns the words of git's output, or none if git exits with 1 to say that it found nothing.
func (h History) query(ctx context.Context, args ...string) ([]string, error) {
	out, err := h.run(ctx, args...)
	if SaidNo(err) {
		return nil, nil
	}
	return strings.Fields(out), err
}

// A Base is the commit that a checkout is compared with.
type Base struct {
	// Commit is empty for a checkout that has none.
	Commit string
	// Reason says how it was chosen.
	Reason string
	// Heads are the checkout's own commits: HEAD, and those of an unfinished merge.
	Heads []string
	// Main is the main branch, if the checkout shares history with it. It is known only to [History.Fork].
	Main Mainline
}

// Fork returns where the checkout left the main branch, or else the nearest thing. Commits that
// were squashed or cherry-picked onto that branch count as merged. For a worktree that roost made from
// another local branch, that one stands for the main branch while it exists.
func (h History) Fork(ctx context.Context) (Base, error) {
	base, err := h.heads(ctx)
	if err != nil || base.Heads == nil {
		return base, err
	}
	name, tips, err := h.mainBranch(ctx)
	if err != nil {
		return base, err
	}
	own := tips
	if from := h.launchedFrom(); from != "" && from != name {
		tip, err := h.commit(ctx, localRefs+from)
		if err != nil {
			return base, err
		} else if len(tip) == 1 {
			name, own = from, []Tip{{from, tip[0]}}
			tips = slices.Concat(own, tips)
		}
	}
	fork, err := h.MergeBase(ctx, commitsOf(tips), base.Heads)
	switch {
	case tips == nil:
		base.Reason = "HEAD, as there is no main branch"
	case fork == "":
		base.Reason = "HEAD, as it shares no history with " + name + " here, which may be a shallow clone"
	default:
		base.Commit, base.Reason = fork, "where it left "+name
		base.Main, err = h.mainline(ctx, name, own)
	}
	if tip := base.Main.Latest; err == nil && tip.Commit != "" && tip.Commit != fork && len(base.Heads) == 1 && base.Heads[0] != fork {
		// If this cannot be told, as with an old git, the work counts as unmerged.
		if copied, _ := h.CopyOf(ctx, base.Heads[0], fork, tip.Commit); copied != "" {
			base.Commit, base.Reason = base.Heads[0], "HEAD, whose work is on "+tip.Name
		}
		err = ctx.Err()
	}
	return base.noteMerge(), err
}

// Named returns where the checkout left a revision that a caller named.
func (h History) Named(ctx context.Context, revision string) (Base, error) {
	tip, err := h.Resolve(ctx, "base", revision)
	if err != nil {
		return Base{}, err
	}
	base, err := h.heads(ctx)
	if err != nil {
		return base, err
	}
	base.Reason = "where it left " + revision
	if base.Commit, err = h.MergeBase(ctx, []string{tip}, base.Heads); base.Commit == "" || base.Commit == tip {
		base.Commit, base.Reason = tip, revision
	}
	return base.noteMerge(), err
}

// Resolve returns the commit of a revision that a caller gave as an argument.
func (h History) Resolve(ctx context.Context, argument, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") || strings.ContainsRune(revision, 0) {
		return "", protocol.Refuse(protocol.BadArgument, "%s %.100q is not a revision; give a branch, a tag or a commit", argument, revision)
	}
	ids, err := h.commit(ctx, revision)
	// git exits with 128, not 1, for some names that it cannot resolve.
	if _, ran := errors.AsType[*exec.ExitError](err); ran || err == nil && len(ids) != 1 {
		return "", protocol.Refuse(protocol.NotFound, "%s %.100q names no commit here; give a branch, a tag or a commit, fetched first if the clone is shallow", argument, revision)
	}
	return strings.Join(ids, ""), err
}

func (b Base) noteMerge() Base {
	if len(b.Heads) > 1 {
		b.Reason += "; a merge is unfinished"
	}
	return b
}

func (h History) commit(ctx context.Context, revision string) ([]string, error) {
	ids, err := h.query(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return slices.DeleteFunc(ids, func(id string) bool { return !isObjectID(id) }), err // as "^main" gives
}

func isObjectID(word string) bool {
	return len(word) >= 40 && strings.Trim(word, "0123456789abcdef") == ""
}

// heads returns the base that is HEAD itself.
func (h History) heads(ctx context.Context) (Base, error) {
	head, err := h.commit(ctx, "HEAD")
	if len(head) == 0 {
		return Base{Reason: "there is no commit yet"}, err
	}
	merging := slices.DeleteFunc(strings.Fields(registry.GitFile(filepath.Join(h.GitDir, "MERGE_HEAD"))), func(id string) bool { return !isObjectID(id) })
	return Base{Commit: head[0], Heads: append(head, merging...)}, nil
}

// Unmerged returns the latest few of a checkout's commits since its base, each before its parents.
func (h History) Unmerged(ctx context.Context, base Base) ([]string, error) {
	return h.query(ctx, append(append([]string{"rev-list", "--topo-order", "--max-count=200", "^" + base.Commit}, base.Heads...), "--")...)
}

// MergeBase returns the latest commit that one of tips shares with heads, or "".
func (h History) MergeBase(ctx context.Context, tips, heads []string) (string, error) {
	var found []string
	for _, tip := range tips {
		if slices.Contains(heads, tip) {
			found = append(found, tip)
			continue
		}
		if len(heads) == 0 {
			break
		}
		shared, err := h.query(ctx, append([]string{"merge-base", tip}, heads...)...)
		if err != nil {
			return "", err
		}
		found = append(found, shared...)
	}
	var err error
	if found = slices.Compact(found); len(found) > 1 {
		found, err = h.query(ctx, append([]string{"merge-base", "--independent"}, found...)...)
	}
	if len(found) == 0 {
		return "", err
	}
	return found[0], nil
}
