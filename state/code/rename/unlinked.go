package rename

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// editUnlinked renames the words that stand for the family, though the graph has no link for them.
func (p *planner) editUnlinked(s *source) {
	words := slices.DeleteFunc(slices.Collect(s.text.Word(p.old)), func(at int) bool { return s.sites[at] != nil || s.sites[at-1] != nil })
	if len(words) == 0 {
		return
	}
	callees := p.calleesOfKeywords(s)
	for _, at := range words {
		callee, isKeyword := callees[at]
		if isKeyword && p.setsMember(s.sites[callee]) || p.rules.unlinked != nil && p.rules.unlinked(p, s, at) {
			p.edits[spot{s.Path, at}] = Edit{at, at + len(p.old), p.new, at}
		} else if isKeyword && len(s.sites[callee]) > 0 && !slices.ContainsFunc(s.sites[callee], p.mayPassOn) {
			p.otherKeywords[spot{s.Path, at}] = true
		}
	}
}

// mayPassOn reports whether a callee may hand a keyword to something else. One whose language
// declares every parameter does not.
func (p *planner) mayPassOn(callee meaning) bool {
	return callee.symbol.Def == nil || callee.Likely || !p.rules.overloads
}

// closeTags makes the closing tags that have no link agree with the opening ones, as those are now edited.
func (p *planner) closeTags() {
	for _, at := range p.closers {
		delete(p.edits, at)
	}
	type tag struct {
		in       *source
		from, to string
	}
	opened := map[tag]bool{}
	for at, edit := range p.edits {
		if s := p.byPath[at.path]; bytes.HasSuffix(s.text[:edit.Start], []byte("<")) {
			opened[tag{s, string(s.text[edit.Start:edit.End]), edit.Text}] = true
		}
	}
	p.closers = nil
	for t := range opened {
		for at := range t.in.text.Word(t.from) {
			end := at + len(t.from)
			if t.in.sites[at] == nil && bytes.HasSuffix(t.in.text[:at], []byte("</")) && !bytes.HasPrefix(t.in.text[end:], []byte("-")) {
				p.edits[spot{t.in.Path, at}], p.closers = Edit{at, end, t.to, at}, append(p.closers, spot{t.in.Path, at})
			}
		}
	}
}

// calleesOfKeywords returns, for the offset of each argument that has the old name for its
// keyword, that of the name that is called.
func (p *planner) calleesOfKeywords(s *source) map[int]int {
	sign := rulesOf(p.Snapshot, s.File).keyword
	if sign == 0 || !isMember(p.symbol.Def) {
		return nil
	}
	callees := map[int]int{}
	var open []int // for each bracket, the name before it or -1
	name, previous, syntax := -1, byte(0), p.syntax()
	syntax.Scan(s.text, func(span lexer.Span) {
		for at := span.Start; span.Kind == lexer.Code && at < span.End; at++ {
			c := s.text[at]
			switch end := syntax.WordEnd(s.text, at); {
			case end > at:
				rest := bytes.TrimLeft(s.text[end:], " ")
				if len(open) > 0 && (previous == '(' || previous == ',') && string(s.text[at:end]) == p.old && len(rest) > 1 && rest[0] == sign && rest[1] != sign {
					callees[at] = open[len(open)-1]
				}
				name, at = at, end-1
			case c == '(' && (lexer.InWord(previous) || previous >= 0x80):
				open = append(open, name)
			case c == '(' || c == '[' || c == '{':
				open = append(open, -1)
			case c == ')' || c == ']' || c == '}':
				open = open[:max(len(open)-1, 0)]
			}
			if c > ' ' {
				previous = c
			}
		}
	})
	return callees
}

// setsMember reports whether a call makes a value of a type that has one of the family, and
// has no parameter of its own for the keyword to name.
func (p *planner) setsMember(callee []meaning) bool {
	makes := false
	for _, m := range callee {
		switch d := m.symbol.Def; {
		case d == nil:
		case d.Kind.IsType():
			makes = makes || p.owners[m.symbol] && !p.hasPlainParameter(m.symbol)
		case d.Kind.Callable() && p.byPath[m.symbol.File.Path] != nil:
			for at := range p.byPath[m.symbol.File.Path].text[d.At:d.End].Word(p.old) {
				first := spot{m.symbol.File.Path, int(d.At) + at}
				return p.family[first].Def != nil || p.family[spot{first.path, first.at - 1}].Def != nil
			}
		}
	}
	return makes
}

// hasPlainParameter reports whether the header of a class has a parameter of the old name that declares no member.
func (p *planner) hasPlainParameter(class graph.Symbol) bool {
	s := p.byPath[class.File.Path]
	if s == nil || !p.rules.headerParameters {
		return false
	}
	for at := range s.text[class.Def.At:class.Def.End].Word(p.old) {
		if at += int(class.Def.At); bytes.HasPrefix(bytes.TrimLeft(s.text[at+len(p.old):], " "), []byte(":")) {
			return p.family[spot{s.Path, at}].Def == nil
		}
	}
	return false
}

// The parts of Python that name a definition with no expression. Each matches the text before the name.
var pythonForms = sync.OnceValue(func() (forms struct{ all, slots, global, factory *regexp.Regexp }) {
	const strings = `[^\n=]*(=\s*[\[(]?|\.(append|extend)\(\[?)(\s|,|#.*\n|"[^"\n]*"|'[^'\n]*')*["']$`
	forms.all, forms.slots = regexp.MustCompile(`^__all__`+strings), regexp.MustCompile(`^__slots__`+strings)
	forms.global = regexp.MustCompile(`^\s*global [\w, ]*$`)
	forms.factory = regexp.MustCompile(`^\w+\s*=\s*[\w.]*\b(TypeVar|TypeVarTuple|ParamSpec|NewType|NamedTuple|namedtuple|TypedDict|Enum)\(\s*["']$`)
	return forms
})

// unlinkedInPython knows __all__, __slots__, global, the second name of "import a as a", and the
// string in which a factory of types repeats its variable's name.
func unlinkedInPython(p *planner, s *source, at int) bool {
	before, forms := s.text[:at], pythonForms()
	within := func(name string, form *regexp.Regexp) bool {
		start := bytes.LastIndex(before, []byte(name))
		return start >= 0 && form.Match(before[start:])
	}
	if first, ok := bytes.CutSuffix(before, []byte(p.old+" as ")); ok {
		_, edited := p.edits[spot{s.Path, len(first)}]
		return edited
	}
	holder := s.Around(at)
	if holder.Def != nil && p.family[spotOf(holder)].Def != nil && int(holder.Def.At) < at && forms.factory.Match(before[holder.Def.At:]) {
		return true
	}
	if isMember(p.symbol.Def) {
		return holder.Def != nil && (p.owners[holder] || p.owners[ownerOf(holder)]) && within("__slots__", forms.slots)
	}
	start, _ := s.text.LineAround(at)
	return (within("__all__", forms.all) || forms.global.Match(before[start:])) && p.isGlobalIn(s)
}

// isGlobalIn reports whether the old name means the family at the top level of a file. A file
// that says nothing of it has it from a wildcard, which does if nothing else has the name.
func (p *planner) isGlobalIn(s *source) bool {
	if own := s.Facts.Def(p.old); own != nil {
		return p.family[spotOf(graph.Symbol{File: s.File, Def: own})].Def != nil
	}
	for at, meanings := range s.sites {
		if p.spelt(s.text, at, p.old) >= 0 && s.Around(at).Def == nil {
			return slices.ContainsFunc(meanings, func(m meaning) bool { return p.inFamily(m) && m.symbol.Def.Kind != lang.Method })
		}
	}
	return false
}
