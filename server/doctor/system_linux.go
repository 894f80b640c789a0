package doctor

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// A descriptor is a file that one of the user's processes has open.
type descriptor struct{ pid, fd string }

// descriptors yields those that lead to target.
func (d Doctor) descriptors(target string) iter.Seq[descriptor] {
	return func(yield func(descriptor) bool) {
		for _, process := range filesIn(d.Proc) {
			if info, err := os.Lstat(process); err != nil || !info.IsDir() || foreign(info) {
				continue
			}
			for _, fd := range filesIn(filepath.Join(process, "fd")) {
				if link, _ := os.Readlink(fd); link == target && !yield(descriptor{filepath.Base(process), filepath.Base(fd)}) {
					return
				}
			}
		}
	}
}

// details returns what the kernel tells of a descriptor, which is nothing once it is closed.
func (d Doctor) details(of descriptor) []byte {
	info, _ := os.ReadFile(filepath.Join(d.Proc, of.pid, "fdinfo", of.fd))
	return info
}

// endHolder returns the command that ends whoever has a lock on a file. One that is
// suspended must be woken to hear it.
func (d Doctor) endHolder(file string) string {
	target, _ := registry.Canonical(file) // without one, none is found
	for open := range d.descriptors(target) {
		if bytes.Contains(d.details(open), []byte("WRITE")) {
			return fmt.Sprintf("kill -CONT %s && kill %[1]s", open.pid)
		}
	}
	return command("fuser", "-k", "-TERM", file)
}

// watches compares inotify's limits, which all of a user's programs share, with what the
// others use and what the channel's roots need: an instance each, and a watch for each folder.
func (d Doctor) watches(ctx context.Context) (findings []Finding) {
	owner, _ := d.Registry.Holder(d.Runtime)
	var instances, watches int
	for open := range d.descriptors("anon_inode:inotify") {
		if open.pid != strconv.FormatInt(owner.PID, 10) {
			instances, watches = instances+1, watches+bytes.Count(d.details(open), []byte("inotify wd:"))
		}
	}
	const ownInstances = 2 // for the registry and the declared roots
	roots, folders := d.watchesNeeded(ctx)
	var room []string
	for _, limit := range []struct {
		what         string
		used, needed int
	}{{"watches", watches, folders + ownInstances}, {"instances", instances, roots + ownInstances}} {
		text, _ := os.ReadFile(filepath.Join(d.Proc, "sys/fs/inotify/max_user_"+limit.what))
		most, err := strconv.Atoi(strings.TrimSpace(string(text)))
		switch total := limit.used + limit.needed; {
		case err != nil:
			room = append(room, "the limit on "+limit.what+" cannot be read")
		case total > most:
			raise := command("sudo", "sysctl", "-w", fmt.Sprintf("fs.inotify.max_user_%s=%d", limit.what, 4*total))
			findings = append(findings, problem(d.thenRestart(raise), "roost needs %d inotify %s and other programs use %d, but the limit is %d, so each call has to compare every file",
				limit.needed, limit.what, limit.used, most))
		default:
			room = append(room, fmt.Sprintf("%d of %d %s", total, most, limit.what))
		}
	}
	return orElse(findings, "with roost's, inotify has %s", strings.Join(room, " and "))
}

// watchesNeeded counts the checkouts that the owner would watch, and their folders as git knows them.
func (d Doctor) watchesNeeded(ctx context.Context) (roots, folders int) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	seen := map[string]bool{}
	for _, root := range append(d.Runtime.Roots().Resolved(), registry.Around(d.Workspace, d.Home).Root) {
		if seen[root] || registry.TooBroad(root, d.Home) {
			continue
		}
		seen[root], roots = true, roots+1
		loc := registry.Around(root, d.Home)
		if loc.GitDir == "" {
			continue
		}
		listed, _ := git.Run(ctx, loc, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard") // then only the root counts
		for file := range strings.SplitSeq(listed, "\x00") {
			for dir := path.Dir(path.Join(root, file)); registry.Within(dir, root) && !seen[dir]; dir = path.Dir(dir) {
				seen[dir] = true
			}
		}
	}
	return roots, len(seen)
}
