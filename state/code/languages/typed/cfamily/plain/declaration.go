package plain

import "strings"

// declaration repairs what may be a declaration at i. One has at most two names, its
// type's and its own, so any others are macros. With typed, the type has gone before.
func (m *repairer) declaration(i int, typed bool) {
	if m.is(i, "extern") && m.is(i+1, "template") || m.is(i, "template") && m.kind(i+1) != '<' {
		m.dropStatement(i) // it only instantiates a template
		return
	}
	for m.is(i, "template") {
		i = m.pastAngles(i + 1)
	}
	if m.is(i, "inline") && m.is(i+1, "namespace") {
		i++
	}
	if m.is(i, "namespace") {
		m.namespace(i + 1)
		return
	}
	if m.is(i, "using") {
		m.splitUsing(i + 1)
	}
	r := m.scan(i, typed)
	m.resume = r.to
	switch end := m.kind(r.to); {
	case m.enclosure == arguments && (end == ',' || end == ')') && (r.typed || r.pointer) && r.free == len(r.names):
		m.choose(&r)
		m.tokens[r.from].before, m.tokens[r.to-1].after = openSizeof, closeSizeof
	case m.kind(i-1) == '(' && r.pointer && !r.typed && m.namesFunction(i-1):
		m.drop(r.from, r.names[r.beforePointer-1].to) // a calling convention
	case end == ':' && m.enclosure == record && m.kind(r.to-1) == primitive && len(r.names) == 0:
		m.tokens[r.to-1].after = someName // the grammar wants one for a field of bits
	case end == '=' && m.enclosure == inner && r.pointer && r.free == len(r.names):
		m.tokens[r.to-1].after = someName // the grammar wants one before a default
	case m.enclosure == arguments && r.adjacent && !r.typed && len(r.names) > 1 && m.kind(i-1) == ',':
		m.drop(r.names[0].to, r.to) // strings side by side
	case len(r.names) == 0, !m.declares() && !r.adjacent && !r.typed:
	case m.declares() && !r.typed && !r.pointer && (end == '}' || end == none || end.wordy() && m.kind(r.to-1) != ')' || end == access || m.startsAfresh(r.to)):
		m.drop(r.from, r.to)
	default:
		m.choose(&r)
	}
}

// splitUsing gives each of the names from i on a "using" of its own, as the grammar wants.
func (m *repairer) splitUsing(i int) {
	for ; m.kind(i) == word || m.kind(i) == scope || m.kind(i) == ','; i++ {
		if m.kind(i) == ',' {
			m.drop(i, i+1)
			m.tokens[i].before = nextUsing
		}
	}
}

func (m *repairer) dropStatement(from int) {
	for i := from; i < from+maxLookahead && m.kind(i) != '}' && m.kind(i) != none; i = m.past(i) {
		if m.kind(i) == ';' {
			m.drop(from, i+1)
			return
		}
	}
}

func (m *repairer) startsAfresh(i int) bool {
	return m.is(i, "template") || m.is(i, "namespace") || m.is(i, "using") || m.is(i, "static_assert")
}

// namesFunction reports whether a parenthesis is the first in "type (*name)(parameters)".
func (m *repairer) namesFunction(open int) bool {
	before := m.kind(open - 1)
	return len(m.around) > 0 && m.around[len(m.around)-1].declares() && m.kind(m.past(open)) == '(' && (before == word || before == primitive || before == '*')
}

func (m *repairer) namespace(i int) {
	if m.kind(i) == word {
		for i++; m.kind(i) == scope; {
			i += 2
		}
	}
	for m.kind(i) == word {
		i = m.dropName(i)
	}
	if m.kind(i) == '{' {
		m.tokens[i].flags |= opensNamespace
	}
}

// choose keeps the likeliest type and name of a run, and drops its other names.
func (m *repairer) choose(r *run) {
	own := m.ownName(r)
	typ := -1
	if !r.typed && (own < 0 || !r.names[own].special) {
		typ = m.typeName(r, own)
	}
	if own >= 0 && typ < 0 && !r.typed && !r.pointer && !r.names[own].special && (m.declares() || m.enclosure == block) && m.invocation(r, r.names[own]) {
		return
	}
	for i, n := range r.names {
		switch {
		case i == own && n.special && n.operator && m.kind(n.from) == word:
			m.drop(r.from, n.from) // after "inline", the grammar takes "T::operator" for a type
			m.markAttribute(name{from: r.from, to: n.from})
		case i == own && n.open != 0 && (m.declares() || m.listsParameters(n.open)):
			m.tokens[n.open].flags |= parameters
		case i == typ && n.open != 0:
			m.unwrapType(n)
		case i != own && i != typ:
			m.drop(n.from, n.to)
			m.markAttribute(n)
		}
	}
}

// markAttribute makes a macro part of the declaration after it, unless it may be a
// declaration itself.
func (m *repairer) markAttribute(n name) {
	if m.kind(n.to).wordy() && (n.open == 0 && m.tokens[n.to].start-m.tokens[n.from].end <= 2 || m.tokens[n.to].flags&startsLine == 0) {
		for i := n.from; i < n.to; i++ {
			m.tokens[i].flags |= attribute
		}
	}
}

// ownName returns the index of the name that a run declares, or -1.
func (m *repairer) ownName(r *run) int {
	end := m.kind(r.to)
	if end == '(' || !m.declares() && !r.typed && len(r.names) == 1 && r.names[0].open == 0 || m.isCast(r) {
		return -1
	}
	own, best := -1, -100
	for i := r.free; i < len(r.names); i++ {
		n, score := r.names[i], 0
		if n.special || n.operator {
			return i
		}
		if !macroLike(n.last) {
			score += 4
		} else if !strings.HasPrefix(n.last, "__") {
			score++
		}
		if n.open != 0 && m.listsParameters(n.open) {
			score += 6
		} else if n.open != 0 && score < 4 {
			score -= 2
		}
		if !r.typed && !r.pointer && (i == 0 || n.open == 0 && i == 1 && len(r.names) > 2 && macroLike(r.names[0].last)) {
			score -= 20 // the type
		}
		if score >= best {
			own, best = i, score
		}
	}
	if own >= 0 && r.afterRecord && !r.pointer && !r.adjacent && strings.HasPrefix(r.names[own].last, "__") && !m.endsTypedef(r.from-1) {
		return -1 // an attribute of the record
	}
	return own
}

// isCast reports whether a run is a type in parentheses with a macro before it.
func (m *repairer) isCast(r *run) bool {
	return m.kind(r.from-1) == '(' && m.kind(r.to) == ')' && m.tokens[r.from-1].flags&parameters == 0 && !m.namesParameters(r.from-1) &&
		len(r.names) > 0 && r.names[0].from == r.from && macroLike(r.names[0].last)
}

// namesParameters reports whether a parenthesis is that of a pointer to a function, or of a lambda.
func (m *repairer) namesParameters(open int) bool {
	return m.kind(open-1) == ']' || m.kind(open-1) == ')' && m.kind(int(m.tokens[open-1].partner)+1) == '*'
}

// endsTypedef reports whether the brace at i closes the record of a typedef.
func (m *repairer) endsTypedef(i int) bool {
	open := int(m.tokens[i].partner)
	return m.is(open-2, "typedef") || m.is(open-3, "typedef")
}

// listsParameters reports whether a parenthesis is empty, or has what only a declaration may.
func (f *File) listsParameters(open int) bool {
	end := f.past(open) - 1
	for i := open + 1; i < min(end, open+maxLookahead); i = f.past(i) {
		k, next := f.kind(i), f.kind(i+1)
		if k == primitive || k == specifier || k == tag || k == word && (next == word || next == '*' || next == '&') {
			return true
		}
	}
	return end == open+1
}

// typeName returns the index of the name of a run's type, or -1.
func (m *repairer) typeName(r *run, own int) int {
	limit := len(r.names)
	if r.pointer {
		limit = r.beforePointer
	} else if own >= 0 {
		limit = own
	}
	typ, best := -1, -100
	for i, n := range r.names[:limit] {
		score := 0
		switch {
		case own >= 0 && !r.pointer && m.standsAlone(n, r.names[own]):
			continue
		case macroLike(n.last) && m.kind(n.to) == specifier && !m.is(n.to, "const") && !m.is(n.to, "volatile"):
			score = -3
		case n.open != 0:
			score = -2
		case strings.HasSuffix(n.last, "_t"), n.to > n.from+1:
			score = 3
		case strings.HasPrefix(n.last, "__"):
			score = -1
		case !macroLike(n.last):
			score = 1
		}
		if score >= best {
			typ, best = i, score
		}
	}
	return typ
}

// standsAlone reports whether n is a macro that has nothing to do with a later one.
func (m *repairer) standsAlone(n, later name) bool {
	return n.open != 0 && m.tokens[n.to].flags&startsLine != 0 && later.open != 0 && macroLike(later.last)
}

// unwrapType turns a macro that makes a type into the type that it was given, if any.
func (m *repairer) unwrapType(n name) {
	for i := n.open + 1; i < n.to-1; i++ {
		if k := m.kind(i); k != word && k != primitive && k != specifier && k != tag && k != '*' {
			m.drop(n.from, n.to)
			m.tokens[n.from].before = someType
			return
		}
	}
	m.drop(n.from, n.open+1)
	m.drop(n.to-1, n.to)
	m.markAttribute(name{from: n.from, to: n.open + 1})
}

// invocation repairs a declaration without a type, which is a macro's work or a very
// old function. It reports whether nothing is left of the run.
func (m *repairer) invocation(r *run, n name) bool {
	end := m.kind(r.to)
	if end == '{' && n.open != 0 && !macroLike(n.last) || end.wordy() {
		m.tokens[n.from].before = someType
		return false
	}
	uses := len(m.Uses)
	m.drop(r.from, r.to)
	switch end {
	case ';':
		m.drop(r.to, r.to+1)
	case arrow, '.':
		for i := r.to; m.kind(i) == arrow || m.kind(i) == '.'; {
			i, r.to = m.pastInvocation(i+1), i
			m.drop(r.to, min(i, len(m.tokens)))
		}
	case '{':
		if n.open == 0 { // as for extern "C"
			m.drop(r.to, r.to+1)
			m.drop(m.past(r.to)-1, m.past(r.to))
			break
		}
		m.tokens[n.from].before = someFunction
		for i := uses; i < len(m.Uses); i++ { // they name the function and its parameters, or types
			m.Uses[i].Tag = !m.Uses[i].Called
		}
		if m.invocations == nil {
			m.invocations = map[uint32]Invocation{}
		}
		m.invocations[m.tokens[n.from].start] = Invocation{n.last, m.simpleArguments(n.open)}
	default:
		m.tokens[n.from].before = someVariable
	}
	return true
}

func (m *repairer) simpleArguments(open int) []string {
	var arguments []string
	for i := open + 1; len(arguments) < 2 && (m.kind(i).wordy() || m.kind(i) == quoted) && (m.kind(i+1) == ',' || m.kind(i+1) == ')'); i += 2 {
		if arguments = append(arguments, m.text(m.tokens[i])); m.kind(i+1) == ')' {
			break
		}
	}
	return arguments
}
