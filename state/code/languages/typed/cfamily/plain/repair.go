package plain

import "strings"

// An enclosure is what a pair of brackets holds.
type enclosure uint8

const (
	outer enclosure = iota // a file or a namespace
	record
	enumeration
	block
	list // of an initialiser
	arguments
	inner // any other brackets
)

// declares reports whether an enclosure holds only declarations.
func (p enclosure) declares() bool { return p == outer || p == record }

type frame struct {
	enclosure
	class  string // the name of a record
	resume int    // nothing starts before this index
}

// A repairer walks the tokens once, and repairs each statement and declaration as it
// comes to its start.
type repairer struct {
	*File
	frame
	around []frame
	// classes are the names of the records whose braces are yet to come.
	classes map[int]string
	names   []name // reused by each run
}

func (f *File) repair() {
	m := repairer{File: f, classes: map[int]string{}}
	starts := true
	for i := range f.tokens {
		if starts && i >= m.resume && f.tokens[i].flags&dropped == 0 {
			m.start(i)
		}
		if t := f.tokens[i]; t.flags&dropped == 0 {
			starts = m.pass(i) || t.after == semicolon || t.after == comma
		}
	}
}

// pass steps over a token, and reports whether something may start after it.
func (m *repairer) pass(i int) bool {
	switch t := m.tokens[i]; t.kind {
	case '{', '(', '[':
		m.around, m.frame = append(m.around, m.frame), frame{enclosure: m.enclosureAt(i), class: m.classes[i]}
		return t.kind != '['
	case '}', ')', ']':
		if len(m.around) == 0 {
			return true
		}
		closed := m.enclosure
		m.frame, m.around = m.around[len(m.around)-1], m.around[:len(m.around)-1]
		return m.afterGroup(i, closed)
	case ',':
		return !m.declares() && m.enclosure != block
	case ':':
		if m.enclosure == record && m.kind(i+1) == number && m.kind(i+2) == word {
			m.dropName(i + 2)
		}
		return m.enclosure == block || m.kind(i-1) == access
	case ';', branch:
		if m.enclosure == arguments && t.kind == ';' { // a statement as a macro's argument
			m.tokens[i].flags |= dropped
			if m.kind(i+1) != ')' && m.kind(i+1) != ',' {
				m.tokens[i].before = comma
			}
		}
		return true
	case '.':
		if m.enclosure == block && m.kind(i+1) == '.' && m.kind(i+2) == '.' && (m.kind(i+3) == word || m.kind(i+3) == number || m.kind(i+3) == character) {
			m.drop(i, i+4) // a range of cases
		}
	case arrow, '*':
		// The grammar knows neither "p->*member" nor "new T*[n]".
		if t.kind == arrow && m.kind(i+1) == '*' || t.kind == '*' && m.kind(i+1) == '[' {
			m.drop(i, i+1)
		}
	}
	return false
}

func (m *repairer) enclosureAt(open int) enclosure {
	t, before := m.tokens[open], m.kind(open-1)
	switch {
	case t.kind == '(' && before == word && t.flags&parameters == 0 && m.kind(m.past(open)) != '>':
		return arguments
	case t.kind != '{':
		return inner
	case t.flags&opensRecord != 0:
		return record
	case t.flags&opensEnum != 0:
		return enumeration
	case t.flags&opensNamespace != 0:
		return outer
	case m.kind(int(t.partner)-1) == ';':
		return block
	case before == '=', m.enclosure == list, m.enclosure == arguments && before != ')', before == keyword, before == word && m.tokens[open-1].flags&dropped == 0:
		return list
	}
	return block
}

// afterGroup repairs what follows the closing bracket at i.
func (m *repairer) afterGroup(i int, closed enclosure) (starts bool) {
	t := m.tokens[i]
	opener := int(t.partner)
	switch {
	case closed == record, closed == enumeration:
		m.declaration(i+1, true)
	case t.kind == '}':
		return closed != list
	case t.kind == ')' && m.kind(opener-1) == control:
		return true
	case t.after == openBody:
		return true
	case i+1 < m.resume:
	case t.kind == ']' && m.kind(opener-1) != keyword, t.kind == ')' && m.declares() && m.inDeclarator(opener):
		for i++; m.kind(i) == word && !m.unwrapParameters(i); {
			i = m.dropName(i)
		}
	}
	return false
}

// inDeclarator reports whether a parenthesis is one of those in "(*name)(parameters)".
func (m *repairer) inDeclarator(open int) bool {
	return m.kind(open-1) == ')' && m.kind(open-2) == word && m.kind(open-3) == '*' || m.kind(open+1) == '*' && m.kind(open-1) != '='
}

func (m *repairer) start(i int) {
	switch {
	case m.enclosure == enumeration:
		m.enumerator(i)
	case m.enclosure == list:
		if end := m.pastInvocation(i); m.kind(i) == word && (m.kind(end) == word || m.kind(end) == quoted || m.kind(end) == '{' && m.Dialect == C) {
			m.tokens[end-1].after = comma
		}
	case m.enclosure == arguments && m.isOperator(i):
		m.drop(i, i+1)
		m.tokens[i].before = someValue
		if m.kind(i+1) != ',' {
			m.drop(i+1, i+2)
		}
	case m.kind(i) == control && m.kind(i+1) == word: // a macro for "constexpr"
		m.drop(i+1, i+2)
	case m.enclosure == block && m.lacksSemicolon(i) && (m.kind(i+1) == '{' || m.kind(i+2) == '.'): // a macro for "try" or "catch (...)"
		m.dropName(i)
	case m.enclosure == block && m.lacksSemicolon(i):
		m.tokens[m.pastInvocation(i)-1].after = semicolon
	case m.enclosure == block && m.kind(i) == word && m.kind(i+1) == '(' && m.kind(m.past(i+1)) == '=' && m.kind(m.past(i+1)+1) == '{' && m.Dialect == C:
		m.dropName(i)
		m.tokens[i].before = someVariable
	case m.kind(i) == access && m.kind(i+1) == word && m.kind(i+2) == ':':
		m.dropName(i + 1)
		m.declaration(i+3, false)
	case m.enclosure == record && m.Dialect == CPlusPlus && m.kind(i) == word && m.kind(i+1) == ':' && m.kind(i+2) != number:
		m.drop(i, i+2) // a macro for "public"
	default:
		m.declaration(i, false)
	}
}

// isOperator reports whether the argument at i is a bare operator.
func (f *File) isOperator(i int) bool {
	mark := func(i int) bool { return strings.IndexByte("+-*/%&|^<>=!", byte(f.kind(i))) >= 0 }
	return mark(i) && (f.kind(i+1) == ',' || mark(i+1) && f.kind(i+2) == ',')
}

// pastInvocation returns the end of the word at i with its arguments, if it has any.
func (f *File) pastInvocation(i int) int {
	if f.kind(i+1) == '(' {
		return f.past(i + 1)
	}
	return i + 1
}

// lacksSemicolon reports whether a macro at i is a whole statement, or the head of a loop.
func (m *repairer) lacksSemicolon(i int) bool {
	if m.kind(i) != word {
		return false
	}
	end := m.pastInvocation(i)
	next := m.kind(end)
	newLine := next != none && m.tokens[end].flags&startsLine != 0
	switch {
	case next == control, next == '}' && newLine:
		return true
	case end > i+1:
		return next == '{' || next.wordy() && next != keyword || newLine && (next == keyword || next == '*' || next == '(' && m.kind(end+1) == '*')
	}
	return next == '{' && m.Dialect == C || newLine && (next == '{' || next.wordy()) && macroLike(m.text(m.tokens[i]))
}

// enumerator drops the macros that stand for entries, or follow one.
func (m *repairer) enumerator(i int) {
	if m.kind(i) != word {
		return
	}
	if m.kind(i+1) == '(' {
		if end := m.dropName(i); m.kind(end) == ',' {
			m.drop(end, end+1)
		}
		return
	}
	for i++; m.kind(i) == word; {
		i = m.dropName(i)
	}
}

// drop takes some tokens out of the text, and keeps their names.
func (f *File) drop(from, to int) {
	if from < to && f.tokens[from].flags&dropped == 0 {
		f.recordUses(f.tokens[from:to], nil)
	}
	for i := from; i < to; i++ {
		f.tokens[i].flags |= dropped
		f.tokens[i].before = 0
	}
}

// dropName drops the macro at i with its arguments, and returns its end.
func (f *File) dropName(i int) int {
	end := f.pastInvocation(i)
	f.drop(i, end)
	return end
}

// unwrapParameters turns a prototype's "MACRO((parameters))" at i into the parameters.
func (f *File) unwrapParameters(i int) bool {
	if f.kind(i) != word || f.kind(i+1) != '(' || f.kind(i+2) != '(' || !f.kind(i+3).wordy() ||
		f.past(i+2)+1 != f.past(i+1) || !macroLike(f.text(f.tokens[i])) {
		return false
	}
	end := f.past(i + 1)
	f.drop(i, i+2)
	f.drop(end-1, end)
	f.tokens[i+2].flags |= parameters
	return true
}
