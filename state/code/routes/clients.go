package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

const (
	// senders are the functions that take a URL and are not named after a method.
	senders = " fetch $fetch ofetch useFetch useLazyFetch useSWR axios ky got request Request ajax open EventSource WebSocket sendBeacon call json generic " +
		"NewRequest NewRequestWithContext HttpRequestMessage exchange uri inject "
	// browsers are those with which a test opens a page.
	browsers = " visit goto assertRedirects "
	// linkers give a URL to a browser.
	linkers = " redirect redirect_to Redirect LocalRedirect RedirectResponse HttpResponseRedirect link_to button_to form_with form_tag form_for url secure_url navigate navigateTo NavigateTo goto "
	// wanderers are the names with which a test goes on to a URL that it does not spell.
	wanderers = " follow follow_redirects follow_redirect! followingRedirects followRedirects click click_on click_link click_button press "
)

// maxWrappers bounds how many functions a URL is followed through.
const maxWrappers = 3

func maySend(file string) bool {
	return sketch.LanguageOf(file) != sketch.None && path.Ext(file) != ".proto" || lexer.ForTemplate(file) != nil
}

var requestClues = sync.OnceValue(func() clues {
	return cluesOf("\"/|'/|`/|}/|%s/|reverse|redirect|route(|url_for|Client|client|RedirectTo|Http|Exchange|Mapping|@GET|@POST")
})

// A client gathers the requests of one file.
type client struct {
	*source
	inTest bool
	// sent has the arguments that are some request's URL.
	sent []*node
}

func (r *reading) readRequests(f *view.File) []*request {
	inTest, language, procedures := f.IsTest(), sketch.LanguageOf(f.Path), r.proceduresIn(f)
	if !inTest && procedures == nil && language != sketch.Script && language != sketch.Ruby && lexer.ForTemplate(f.Path) == nil {
		if found, err := requestClues().in(r.pass.checkout, f); !found {
			r.err = cmp.Or(r.err, err)
			return nil
		}
	}
	c := client{source: r.parse(f), inTest: inTest}
	if isMinified := len(c.text) > 500*(2+strings.Count(c.text, "\n")); isMinified {
		return nil
	}
	c.readCalls(procedures)
	for _, call := range c.calls {
		if q, url := c.requestOf(call, nil, 0); q != nil {
			q.at, r.requests, c.sent = call.At, append(r.requests, q), append(c.sent, url)
		}
	}
	c.readDeclared()
	c.readNames()
	c.readMarkup()
	for _, q := range r.requests {
		q.inTest, q.fromScript = inTest, !q.IsLink && (language == sketch.Script || language == sketch.CSharp)
		q.url, q.name, q.method = strings.Clone(q.url), strings.Clone(q.name), strings.Clone(q.method)
	}
	slices.SortStableFunc(r.requests, func(a, b *request) int { return a.at - b.at })
	return r.requests
}

var (
	verbName   = lazyRegexp(`^(?:\$|[hH]ttp_?|api_?|do)?((?i:get|post|put|patch|delete|del|head|options))_?(?:(?:From|As)?(?:Json|JSON|json|String|Stream|ByteArray)|For(?:Object|Entity|Location)|Form|Request)?(?:Async)?$`)
	clientName = lazyRegexp(`(?i)(?:client|http|https|axios|api|agent|mvc|rest_?template|httpService)$|^(?:requests?|supertest|superagent|httpx|ky|got|cy|\$|jQuery|given|when)$`)
)

// verbIn returns the method that a function such as post or GetFromJsonAsync is named after, or "".
func verbIn(name string) string {
	if len(name) < 3 || !strings.Contains("gGpPdDhHoOa$", name[:1]) {
		return ""
	}
	match := verbName().FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	if method := strings.ToUpper(match[1]); method != "DEL" {
		return method
	}
	return "DELETE"
}

// isOnClient reports whether a call's receiver is that of HTTP requests, so that its argument is a URL however it looks.
func (c client) isOnClient(call *node) bool {
	receiver := call.Receiver()
	switch {
	case receiver == nil:
		return c.inTest && (c.language == sketch.Ruby || c.language == sketch.Java || c.language == sketch.Kotlin)
	case c.inTest && c.language == sketch.PHP:
		for receiver.Is(sketch.Call) && actsAs().MatchString(receiver.Name()) {
			receiver = receiver.Receiver()
		}
		if receiver.Dotted() == "$this" {
			return true
		}
	}
	if receiver.Is(sketch.Call) && listed(" create extend ", receiver.Name()) { // a client that is made on the spot
		receiver = receiver.Receiver()
	}
	return clientName().MatchString(receiver.Name())
}

var actsAs = lazyRegexp(`^(?:acting|as[A-Z]|with|from|following)`)

// requestOf returns the request that a call sends, or nil, and the argument that is its URL.
func (c client) requestOf(call *node, given arguments, depth int) (*request, *node) {
	name, q := call.Name(), &request{}
	url, isSure := cmp.Or(call.Option("url", "uri"), call.Arg(0)), false
	if q.method = verbIn(name); q.method != "" {
		if call.Arg(-1).Is(sketch.Function) && strings.Contains(c.text, "msw") { // a mock of the server
			return nil, nil
		}
		if !c.inTest && !strings.EqualFold(name, q.method) { // it may be the project's own, and add to the path
			if wrapped, url := c.throughWrapper(call, given, depth); wrapped != nil {
				return wrapped, url
			}
		}
		isSure, q.based = c.isOnClient(call), true
		if url.Name() == "ctx" {
			url = call.Arg(1)
		}
	}
	switch {
	case q.method != "":
	case c.inTest && listed(browsers, name):
		q.method, isSure = "GET", true
		if name == "assertRedirects" {
			url = call.Arg(1)
		}
	case listed(linkers, name):
		return c.linkOf(call, given)
	case listed(senders, name), call.Option("url", "path") != nil && call.Option("method") != nil:
		url, isSure = c.describeSender(call, q, given)
	default:
		return c.throughWrapper(call, given, depth)
	}
	if url == nil {
		return nil, nil
	}
	if action := c.actionOfTest(url); action != "" && isSure {
		q.name = action
		return q, url
	}
	text := c.textWith(url, given)
	switch q.url, q.name = urlOrName(text); {
	case q.name != "":
	case strings.ContainsAny(q.url[:strings.IndexByte(q.url+"?", '?')], " \n"):
		return nil, nil
	case q.IsUnknown():
		if !isSure || !c.inTest && depth == 0 {
			return nil, nil
		}
	case !isSure && !strings.HasPrefix(strings.TrimLeft(q.url, hole), "/") && !strings.Contains(q.url, "://"):
		return c.throughWrapper(call, given, depth)
	case !strings.HasPrefix(q.url, "/") && !listed(browsers, name): // a browser's base is the site, and not its API
		q.based = true
	}
	if q.based && c.language == sketch.Script && call.Receiver().Is(sketch.Name) {
		q.base = c.baseOf(call.Receiver())
	}
	return q, url
}

// describeSender gives a request the method that a call has among its arguments or options, and returns its URL.
func (c client) describeSender(call *node, q *request, given arguments) (url *node, isSure bool) {
	name, args := call.Name(), call.Args()
	isMethod := func(n *node) bool {
		text := c.textWith(n, given)
		if q.method = methodNamed(n); q.method == "" && listed(methodsOfHTTP, strings.ToUpper(text)) {
			q.method = strings.ToUpper(text)
		}
		return q.method != "" || strings.EqualFold(strings.TrimPrefix(n.Name(), "$"), "method")
	}
	for i, arg := range args[:min(2, len(args))] {
		if isMethod(arg) {
			if url = call.Arg(i + 1); name == "exchange" {
				url = args[0]
			}
			return url, strings.HasPrefix(name, "NewRequest") || c.isOnClient(call)
		}
	}
	url, q.based = cmp.Or(call.Option("url", "path"), call.Arg(0)), !listed(" fetch Request EventSource WebSocket ", name)
	method := call.Option("method")
	if name == "ajax" {
		method = cmp.Or(method, call.Option("type"))
	}
	c.steps = 0
	if _, options := c.resolved(call.Arg(1), false); method == nil && options.Is(sketch.Block) {
		method = options.Option("method")
		if i := slices.IndexFunc(options.Items, func(n *node) bool { return n.Dotted() == "method" }); i >= 0 {
			method = options.Items[i]
		}
	} else if method == nil && options != nil {
		return url, name == "fetch"
	}
	switch {
	case method != nil:
		isMethod(method)
	case name == "uri":
		if q.method = verbIn(call.Receiver().Name()); q.method == "" {
			q.method = methodNamed(call.Receiver().Arg(0))
		}
		return url, call.Receiver().Is(sketch.Call) && q.method != ""
	case listed(" open call json request exchange inject ", name) && !c.isOnClient(call):
		return nil, false
	case name == "sendBeacon":
		q.method = "POST"
	default:
		q.method = "GET"
	}
	return url, listed(" fetch $fetch useFetch axios ajax WebSocket EventSource ", name) || name == "request" && c.isOnClient(call)
}

// baseOf returns the base URL that a client was made with, or "".
func (c client) baseOf(receiver *node) string {
	in, made := c.value(receiver)
	if !made.Is(sketch.Call) {
		return ""
	}
	return in.textOf(made.Option("baseURL", "baseUrl", "prefixUrl"))
}

// throughWrapper returns the request that a function of the checkout sends to a path that it is given.
func (c client) throughWrapper(call *node, given arguments, depth int) (*request, *node) {
	args := call.Args()
	i := slices.IndexFunc(args[:min(3, len(args))], func(arg *node) bool {
		if depth == 0 && !arg.Is(sketch.String) && !arg.Is(sketch.Concat) && !listed(formatters, arg.Name()) && c.lookup(arg).value() == nil {
			return false
		}
		c.steps = 0
		text := c.evaluate(arg, given, false)
		return len(text) > 1 && !strings.ContainsAny(text, " \n") && (text[0] == '/' || strings.Contains(text, "/") && text[0] != '.' && text[0] != '@' || verbIn(call.Name()) != "" && strings.Trim(text, hole) != "")
	})
	if i < 0 || depth == maxWrappers || !call.Of.Is(sketch.Name) || isRequire(call) {
		return nil, nil
	}
	in, function := c.callee(call)
	if function == nil {
		return nil, nil
	}
	c.steps = 0
	id, inner := in.symbol(function).ID(), client{source: in, inTest: c.inTest}
	bound := c.bindArguments(call, id, given)
	for _, sending := range in.callsIn(int(function.At), int(function.End)) {
		if q, _ := inner.requestOf(sending, bound, depth+1); q != nil && !q.IsLink && strings.Contains(q.url, strings.TrimPrefix(bound[parameterKey(id, i)], "/")) {
			if q.method == "" {
				q.method = cmp.Or(methodNamed(call.Option("method")), verbIn(call.Name()))
			} else if method := methodNamed(call.Option("method")); method != "" {
				q.method = method
			}
			q.based = true
			return q, args[i]
		}
	}
	return nil, nil
}

// linkOf is for a redirect, or a helper that writes a link or a form.
func (c client) linkOf(call *node, given arguments) (*request, *node) {
	q := &request{method: methodNamed(call.Option("method", "turbo_method")), IsLink: true}
	if q.method == "" && (call.Name() == "button_to" || strings.HasPrefix(call.Name(), "form_")) {
		q.method = "POST"
	}
	for _, url := range append(call.Args(), call.Option("url")) {
		q.url, q.name = urlOrName(c.textWith(url, given))
		if call.Name() == "redirect" && c.language == sketch.Python && url.Is(sketch.String) && !strings.Contains(q.url, "/") {
			q.url, q.name = "", q.url
		}
		if q.name != "" || strings.HasPrefix(q.url, "/") {
			return q, url
		}
	}
	return nil, nil
}

// readDeclared adds the requests of clients that are declared or generated: Feign's and Retrofit's
// interfaces, and the functions that OpenAPI Generator writes.
func (c client) readDeclared() {
	for _, def := range c.definitions(lang.Kind.Callable) {
		for _, a := range c.annotationsOf(def) {
			class := c.ownerOf(def)
			feign := c.annotation(class, " FeignClient HttpExchange ")
			isDeclared := class != nil && class.Kind == lang.Interface &&
				(listed(methodsOfHTTP, a.Name()) || strings.HasSuffix(a.Name(), "Exchange") || feign != nil && listed(springMappings, a.Name()))
			if paths := c.springPaths(a); isDeclared && len(paths) > 0 {
				prefix := feign.Option("path")
				if feign.Name() == "HttpExchange" {
					prefix = cmp.Or(feign.Option("url", "value"), feign.Arg(0))
				}
				url := withHoles(springStyle.joined(c.textOf(prefix), paths[0]))
				c.requests = append(c.requests, &request{at: a.At, method: strings.Join(c.springMethods(a)[:min(1, len(c.springMethods(a)))], ""), url: url, based: true})
			}
		}
	}
	for _, path := range c.bindings["localVarPath"] {
		if function := c.around(path.node.At, func(k lang.Kind) bool { return !k.IsType() }); function != nil && path.value() != nil {
			if url := withHoles(c.textOf(path.value())); strings.Contains(url, "/") {
				match := generatedMethod().FindStringSubmatch(c.text[path.node.At:function.End] + c.text[function.At:max(int(function.At), path.node.At)])
				c.requests = append(c.requests, &request{at: path.node.At, method: strings.ToUpper(strings.Join(match[min(1, len(match)):], "")), url: url, based: true})
			}
		}
	}
}

var (
	generatedMethod = lazyRegexp(`(?:["']|Method)((?i:GET|POST|PUT|PATCH|DELETE|HEAD))\b`)
	uriVariable     = lazyRegexp(`\{[^{}/]*\}`)
)

func withHoles(template string) string { return uriVariable().ReplaceAllString(template, hole) }

// urlOrName takes apart the text of a URL, which [source.routeNamed] may have given.
func urlOrName(text string) (url, name string) {
	before, name, isNamed := strings.Cut(text, nameStart)
	name, after, _ := strings.Cut(name, nameEnd)
	switch {
	case !isNamed || strings.Contains(before, "?"):
		return withHoles(before), ""
	case after != "" && !strings.ContainsAny(after[:1], "?#."+hole):
		return hole + after, ""
	}
	return "", name
}

// nameStart and nameEnd are around a route's name, in the text of the URL that it gives.
const nameStart, nameEnd = "\x01", "\x02"

// routeNamed returns the text of an expression that gives the URL of a named route, and otherwise "".
func (s *source) routeNamed(n *node) string {
	name, function := "", n.Name()
	switch literal := n.Arg(0); {
	case s.language == sketch.Ruby:
		if name = strings.TrimSuffix(strings.TrimSuffix(function, "_path"), "_url"); name == function || name == "" || name[0] == '@' || s.lookup(n) != nil {
			return ""
		}
		if receiver := n.Receiver(); receiver != nil && !listed(" helpers url_helpers main_app h routes view_context ", receiver.Name()) {
			return ""
		}
	case !n.Is(sketch.Call) || literal == nil:
	case s.language == sketch.Python && listed(" reverse reverse_lazy resolve_url url_for url_path_for ", function) && literal.Is(sketch.String):
		if name = literal.Text; strings.HasPrefix(name, ".") {
			name = s.file.Path + name
		}
	case s.language == sketch.PHP && listed(" route to_route signedRoute temporarySignedRoute ", function) && literal.Is(sketch.String) && n.Receiver().Name() != "$request":
		name = literal.Text
	case s.language == sketch.CSharp && listed(" RedirectToAction Action CreatedAtAction RedirectToPage Page ", function):
		if name = literal.Text; literal.Name() == "nameof" {
			name = literal.Arg(0).Name()
		}
		if strings.HasSuffix(function, "Page") {
			name = s.pageNamed(name)
		} else if controller := n.Arg(1); controller.Is(sketch.String) {
			name = actionName(controller.Text, name)
		} else {
			name = actionName(s.ownController(), name)
		}
	}
	if name == "" {
		return ""
	}
	return nameStart + name + nameEnd
}

// ownController returns the name of the ASP.NET controller that a file is, or is a view of.
func (t *tree) ownController() string {
	if path.Ext(t.file.Path) == ".cs" {
		return stem(t.file.Path)
	}
	return path.Base(path.Dir(t.file.Path))
}

func (t *tree) pageNamed(relative string) string {
	if own, _, _ := pageName(t.file.Path); !strings.HasPrefix(relative, "/") {
		return "page#" + path.Join(path.Dir(own), relative)
	}
	return "page#" + relative
}

// readNames adds a link for each named route that is no request's URL, and in a test an unknown request for each
// place that goes on to another page.
func (c client) readNames() {
	slices.SortFunc(c.sent, func(a, b *node) int { return a.Start - b.Start })
	// The test of a component clicks too, but has no server.
	last, wanders := -1, c.inTest && (c.language != sketch.Script || strings.Contains(c.text, ".goto(") || strings.Contains(c.text, ".visit("))
	for n := range c.root.All() {
		if n.Is(sketch.Pair) || n.Is(sketch.Assign) { // whose name is no helper
			last = n.At
		}
		if wanders && n.Is(sketch.Name) && listed(wanderers, n.Text) {
			c.requests = append(c.requests, &request{at: n.At})
		}
		if n.At == last || !n.Is(sketch.Call) && !n.Is(sketch.Name) || c.defs[n.At] != nil {
			continue
		}
		_, name := urlOrName(c.routeNamed(n))
		if name == "" {
			continue
		}
		last = n.At
		if i, found := slices.BinarySearchFunc(c.sent, n.Start, func(url *node, at int) int { return url.Start - at }); !found && (i == 0 || c.sent[i-1].End <= n.Start) {
			c.requests = append(c.requests, &request{at: n.At, name: name, IsLink: true})
		}
	}
}

var testedController = lazyRegexp(`(?m)^\s*(?:class|(?:RSpec\.)?describe|tests)[ (]+([\w:]+)Controller(?:Test)?\b`)

// actionOfTest returns the name of the action that the test of a Rails controller gives as a symbol, or "".
func (c client) actionOfTest(url *node) string {
	if c.language != sketch.Ruby || !url.Is(sketch.String) || !strings.HasPrefix(c.code(url), ":") {
		return ""
	}
	if _, rest, ok := strings.Cut(c.file.Path, "/controllers/"); ok && strings.Contains(rest, "_controller_") {
		return railsAction(rest[:strings.Index(rest, "_controller_")], url.Text)
	}
	if match := testedController().FindStringSubmatch(c.text); match != nil {
		return railsAction(inflect.Snake(strings.ReplaceAll(match[1], "::", "/")), url.Text)
	}
	return "#" + url.Text
}
