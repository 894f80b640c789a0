package gitcopy

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	branchPrefix = "refs/heads/"
	// symbolic starts a HEAD that is on a branch.
	symbolic = "ref: "
)

// syncRefs applies the refs and the HEAD that changed inside, and then replaces them there
// with the repository's.
func (c *Copy) syncRefs(ctx context.Context, inside *os.Root) (notices []string, err error) {
	refs, loose := readRefs(inside)
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if refs[name] != c.Refs[name] {
			notice, err := c.apply(ctx, name, refs[name])
			if err != nil {
				return notices, err
			} else if notice != "" {
				notices = append(notices, notice)
			}
			c.Refs[name] = refs[name]
		}
	}
	text, _ := readRegular(inside.OpenFile, c.own("HEAD")) // if it is gone, the checkout's holds
	if head := strings.TrimSpace(string(text)); c.Head != "" && head != c.Head {
		if err := c.applyHead(ctx, head, refs); err != nil {
			return notices, err
		}
		c.Head = head
	}
	return notices, c.exportRefs(ctx, inside, loose)
}

// apply gives the repository a ref that moved inside. If it is not the run's to move, or has
// moved outside too, its commits are kept on another branch.
func (c *Copy) apply(ctx context.Context, name, id string) (notice string, err error) {
	if strings.HasPrefix(name, "refs/remotes/") {
		return "", nil // it can be fetched again
	}
	if _, err := c.git(ctx, "cat-file", "-e", id); err != nil {
		return fmt.Sprintf("%s is left as it was, since its commit in the container is missing or damaged", name), ctx.Err()
	}
	before, existed := c.Refs[name]
	made := !existed && (strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, "refs/tags/"))
	if (c.Own[name] || made) && !c.heldElsewhere(ctx, name) {
		if _, err := c.git(ctx, "update-ref", "--no-deref", "-m", "roost: from a container", name, id, before); err == nil {
			c.Own[name] = true
			return "", nil
		}
	}
	kept := c.KeptPrefix + id[:12]
	_, err = c.git(ctx, "update-ref", "--no-deref", branchPrefix+kept, id+"^{commit}")
	return fmt.Sprintf("%s is not this run's alone, and is left as it was; what the container made of it is the branch %s", name, kept), err
}

// applyHead moves the checkout's HEAD. On a branch that another worktree has, it is detached.
func (c *Copy) applyHead(ctx context.Context, head string, refs map[string]string) (err error) {
	branch, attached := strings.CutPrefix(head, symbolic)
	if attached {
		head = refs[branch]
	}
	if attached && strings.HasPrefix(branch, branchPrefix) && !c.heldElsewhere(ctx, branch) {
		_, err = c.git(ctx, "symbolic-ref", "HEAD", branch)
	} else if isID(head) {
		_, err = c.git(ctx, "update-ref", "--no-deref", "HEAD", head)
	}
	return err
}

// heldElsewhere reports whether another worktree is on a branch. In doubt, one is.
func (c *Copy) heldElsewhere(ctx context.Context, branch string) bool {
	list, err := c.git(ctx, "worktree", "list", "--porcelain")
	return err != nil || slices.ContainsFunc(strings.Split(list, "\n\n"), func(entry string) bool {
		lines := strings.Split(entry, "\n")
		return lines[0] != "worktree "+c.Checkout.Root && slices.Contains(lines, "branch "+branch)
	})
}

// exportRefs leaves the copy with the repository's refs, all packed, and the checkout's HEAD.
func (c *Copy) exportRefs(ctx context.Context, inside *os.Root, loose []string) error {
	packed, err := c.git(ctx, "for-each-ref", "--format=%(objectname) %(refname)")
	if err != nil {
		return err
	}
	head, err := c.git(ctx, "symbolic-ref", "HEAD")
	if err == nil {
		if c.Head != symbolic+head { // the run starts there, or the user switched
			c.Own[head] = true
		}
		head = symbolic + head
	} else if head, err = c.git(ctx, "rev-parse", "--verify", "HEAD"); err != nil {
		return err
	}
	if packed != "" {
		packed += "\n"
	}
	if err := replace(inside, "packed-refs", []byte(packed)); err != nil {
		return err
	}
	for _, name := range loose {
		if name != stash {
			_ = inside.Remove(name) // one that stays is only applied again
		}
	}
	c.Refs, _ = readRefs(inside)
	c.Head = head
	return replace(inside, c.own("HEAD"), []byte(head+"\n"))
}

// stash stays in the copy, so that a later turn can pop it.
const stash = "refs/stash"

// readRefs returns the copy's refs that are not symbolic, and the names of those that have a file.
func readRefs(inside *os.Root) (refs map[string]string, loose []string) {
	refs = map[string]string{}
	packed, _ := readRegular(inside.OpenFile, "packed-refs") // what cannot be read counts as deleted
	for line := range strings.Lines(string(packed)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); isID(id) && strings.HasPrefix(name, "refs/") {
			refs[name] = id
		}
	}
	_ = fs.WalkDir(inside.FS(), "refs", func(name string, _ fs.DirEntry, _ error) error {
		if name == "refs/bisect" || name == "refs/rewritten" {
			return fs.SkipDir // these belong to a command that is under way
		}
		text, _ := readRegular(inside.OpenFile, name)
		if id := strings.TrimSpace(string(text)); isID(id) && !strings.HasSuffix(name, ".lock") {
			refs[name], loose = id, append(loose, name)
		}
		return nil
	})
	return refs, loose
}

func isID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
