package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// regexTarget matches "path:/regex/", which is written as an address of sed. Ranges may come before
// the regular expression, each followed by a comma. A URL's two slashes do not match.
var regexTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(.+?):((?:[\d-]+, ?)*)/([^/].*)/$`) })

// splitRegex returns the parts of a target with a regular expression. rest is the target of its ranges, if it has any.
func splitRegex(target string) (path, regex, rest string) {
	if !strings.HasSuffix(target, "/") {
		return "", "", target
	}
	m := regexTarget().FindStringSubmatch(target)
	switch {
	case m == nil:
		return "", "", target
	case m[2] != "":
		rest = m[1] + ":" + strings.TrimRight(m[2], ", ")
	}
	return m[1], m[3], rest
}

// splitLines reads "path:from-to", with any more ranges after commas, and "path:from", whose span
// has no last line.
func splitLines(target string) (path string, spans []excerpt.Span) {
	i := strings.LastIndexByte(target, ':')
	parts := strings.Split(target[i+1:], ",")
	for _, part := range parts {
		start, end, isRange := strings.Cut(strings.TrimSpace(part), "-")
		from, err := strconv.Atoi(start)
		to, toErr := strconv.Atoi(end)
		if i <= 0 || err != nil || isRange && toErr != nil {
			return target, nil
		}
		if !isRange && len(parts) > 1 {
			to = from
		}
		spans = append(spans, excerpt.Span{First: from, Last: to})
	}
	return target[:i], spans
}

// withFolders returns the path of the only file that ends with a name, as web/Cart.vue does with
// Cart.vue. Any other name it returns as it is.
func withFolders(s *graph.Snapshot, name string) string {
	if s.File(name) != nil || !strings.Contains(name, ".") || s.Exists(name) {
		return name
	}
	found, end := name, "/"+name
	for _, f := range s.Files() {
		if !strings.HasSuffix(f.Path, end) {
			continue
		} else if found != name {
			return name
		}
		found = f.Path
	}
	return found
}

// findLoosely is [graph.Snapshot.Find], but a file may lack its folders, and in path#name a member its
// owner, where only one fits. A tool that changes or stores something must not guess so; one that
// shows what it found may.
func findLoosely(s *graph.Snapshot, target string) (graph.Symbol, error) {
	symbol, err := s.Find(target)
	if !isNotFound(err) {
		return symbol, err
	}
	path, _ := splitLines(target)
	path, name, _ := strings.Cut(path, "#")
	f := s.File(withFolders(s, path))
	if f == nil {
		return symbol, err
	}
	if f.Facts != nil && name != "" {
		has := func(def lang.Def) bool { return def.Qualified == name || strings.HasSuffix(def.Qualified, "."+name) }
		if i := slices.IndexFunc(f.Facts.Defs, has); i >= 0 && !slices.ContainsFunc(f.Facts.Defs[i+1:], has) {
			return graph.Symbol{File: f, Def: &f.Facts.Defs[i]}, nil
		}
	}
	return s.Find(f.Path + target[len(path):])
}
