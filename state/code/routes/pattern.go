package routes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/scan"
)

// A form is one way to read a pattern, with each optional part there or not.
type form []segment

// A segment is the part of a pattern between two slashes.
type segment struct {
	kind segmentKind
	// text is that of a literal.
	text string
	// accepts tells the texts that fit one that is mixed or constrained.
	accepts func() *regexp.Regexp
}

// A segmentKind is a sort of segment. The more specific come first.
type segmentKind uint8

const (
	literal segmentKind = iota
	mixed               // has both text and parameters
	constrained
	parameter
	rest // takes any number of segments
)

// A piece is a parameter, a slash or the text between them.
type piece struct {
	text string
	// constraint is a regular expression.
	constraint          string
	isParameter, isRest bool
}

// maxForms bounds those of one pattern.
const maxForms = 16

// converters has the constraints that frameworks give names to.
var converters = map[string]string{
	"int": `-?\d+`, "long": `-?\d+`, "float": `[\d.]+`, "slug": `[-\w]+`, "alpha": `[a-zA-Z]+`,
	"uuid": `[0-9a-fA-F-]{32,36}`, "guid": `[0-9a-fA-F-]{32,36}`, "path": `.*`,
}

// formsOf reads a whole pattern.
func formsOf(pattern string, s *style, constraints map[string]string) (forms []form) {
	p := patternParser{pattern, s.marks, constraints}
	for _, pieces := range p.alternatives(0) {
		var f form
		for len(pieces) > 0 {
			end := slices.Index(pieces, piece{text: "/"})
			if end < 0 {
				end = len(pieces)
			}
			if end > 0 {
				f = append(f, segmentOf(pieces[:end]))
			}
			pieces = pieces[min(end+1, len(pieces)):]
		}
		forms = append(forms, f)
	}
	return forms
}

func segmentOf(pieces []piece) segment {
	var text, expression strings.Builder
	s := segment{kind: literal}
	for _, p := range pieces {
		switch {
		case p.isRest && (len(pieces) == 1 || pieces[0].isRest):
			return segment{kind: rest}
		case !p.isParameter:
			text.WriteString(p.text)
			expression.WriteString(regexp.QuoteMeta(p.text))
		case p.constraint == "":
			s.kind = parameter
			expression.WriteString(`.+`)
		default:
			s.kind = constrained
			expression.WriteString(`(?:` + p.constraint + `|.*\x00.*)`)
		}
	}
	if s.text = text.String(); s.kind != literal && s.text != "" {
		s.kind = mixed
	}
	if source := expression.String(); s.kind == mixed || s.kind == constrained {
		s.accepts = sync.OnceValue(func() *regexp.Regexp {
			compiled, _ := regexp.Compile(`^` + source + `$`) // one that Go cannot read rules out nothing
			return compiled
		})
	}
	return s
}

type patternParser struct {
	rest, marks string
	constraints map[string]string
}

// alternatives reads up to the end, or within an optional part up to its closing parenthesis.
func (p *patternParser) alternatives(depth int) [][]piece {
	all := [][]piece{nil}
	extend := func(options ...[]piece) {
		var longer [][]piece
		for _, option := range options {
			for _, pieces := range all {
				longer = append(longer, slices.Concat(pieces, option))
			}
		}
		all = longer[:min(len(longer), maxForms)]
	}
	for p.rest != "" {
		c := p.rest[0]
		switch isMark := strings.IndexByte(p.marks, c) >= 0; {
		case c == ')' && depth > 0:
			p.rest = p.rest[1:]
			return all
		case c == '(' && isMark && depth < maxForms:
			p.rest = p.rest[1:]
			extend(append([][]piece{nil}, p.alternatives(depth+1)...)...)
		case c == '/':
			p.rest = p.rest[1:]
			extend([]piece{{text: "/"}})
		case isMark && c != '(':
			if pieces, optional := p.parameter(); optional {
				extend(nil, pieces)
			} else {
				extend(pieces)
			}
		default:
			n := 1 + strings.IndexAny(p.rest[1:]+"/", p.marks+"/)")
			extend([]piece{{text: p.rest[:n]}})
			p.rest = p.rest[n:]
		}
	}
	return all
}

// enclosed takes what is within the brackets that are next.
func (p *patternParser) enclosed() string {
	open, depth := p.rest[0], 0
	closing := ")]}>"[strings.IndexByte("([{<", open)]
	for i := range len(p.rest) {
		switch p.rest[i] {
		case open:
			depth++
		case closing:
			if depth--; depth == 0 {
				inner := p.rest[1:i]
				p.rest = p.rest[i+1:]
				return inner
			}
		}
	}
	inner := p.rest[1:]
	p.rest = ""
	return inner
}

// parameter reads one in any framework's spelling.
func (p *patternParser) parameter() (_ []piece, optional bool) {
	var name, constraint string
	var isRest bool
	switch mark := p.rest[0]; mark {
	case ':', '*':
		p.rest = strings.TrimLeft(p.rest[1:], "*")
		name, isRest = p.rest[:scan.Word(p.rest, "")], mark == '*'
		if p.rest = p.rest[len(name):]; mark == ':' && strings.HasPrefix(p.rest, "(") && !strings.Contains(p.marks, "(") {
			constraint = p.enclosed()
		}
		if p.rest != "" && strings.IndexByte("?*+", p.rest[0]) >= 0 {
			optional, isRest, p.rest = p.rest[0] == '?', p.rest[0] != '?', p.rest[1:]
		}
	case '[':
		name = p.enclosed()
		optional, isRest = strings.HasPrefix(name, "["), strings.Contains(name, "...")
	case '<':
		name = p.enclosed()
		if converter, after, ok := strings.Cut(name, ":"); ok {
			// What a project's own converter accepts is not known, but it is not everything.
			if name, constraint = after, converters[converter]; constraint == "" && converter != "str" && converter != "string" {
				constraint = `.+?`
			}
		}
		isRest = strings.HasSuffix(name, "..")
	case '{':
		inner := p.enclosed()
		name, constraint, _ = strings.Cut(inner, ":")
		before, value, hasValue := strings.Cut(name, "=")
		switch {
		case inner == "$":
			return nil, false
		case strings.HasPrefix(inner, "/"), hasValue && strings.Contains(value, "*"): // Express's optional part, or a resource's name in protobuf
			inside := patternParser{strings.NewReplacer("**", "*", "*", "{_}").Replace(value), "{:*", p.constraints}
			if !hasValue {
				inside.rest = inner
			}
			return inside.alternatives(0)[0], !hasValue
		}
		optional = hasValue || strings.HasSuffix(inner, "?") || strings.Contains(constraint, "=")
		name, isRest = strings.TrimSuffix(before, "?"), strings.HasPrefix(name, "*") || strings.HasSuffix(name, "...")
		if word := constraint[:scan.Word(constraint, "")]; word != "" && !strings.Contains(constraint, "|") {
			constraint = converters[word]
		}
	}
	if own, ok := p.constraints[name]; ok {
		constraint = own
	}
	isRest = isRest || constraint == ".*" || constraint == ".+"
	return []piece{{isParameter: true, isRest: isRest, constraint: constraint}}, optional
}

// fromRegexp spells a regular expression of Django's as one of its paths, with parentheses around what is optional.
func fromRegexp(expression string) (string, map[string]string) {
	p := patternParser{rest: strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(expression, "^"), "$"), `\Z`)}
	var path strings.Builder
	constraints := map[string]string{}
	for p.rest != "" {
		switch c := p.rest[0]; {
		case c == '\\' && len(p.rest) > 1:
			path.WriteByte(p.rest[1])
			p.rest = p.rest[2:]
		case strings.HasPrefix(p.rest, ".*") || strings.HasPrefix(p.rest, ".+"):
			path.WriteString("<path:rest>")
			p.rest = p.rest[2:]
		case c == '(':
			inner, name := p.enclosed(), strings.Repeat("_", len(constraints)+1)
			optional := strings.HasPrefix(p.rest, "?")
			if named, ok := strings.CutPrefix(inner, "?P<"); ok {
				name, inner, _ = strings.Cut(named, ">")
			}
			text := "<" + name + ">"
			if plain, ok := strings.CutPrefix(inner, "?:"); ok && !strings.Contains(plain, "|") {
				var within map[string]string
				text, within = fromRegexp(plain)
				constraints = merged(constraints, within)
			} else {
				constraints[name] = plain
			}
			if optional {
				text = "(" + text + ")"
			}
			path.WriteString(text)
		default:
			if c != '?' {
				path.WriteByte(c)
			}
			p.rest = p.rest[1:]
		}
	}
	return path.String(), constraints
}

// A fit is how well the segments of a URL fit a form.
type fit struct {
	// literals counts the segments that have the same text in both.
	literals int
	// guessed is set if a hole must be just the text that the form has, and doubted if it must meet a constraint.
	guessed, doubted bool
}

func (f form) fit(parts []string, s *style) (total fit, ok bool) {
	for i, seg := range f {
		if seg.kind == rest {
			after := f[i+1:]
			if len(parts) < i+len(after) {
				return total, false
			}
			tail, ok := after.fit(parts[len(parts)-len(after):], s)
			return fit{total.literals + tail.literals, total.guessed || tail.guessed, total.doubted || tail.doubted}, ok
		}
		if i == len(parts) || !seg.fit(parts[i], s, &total) {
			return total, false
		}
	}
	return total, len(f) == len(parts)
}

func (seg segment) fit(part string, s *style, total *fit) bool {
	before, after, hasHole := strings.Cut(part, hole)
	switch {
	case seg.kind == parameter:
		return true
	case seg.kind == literal && (before == seg.text && after == "" || s.anyCase && strings.EqualFold(strings.ReplaceAll(part, "-", ""), strings.ReplaceAll(seg.text, "-", ""))):
		total.literals++ // a hole after all of it is a query
		return true
	case seg.kind == literal:
		total.guessed = true
		return hasHole && strings.HasPrefix(seg.text, before) && strings.HasSuffix(seg.text, after[strings.LastIndex(after, hole)+1:])
	case seg.accepts() == nil || seg.accepts().MatchString(part):
		if total.doubted = total.doubted || hasHole && seg.kind == constrained; seg.kind == mixed {
			total.literals++
		}
		return true
	}
	total.guessed = true
	return part == hole
}

// compare puts the more specific of two forms first.
func (f form) compare(other form) int {
	for i := range min(len(f), len(other)) {
		if f[i].kind != other[i].kind {
			return int(f[i].kind) - int(other[i].kind)
		}
	}
	return len(f) - len(other)
}

func (f form) hasRest() bool {
	return slices.ContainsFunc(f, func(s segment) bool { return s.kind == rest })
}

// shape is the same for forms that differ only in their parameters' names and constraints.
func (f form) shape() string {
	var b strings.Builder
	for _, seg := range f {
		if b.WriteString("/" + seg.text); seg.kind != literal {
			b.WriteString(hole)
		}
	}
	return b.String()
}
