package files

import "strings"

// A glob is a pattern of git's wildmatch, compiled to one element for each name of a path.
// Like git it matches bytes, not characters. Matching takes at most the product of the
// pattern's length and the path's.
type glob []nameGlob

// A nameGlob matches one name, with a set for each byte and nil for "*". The nil nameGlob
// is "**", which matches any number of names.
type nameGlob []*byteSet

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

func (s *byteSet) add(from, to byte) *byteSet {
	for c := int(from); c <= int(to); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
	return s
}

// posixClasses has the ranges of each class, as pairs of bytes.
var posixClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

// lowerASCII folds case as git does, which leaves all other letters alone.
func lowerASCII(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// compileGlob reports false for a malformed pattern, which matches nothing. With fold, the
// glob is for paths that went through [lowerASCII].
func compileGlob(pattern string, fold bool) (g glob, ok bool) {
	name := nameGlob{}
	for pattern != "" {
		c, rest := pattern[0], pattern[1:]
		escaped := c == '\\'
		if escaped && rest == "" {
			return nil, false
		} else if escaped {
			c, rest = rest[0], rest[1:]
		}
		switch {
		case c == '/':
			g, name = append(g, name), nameGlob{}
		case escaped:
			name = append(name, new(byteSet).add(c, c))
		case c == '*':
			rest = strings.TrimLeft(rest, "*")
			double := len(name) == 0 && len(pattern)-len(rest) > 1
			if double && (rest == "" || rest[0] == '/' || strings.HasPrefix(rest, `\/`)) {
				g = append(g, nil)
			}
			if double && strings.HasPrefix(rest, "/") {
				rest = rest[1:] // only "**/" may match no name at all
			} else {
				name = append(name, nil)
			}
		case c == '?':
			name = append(name, new(byteSet).add(0, 255))
		case c == '[':
			var set *byteSet
			if set, rest = compileBracket(rest, fold); set == nil {
				return nil, false
			}
			name = append(name, set)
		default:
			if fold {
				c = lowerASCII(pattern[:1])[0]
			}
			name = append(name, new(byteSet).add(c, c))
		}
		pattern = rest
	}
	return append(g, name), true
}

// compileBracket reads a bracket expression from after its "[". The set is nil if it is malformed.
func compileBracket(text string, fold bool) (set *byteSet, rest string) {
	set = new(byteSet)
	addRange := func(from, to byte) {
		if set.add(from, to); fold && from <= 'Z' && to >= 'A' {
			set.add(max(from, 'A')+'a'-'A', min(to, 'Z')+'a'-'A')
		}
	}
	// next takes one byte, which may be escaped. A lone backslash leaves the expression unclosed.
	next := func() (c byte) {
		if len(text) > 1 && text[0] == '\\' {
			text = text[1:]
		}
		c, text = text[0], text[1:]
		return c
	}
	negated := text != "" && (text[0] == '!' || text[0] == '^')
	if negated {
		text = text[1:]
	}
	var from byte // the last byte, if it may start a range
	for first := true; first || !strings.HasPrefix(text, "]"); first = false {
		class, after, closed := strings.Cut(text, "]")
		switch {
		case !closed:
			return nil, ""
		case text[0] == '-' && from != 0 && text[1] != ']':
			text = text[1:]
			addRange(from, next())
			from = 0
		case len(class) > 2 && strings.HasPrefix(class, "[:") && strings.HasSuffix(class, ":"):
			ranges, known := posixClasses[class[2:len(class)-1]]
			if !known {
				return nil, ""
			}
			for ; ranges != ""; ranges = ranges[2:] {
				addRange(ranges[0], ranges[1])
			}
			text, from = after, 0
		default:
			from = next()
			set.add(from, from)
		}
	}
	if negated {
		*set = byteSet{^set[0], ^set[1], ^set[2], ^set[3]}
	}
	return set, text[1:]
}

// match reports whether the glob matches a whole path. After a mismatch only the latest "**"
// needs to take one more name, and likewise the latest "*" in [nameGlob.match].
func (g glob) match(path string) bool {
	star, resume := -1, 0
	after := func(at int) int { // the start of the next name, or past the path's end
		if i := strings.IndexByte(path[at:], '/'); i >= 0 {
			return at + i + 1
		}
		return len(path) + 1
	}
	i := 0
	for at := 0; at <= len(path); {
		switch next := after(at); {
		case i < len(g) && g[i] == nil:
			star, resume, i = i, at, i+1
		case i < len(g) && g[i].match(path[at:next-1]):
			i, at = i+1, next
		case star < 0:
			return false
		default:
			resume = after(resume)
			i, at = star+1, resume
		}
	}
	return i == len(g) // a glob never ends in "**"
}

func (g nameGlob) match(name string) bool {
	if n := len(g); n > 0 && g[n-1] != nil && (name == "" || !g[n-1].has(name[len(name)-1])) {
		return false // as "*.ext" mostly does
	}
	star, resume := -1, 0
	i := 0
	for at := 0; at < len(name); {
		switch {
		case i < len(g) && g[i] == nil:
			star, resume, i = i, at, i+1
		case i < len(g) && g[i].has(name[at]):
			i, at = i+1, at+1
		case star < 0:
			return false
		default:
			resume++
			i, at = star+1, resume
		}
	}
	return i == len(g) || i == len(g)-1 && g[i] == nil
}
