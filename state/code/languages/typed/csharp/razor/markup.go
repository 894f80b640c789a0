package razor

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
)

const voidElements = " area base br col embed hr img input link meta param source track wbr "

// A tag is one that opens an element, closes it, or does both.
type tag struct {
	name          string
	opens, closes bool
}

// text translates the code at an offset of markup, or passes over one byte.
func (t *translator) text(at int) int {
	if t.Host[at] == '@' {
		return t.transition(at)
	}
	return at + 1
}

// markup is text that also reads tags.
func (t *translator) markup(at int) (int, tag) {
	switch {
	case t.Host[at] != '<':
	case t.Has(at+1, "/"):
		end := t.nameEnd(at + 2)
		closing := tag{name: string(t.Host[at+2 : end]), closes: true}
		if t.Has(end, ">") {
			end++
		}
		return end, closing
	case t.isLetter(at + 1):
		return t.startTag(at + 1)
	}
	return t.text(at), tag{}
}

// element translates the one that starts at an offset, and returns the offset after it.
func (t *translator) element(at int) int {
	at, first := t.markup(at)
	for depth := 1; depth > 0 && !first.closes && at < len(t.Host); {
		var next tag
		if at, next = t.markup(at); next.name == first.name && !next.closes {
			depth++
		} else if next.name == first.name && !next.opens {
			depth--
		}
	}
	return at
}

// nameEnd returns the end of the name of a tag or an attribute.
func (t *translator) nameEnd(at int) int {
	for at < len(t.Host) && t.Host[at] > ' ' && strings.IndexByte(`<>/="'@`, t.Host[at]) < 0 {
		at++
	}
	return at
}

func (t *translator) startTag(at int) (int, tag) {
	start, end := at, t.nameEnd(at)
	name := string(t.Host[at:end])
	isComponent := t.isComponent && name[0] <= 'Z'
	names := [][2]int{{start + strings.LastIndexByte(name, '.') + 1, end}}
	for at = end; at < len(t.Host) && t.Host[at] != '>' && t.Host[at] != '<'; {
		from := at
		if t.isComponent && t.Has(at, "@") && t.isLetter(at+1) { // a directive, such as @onclick
			from++
		}
		if end = t.nameEnd(from); end == from {
			at = t.text(at)
			continue
		}
		attribute := string(t.Host[at:end])
		if parameter := strings.TrimPrefix(attribute, "@bind-"); t.isLetter(end - len(parameter)) {
			names = append(names, [2]int{end - len(parameter), end})
		}
		if at = end; t.Has(at, `="`) || t.Has(at, "='") {
			at = t.value(attribute, isComponent, at+1)
		}
	}
	if isComponent {
		t.writeTag(names)
	}
	closes := t.Has(at-1, "/>") || compact.Listed(voidElements, name)
	if t.Has(at, ">") {
		at++
	}
	return at, tag{name, true, closes}
}

// writeTag writes a use of a component and of its parameters, given the bounds of their names.
func (t *translator) writeTag(names [][2]int) {
	separator := Tag + "("
	for i, name := range names {
		if isWord := name[0] < name[1] && t.wordEnd(name[0]) == name[1] && t.Host[name[0]] <= 'Z'; isWord {
			t.Write(separator)
			t.Copy(name[0], name[1])
			separator = ", "
		} else if i == 0 {
			return
		}
	}
	t.Write(");\n")
}

// value translates that of an attribute, whose quote is at an offset.
func (t *translator) value(attribute string, ofComponent bool, at int) int {
	quote, from := t.Host[at], at+1
	end := t.Find(from, string(quote))
	written := t.Host[from:end]
	// A component's parameter takes text if it is a string, which only its declaration tells.
	isPath := t.isLetter(from) && !bytes.ContainsAny(written, "([") && t.chainEnd(t.wordEnd(from)) == end
	switch {
	case t.Has(from, "@"):
	case attribute == "asp-for" && isPath, attribute == "asp-validation-for" && isPath:
		t.expression("Model.", from, end)
	case attribute == "asp-action" && isPath: // of a controller that is not known
		t.Write("__controller.")
		t.Copy(from, end)
		t.Write("();\n")
	case attribute[0] == '@' && !strings.Contains(attribute, ":format") && !strings.Contains(attribute, ":event") && attribute != "@formname",
		ofComponent && (isPath && attribute[0] <= 'Z' || bytes.Contains(written, []byte("=>"))):
		for end = from; end < len(t.Host) && t.Host[end] != quote; {
			if end++; t.Host[end-1] == '(' || t.Host[end-1] == '{' {
				end = t.syntax.BracketEnd(t.Host, end-1)
			}
		}
		t.expression("", from, end)
		return min(end+1, len(t.Host))
	}
	for at = from; at < len(t.Host) && t.Host[at] != quote; {
		at = t.text(at)
	}
	return min(at+1, len(t.Host))
}
