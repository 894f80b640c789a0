package plain

// A run is the words that start a declaration, up to the first mark that is no part
// of its type or its name.
type run struct {
	from, to int
	names    []name
	// typed says that a keyword gave the type, and pointer that "*" or "&" followed.
	typed, pointer bool
	// free is how many names came before the last of those, and so cannot be declared.
	free int
	// beforePointer is how many came before the first "*" or "&".
	beforePointer int
	// adjacent says that two words stand side by side, as they do in no expression.
	adjacent bool
	// afterRecord says that the type is a record, whose body ends before from.
	afterRecord bool
}

// A name is an identifier with its qualifiers, and the parenthesis after it.
type name struct {
	from, to int
	last     string // the identifier itself
	open     int    // the index of the parenthesis, or 0
	// special marks a constructor, a destructor or a conversion, which have no type.
	special, operator bool
}

// The most tokens that are searched for the end of something that may not be there.
const maxLookahead = 256

func (m *repairer) scan(i int, typed bool) run {
	r := run{from: i, names: m.names[:0], typed: typed, afterRecord: typed}
	defer func() { m.names = r.names }()
	for previous := none; ; {
		k := m.kind(i)
		r.adjacent = r.adjacent || previous.wordy() && k.wordy() && k != keyword
		r.to, previous = i, k
		switch {
		case k == specifier, m.is(i, "throw") && len(r.names) > 0:
			if i++; m.is(i-1, "noexcept") || k == keyword {
				i = m.pastInvocation(i - 1)
			}
		case k == primitive:
			r.typed, r.free, i = true, len(r.names), i+1
		case k == typeOf:
			r.typed, r.free, i = true, len(r.names), m.pastInvocation(i)
		case k == tag:
			r.typed, r.free, i, previous = true, len(r.names), m.pastTag(i), word
		case (k == '*' || k == '&') && (r.typed || len(r.names) > 0) && !m.endsFunction(&r):
			if !r.pointer {
				r.beforePointer = len(r.names)
			}
			r.pointer, r.free, i = true, len(r.names), i+1
		case k == word, k == scope, k == '~' && m.declares(), m.is(i, "operator"):
			n := m.name(i)
			r.names, i, previous = append(r.names, n), n.to, word
			if body := m.oldStyleBody(n); body != 0 {
				// Its parameters become the first variables of a block around the body.
				for k := n.open + 1; k < n.to-1; k++ {
					m.tokens[k].flags |= dropped
				}
				r.to, m.tokens[n.to-1].after, m.tokens[m.past(body)-1].after = i, openBody, closeBody
				return r
			}
		default:
			return r
		}
	}
}

// endsFunction reports whether a run has come to the "&" that follows a method's parameters.
func (m *repairer) endsFunction(r *run) bool {
	n := len(r.names) - 1
	return n >= 0 && r.names[n].open != 0 && !macroLike(r.names[n].last)
}

// is reports whether the token at i is a certain keyword.
func (f *File) is(i int, text string) bool {
	k := f.kind(i)
	return k != word && k.wordy() && f.text(f.tokens[i]) == text
}

func (m *repairer) name(i int) name {
	n := name{from: i}
	class := m.class
	for m.kind(i) == scope || i == n.from {
		if m.kind(i) == scope {
			i, class = i+1, n.last
		}
		if m.kind(i) == '~' {
			i, n.special = i+1, true
		}
		if m.is(i, "operator") {
			n.operator, n.special, i = true, m.kind(i+1).wordy() && m.kind(i+1) != keyword, m.pastOperator(i)
		} else if m.kind(i) == word {
			n.last, i = m.text(m.tokens[i]), m.pastAngles(i+1)
		}
	}
	if m.declares() && m.kind(i) == word && m.unwrapParameters(i) {
		n.open, i = i+2, m.past(i+1)
	} else if after := m.kind(m.past(i)); m.kind(i) == '(' && after != '(' && after != '[' && (m.kind(i+1) != '*' || after != word || macroLike(n.last)) {
		n.open, i = i, m.past(i)
	}
	n.to, n.special = i, n.special || n.open != 0 && n.last == class && !n.operator && m.Dialect == CPlusPlus
	return n
}

func (f *File) pastOperator(i int) int {
	if i++; f.kind(i) == '(' {
		return f.past(i)
	}
	for end := i; end < i+maxLookahead && f.kind(end) != ';' && f.kind(end) != none; end++ {
		if f.kind(end) == '(' {
			return end
		}
	}
	return i
}

// pastAngles returns the end of the template arguments at i, or i if there are none.
func (f *File) pastAngles(i int) int {
	if f.kind(i) != '<' || f.Dialect == C {
		return i
	}
	for end, depth, steps := i, 0, 0; steps < maxLookahead; end, steps = f.past(end), steps+1 {
		switch f.kind(end) {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return end + 1
			}
		case ';', '{', '}', ')', none:
			return i
		}
	}
	return i
}

// oldStyleBody returns the brace of a definition that declares its parameters after
// their parenthesis, or 0 if n starts none.
func (m *repairer) oldStyleBody(n name) int {
	if m.Dialect != C || m.enclosure != outer || n.open == 0 || m.kind(n.open+1) != word || !m.kind(n.to).wordy() {
		return 0
	}
	for i := n.open + 1; i < n.to-1; i += 2 {
		if m.kind(i) != word || m.kind(i+1) != ',' && m.kind(i+1) != ')' {
			return 0
		}
	}
	first := m.text(m.tokens[n.open+1])
	declared := false
	for i := n.to; i < n.to+maxLookahead && m.kind(i) != none; i++ {
		if m.kind(i) == '{' {
			if declared && m.kind(i-1) == ';' {
				return i
			}
			break
		}
		declared = declared || m.text(m.tokens[i]) == first
	}
	return 0
}

// pastTag returns the end of "struct name" at i, and marks the body that may follow.
func (m *repairer) pastTag(i int) int {
	opens := opensRecord
	if m.is(i, "enum") {
		opens = opensEnum
	}
	class := m.is(i, "class")
	if i++; m.kind(i) == tag {
		i++
	}
	var names []name
	end := i
	for len(names) < 4 && (m.kind(end) == word || m.kind(end) == scope) {
		names = append(names, m.name(end))
		end = names[len(names)-1].to
	}
	body := m.bodyAfter(end)
	if opens == opensEnum && m.Dialect == C && body > end { // the grammar knows few of the types that it may have
		m.drop(end, body)
	}
	if len(names) == 0 {
		m.opens(body, opens, "")
		return end
	}
	own := names[len(names)-1]
	if body == 0 && !class || own.open != 0 || len(names) > 1 && !macroLike(names[0].last) && !macroLike(own.last) {
		// No head of a definition: the other words are what is being declared.
		if own = names[0]; own.open != 0 {
			return own.open
		}
		return own.to
	}
	if len(names) > 1 && macroLike(own.last) && !macroLike(names[0].last) {
		own = names[0]
	}
	m.drop(i, own.from)
	m.drop(own.to, end)
	m.opens(body, opens, own.last)
	return end
}

func (m *repairer) opens(body int, what flags, class string) {
	if body != 0 {
		m.tokens[body].flags |= what
		m.classes[body] = class
	}
}

// bodyAfter returns the index of the brace that follows a head and its bases, or 0.
func (m *repairer) bodyAfter(i int) int {
	if m.is(i, "final") {
		i++
	}
	if m.kind(i) == ':' && m.kind(i+1) != number {
		for limit := i + maxLookahead; i < limit && m.kind(i) != '{' && m.kind(i) != ';' && m.kind(i) != ')' && m.kind(i) != none; {
			i = m.past(i)
		}
	}
	if m.kind(i) == '{' {
		return i
	}
	return 0
}
