package plain

import (
	"slices"
	"strings"
)

// A preprocessor reads the directives of a file, and gathers its other tokens.
type preprocessor struct {
	*File
	code        []token
	depth       int // of the brackets in code that is kept
	conditions  []condition
	dead        int    // how many of conditions are in a branch that no build has
	guard       string // the name that the last directive found undefined
	setAside    []span
	asksDialect bool // some branch is for C++ alone
	// expansions has the macros that open or close namespaces, and opened how many they have left open.
	expansions map[string][]token
	opened     int
}

// A span is the tokens from one index up to another.
type span struct{ from, to int }

// A condition is an #if that has not yet ended.
type condition struct {
	branches []span
	from     int // where the current branch starts
	// depth is that before the #if, and firstDepth that after its first branch.
	depth, firstDepth int
	dead              bool
	// split says that a branch holds part of a statement, so only one can be read.
	split bool
}

func (f *File) preprocess() []token {
	p := preprocessor{File: f, code: make([]token, 0, min(len(f.src)/6, 1<<16))}
	l := lexer{src: f.src}
	var line []token
	for t := l.next(); t.kind != none; {
		if t.kind != '#' || t.flags&startsLine == 0 {
			p.add(t)
			t = l.next()
			continue
		}
		line = append(line[:0], t)
		for t = l.next(); t.flags&startsLine == 0; t = l.next() {
			line = append(line, t)
		}
		p.directive(line)
	}
	if f.Dialect == Either {
		if f.Dialect = p.dialect(); f.Dialect == C && p.asksDialect {
			*f = File{Dialect: C, src: f.src}
			return f.preprocess() // without what only C++ reads
		}
	}
	f.classify(p.code)
	return p.kept()
}

func (p *preprocessor) add(t token) {
	if p.dead == 0 && (p.expansions == nil || t.kind != word || !p.expand(t)) {
		p.append(t)
	}
}

func (p *preprocessor) append(t token) {
	switch t.kind {
	case '(', '[', '{':
		p.depth++
	case ')', ']', '}':
		p.depth--
	}
	p.code, p.guard = append(p.code, t), ""
}

func (f *File) classify(tokens []token) {
	for i, t := range tokens {
		if t.kind == word {
			tokens[i].kind = kindOfWord(f.text(t), f.Dialect)
		}
	}
}

// dialect looks for what only C++ can say.
func (p *preprocessor) dialect() Dialect {
	for i := 2; i < len(p.code); i++ {
		a, b, c := p.code[i-2], p.code[i-1], p.code[i]
		if a.kind != word {
			continue
		}
		switch first := p.text(a); {
		case b.kind == scope && c.kind == word,
			first == "template" && b.kind == '<',
			first == "namespace" && (b.kind == '{' || b.kind == word),
			first == "class" && b.kind == word && (c.kind == '{' || c.kind == ':' || c.kind == ';'),
			(first == "public" || first == "private") && b.kind == ':' && c.kind != number,
			first == "virtual" && b.kind == word && c.kind == word:
			return CPlusPlus
		}
	}
	return C
}

func (p *preprocessor) directive(line []token) {
	if len(line) < 2 {
		return
	}
	name, rest, guard := p.text(line[1]), line[2:], p.guard
	p.guard = ""
	switch name {
	case "if", "ifdef", "ifndef":
		p.conditions = append(p.conditions, condition{depth: p.depth})
		p.startBranch(name, rest)
	case "elif", "elifdef", "elifndef", "else":
		if len(p.conditions) > 0 {
			p.endBranch()
			p.startBranch(name, rest)
		}
	case "endif":
		if len(p.conditions) > 0 {
			p.endBranch()
			p.endCondition()
		}
	case "define":
		if p.dead == 0 && len(rest) > 0 && rest[0].kind == word && (len(rest) > 1 || p.text(rest[0]) != guard) {
			p.define(line[0].lead, rest)
		}
	case "include", "include_next", "import":
		if p.dead == 0 && len(rest) > 0 {
			p.include(rest)
		}
	}
}

func (p *preprocessor) startBranch(directive string, test []token) {
	c := &p.conditions[len(p.conditions)-1]
	c.from, c.dead, p.depth = len(p.code), false, c.depth
	if text := p.soleOperand(test); text != "" {
		if directive == "ifndef" {
			p.guard = text
			return
		}
		p.asksDialect = p.asksDialect || text == "__cplusplus"
		c.dead = text == "0" || text == "__cplusplus" && p.Dialect == C
	}
	if c.dead {
		p.dead++
	} else if p.dead == 0 {
		p.classify(test)
		from := len(p.Uses)
		p.recordUses(test, nil)
		for i := from; i < len(p.Uses); i++ {
			p.Uses[i].Tag = !p.Uses[i].Called
		}
	}
}

// soleOperand returns the one word or number that a test has, with or without "defined".
func (p *preprocessor) soleOperand(test []token) string {
	if len(test) > 1 && p.text(test[0]) == "defined" {
		test = test[1:]
	}
	if len(test) == 3 && test[0].kind == '(' {
		test = test[1:2]
	}
	if len(test) != 1 {
		return ""
	}
	return p.text(test[0])
}

func (p *preprocessor) endBranch() {
	c := &p.conditions[len(p.conditions)-1]
	if c.dead {
		p.dead--
	}
	if c.from == len(p.code) {
		return
	}
	if len(c.branches) == 0 {
		c.firstDepth = p.depth
	}
	last := p.code[len(p.code)-1].kind
	c.split = c.split || p.depth != c.depth || last != ';' && last != '}' && last != ','
	c.branches = append(c.branches, span{c.from, len(p.code)})
}

func (p *preprocessor) endCondition() {
	c := p.conditions[len(p.conditions)-1]
	p.conditions = p.conditions[:len(p.conditions)-1]
	if c.split {
		p.setAside, p.depth = append(p.setAside, span{c.branches[0].to, len(p.code)}), c.firstDepth
	}
}

// kept returns the code that was not set aside.
func (p *preprocessor) kept() []token {
	slices.SortFunc(p.setAside, func(a, b span) int { return a.from - b.from })
	kept, at := p.code[:0], 0
	for _, s := range p.setAside {
		if s.to > at {
			from := max(at, s.from)
			p.recordUses(p.code[from:s.to], nil)
			kept, at = append(kept, p.code[at:from]...), s.to
		}
	}
	return append(kept, p.code[at:]...)
}

func (p *preprocessor) include(line []token) {
	text := p.src[line[0].start:line[len(line)-1].end]
	closer := ">"
	if line[0].kind == quoted {
		closer = `"`
	} else if line[0].kind != '<' {
		return
	}
	if path, _, ok := strings.Cut(text[1:], closer); ok && path != "" {
		p.Includes = append(p.Includes, Include{strings.ReplaceAll(path, `\`, "/"), line[0].start, closer == `"`})
	}
}
