package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/engine/sketch"
)

var (
	templateName = lazyRegexp(`\{%-?\s*url\s+["']([^"']+)|\burl_for\(\s*["']([^"']+)`)
	// A tag's attributes may hold a template's code, and that may have quotes and angles.
	startTag     = lazyRegexp(`(?i)<(a|form|button|link|img|iframe|script|input|div|NuxtLink|router-link|\w*Link\w*)\s(?:\{\{.*?\}\}|<%.*?%>|=>|->|[^<>])*>`)
	attribute    = lazyRegexp(`([\w:-]+)\s*=\s*(?:"((?:\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[^"])*)"|'([^']*)'|\{\s*[` + "`" + `"']([^` + "`" + `"']*))`)
	embeddedCode = lazyRegexp(`\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\{!!.*?!!\}|\$?\{[^{}]*\}|@[\w.]+`)
	spoofed      = lazyRegexp(`(?i)(?:@method\(|method_field\(|name="_method"\s+value=)\s*["'](\w+)`)
)

// readMarkup adds the links and forms of a template or a component. A URL that its code gives takes the method of its form.
func (c client) readMarkup() {
	isTemplate := lexer.ForTemplate(c.file.Path) != nil
	if !isTemplate && !c.isComponent() && !listed(" .jsx .tsx .php ", path.Ext(c.file.Path)) {
		return
	}
	if isTemplate && c.language == sketch.None {
		for _, match := range templateName().FindAllStringSubmatchIndex(c.text, -1) {
			at := max(match[2], match[4])
			c.requests = append(c.requests, &request{at: at, name: c.text[at:match[1]], IsLink: true})
		}
	}
	inCode := slices.Clone(c.requests)
	slices.SortFunc(inCode, func(a, b *request) int { return a.at - b.at })
	for _, tag := range startTag().FindAllStringSubmatchIndex(c.text, -1) {
		values, offsets := map[string]string{}, map[string]int{}
		for _, match := range attribute().FindAllStringSubmatchIndex(c.text[tag[0]:tag[1]], -1) {
			name, at := strings.ToLower(c.text[tag[0]+match[2]:tag[0]+match[3]]), tag[0]+max(match[4], match[6], match[8])
			values[name], offsets[name] = c.text[at:tag[0]+max(match[5], match[7], match[9])], at
		}
		method := "GET"
		if c.text[tag[2]:tag[3]] == "form" {
			method = c.formMethod(values, tag[1])
		}
		for _, name := range [...]string{"href", "to", "src", "action", "formaction", "th:href", "th:action", "hx-get", "hx-post", "hx-put", "hx-patch", "hx-delete"} {
			value, has := values[name]
			if !has {
				continue
			}
			q := &request{at: offsets[name], method: cmp.Or(verbIn(strings.TrimPrefix(name, "hx-")), method), IsLink: true}
			if name == "formaction" {
				q.method = "POST"
			}
			if i, _ := slices.BinarySearchFunc(inCode, q.at, func(r *request, at int) int { return r.at - at }); i < len(inCode) && inCode[i].at < q.at+len(value) {
				inCode[i].method = q.method
			} else if q.url = linkURL(value); strings.HasPrefix(strings.TrimLeft(q.url, hole), "/") {
				c.requests = append(c.requests, q)
			}
		}
		if page, ok := values["asp-page"]; ok {
			c.requests = append(c.requests, &request{at: offsets["asp-page"], method: method, name: c.pageNamed(page), IsLink: true})
		} else if action, ok := values["asp-action"]; ok {
			name := actionName(cmp.Or(values["asp-controller"], c.ownController()), action)
			c.requests = append(c.requests, &request{at: offsets["asp-action"], method: method, name: name, IsLink: true})
		}
	}
}

func linkURL(value string) string {
	if inner, ok := strings.CutPrefix(value, "@{"); ok { // Thymeleaf's, with its parameters in parentheses
		value, _, _ = strings.Cut(strings.TrimSuffix(inner, "}"), "(")
	}
	return embeddedCode().ReplaceAllString(strings.TrimPrefix(value, "~"), hole)
}

// formMethod returns that of a form whose fields start at an offset. One of them may override it.
func (c client) formMethod(attributes map[string]string, at int) string {
	const longest = 4 << 10
	fields, _, _ := strings.Cut(c.text[at:min(len(c.text), at+longest)], "</form")
	if match := spoofed().FindStringSubmatch(fields); match != nil {
		return strings.ToUpper(match[1])
	}
	if method, ok := attributes["method"]; ok {
		return verbIn(method)
	}
	if c.language == sketch.CSharp { // as the tag helper has it
		return "POST"
	}
	return "GET"
}
