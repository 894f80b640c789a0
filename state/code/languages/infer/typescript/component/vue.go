package component

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
)

// vue reads the blocks of a single-file component.
func (t *translator) vue() {
	for t.until("<"); !t.done(); t.until("<") {
		name, isStart := t.angle()
		if !isStart {
			continue
		}
		tag := t.text(name)
		list, hasContent := t.plainAttributes(tag)
		language, _ := t.find(list, "lang")
		source, _ := t.find(list, "src")
		switch {
		case tag == "template" && (language.isEmpty() || t.text(language) == "html"):
			if hasContent {
				t.push(element{name: tag})
				t.vueTemplate()
			}
		case tag == "template":
			t.file.Problem = "the template is not HTML, and is not read"
			t.rawText(tag, hasContent)
		case tag == "script":
			_, setup := t.find(list, "setup")
			t.file.SeesScript = t.file.SeesScript || setup
			t.script(list, t.rawText(tag, hasContent))
			if !source.isEmpty() {
				t.file.Write(`export default { extends: require("`)
				t.file.Copy(source.from, source.to)
				t.file.Write("\").default };\n")
			}
		case tag == "style":
			t.vueStyle(t.rawText(tag, hasContent))
		default:
			t.rawText(tag, hasContent)
		}
	}
}

var (
	styleBinding = lazily(`v-bind\(\s*(?:'([^']*)'|"([^"]*)"|([^()]*))\s*\)`)
	loopHeader   = lazily(`(?s)^\s*\(?(.*?)\)?\s+(?:in|of)\s+(.*)`)
	entity       = lazily(`&(?:amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);`)
)

// lazily compiles a pattern when it is first used, which spares every launch.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// vueStyle writes the expressions that a style sheet reads with v-bind().
func (t *translator) vueStyle(s span) {
	for _, m := range styleBinding().FindAllSubmatchIndex(t.src[s.from:s.to], -1) {
		t.value(span{s.from + max(m[2], m[4], m[6]), s.from + max(m[3], m[5], m[7])})
	}
}

// vueTemplate reads markup until the elements that are open have ended.
func (t *translator) vueTemplate() {
	verbatim := 0 // the depth of the element that has v-pre
	for len(t.open) > 0 {
		if t.until("<{"); t.done() {
			return
		}
		if len(t.open) < verbatim {
			verbatim = 0
		}
		if verbatim == 0 && t.accept("{{") {
			t.vueCode("[", t.through("}}"), "];\n")
			continue
		}
		if t.accept("{") {
			continue
		}
		name, isStart := t.angle()
		if !isStart {
			continue
		}
		e := element{name: t.text(name)}
		list, hasContent := t.plainAttributes(e.name)
		if _, pre := t.find(list, "v-pre"); pre && verbatim == 0 {
			verbatim = len(t.open) + 1
		} else if verbatim == 0 {
			e.closer = t.vueElement(name, list)
		}
		if t.push(e); !hasContent {
			t.close(e.name)
		}
	}
}

// vueCode is wrap for text in which HTML's entities stand for characters.
func (t *translator) vueCode(before string, s span, after string) {
	t.Write(before)
	at := s.from
	if code := t.src[s.from:s.to]; bytes.IndexByte(code, '&') >= 0 {
		for _, m := range entity().FindAllIndex(code, -1) {
			t.Copy(at, s.from+m[0])
			t.Write(html.UnescapeString(string(code[m[0]:m[1]])))
			at = s.from + m[1]
		}
	}
	t.wrap("", span{at, s.to}, after)
}

// vueElement writes a start tag, and returns the code that closes the scopes that it opens.
func (t *translator) vueElement(name span, list []attribute) (closer string) {
	if loop, ok := t.find(list, "v-for"); ok {
		if m := loopHeader().FindSubmatchIndex(t.src[loop.from:loop.to]); m != nil {
			t.vueCode(each+"(", span{loop.from + m[4], loop.from + m[5]}, ", ")
			t.vueCode("(", span{loop.from + m[2], loop.from + m[3]}, ") => {\n")
			closer = "});\n"
		}
	}
	tag := t.text(name)
	isComponent := !compact.Listed(nativeElements, tag)
	switch is, _ := t.find(list, "is"); {
	case !is.isEmpty() && (tag == "component" || t.has(is.from, "vue:")):
		isComponent = true
		t.call(Tag, is, inflect.Pascal(strings.TrimPrefix(t.text(is), "vue:")))
	case strings.Contains(tag, "."):
		isComponent = t.componentTag(name)
	case isComponent:
		t.call(Tag, name, inflect.Pascal(tag))
	}
	var slot span
	for _, a := range list {
		if t.vueAttribute(a, isComponent) {
			slot = a.value
		}
	}
	if !slot.isEmpty() {
		t.vueCode("(", slot, ") => {\n")
		closer = "};\n" + closer
	}
	return closer
}

// vueAttribute writes an attribute, unless it reports that its value is a slot's parameters.
func (t *translator) vueAttribute(a attribute, isComponent bool) (isSlot bool) {
	directive, argument := t.vueDirective(a.name)
	prop := t.text(argument)
	if strings.Contains(prop, "-") {
		prop = inflect.Camel(prop)
	}
	if t.has(argument.from, "[") && t.has(argument.to-1, "]") {
		t.value(span{argument.from + 1, argument.to - 1})
		prop = ""
	}
	if isComponent && (directive == "" || directive == "bind" || directive == "model") {
		t.call(Prop, argument, prop)
	}
	switch directive {
	case "":
		if prop == "ref" {
			t.call(Ref, a.value, t.text(a.value))
		}
		return prop == "slotScope" // Vue 2's
	case "slot":
		return true
	case "for":
		return false
	case "on":
		if handler := t.trimmed(a.value); !t.isName(handler) && !t.has(handler.from, "{") && !t.has(handler.from, "function") {
			t.vueCode("($event) => {", handler, "};\n")
			return false
		}
	case "bind":
		if a.value.from == a.name.to && prop != "" { // ":id" is short for :id="id"
			t.Write("[")
			t.Replace(argument.from, argument.to, prop)
			t.Write("];\n")
		}
	default:
		if !compact.Listed(builtInDirectives, directive) {
			t.call(Directive, a.name, "v"+inflect.Pascal(directive))
		}
	}
	if !a.value.isEmpty() {
		t.vueCode("[", a.value, "];\n")
	}
	return false
}

// vueDirective parts a name such as "v-on:click.once" or "@click" into "on" and the span of
// "click". A plain attribute has no directive, and is its own argument.
func (t *translator) vueDirective(name span) (directive string, argument span) {
	text := t.text(name)
	if i := strings.IndexAny(text, ":.@#"); i == 0 {
		directive, name.from = [...]string{"bind", "bind", "on", "slot"}[strings.IndexByte(":.@#", text[0])], name.from+1
	} else if !strings.HasPrefix(text, "v-") {
		return "", name
	} else if i < 0 {
		return text[2:], span{name.to, name.to}
	} else if directive, name.from = text[2:i], name.from+i+1; text[i] != ':' {
		return directive, span{name.to, name.to}
	}
	text = t.text(name)
	dynamic := strings.LastIndexByte(text, ']') + 1
	if i := strings.IndexByte(text[dynamic:], '.'); i >= 0 {
		name.to = name.from + dynamic + i
	}
	return directive, name
}

const builtInDirectives = " cloak else else-if html if memo model once show text "

// nativeElements are those of HTML and SVG, and Vue's own that are no components.
const nativeElements = ` component slot template
a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption cite code col colgroup data
datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header
hgroup hr html i iframe img input ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
option output p param picture pre progress q rp rt ruby s samp script section select small source span strong style sub
summary sup table tbody td textarea tfoot th thead time title tr track u ul var video wbr
animate animateMotion animateTransform circle clipPath defs desc ellipse filter foreignObject g image line linearGradient
marker mask metadata path pattern polygon polyline radialGradient rect set stop svg switch symbol text textPath tspan use view
`
