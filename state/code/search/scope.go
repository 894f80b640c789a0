package search

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

const (
	// mostSpellings bounds the globs that a query's paths stand for once their braces are
	// expanded, since each is tried on every file.
	mostSpellings = 1024
	// nearPaths is how many paths a refusal offers.
	nearPaths = 5
)

// Tests says whether code in tests is wanted. The zero value is [IncludeTests].
type Tests string

// The choices.
const (
	IncludeTests Tests = "include"
	ExcludeTests Tests = "exclude"
	OnlyTests    Tests = "only"
)

// Keeps reports whether the code at an offset of a file is wanted.
func (t Tests) Keeps(f *graph.File, at int) bool {
	return t != ExcludeTests && t != OnlyTests || inTest(f, at) == (t == OnlyTests)
}

// keepsSome reports whether any of a file may be wanted.
func (t Tests) keepsSome(f *graph.File) bool {
	return t.Keeps(f, 0) || t == OnlyTests && hasInlineTests(f)
}

// hasInlineTests holds for Rust, whose unit tests are in a module of the file that they test.
func hasInlineTests(f *graph.File) bool { return strings.HasSuffix(f.Path, ".rs") }

func inTest(f *graph.File, at int) bool {
	if at > 0 && hasInlineTests(f) {
		if def := f.Around(at).Def; def != nil && slices.Contains([]string{"tests", "test"}, strings.Split(def.Qualified, ".")[0]) {
			return true
		}
	}
	return f.IsTest()
}

// A scope is the part of a checkout that is searched. The zero scope is all of it.
type scope struct {
	include, exclude []glob
	tests            Tests
	// shown has the offsets of each file that are in the answer already.
	shown map[*graph.File][][2]int
}

// newScope refuses a path that selects no file, which would otherwise look like a search
// that found nothing.
func newScope(s *graph.Snapshot, q Query) (scope, error) {
	in, globs := scope{tests: q.Tests}, 0.0
	for _, given := range q.Paths {
		name, excludes := strings.CutPrefix(given, "!")
		if name == "" || s.File(given) != nil || s.HasFolder(given) {
			name, excludes = given, false
		}
		rel, err := s.Relative(name)
		if err != nil {
			return in, err
		}
		if globs += spellings(rel); globs > mostSpellings {
			return in, protocol.Refuse(protocol.TooLarge, "the braces in path stand for over %d globs; use fewer", mostSpellings)
		}
		g, selects := readGlob(s, rel, excludes)
		switch {
		case !selects && !doublestar.ValidatePattern(rel):
			return in, protocol.Refuse(protocol.BadArgument, "path %.200q is not a valid glob: a bracket or brace is not closed", given)
		case excludes:
			in.exclude = append(in.exclude, g)
		case !selects:
			return in, selectsNothing(s, given, rel)
		default:
			in.include = append(in.include, g)
		}
	}
	if in.exclude != nil && !slices.ContainsFunc(s.Files(), in.hasPath) {
		return in, protocol.Refuse(protocol.NotFound, "path %.200q excludes every file that it selects", strings.Join(q.Paths, " "))
	}
	return in, nil
}

// selectsNothing offers the files and folders that have the last plain name in a path.
func selectsNothing(s *graph.Snapshot, given, rel string) error {
	var name string
	for part := range strings.SplitSeq(rel, "/") {
		if !strings.ContainsAny(part, "*?{") {
			name = part
		}
	}
	refusal := protocol.Refuse(protocol.NotFound, "path %.200q selects no file of the project", given)
	for _, f := range s.Files() {
		for dir := f.Path; dir != "." && len(refusal.Candidates) < nearPaths; dir = path.Dir(dir) {
			if strings.EqualFold(path.Base(dir), name) && !slices.Contains(refusal.Candidates, dir) {
				refusal.Candidates = append(refusal.Candidates, dir)
			}
		}
	}
	if refusal.Candidates != nil {
		refusal.Message += "; it has " + strings.Join(refusal.Candidates, ", ")
	}
	return refusal
}

// spellings is at least the number of globs without braces that a glob stands for.
func spellings(glob string) float64 {
	product, open := 1.0, []float64{}
	for _, c := range glob {
		switch last := len(open) - 1; {
		case c == '{':
			open = append(open, 1)
		case c == ',' && last >= 0:
			open[last]++
		case c == '}' && last >= 0:
			product, open = product*open[last], open[:last]
		}
	}
	return product
}

func (in scope) hasPath(f *graph.File) bool {
	matches := func(g glob) bool { return g.matches(f.Path) }
	return (in.include == nil || slices.ContainsFunc(in.include, matches)) && !slices.ContainsFunc(in.exclude, matches)
}

// has reports whether any of a file is in scope.
func (in scope) has(f *graph.File) bool { return in.hasPath(f) && in.tests.keepsSome(f) }

// hasAt reports whether an offset is in scope, in a file that is.
func (in scope) hasAt(f *graph.File, at int) bool {
	return (!hasInlineTests(f) || in.tests.Keeps(f, at)) && !slices.ContainsFunc(in.shown[f], func(span [2]int) bool { return span[0] <= at && at <= span[1] })
}

// A glob selects files by their own path, or by that of a folder above them.
type glob struct {
	// literal is the path as it was given, and pattern is empty if that has no wildcard.
	literal, pattern string
	// anyDepth also tries the pattern on the name of each folder, as .gitignore would.
	anyDepth bool
}

// readGlob also reports whether the glob selects any file. Web frameworks name folders like
// [id], so brackets stand for themselves if that selects some.
func readGlob(s *graph.Snapshot, rel string, excludes bool) (g glob, selects bool) {
	g = glob{literal: rel, anyDepth: excludes}
	if isPlain := s.HasFolder(rel) || s.File(rel) != nil; isPlain && strings.Contains(rel, "/") || rel == "." {
		return g, true
	}
	for _, g.pattern = range slices.Compact([]string{strings.NewReplacer("[", `\[`, "]", `\]`).Replace(rel), rel}) {
		if doublestar.ValidatePattern(g.pattern) && slices.ContainsFunc(s.Files(), func(f *graph.File) bool { return g.matches(f.Path) }) {
			return g, true
		}
	}
	return glob{literal: rel}, false
}

// matches tries a pattern without a slash on the file's name, so that "*.go" means every folder.
func (g glob) matches(file string) bool {
	if rest, ok := strings.CutPrefix(file, g.literal); ok && (rest == "" || rest[0] == '/') || g.literal == "." {
		return true
	}
	if g.pattern == "" {
		return false
	}
	byName := !strings.Contains(g.pattern, "/")
	for dir := file; ; dir = dir[:strings.LastIndexByte(dir, '/')] {
		name := dir
		if byName && (g.anyDepth || dir == file) {
			name = dir[strings.LastIndexByte(dir, '/')+1:]
		}
		if matched := doublestar.MatchUnvalidated(g.pattern, name); matched || !strings.Contains(dir, "/") || strings.HasSuffix(g.pattern, "/*") {
			return matched
		}
	}
}
