package history

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/git"
)

const (
	// mostOrigins bounds the files of one commit that a definition may have come from.
	mostOrigins = 100
	// versionsAtOnce is how many commits' versions of a file one run of git reads.
	versionsAtOnce = 32
)

// A version is a definition, or a whole file, as one commit had it. It is zero where the
// commit had none.
type version struct {
	path, qualified string
	kind            lang.Kind
	code            string
}

func (v version) id() string {
	if v.qualified == "" {
		return v.path
	}
	return lang.ID(v.path, v.qualified)
}

// name leaves out the number of an overload, which changes when another is added before it.
func (v version) name() string {
	name, _, _ := strings.Cut(v.qualified, "~")
	return name
}

// A tracker follows one definition back through the commits.
type tracker struct {
	snapshot  *graph.Snapshot
	repo      git.History
	wholeFile bool
	// parsed has the definitions in each blob that has been read, and nil for one that a
	// partial clone lacks.
	parsed map[string][]version
	result protocol.CommitLog
}

// OfSymbol returns up to limit commits that changed a definition or a file, newest first. It
// compares the definition's own code before and after each commit to its file. Where the
// definition appears, it goes on from the one most like it that the same commit removed, and
// so follows renames and moves.
func OfSymbol(ctx context.Context, view *graph.View, s *graph.Snapshot, symbol graph.Symbol, limit int) (protocol.CommitLog, error) {
	repo, tip, err := headOf(ctx, view)
	t := &tracker{snapshot: s, repo: repo, wholeFile: symbol.Def == nil, parsed: map[string][]version{}}
	if t.result.Commits = []protocol.Commit{}; tip == "" {
		return t.result, err
	}
	current, err := t.committed(ctx, tip, symbol)
	for err == nil && current.path != "" {
		tip, current, err = t.follow(ctx, tip, current, limit)
	}
	if err != nil {
		return t.result, err
	}
	return firstOf(ctx, repo, t.result, limit)
}

// committed returns what a symbol of the working tree is at HEAD, where it may have another
// name, or be in a file that has since been deleted.
func (t *tracker) committed(ctx context.Context, head string, symbol graph.Symbol) (version, error) {
	text, err := t.snapshot.Text(symbol.File)
	if err != nil {
		return version{}, err
	}
	own := symbol.File.Path
	now, err := t.versions(own, string(text))
	if err != nil {
		return version{}, err
	}
	blobs, err := t.repo.Blobs(ctx, head)
	if err != nil {
		return version{}, err
	}
	const working = "working tree"
	t.parsed[working] = now
	var edits []git.Edit
	for _, blob := range blobs {
		if blob.Path == own {
			edits = append(edits, git.Edit{From: own, Path: own, Old: blob.ID, New: working})
		} else if t.snapshot.File(blob.Path) == nil {
			edits = append(edits, git.Edit{From: blob.Path, Path: blob.Path, Old: blob.ID})
		}
	}
	at := slices.IndexFunc(now, func(v version) bool { return v.id() == symbol.ID() })
	if at < 0 {
		return version{}, nil
	}
	current := now[at]
	if i := slices.IndexFunc(edits, func(e git.Edit) bool { return e.Path == own }); i >= 0 {
		if err := t.read(ctx, edits[i:i+1]); err != nil {
			return version{}, err
		}
		if before := t.before(current, edits[i]); before.path != "" {
			return before, nil
		}
	}
	return t.origin(ctx, current, edits)
}

// follow records the commits up to tip that changed a definition while it had its name and
// its file. If it had others before, follow returns that version and where to go on from.
func (t *tracker) follow(ctx context.Context, tip string, current version, limit int) (string, version, error) {
	commits, err := t.repo.Touching(ctx, tip, current.path)
	if err != nil {
		return "", version{}, err
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return len(c.Edits) != 1 })
	for i, c := range commits {
		if len(t.result.Commits) > limit {
			break
		}
		if i%versionsAtOnce == 0 {
			var edits []git.Edit
			for _, next := range commits[i:min(i+versionsAtOnce, len(commits))] {
				edits = append(edits, next.Edits...)
			}
			if err := t.read(ctx, edits); err != nil {
				return "", version{}, err
			}
		}
		edit := c.Edits[0]
		if edit.Old != "" && t.parsed[edit.Old] == nil || edit.New != "" && t.parsed[edit.New] == nil {
			t.result.Partial = true
			continue
		}
		after := t.closest(current, t.parsed[edit.New], 0, true)
		if after.path == "" {
			continue // a commit of a branch that did not have it yet
		}
		row := rowOf(c)
		if current = t.before(after, edit); current.path != "" {
			if current.code != after.code {
				t.result.Commits = append(t.result.Commits, row)
			}
			continue
		}
		whole, err := t.repo.Commits(ctx, []string{c.Hash})
		if err == nil && len(whole) > 0 {
			current, err = t.origin(ctx, after, whole[0].Edits)
		}
		row.Was = current.id()
		t.result.Commits = append(t.result.Commits, row)
		return c.Hash + "^", current, err
	}
	return "", version{}, nil
}

// before returns what a definition was under the same name before an edit of its file.
func (t *tracker) before(v version, edit git.Edit) version {
	// An overload that the edit left alone is not the past of another.
	old := slices.DeleteFunc(slices.Clone(t.parsed[edit.Old]), func(o version) bool {
		return o.name() != v.name() || o.code != v.code && slices.ContainsFunc(t.parsed[edit.New], func(n version) bool { return n.code == o.code })
	})
	return t.closest(v, old, 0, true)
}

// origin returns the definition that some edits removed and that v most likely continues.
func (t *tracker) origin(ctx context.Context, v version, edits []git.Edit) (version, error) {
	nearness := func(e git.Edit) int {
		return slices.Index([]bool{e.Path == v.path, path.Base(e.From) == path.Base(v.path), e.New == "", true}, true)
	}
	edits = slices.DeleteFunc(slices.Clone(edits), func(e git.Edit) bool {
		if e.Old == e.New { // renamed and nothing else
			return e.Path != v.path
		}
		return e.Old == "" || t.wholeFile && e.New != "" || t.snapshot.IsSource(e.From) != t.snapshot.IsSource(v.path)
	})
	if i := slices.IndexFunc(edits, func(e git.Edit) bool { return e.Old == e.New }); i >= 0 {
		v.path = edits[i].From
		return v, nil
	}
	slices.SortStableFunc(edits, func(a, b git.Edit) int { return nearness(a) - nearness(b) })
	edits = edits[:min(len(edits), mostOrigins)]
	if err := t.read(ctx, edits); err != nil {
		return version{}, err
	}
	var removed []version
	for _, e := range edits {
		kept := map[string]bool{}
		for _, n := range t.parsed[e.New] {
			kept[n.qualified] = true
		}
		for _, o := range t.parsed[e.Old] {
			if o.path = e.From; !kept[o.qualified] && (o.kind == v.kind || o.kind.Callable() && v.kind.Callable()) {
				removed = append(removed, o)
			}
		}
	}
	const alike, alikeIfNamesake = 0.7, 0.3
	return cmp.Or(t.closest(v, removed, alikeIfNamesake, true), t.closest(v, removed, alike, false)), nil
}

// closest returns the candidate whose code is most like v's, if it has at least that
// similarity. With namesake it must also have v's name.
func (t *tracker) closest(v version, candidates []version, least float64, namesake bool) (best version) {
	var tokens []string
	for _, c := range candidates {
		if namesake && (c.name() != v.name() || t.wholeFile && path.Base(c.path) != path.Base(v.path)) {
			continue
		}
		if c.code == v.code {
			return c
		}
		if tokens == nil {
			tokens = t.snapshot.Tokens(v.path, v.code)
		}
		if score := similarity(tokens, t.snapshot.Tokens(c.path, c.code)); score > least || score == least && best.path == "" {
			best, least = c, score
		}
	}
	return best
}

// similarity is the share of pairs of neighbouring tokens that two pieces of code have in
// common. Single tokens would make any two short functions alike.
func similarity(a, b []string) float64 {
	pairs, shared := map[[2]string]int{}, 0
	for i := 1; i < len(a); i++ {
		pairs[[2]string{a[i-1], a[i]}]++
	}
	for i := 1; i < len(b); i++ {
		if pair := [2]string{b[i-1], b[i]}; pairs[pair] > 0 {
			pairs[pair]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)-2))
}

// read parses the blobs of some edits that are not parsed yet.
func (t *tracker) read(ctx context.Context, edits []git.Edit) error {
	paths := map[string]string{}
	var ids []string
	for _, e := range edits {
		for id, file := range map[string]string{e.Old: e.From, e.New: e.Path} {
			if known := t.parsed[id]; id != "" && paths[id] == "" && (known == nil || len(known) > 0 && known[0].path != file) {
				paths[id], ids = file, append(ids, id)
			}
		}
	}
	contents, err := t.repo.Read(ctx, ids)
	for id, content := range contents {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			t.parsed[id], err = t.versions(paths[id], content)
		}
	}
	return err
}

// versions returns the definitions in one content of a file, or that content whole.
func (t *tracker) versions(file, content string) ([]version, error) {
	content = strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")
	if t.wholeFile {
		return []version{{path: file, code: content}}, nil
	}
	all := []version{}
	if !t.snapshot.IsSource(file) {
		return all, nil
	}
	facts, err := t.snapshot.FactsOf(file, []byte(content))
	if err != nil || facts == nil {
		return all, err
	}
	for _, def := range facts.Defs {
		all = append(all, version{file, def.Qualified, def.Kind, content[def.Start:def.End]})
	}
	return all, nil
}
