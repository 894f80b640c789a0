package tools

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
)

// regexTarget matches "path:/regex/", which is written as an address of sed. Ranges may come before
// the regular expression, each followed by a comma, and more regular expressions after it.
var regexTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(.+?):((?:[\d-]+, ?)*)/(.+)/$`) })

// splitRegex returns the parts of a target with a regular expression. rest is the target of its ranges, if it has any.
func splitRegex(target string) (path, regex, rest string) {
	if !strings.HasSuffix(target, "/") || routes.IsRequest(target) {
		return "", "", target
	}
	m := regexTarget().FindStringSubmatch(target)
	switch {
	case m == nil:
		return "", "", target
	case m[2] != "":
		rest = m[1] + ":" + strings.TrimRight(m[2], ", ")
	}
	return m[1], strings.ReplaceAll(m[3], "/,/", "|"), rest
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

// withFolders returns the path of the file that ends with a name, as web/Cart.vue does with Cart.vue,
// or the name itself if none does.
func withFolders(s *graph.Snapshot, name string) (string, error) {
	const mostCandidates = 10
	if s.File(name) != nil || !strings.Contains(name, ".") || s.Exists(name) {
		return name, nil
	}
	var found []string
	end := "/" + name
	for _, f := range s.Files() {
		if strings.HasSuffix(f.Path, end) {
			found = append(found, f.Path)
		}
	}
	if len(found) > 1 {
		refusal := protocol.Refuse(protocol.Ambiguous, "%d files end with %s: %s", len(found), name, someOf(first(found, mostCandidates), len(found)))
		refusal.Candidates = first(found, mostCandidates)
		return "", refusal
	}
	return append(found, name)[0], nil
}

// findLoosely is [graph.Snapshot.Find], but a file may lack its folders, and in path#name a member its
// owner, where only one fits. A tool that changes or stores something must not guess so; one that
// shows what it found may.
func findLoosely(s *graph.Snapshot, target string) (graph.Symbol, error) {
	symbol, err := s.Find(target)
	if !isNotFound(err) {
		return symbol, err
	}
	end := strings.IndexAny(target+"#", "#:")
	path, ambiguity := withFolders(s, target[:end])
	f, rest := s.File(path), target[end:]
	if f == nil {
		return symbol, cmp.Or(ambiguity, err)
	}
	if _, spans := splitLines(target); spans == nil && strings.HasPrefix(rest, ":") || strings.Count(rest, ":") > 1 && rest[0] == ':' {
		return symbol, protocol.Refuse(protocol.BadArgument, "%.200q cannot follow a file; write :12, :1-20,50-60, :/regex/ or :1-20,/regex/", rest)
	}
	if name, ok := strings.CutPrefix(rest, "#"); ok && f.Facts != nil {
		has := func(def lang.Def) bool { return def.Qualified == name || strings.HasSuffix(def.Qualified, "."+name) }
		if i := slices.IndexFunc(f.Facts.Defs, has); i >= 0 && !slices.ContainsFunc(f.Facts.Defs[i+1:], has) {
			return graph.Symbol{File: f, Def: &f.Facts.Defs[i]}, nil
		}
	}
	return s.Find(path + rest)
}
