package files

import (
	"path"
	"slices"
	"strings"
)

const (
	gitIgnore   = ".gitignore"
	roostIgnore = ".roostignore"
)

// A rule is one line of an ignore file, as gitignore(5) defines it.
type rule struct {
	// file, line and text say where and how it is written.
	file string
	line int
	text string

	// literal is the pattern up to its first wildcard, and glob the rest. git splits it there
	// too, so that before its version 2.52 the stars of "a**/b" cross folders.
	literal string
	glob    glob
	// An anchored rule is matched against the path below its file's folder, and any
	// other against the last name alone.
	anchored bool
	dirOnly  bool
	negated  bool
	fold     bool
}

// ignores reports whether a rule leaves out what it matches. A nil rule leaves out nothing.
func (r *rule) ignores() bool { return r != nil && !r.negated }

// rules are the lines of one ignore file.
type rules []rule

// readRules returns the rules in a file. Like git, it follows no symbolic link and takes a file
// that it cannot read as empty. It fails only with an error that is [Transient].
func readRules(file string, fold bool) (rules, error) {
	text, err := Read(file)
	if Transient(err) {
		return nil, err
	}
	var parsed rules
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSuffix(line, "\r")
		pattern := strings.TrimRight(line, " ")
		if backslashes := len(pattern) - len(strings.TrimRight(pattern, `\`)); pattern != line && backslashes%2 == 1 {
			pattern += " "
		}
		if r, ok := parseRule(pattern, fold); ok {
			r.file, r.line = file, i+1
			parsed = append(parsed, r)
		}
	}
	return parsed, nil
}

// parseRule returns the rule that a pattern is, unless it is a comment or can match nothing.
func parseRule(pattern string, fold bool) (r rule, ok bool) {
	if pattern == "" || pattern[0] == '#' {
		return r, false
	}
	r = rule{text: pattern, fold: fold}
	pattern, r.negated = strings.CutPrefix(pattern, "!")
	pattern, r.dirOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(pattern, "/")
	wild := strings.IndexAny(pattern+"*", `*?[\`)
	if r.literal = pattern[:wild]; fold {
		r.literal = lowerASCII(r.literal)
	}
	r.glob, ok = compileGlob(pattern[wild:], fold)
	return r, ok
}

// equal reports whether two readings of one file have the same rules.
func (rs rules) equal(other rules) bool {
	return slices.EqualFunc(rs, other, func(a, b rule) bool { return a.text == b.text })
}

// match returns the last rule that matches rel, a path below the rules' folder, or nil.
func (rs rules) match(rel string, isDir bool) *rule {
	if len(rs) == 0 {
		return nil
	}
	if rs[0].fold {
		rel = lowerASCII(rel)
	}
	name := path.Base(rel)
	for i := len(rs) - 1; i >= 0; i-- {
		r, subject := &rs[i], name
		if r.anchored {
			subject = rel
		}
		if rest, ok := strings.CutPrefix(subject, r.literal); ok && (isDir || !r.dirOnly) && r.glob.match(rest) {
			return r
		}
	}
	return nil
}
