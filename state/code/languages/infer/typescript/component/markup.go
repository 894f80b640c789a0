package component

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/embedded"
)

// A translator reads one file from start to end. Scripts go to the file at once, and the
// statements of the markup to the translator's own source, which follows them.
type translator struct {
	embedded.Source
	file *File
	src  []byte
	at   int
	// open are the elements and blocks that have not ended, and opened counts them by name.
	open   []element
	opened map[string]int
	// nesting counts the calls of code that have not returned.
	nesting int
}

// An element is an open tag, or a block such as Svelte's {#if}.
type element struct {
	name string
	// closer is the code that ends what its start began.
	closer string
	// promise is the expression of an {#await} block.
	promise span
}

// A span is a stretch of the host.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

func (t *translator) text(s span) string { return string(t.src[s.from:s.to]) }

func (t *translator) done() bool { return t.at >= len(t.src) }

func (t *translator) has(at int, prefix string) bool {
	return len(t.src)-at >= len(prefix) && string(t.src[at:at+len(prefix)]) == prefix
}

// accept passes over prefix if it is next.
func (t *translator) accept(prefix string) bool {
	ok := t.has(t.at, prefix)
	if ok {
		t.at += len(prefix)
	}
	return ok
}

// through passes over the next mark, or the rest of the file, and returns what was before it.
func (t *translator) through(mark string) span {
	before, _, found := bytes.Cut(t.src[t.at:], []byte(mark))
	s := span{t.at, t.at + len(before)}
	if t.at = s.to; found {
		t.at += len(mark)
	}
	return s
}

// until moves to the next of some ASCII characters, and returns what it passed.
func (t *translator) until(stops string) span {
	s := span{t.at, len(t.src)}
	if i := bytes.IndexAny(t.src[t.at:], stops); i >= 0 {
		s.to = t.at + i
	}
	t.at = s.to
	return s
}

const blanks = " \t\r\n\f"

func (t *translator) skipBlanks() { t.at = len(t.src) - len(bytes.TrimLeft(t.src[t.at:], blanks)) }

// trimmed returns s without the blanks around it.
func (t *translator) trimmed(s span) span {
	text := bytes.TrimLeft(t.src[s.from:s.to], blanks)
	from := s.to - len(text)
	return span{from, from + len(bytes.TrimRight(text, blanks))}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (t *translator) push(e element) {
	t.open = append(t.open, e)
	t.opened[e.name]++
}

// closeTo ends elements until so many are left.
func (t *translator) closeTo(depth int) {
	for len(t.open) > depth {
		e := t.open[len(t.open)-1]
		t.open = t.open[:len(t.open)-1]
		t.opened[e.name]--
		t.Write(e.closer)
	}
}

// close ends the innermost element of a name, with any in it that have no end tag.
func (t *translator) close(name string) (closed element) {
	for before := t.opened[name]; before > 0 && t.opened[name] == before; {
		closed = t.open[len(t.open)-1]
		t.closeTo(len(t.open) - 1)
	}
	return closed
}

// angle reads what starts with "<". It handles comments and end tags. For a start tag it
// returns the name, and stops before the attributes.
func (t *translator) angle() (name span, isStart bool) {
	switch {
	case t.accept("<!--"):
		t.through("-->")
	case t.accept("</"):
		t.close(t.text(t.trimmed(t.through(">"))))
	case t.accept("<") && !t.done() && (isLetter(t.src[t.at]) || t.src[t.at] == '>' && t.file.Framework == Astro):
		return t.until(blanks + "/>"), true
	}
	return span{}, false
}

// attributes calls read at the start of each attribute of a tag, and reports whether the
// tag then has content.
func (t *translator) attributes(tag string, read func()) bool {
	for t.skipBlanks(); !t.done(); t.skipBlanks() {
		switch {
		case t.accept("/>"):
			return false
		case t.accept(">"):
			return !compact.Listed(voidElements, tag)
		case t.accept("/"), t.accept("="):
		default:
			read()
		}
	}
	return false
}

// attributeName reads a name, and reports whether a value is next.
func (t *translator) attributeName() (name span, hasValue bool) {
	name = t.until(blanks + "=>")
	if t.has(name.to-1, "/>") {
		name.to, t.at = name.to-1, name.to-1
	}
	t.skipBlanks()
	if hasValue = t.accept("="); hasValue {
		t.skipBlanks()
	}
	return name, hasValue
}

// plainValue reads a value in which braces mean nothing.
func (t *translator) plainValue() span {
	for _, quote := range []string{`"`, `'`} {
		if t.accept(quote) {
			return t.through(quote)
		}
	}
	return t.until(blanks + ">")
}

// An attribute has a value that is only text.
type attribute struct{ name, value span }

// plainAttributes reads the rest of a tag whose values are only text.
func (t *translator) plainAttributes(tag string) (list []attribute, hasContent bool) {
	hasContent = t.attributes(tag, func() {
		name, hasValue := t.attributeName()
		a := attribute{name, span{name.to, name.to}}
		if hasValue {
			a.value = t.plainValue()
		}
		list = append(list, a)
	})
	return list, hasContent
}

// find returns the value of an attribute.
func (t *translator) find(list []attribute, name string) (span, bool) {
	for _, a := range list {
		if a.name.to-a.name.from == len(name) && t.has(a.name.from, name) {
			return a.value, true
		}
	}
	return span{}, false
}

// rawText reads the content of an element that holds no markup, and its end tag.
func (t *translator) rawText(tag string, hasContent bool) span {
	if !hasContent {
		return span{}
	}
	content := t.through("</" + tag)
	t.through(">")
	return content
}

// script copies a top-level script to the file.
func (t *translator) script(list []attribute, content span) {
	if language, _ := t.find(list, "lang"); !language.isEmpty() && t.file.Lang != "tsx" {
		t.file.Lang = t.text(language)
	}
	for _, name := range []string{"generic", "generics"} { // Vue's and Svelte's
		if parameters, _ := t.find(list, name); !parameters.isEmpty() {
			t.wrap("(function<", parameters, ">() {});\n")
		}
	}
	t.file.Copy(content.from, content.to)
	t.file.Write("\n;\n")
}

// wrap writes a piece of the host between two pieces of glue. The line break ends any comment.
func (t *translator) wrap(before string, s span, after string) {
	t.Write(before)
	t.Copy(s.from, s.to)
	t.Write("\n" + after)
}

// value writes an expression whose value is used.
func (t *translator) value(s span) { t.wrap("[", s, "];\n") }

// call writes a call whose argument is a name, for which s has another spelling.
func (t *translator) call(function string, s span, name string) {
	if name != "" && !strings.ContainsAny(name, "\"\\\r\n") {
		t.Write(function + `("`)
		t.Replace(s.from, s.to, name)
		t.Write("\");\n")
	}
}

// componentTag writes a tag of Svelte's or Astro's if it names a component, as one that has a
// capital or a dot does.
func (t *translator) componentTag(name span) bool {
	text := t.text(name)
	is := text != "" && !strings.ContainsAny(text, ":-") && (text[0] < 'a' || strings.Contains(text, "."))
	if is {
		t.wrap(Tag+"(", name, ");\n")
	}
	return is
}

const voidElements = " area base br col embed hr img input link meta param source track wbr "
