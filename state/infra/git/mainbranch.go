package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

const (
	localRefs  = "refs/heads/"
	remoteRefs = "refs/remotes/"
)

// usualMainNames are what a main branch is called where no remote's HEAD says, likeliest first.
var usualMainNames = []string{"main", "master", "trunk"}

// A Tip is a branch, by its short name, and its commit.
type Tip struct{ Name, Commit string }

// A Mainline is a project's main branch.
type Mainline struct {
	Name string
	// Latest is the local branch, unless a remote's has all of that and more.
	Latest Tip
}

// A branch is a local or a remote-tracking branch.
type branch struct {
	commit string
	// target is the full name of the ref that it points to, if it is symbolic.
	target string
	// upstream is the full name of the ref that it tracks, if any.
	upstream string
}

// branches are all of a repository's, by their full names. git is asked for them, since
// they may be in files, in packed-refs or in a reftable.
type branches map[string]branch

func (h History) branches(ctx context.Context) (branches, error) {
	out, err := h.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)", localRefs, remoteRefs)
	all := branches{}
	for line := range strings.Lines(out) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(f) == 4 {
			all[f[0]] = branch{commit: f[1], target: f[2], upstream: f[3]}
		}
	}
	return all, err
}

// splitRemote returns the remote and the branch of a remote-tracking ref, or "" for both.
func splitRemote(ref string) (remote, name string) {
	if rest, ok := strings.CutPrefix(ref, remoteRefs); ok {
		remote, name, _ = strings.Cut(rest, "/")
	}
	return remote, name
}

// mainAt returns the name of a remote's main branch, or "".
func (b branches) mainAt(remote string) string {
	prefix := remoteRefs + remote + "/"
	if name, ok := strings.CutPrefix(b[prefix+"HEAD"].target, prefix); ok {
		return name
	}
	if i := slices.IndexFunc(usualMainNames, func(name string) bool { return b[prefix+name].commit != "" }); i >= 0 {
		return usualMainNames[i]
	}
	return ""
}

// sharedRemotes returns the remotes whose main branch is the project's: origin, upstream, and any
// whose main branch a local branch tracks. Others count only if there is none of those, since
// unmerged work is often pushed to the main branch of a remote that deploys it.
func (b branches) sharedRemotes() []string {
	all, tracked := map[string]bool{}, map[string]bool{}
	for ref, each := range b {
		if remote, _ := splitRemote(ref); remote != "" {
			all[remote] = true
		}
		if remote, name := splitRemote(each.upstream); remote != "" && name == b.mainAt(remote) {
			tracked[remote] = true
		}
	}
	chosen := slices.Concat([]string{"origin", "upstream"}, slices.Sorted(maps.Keys(tracked)))
	if chosen = slices.DeleteFunc(chosen, func(remote string) bool { return !all[remote] }); len(chosen) > 0 {
		return chosen
	}
	return slices.Sorted(maps.Keys(all))
}

// mainBranch returns the main branch's name, and its commits here and at each shared remote.
// A fork and its upstream may call it differently.
func (h History) mainBranch(ctx context.Context) (name string, tips []Tip, err error) {
	all, err := h.branches(ctx)
	if err != nil {
		return "", nil, err
	}
	var names, refs []string // names by likelihood
	remotes := all.sharedRemotes()
	for _, remote := range remotes {
		if all[remoteRefs+remote+"/HEAD"].target != "" {
			names = append(names, all.mainAt(remote))
		}
		refs = append(refs, remoteRefs+remote+"/"+all.mainAt(remote))
	}
	for _, usual := range usualMainNames {
		if all[localRefs+usual].commit != "" || slices.ContainsFunc(remotes, func(remote string) bool { return all.mainAt(remote) == usual }) {
			names = append(names, usual)
		}
	}
	if name = cmp.Or(names...); name == "" {
		h.GitDir = h.CommonDir // so it is the branch of the main checkout
		if name, err = h.Branch(ctx); err != nil {
			return "", nil, err
		}
	}
	for _, remote := range remotes {
		refs = append(refs, remoteRefs+remote+"/"+name)
	}
	for _, ref := range append([]string{localRefs + name}, refs...) {
		if tip := all[ref].commit; tip != "" && !slices.Contains(commitsOf(tips), tip) {
			tips = append(tips, Tip{strings.TrimPrefix(strings.TrimPrefix(ref, localRefs), remoteRefs), tip})
		}
	}
	return name, tips, nil
}

func commitsOf(tips []Tip) (commits []string) {
	for _, tip := range tips {
		commits = append(commits, tip.Commit)
	}
	return commits
}

// mainline picks the latest of the tips that [History.mainBranch] returned.
func (h History) mainline(ctx context.Context, name string, tips []Tip) (Mainline, error) {
	if len(tips) == 1 {
		return Mainline{name, tips[0]}, nil
	}
	latest, err := h.query(ctx, append([]string{"merge-base", "--independent"}, commitsOf(tips)...)...)
	return Mainline{name, tips[max(0, slices.IndexFunc(tips, func(tip Tip) bool { return slices.Contains(latest, tip.Commit) }))]}, err
}
