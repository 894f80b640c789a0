package component

import "strings"

// astro reads a component: TypeScript between two lines of "---", and then markup.
func (t *translator) astro() {
	t.file.Lang = "ts"
	for t.skipBlanks(); t.accept("<!--"); t.skipBlanks() {
		t.through("-->")
	}
	if t.accept("---") {
		t.script(nil, t.through("\n---"))
	}
	for !t.done() {
		t.astroNode()
	}
}

// astroNode reads text, and the tag or the expression after it.
func (t *translator) astroNode() {
	if t.until("<{"); t.accept("{") {
		t.astroExpression()
		return
	}
	name, isStart := t.angle()
	if !isStart {
		return
	}
	tag, isComponent := t.text(name), t.componentTag(name)
	isRaw, isCode := tag == "script" || tag == "style", tag == "script"
	hasContent := t.attributes(tag, func() {
		switch key, text := t.astroAttribute(isComponent); key {
		case "is:raw":
			isRaw = true
		case "type":
			isCode = isCode && (text == "module" || text == "text/javascript")
		}
	})
	switch {
	case isRaw:
		if content := t.rawText(tag, hasContent); isCode { // the browser runs it, in a scope of its own
			t.wrap("() => {\n", content, "};\n")
		}
	case hasContent:
		t.push(element{name: tag})
	}
}

// astroAttribute writes an attribute, and returns its name, and its value if that is text.
func (t *translator) astroAttribute(isComponent bool) (key, text string) {
	if t.accept("{") {
		t.astroExpression()
		return "", ""
	}
	name, hasValue := t.attributeName()
	if key = t.text(name); isComponent && !strings.Contains(key, ":") {
		t.call(Prop, name, key)
	}
	switch from := t.at; {
	case !hasValue:
	case t.accept("{"):
		t.astroExpression()
	case t.has(from, "`"):
		t.literal()
		t.value(span{from, t.at})
	default:
		text = t.text(t.plainValue())
	}
	return key, text
}

// astroExpression reads the rest of an expression in braces, in which elements are operands.
func (t *translator) astroExpression() {
	t.Write("[")
	copied := t.at
	s := t.braced(func(_ int, operand bool) {
		if !operand || !t.atElement() {
			return
		}
		t.Copy(copied, t.at)
		t.Write(Markup + "(() => {\n")
		for depth := len(t.open); t.atElement(); t.skipBlanks() { // siblings need no parent
			for t.astroNode(); len(t.open) > depth && !t.done(); {
				t.astroNode()
			}
		}
		t.Write("})")
		copied = t.at
	})
	t.wrap("", span{copied, s.to}, "];\n")
}

func (t *translator) atElement() bool {
	return t.has(t.at, "<>") || t.has(t.at, "<!--") || t.has(t.at, "<") && t.at+1 < len(t.src) && isLetter(t.src[t.at+1])
}
