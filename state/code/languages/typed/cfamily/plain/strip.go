package plain

// strip takes out what can be told wherever it stands: attributes, assembly, kernel launches, linkage
// blocks, all but one piece of a joined string, and tables of bare numbers.
func (f *File) strip() {
	kept := make([]token, 0, len(f.tokens))
	var lost token // the first of those taken out since the last that was kept
	for i := 0; i < len(f.tokens); {
		t := f.tokens[i]
		next, stays := f.stripAt(i, &t)
		switch {
		case !stays && lost.kind == none:
			lost = t
		case stays && lost.kind != none:
			if t.flags |= lost.flags&startsLine | spaced; lost.kind != '}' {
				t.lead = lost.lead
			}
			lost.kind = none
			fallthrough
		case stays:
			kept = append(kept, t)
		}
		i = next
	}
	f.tokens = kept
}

// stripAt returns the end of the construct at i, and whether t stays in its place.
func (f *File) stripAt(i int, t *token) (next int, stays bool) {
	switch t.kind {
	case ignored:
		if f.kind(i+1) == '(' && f.takesOperand(*t) {
			return f.past(i + 1), false
		}
		return i + 1, false
	case assembly:
		return f.pastAssembly(i), false
	case '[':
		if f.kind(i+1) == '[' && f.past(i+1) == int(t.partner) {
			return f.past(i), false
		}
	case '<':
		if end := f.pastLaunch(i); end > i {
			f.recordUses(f.tokens[i:end], nil)
			return end, false
		}
	case '{':
		if i > 0 && f.kind(i+1) == number {
			return f.pastNumbers(i + 1), true
		}
	case '}':
		return i + 1, t.flags&dropped == 0
	case specifier:
		if f.kind(i+1) == quoted && f.text(*t) == "extern" {
			if f.kind(i+2) != '{' {
				return i + 2, true
			}
			f.tokens[f.tokens[i+2].partner].flags |= dropped
			t.kind = '}' // is no part of the next declaration
			return i + 3, false
		}
	case keyword:
		if before := f.kind(i - 1); f.is(i, "template") && before.selects() {
			return i + 1, false
		} else if f.is(i, "operator") && (before == '.' || before == arrow) { // the grammar knows no such member
			t.kind, t.before, t.flags = number, someName, t.flags|dropped
			return f.pastOperator(i), true
		}
	case typeOf:
		if f.kind(i+1) == '(' && f.text(*t) != "decltype" {
			f.recordUses(f.tokens[i:f.past(i+1)], nil)
			t.kind, t.before, t.flags = primitive, someType, t.flags|dropped
			return f.past(i + 1), true
		}
	case word:
		if text := f.text(*t); f.kind(i+1) == '(' && (text == "offsetof" || text == "__alignof__") {
			f.recordUses(f.tokens[i:min(i+4, f.past(i+1))], nil)
			t.kind, t.before, t.flags = number, someValue, t.flags|dropped
			return f.past(i + 1), true
		}
		if f.kind(f.pastInvocation(i)) != quoted || f.kind(i+1) == '(' && f.tokens[f.past(i+1)].flags&startsLine != 0 {
			break
		}
		fallthrough
	case quoted:
		next = f.pastString(i)
		f.recordUses(f.tokens[i:next], nil)
		t.kind = quoted
		return next, true
	}
	return i + 1, true
}

func (f *File) takesOperand(t token) bool {
	switch f.text(t) {
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma", "__pragma", "__launch_bounds__", "__cluster_dims__", "__maxnreg__", "__align__":
		return true
	}
	return false
}

// pastLaunch returns the end of a CUDA kernel's "<<<blocks, threads>>>" at i, or i if there is none.
func (f *File) pastLaunch(i int) int {
	triple := func(i int, mark kind) bool { return f.kind(i) == mark && f.kind(i+1) == mark && f.kind(i+2) == mark }
	if triple(i, '<') && f.kind(i-1) != keyword { // not "operator<<<T>"
		for end := i + 3; end < min(i+maxLookahead, len(f.tokens)) && f.kind(end) != ';'; end = f.past(end) {
			if triple(end, '>') && f.kind(end+3) == '(' {
				return end + 3
			}
		}
	}
	return i
}

func (f *File) pastAssembly(i int) int {
	open := i + 1
	for open < i+4 && f.kind(open).wordy() {
		open++
	}
	if f.kind(open) != '(' && f.kind(open) != '{' {
		return i + 1
	}
	f.recordUses(f.tokens[open:f.past(open)], nil)
	return f.past(open)
}

// pastNumbers returns the end of the list that starts at i if it has only numbers.
func (f *File) pastNumbers(i int) int {
	end := i
	for k := f.kind(end); k == number || k == ',' || k == '-'; k = f.kind(end) {
		end++
	}
	if f.kind(end) == '}' && end-i > maxArguments {
		return end
	}
	return i
}

// maxArguments is how many tokens a list may have and yet choose a constructor.
const maxArguments = 16

// pastString returns the end of the strings, and the macros among them, from i on.
func (f *File) pastString(i int) int {
	for f.kind(i) == quoted || f.kind(i) == word {
		if i++; f.kind(i-1) == word && f.kind(i) == '(' {
			i = f.past(i)
		}
	}
	return i
}
