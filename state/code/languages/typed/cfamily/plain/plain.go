// Package plain turns C or C++ as people write it into what a grammar can read.
//
// A file is read alone, so no macro is expanded but its own that bracket namespaces. The
// directives are taken out, and each use of a macro that would derail a parser is told by
// its shape: a word too many in a declaration, a statement without its semicolon, a type
// as an argument. The names in whatever is taken out are kept as a [Use] each.
//
// The parser never sees a comment, a directive or a table of numbers, and seldom has
// to recover from an error, which is what makes it slow. The work here is linear in
// the source and does not recurse. A [File] is immutable.
package plain

import (
	"slices"
	"sort"
	"strings"
)

// A Dialect is the language of a file.
type Dialect uint8

// The dialects.
const (
	Either Dialect = iota // for the file's own words to decide
	C
	CPlusPlus
	CPlusPlusHeader
)

// Placeholder is the name of whatever a macro declares. See [File.Invocation].
const Placeholder = "$"

// A File is one source file. All its offsets are the source's.
type File struct {
	Dialect Dialect // C or CPlusPlus
	// Text is the code that is left. [File.Start] and [File.End] lead back from it.
	Text     []byte
	Includes []Include
	Macros   []Macro
	// Uses are the names outside Text, in order: in directives, in the uses of macros that were
	// taken out, and in branches of an #if that cannot stand beside the first.
	Uses []Use

	src         string
	header      bool
	tokens      []token
	offsets     []uint32 // where each token starts in Text
	invocations map[uint32]Invocation
}

// An Include is an #include directive.
type Include struct {
	Path   string
	At     uint32
	Quoted bool
}

// A Use is a name of which no more is known than the tokens beside it.
type Use struct {
	Name string
	At   uint32
	// Arguments counts those of a name that is Called.
	Called    bool
	Arguments int
	Member    bool // follows ".", "->" or "::"
	// On is the one name before that mark, if there is no more, and Mark is the mark.
	On, Mark string
	Tag      bool // is no value: it follows "struct", say, or is what an #if tests
}

// An Invocation is a use of a macro that stands for the head of a function.
type Invocation struct {
	Macro string
	// Arguments are the first two, as far as each is one word or one string.
	Arguments []string
}

// Read returns the plain form of src.
func Read(src string, dialect Dialect) *File {
	f := &File{Dialect: dialect, src: src}
	if dialect == CPlusPlusHeader {
		f.Dialect, f.header = CPlusPlus, true
	}
	f.tokens = f.preprocess()
	f.pair()
	f.strip()
	f.pair()
	f.repair()
	f.write()
	slices.SortFunc(f.Uses, func(a, b Use) int { return int(a.At) - int(b.At) })
	return f
}

func (f *File) text(t token) string { return f.src[t.start:t.end] }

// kind returns that of the token at i, which may be out of range.
func (f *File) kind(i int) kind {
	if i < 0 || i >= len(f.tokens) {
		return none
	}
	return f.tokens[i].kind
}

// past returns the index after the token at i, or after the group that it opens.
func (f *File) past(i int) int {
	if i >= len(f.tokens) {
		return i
	}
	return max(i, int(f.tokens[i].partner)) + 1
}

// pair gives each bracket its partner. One that has none is marked as unmatched.
func (f *File) pair() {
	var open []int
	braces := 0
	for i := range f.tokens {
		t := &f.tokens[i]
		t.partner = int32(i)
		switch t.kind {
		case '{':
			braces++
			fallthrough
		case '(', '[':
			open = append(open, i)
		case ')', ']', '}':
			// A brace closes whatever was left open inside it.
			for t.kind == '}' && braces > 0 && f.kind(open[len(open)-1]) != '{' {
				f.tokens[open[len(open)-1]].kind, open = unmatched, open[:len(open)-1]
			}
			if len(open) == 0 || f.kind(open[len(open)-1]).closer() != t.kind {
				if t.kind = unmatched; f.kind(i-1) == '}' { // or the parser would take an empty body for an initialiser
					t.before = semicolon
				}
				continue
			}
			if t.kind == '}' {
				braces--
			}
			first := open[len(open)-1]
			t.partner, f.tokens[first].partner, open = int32(first), int32(i), open[:len(open)-1]
		}
	}
	for _, i := range open {
		f.tokens[i].kind = unmatched
	}
}

func (f *File) write() {
	f.offsets = make([]uint32, len(f.tokens))
	text := make([]byte, 0, 5*len(f.tokens))
	for i, t := range f.tokens {
		if t.flags&(spaced|dropped) == spaced || i > 0 && t.flags&dropped == 0 && f.tokens[i-1].flags&dropped != 0 {
			text = append(text, ' ')
			if t.flags&startsLine != 0 {
				text[len(text)-1] = '\n'
			}
		}
		f.offsets[i] = uint32(len(text))
		text = append(text, t.before.text()...)
		switch {
		case t.flags&dropped != 0:
		case t.kind == quoted && strings.HasPrefix(f.text(t), `L"`):
			text = append(text, `L""`...)
		case t.kind == quoted:
			text = append(text, `""`...)
		case t.kind == character:
			text = append(text, `'c'`...)
		default:
			text = append(text, f.text(t)...)
		}
		text = append(text, t.after.text()...)
	}
	f.Text = text
}

// index returns the token that an offset in Text belongs to.
func (f *File) index(at uint32) int {
	return max(0, sort.Search(len(f.offsets), func(i int) bool { return f.offsets[i] > at })-1)
}

// Start returns where the token at an offset in Text starts in the source.
func (f *File) Start(at uint32) uint32 {
	t := f.tokens[f.index(at)]
	return max(t.start, t.lead)
}

// End returns where the token before an offset in Text ends in the source.
func (f *File) End(at uint32) uint32 {
	t := f.tokens[f.index(max(at, 1)-1)]
	return max(t.end, t.lead)
}

// Lead is Start for a declaration, with the macros and attributes before it.
func (f *File) Lead(at uint32) uint32 {
	i := f.index(at)
	for i > 0 && f.tokens[i-1].flags&attribute != 0 {
		i--
	}
	return f.tokens[i].lead
}

// Invocation describes the macro that a function named [Placeholder] stands for, given
// the offset of that name in the source.
func (f *File) Invocation(at uint32) Invocation { return f.invocations[at] }

// recordUses records the names among tokens, but for those in local.
func (f *File) recordUses(tokens []token, local []string) {
	kindAt := func(i int) kind {
		if i < 0 || i >= len(tokens) {
			return none
		}
		return tokens[i].kind
	}
	for i, t := range tokens {
		before, after := kindAt(i-1), kindAt(i+1)
		if t.kind != word || before == '#' || after == '#' {
			continue
		}
		use := Use{Name: f.text(t), At: t.start, Called: after == '(', Member: before.selects(), Tag: before == tag || after == scope}
		if use.Member && kindAt(i-2) == word && !kindAt(i-3).selects() && kindAt(i-3) != '#' && !slices.Contains(local, f.text(tokens[i-2])) {
			use.On, use.Mark = f.text(tokens[i-2]), f.text(tokens[i-1])
		}
		if use.Called {
			use.Arguments = countArguments(tokens[i+2 : min(len(tokens), i+maxLookahead)])
		}
		switch {
		case slices.Contains(local, use.Name):
		case (before == primitive || before == word || before == '*' && kindAt(i-2).wordy() && after == '=') && (after == '=' || after == ';'):
			if len(local) < maxLocals {
				local = append(local, use.Name)
			}
		case (before == primitive || before == word) && use.Called && !macroLike(use.Name): // a declaration
			use.Called = false
			fallthrough
		default:
			f.Uses = append(f.Uses, use)
		}
	}
}

// countArguments counts those from the first on.
func countArguments(tokens []token) int {
	count, depth := 1, 0
	for i, t := range tokens {
		switch t.kind {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return min(i, count)
			}
		case ',':
			if depth == 0 {
				count++
			}
		}
	}
	return count
}

// maxLocals bounds the names that are remembered as a macro's own.
const maxLocals = 128
