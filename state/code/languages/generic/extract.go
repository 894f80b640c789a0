package generic

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
)

const (
	// headLength is how much of a line the rules see.
	headLength = 240
	// maxNesting bounds the length of a qualified name.
	maxNesting = 32
)

func (l *language) Extract(src []byte) (*lang.Facts, error) {
	l.compiled.Do(l.compile)
	x := extractor{language: l, src: src, facts: &lang.Facts{}}
	code := x.blankLiterals()
	at := 0
	for line := range bytes.Lines(code) {
		x.line++
		x.read(at, line)
		at += len(line)
	}
	for len(x.open) > 0 {
		x.close()
	}
	x.facts.Finish()
	x.facts.Names = slices.Clone(x.facts.Names) // drop the spare capacity
	return x.facts, nil
}

type extractor struct {
	*language
	src   []byte
	facts *lang.Facts

	line uint32
	// depth counts the open brackets, and inBody is set between SQL's $$ and $$.
	depth  int
	inBody bool
	// end is the offset after the last character of code so far.
	end int
	// preamble is where the comments and annotations above this line start, plus one.
	preamble int
	open     []scope
}

// A scope is a definition whose end has not been seen yet.
type scope struct {
	kind          lang.Kind
	qualified     string
	indent, depth int
	// def is its index in the facts, or -1 for an extension.
	def int
}

// blankLiterals records the names in the code. It returns a copy of the source in which comments
// are spaces and strings are tildes, so that nothing in them counts as a bracket or a keyword.
func (x *extractor) blankLiterals() []byte {
	code, syntax := bytes.Clone(x.src), lexer.ForLanguage(x.name)
	syntax.Scan(x.src, func(span lexer.Span) {
		if span.Kind == lexer.Code {
			for start, end := range syntax.Words(x.src, span) {
				x.facts.Names = append(x.facts.Names, lang.KeyOf(string(x.src[start:end])))
			}
			return
		}
		for i := span.Start; i < span.End; i++ {
			if span.Kind != lexer.Comment {
				code[i] = '~'
			}
			if x.src[i] == '\n' {
				code[i] = '\n'
			} else if span.Kind == lexer.Comment {
				code[i] = ' '
			}
		}
	})
	return code
}

// read takes the next line of the blanked source, which starts at an offset.
func (x *extractor) read(at int, line []byte) {
	code := bytes.TrimSpace(line)
	if len(code) == 0 {
		original := x.src[at : at+len(line)]
		if comment := bytes.TrimLeft(original, " \t\r\n"); len(comment) == 0 {
			x.preamble = 0
		} else if x.preamble == 0 {
			x.preamble = 1 + at + len(original) - len(comment)
		}
		return
	}
	indent := bytes.Index(line, code)
	start := at + indent
	kind, name, nameAt := x.match(start, code)
	for len(x.open) > 0 && !x.continues(x.open[len(x.open)-1], indent, code) {
		x.close()
	}
	if x.preamble == 0 {
		x.preamble = 1 + start
	}
	if name != "" {
		x.define(kind, name, nameAt, indent)
	}
	if name != "" || code[0] != '@' {
		x.preamble = 0
	}
	for _, c := range code {
		switch c {
		case '(', '[', '{':
			x.depth++
		case ')', ']', '}':
			if x.depth == 0 && x.facts.Problem == "" {
				x.facts.Problem = fmt.Sprintf("syntax error on line %d, where a bracket closes that seems not to be open", x.line)
			}
			x.depth = max(0, x.depth-1)
		}
	}
	x.inBody = x.inBody != (x.statements && bytes.Count(code, []byte("$$"))%2 == 1)
	x.end = start + len(code)
}

// match returns the definition that a line starts, if any, with the offset of the last part of its name.
func (x *extractor) match(start int, code []byte) (_ lang.Kind, name string, at int) {
	if code[0] != '@' && (!lexer.InWord(code[0]) || code[0] <= '9') {
		return 0, "", 0
	}
	head := x.src[start : start+min(len(code), headLength)]
	for _, r := range x.rules {
		groups := r.regexp.FindSubmatchIndex(head)
		if groups == nil {
			continue
		}
		var parts []string
		for group := range slices.Chunk(groups[2:], 2) {
			if group[0] >= 0 {
				parts = append(parts, strings.FieldsFunc(string(head[group[0]:group[1]]), func(c rune) bool { return c == '.' || c == ':' })...)
				at = start + group[1] - len(parts[len(parts)-1])
			}
		}
		return r.kind, strings.Join(parts, "."), at
	}
	return 0, "", 0
}

// continues reports whether a line is still part of a definition.
func (x *extractor) continues(s scope, indent int, code []byte) bool {
	if x.depth > s.depth || x.inBody || x.depth == s.depth && indent > s.indent || code[0] == '~' || x.statements && x.src[x.end-1] != ';' {
		return true
	}
	word := string(bytes.ToLower(code[:lexer.ForLanguage(x.name).WordEnd(code, 0)]))
	return indent == s.indent && x.depth == s.depth && (code[0] == '{' || slices.Contains([]string{"end", "where", "rescue", "after", "catch"}, word))
}

func (x *extractor) close() {
	s := x.open[len(x.open)-1]
	if x.open = x.open[:len(x.open)-1]; s.def >= 0 {
		x.facts.Defs[s.def].End = uint32(x.end)
	}
}

func (x *extractor) define(kind lang.Kind, name string, at, indent int) {
	qualified, member := name, false
	if n := len(x.open); n > 0 {
		outer := x.open[n-1]
		// What a function or a value declares is local to it, and a line in a definition's parameters declares nothing.
		if member = outer.kind.IsType() || outer.kind == extension; !member || n == maxNesting || x.depth > outer.depth+1 {
			return
		}
		qualified = outer.qualified + "." + name
	} else if kind == lang.Field || x.depth > 0 && !kind.Callable() {
		return
	}
	s := scope{kind: kind, qualified: qualified, indent: indent, depth: x.depth, def: len(x.facts.Defs)}
	switch {
	case kind == extension:
		s.def = -1
	case x.clauses && s.def > 0 && x.facts.Defs[s.def-1].Qualified == qualified:
		s.def--
	default:
		if member && kind == lang.Function && x.open[len(x.open)-1].kind != lang.Module {
			kind = lang.Method
		} else if member && kind == lang.Var {
			kind = lang.Field
		}
		x.facts.Defs = append(x.facts.Defs, lang.Def{
			Name: qualified[strings.LastIndexByte(qualified, '.')+1:], Qualified: qualified, Kind: kind,
			Start: uint32(x.preamble - 1), At: uint32(at), Line: x.line,
		})
	}
	x.open = append(x.open, s)
}
