// Package razor translates Razor views and Blazor components into C#, as package [embedded]
// describes. A file becomes one class, and its markup the body of a method. So
//
//	@inject Clock Clock
//	<Stamp At="@Clock.Now" />
//
// becomes
//
//	class Page : __Base { Clock Clock; async void __render() { __tag(Stamp, At); __write(Clock.Now); } }
//
// A translation is a pure function of its input, takes linear time, and accepts any bytes.
// The package holds no state.
package razor

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/lexer"
)

// The names in a translation that its reader must know.
const (
	Tag  = "__tag"  // (component, attributes...)
	Base = "__Base" // the class in the file's code-behind, if it has one
)

// maxNesting bounds how deeply code and markup are followed into each other.
const maxNesting = 200

type translator struct {
	// Source is the part being written.
	*embedded.Source
	usings, bases, members *embedded.Source
	isComponent            bool
	syntax                 *lexer.Syntax
	depth                  int
}

// Translate returns the code of a component with a name, or with none that of a view.
func Translate(component string, src []byte) *embedded.Source {
	part := func() *embedded.Source { return &embedded.Source{Host: src} }
	t := &translator{Source: part(), usings: part(), bases: part(), members: part(), isComponent: component != "", syntax: lexer.ForLanguage("csharp")}
	for at := 0; at < len(src); {
		at, _ = t.markup(at)
	}
	file := t.usings
	if len(src) == 0 {
		return file
	}
	// The class spans the host. Nothing there spells its name, so the first byte stands in for it.
	if file.Replace(0, 1, "public class "); t.isComponent {
		file.Replace(0, 1, component)
	} else {
		file.Write("__View")
	}
	file.Write(" : " + Base)
	file.Append(t.bases)
	file.Write(" {\n")
	file.Append(t.members)
	file.Write("async void __render() {\n")
	file.Append(t.Source)
	file.Write("}\n")
	file.Replace(len(src)-1, len(src), "}")
	return file
}

func (t *translator) wordEnd(at int) int { return t.syntax.WordEnd(t.Host, at) }

func (t *translator) skipSpace(at int) int {
	return len(t.Host) - len(bytes.TrimLeft(t.Host[at:], " \t\r\n"))
}

func (t *translator) isLetter(at int) bool { return at < len(t.Host) && t.Host[at]|0x20-'a' < 26 }

func (t *translator) expression(before string, from, to int) {
	if from < to {
		t.Write("__write(" + before)
		t.Copy(from, to)
		t.Write(");\n")
	}
}

// transition translates what an @ starts, and returns the offset after it.
func (t *translator) transition(at int) int {
	at++
	end := t.wordEnd(at)
	word, next := string(t.Host[at:end]), t.skipSpace(end)
	switch {
	case t.Has(at, "@"):
		return at + 1
	case t.Has(at, "*"):
		return min(t.Find(at+1, "*@")+2, len(t.Host))
	case t.Has(at, "{"): // its variables are those of the whole page
		return t.block(at)
	case t.Has(at, "("):
		end = t.syntax.BracketEnd(t.Host, at)
		t.expression("", at, end)
		return end
	case word == "", at > 1 && lexer.InWord(t.Host[at-2]): // an email address
		return end
	case (word == "code" || word == "functions") && t.Has(next, "{"):
		body := t.Source
		t.Source = t.members
		end = t.block(next)
		t.Source = body
		return end
	case compact.Listed(" if for foreach while switch lock using ", word) && t.Has(next, "("), (word == "do" || word == "try") && t.Has(next, "{"):
		return t.statement(at)
	case word == "await":
		end = t.wordEnd(next)
	case compact.Listed(directives, word) && (next > end || end == len(t.Host)):
		end = t.Find(end, "\n")
		t.directive(word, next, end)
		return end
	case word == "section" && t.Has(end, " "):
		return t.wordEnd(next)
	}
	end = t.chainEnd(end)
	t.expression("", at, end)
	return end
}

// chainEnd returns the end of the members, calls and indexes that follow a name.
func (t *translator) chainEnd(at int) int {
	for {
		dot := at
		if t.Has(at, "?") || t.Has(at, "!") {
			dot++
		}
		switch {
		case t.Has(at, "("), t.Has(dot, "["):
			at = t.syntax.BracketEnd(t.Host, dot)
		case t.Has(dot, ".") && (t.isLetter(dot+1) || t.Has(dot+1, "_")):
			at = t.wordEnd(dot + 1)
		default:
			return at
		}
	}
}

// directives take the rest of their line.
const directives = " addTagHelper attribute implements inherits inject layout model namespace page preservewhitespace " +
	"removeTagHelper rendermode tagHelperPrefix typeparam using "

func (t *translator) directive(word string, from, to int) {
	write := func(s *embedded.Source, before, after string) {
		if from < to {
			s.Write(before)
			s.Copy(from, from+len(bytes.TrimRight(t.Host[from:to], "; \t\r")))
			s.Write(after)
		}
	}
	switch word {
	case "using", "namespace":
		write(t.usings, "using ", ";\n")
	case "model":
		write(t.members, "", " Model;\n")
	case "inject":
		write(t.members, "", ";\n")
	case "inherits", "implements":
		write(t.bases, ", ", "")
	case "layout":
		write(t.Source, Tag+"(", ");\n")
	case "attribute":
		write(t.members, "", " void __attributed() {}\n")
	}
}

// statement translates one that has a block, with the clauses that go on from it.
func (t *translator) statement(at int) int {
	for isDo := t.Has(at, "do"); ; {
		open := at
		for t.isLetter(open) || t.Has(open, "(") {
			if t.isLetter(open) {
				open = t.skipSpace(t.wordEnd(open))
			} else {
				open = t.skipSpace(t.syntax.BracketEnd(t.Host, open))
			}
		}
		if t.Copy(at, open); !t.Has(open, "{") {
			t.Write(";\n")
			return open
		}
		t.Write("{")
		end := t.block(open)
		t.Write("}\n")
		at = t.skipSpace(end)
		if word := string(t.Host[at:t.wordEnd(at)]); !compact.Listed(" else catch finally ", word) && (!isDo || word != "while") {
			return end
		}
	}
}

// block translates what is between the brace at an offset and its match, and returns the offset after that.
func (t *translator) block(at int) int {
	if t.depth++; t.depth > maxNesting {
		return len(t.Host)
	}
	at++
	start, braces, atStatement := at, 0, true
	for at < len(t.Host) && (t.Host[at] != '}' || braces > 0) {
		c := t.Host[at]
		if next := t.literalEnd(at); next > at {
			at, atStatement = next, atStatement && c == '/'
		} else if c == '@' && (atStatement || t.Has(at, "@*") || t.Has(at, "@<")) || c == '<' && atStatement && t.isLetter(at+1) {
			t.Copy(start, at)
			at = t.markupInCode(at)
			start = at
		} else if at++; c > ' ' {
			atStatement = strings.IndexByte("{};:", c) >= 0
			switch c {
			case '{':
				braces++
			case '}':
				braces--
			}
		}
	}
	t.depth--
	t.Copy(start, at)
	t.Write("\n")
	return min(at+1, len(t.Host))
}

// literalEnd returns the offset after the string or comment at an offset, or at.
func (t *translator) literalEnd(at int) int {
	if !t.Has(at, `@"`) {
		return t.syntax.LiteralEnd(t.Host, at)
	}
	for at++; t.Has(at, `"`); { // in a verbatim string, a doubled quote stands for one
		at = min(t.Find(at+1, `"`)+1, len(t.Host))
	}
	return at
}

func (t *translator) markupInCode(at int) int {
	switch {
	case t.Has(at, "@:"):
		for at += 2; at < len(t.Host) && t.Host[at] != '\n'; {
			at = t.text(at)
		}
		return at
	case t.Has(at, "@<"): // a template, as a value
		t.Write("item => {")
		defer t.Write("}")
		return t.element(at + 1)
	case t.Has(at, "@"):
		return t.transition(at)
	}
	return t.element(at)
}
