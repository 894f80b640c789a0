package plain

import (
	"slices"
	"strings"
)

// A Macro is a #define, other than a header's guard.
type Macro struct {
	Name           string
	Start, At, End uint32
	Parameters     bool
	// Opens are the namespaces that it leaves open, outermost first, but for inline ones.
	Opens []string
	// Head is set if it may stand for the head of a function.
	Head *Head
}

// A Head is what a macro says of the function whose body follows it.
type Head struct {
	// Named is which argument is the function's name, from 1, if one is.
	Named  int
	Static bool
	// Prefix and Suffix are what it pastes around its first argument, if that makes the name.
	Prefix, Suffix string
	// Variables are the function's parameters, and the fields of the fixture that it may be a method of.
	Variables []Variable
	// Through is the macro to which it leaves the rest.
	Through string
}

// A Variable is one that a macro declares.
type Variable struct {
	Name     string
	Type     []string // the parts of a qualified name
	Pointers int
}

// maxExpansion bounds the tokens that stand in for one use of a macro.
const maxExpansion = 32

func (p *preprocessor) define(lead uint32, line []token) {
	m := Macro{Name: p.text(line[0]), Start: lead, At: line[0].start, End: line[len(line)-1].end}
	body := line[1:]
	local := []string{m.Name}
	if m.Parameters = len(body) > 0 && body[0].kind == '(' && body[0].flags&spaced == 0; m.Parameters {
		for ; len(body) > 0 && body[0].kind != ')'; body = body[1:] {
			if body[0].kind == word && len(local) < maxLocals {
				local = append(local, p.text(body[0]))
			}
		}
		// A macro does not expand within itself, so there its name is a function's.
		local, body = local[1:], body[min(1, len(body)):]
	} else if len(body) == 1 && p.text(body[0]) == m.Name {
		return // only tells an #ifdef that something else has the name
	} else if p.bracketsNamespaces(body) {
		p.Macros = append(p.Macros, p.bracketing(m, body))
		return
	}
	p.classify(body)
	p.recordUses(body, local)
	if m.Parameters && len(body) > 2 && body[0].kind.wordy() && body[len(body)-1].kind == ')' {
		replacement := File{Dialect: p.Dialect, src: p.src, tokens: body}
		m.Head = replacement.head(local)
	}
	p.Macros = append(p.Macros, m)
}

// bracketsNamespaces reports whether the body of a macro only opens namespaces, or only closes braces.
func (p *preprocessor) bracketsNamespaces(body []token) bool {
	if p.Dialect == C || len(body) == 0 || len(body) > maxExpansion {
		return false
	}
	if first := p.text(body[0]); first == "namespace" || first == "inline" && len(body) > 1 && p.text(body[1]) == "namespace" {
		return body[len(body)-1].kind == '{' && !slices.ContainsFunc(body, func(t token) bool { return t.kind != word && t.kind != scope && t.kind != '{' })
	}
	return !slices.ContainsFunc(body, func(t token) bool { return t.kind != '}' })
}

// bracketing describes such a macro. One that a header defines is not expanded even there,
// since the other files that use it would then disagree about the namespace.
func (p *preprocessor) bracketing(m Macro, body []token) Macro {
	if p.Dialect == CPlusPlus && !p.header {
		if p.expansions == nil {
			p.expansions = map[string][]token{}
		}
		if p.expansions[m.Name] == nil { // the first of each belongs to the same build
			p.expansions[m.Name] = slices.Clone(body)
		}
		return m
	}
	inline := false
	for _, t := range body {
		text := p.text(t)
		if inline = text == "inline" || inline && t.kind != '{'; t.kind == word && !inline && text != "namespace" {
			m.Opens = append(m.Opens, text)
		}
	}
	return m
}

// expand adds what the token stands for, and reports whether it is a macro that is expanded.
func (p *preprocessor) expand(use token) bool {
	body := p.expansions[p.text(use)]
	// Braces that no macro opened may be those of a block.
	if body == nil || body[0].kind == '}' && p.opened < len(body) {
		return false
	}
	before := p.depth
	p.recordUses([]token{use}, nil)
	for _, t := range body {
		t.lead, t.flags = use.start, t.flags|spaced
		p.append(t)
	}
	p.opened += p.depth - before
	return true
}

// head reads the tokens of f as the body of a macro with some parameters.
func (f *File) head(parameters []string) *Head {
	f.pair()
	last := len(f.tokens) - 1
	open, start := int(f.tokens[last].partner), 0
	if f.kind(last) != ')' || f.kind(open-1) != word {
		return nil
	}
	var h Head
	for i := 0; i < open; i = f.past(i) {
		if f.kind(i) == '{' && f.kind(start) == tag {
			h.Variables = append(h.Variables, f.variablesIn(i, parameters)...)
		}
		if f.kind(i) == ';' || f.kind(i) == '{' {
			start = f.past(i)
		}
	}
	switch name := f.text(f.tokens[open-1]); {
	case start == open-1 && macroLike(name):
		h.Through = name
	case start == open-1 || slices.ContainsFunc(f.tokens[start:open], inExpression):
		return nil
	default:
		h.Variables, h.Static = append(h.Variables, f.variablesIn(open, parameters)...), f.is(start, "static")
		if f.kind(open-2) != '#' && f.kind(open-2) != scope {
			h.Named = slices.Index(parameters, name) + 1
		} else if len(parameters) > 0 {
			h.Prefix, h.Suffix = f.pastedAround(open-1, parameters)
		}
	}
	return &h
}

// pastedAround returns the words that "##" joins to a macro's first parameter, in the name that ends at last.
func (f *File) pastedAround(last int, parameters []string) (prefix, suffix string) {
	first := last
	for f.kind(first-1) == '#' && f.kind(first-2) == '#' && f.kind(first-3) == word {
		first -= 3
	}
	var pattern strings.Builder
	for i := first; i <= last; i += 3 {
		switch text := f.text(f.tokens[i]); slices.Index(parameters, text) {
		case -1:
			pattern.WriteString(text)
		case 0:
			pattern.WriteByte('#')
		default:
			return "", ""
		}
	}
	if strings.Count(pattern.String(), "#") == 1 && f.kind(first-1) != scope {
		prefix, suffix, _ = strings.Cut(pattern.String(), "#")
	}
	return prefix, suffix
}

// inExpression reports whether a token has no place before the name of a function that is declared.
func inExpression(t token) bool {
	return t.kind == '=' || t.kind == '.' || t.kind == arrow || t.kind == keyword || t.kind == control || t.kind == branch
}

// variablesIn returns those that are declared directly in the brackets at open, with a
// name and a type that do not depend on the macro's parameters.
func (f *File) variablesIn(open int, parameters []string) (found []Variable) {
	fixed := func(i int) bool { return f.kind(i) == word && !slices.Contains(parameters, f.text(f.tokens[i])) }
	for start := open + 1; start < f.past(open); start = f.past(start) {
		if before := f.kind(start - 1); start > open+1 && before != ';' && before != ',' && before != '}' && before != ':' {
			continue
		}
		var v Variable
		i := start
		for f.kind(i) == specifier || f.kind(i) == tag || f.kind(i) == scope {
			i++
		}
		for more := true; more && fixed(i); {
			v.Type, more = append(v.Type, f.text(f.tokens[i])), f.kind(i+1) == scope
			if i++; more {
				i++
			}
		}
		for ; f.kind(i) == '*' || f.kind(i) == '&' || f.kind(i) == specifier; i++ {
			if f.kind(i) == '*' {
				v.Pointers++
			}
		}
		if after := f.kind(i + 1); v.Type != nil && fixed(i) && (after == ';' || after == ',' || after == ')' || after == '=' || after == '{') {
			v.Name = f.text(f.tokens[i])
			found = append(found, v)
		}
	}
	return found
}
