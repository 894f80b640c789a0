package component

import "strings"

// svelte reads a component, which is markup with scripts and a style sheet at its top level.
func (t *translator) svelte() {
	for t.until("<{"); !t.done(); t.until("<{") {
		if t.accept("{") {
			t.svelteTag()
			continue
		}
		name, isStart := t.angle()
		switch tag := t.text(name); {
		case !isStart:
		case tag == "script" || tag == "style":
			list, hasContent := t.plainAttributes(tag)
			if content := t.rawText(tag, hasContent); tag == "script" && len(t.open) == 0 {
				t.script(list, content)
			}
		default:
			t.svelteElement(name)
		}
	}
}

func (t *translator) svelteElement(name span) {
	e, isComponent := element{name: t.text(name)}, t.componentTag(name)
	var slotProps []span
	hasContent := t.attributes(e.name, func() {
		if t.accept("{") {
			t.svelteShorthand(isComponent)
		} else if pattern := t.svelteAttribute(isComponent); !pattern.isEmpty() {
			slotProps = append(slotProps, pattern)
		}
	})
	if isComponent || slotProps != nil { // its snippets and constants are its own
		t.Write("(")
		for _, pattern := range slotProps {
			t.wrap("", pattern, ",")
		}
		t.Write(") => {\n")
		e.closer = "};\n"
	}
	if t.push(e); !hasContent {
		t.close(e.name)
	}
}

// braced reads the rest of an expression in braces.
func (t *translator) braced(visit func(depth int, operand bool)) span {
	s := t.code(visit)
	t.accept("}")
	return s
}

// svelteShorthand reads the rest of {name}, {...spread} or {@attach f} among attributes.
func (t *translator) svelteShorthand(isComponent bool) {
	t.accept("@attach")
	s := t.trimmed(t.braced(nil))
	if isComponent && t.isName(s) {
		t.call(Prop, s, t.text(s))
	}
	t.value(s)
}

// svelteAttribute writes an attribute or a directive. For let:, it returns the pattern that it binds.
func (t *translator) svelteAttribute(isComponent bool) (pattern span) {
	name, hasValue := t.attributeName()
	directive, rest, isDirective := strings.Cut(t.text(name), ":")
	if isDirective {
		rest, _, _ = strings.Cut(rest, "|")
		name.from += len(directive) + 1
		name.to = name.from + len(rest)
	} else {
		directive = ""
	}
	if isComponent && (directive == "" || directive == "bind") {
		t.call(Prop, name, t.text(name))
	}
	switch directive {
	case "let":
		if hasValue && t.accept("{") {
			return t.braced(nil)
		}
		pattern = name
	case "use", "transition", "in", "out", "animate":
		t.wrap("", name, "();\n")
	case "bind", "class", "style":
		if !hasValue && t.isName(name) {
			t.value(name)
		}
	}
	if hasValue {
		t.svelteValue()
	}
	return pattern
}

// svelteValue reads the value of an attribute, in whose text braces hold expressions.
func (t *translator) svelteValue() {
	stops, quote := blanks+">", ""
	if t.accept(`"`) || t.accept(`'`) {
		quote = string(t.src[t.at-1])
		stops = quote
	}
	for !t.has(t.at, "/>") || quote != "" {
		if t.until(stops + "{"); !t.accept("{") {
			break
		}
		t.value(t.braced(nil))
	}
	t.accept(quote)
}

// svelteTag reads the rest of what is in braces among text: an expression, or part of a block.
func (t *translator) svelteTag() {
	start := t.at - 1
	t.skipBlanks()
	if t.done() || strings.IndexByte("#:/@", t.src[t.at]) < 0 || t.has(t.at, "/*") || t.has(t.at, "//") {
		t.value(t.braced(nil))
		return
	}
	switch keyword := t.text(t.until(blanks + "}([{")); keyword {
	case "#each":
		t.svelteEach()
	case "#await":
		t.svelteAwait()
	case "#snippet":
		t.Replace(start, start+1, "function ")
		t.wrap("", t.braced(nil), "{\n")
		t.push(element{name: block, closer: "}\n"})
	case "#if", "#key":
		t.value(t.braced(nil))
		t.openBlock(span{}, span{})
	case ":else":
		t.close(block)
		t.skipBlanks()
		t.accept("if")
		t.value(t.braced(nil))
		t.openBlock(span{}, span{})
	case ":then":
		t.openBlock(t.close(block).promise, t.braced(nil))
	case ":catch":
		t.close(block)
		t.openBlock(span{}, t.braced(nil))
	case "@const":
		t.wrap("const ", t.braced(nil), ";\n")
	default:
		if rest := t.braced(nil); keyword[0] != '/' {
			t.value(rest)
		} else {
			t.Replace(t.at-1, t.at, " ") // a snippet's definition ends here
			t.close(block)
		}
	}
}

// block is the name of any block among the open elements, since blocks always nest.
const block = "{}"

// openBlock opens a branch of a block, in which a pattern may take what a promise gives.
func (t *translator) openBlock(promise, pattern span) {
	if promise.isEmpty() {
		t.wrap("(", pattern, ") => {\n")
		t.push(element{name: block, closer: "};\n"})
		return
	}
	t.wrap(await+"(", promise, ", ")
	t.wrap("(", pattern, ") => {\n")
	t.push(element{name: block, closer: "});\n"})
}

// isKeyword reports whether a word is next, with a blank before it.
func (t *translator) isKeyword(word string) bool {
	end := t.at + len(word)
	return t.has(t.at, word) && t.src[t.at-1] <= ' ' && (end == len(t.src) || !isWordByte(t.src[end]))
}

// svelteEach reads the rest of {#each items as item, index (key)}, or of {#each items, index}.
func (t *translator) svelteEach() {
	var separator span
	key := 0
	header := t.braced(func(depth int, _ bool) {
		switch {
		case depth > 0:
		case t.isKeyword("as") && key == 0:
			separator = span{t.at, t.at + len("as")}
		case t.has(t.at, ",") && separator.isEmpty():
			separator = span{t.at, t.at + 1}
		case t.has(t.at, "(") && !separator.isEmpty() && t.src[t.at-1] <= ' ':
			key = t.at
		}
	})
	if separator.isEmpty() {
		separator = span{header.to, header.to}
	}
	if key == 0 {
		key = header.to
	}
	t.wrap(each+"(", span{header.from, separator.from}, ", ")
	t.wrap("(", span{separator.to, key}, ") => {\n")
	t.value(span{key, header.to})
	t.push(element{name: block, closer: "});\n"})
}

// svelteAwait reads the rest of {#await promise}, which may go on with "then x" or "catch x".
func (t *translator) svelteAwait() {
	var keyword span
	header := t.braced(func(depth int, _ bool) {
		for _, word := range []string{"then", "catch"} {
			if depth == 0 && t.isKeyword(word) {
				keyword = span{t.at, t.at + len(word)}
			}
		}
	})
	if t.text(keyword) == "then" {
		t.openBlock(span{header.from, keyword.from}, span{keyword.to, header.to})
		return
	}
	if keyword.isEmpty() {
		keyword = span{header.to, header.to}
	}
	t.value(span{header.from, keyword.from})
	t.openBlock(span{}, span{keyword.to, header.to})
	t.open[len(t.open)-1].promise = span{header.from, keyword.from}
}
