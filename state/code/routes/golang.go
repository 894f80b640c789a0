package routes

import (
	"path"
	"strings"

	"github.com/roost/roost/state/code/graph/view"
)

// goRouters is the rule of net/http, chi, Gin, Echo and gorilla, and of those that are written like them.
func goRouters() *framework {
	const verbs = "GET POST PUT PATCH DELETE HEAD OPTIONS TRACE CONNECT Any Get Post Put Patch Delete Head Options All"
	specific, inOrder := &style{marks: "{:*", keepsSlash: true}, &style{marks: "{", keepsSlash: true, inOrder: true}
	return &framework{
		extensions: " .go ",
		clues:      cluesOf(`gin-gonic/gin|labstack/echo|go-chi/chi|gorilla/mux|gofiber/fiber|httprouter|HandleFunc(|.Handle("|ServeMux|.GET("|.POST("`),
		read: func(s *source) {
			d := dsl{style: specific, types: " Engine RouterGroup IRouter IRoutes Echo Group Router Mux ServeMux App ",
				makers: " http.NewServeMux chi.NewRouter chi.NewMux mux.NewRouter gin.New gin.Default echo.New "}
			handlerAt := -1
			if strings.Contains(s.text, "labstack/echo") { // whose middleware comes after the handler
				handlerAt = 1
			}
			if strings.Contains(s.text, "gorilla/mux") {
				d.style = inOrder
			}
			d.steps = map[string]step{
				"New Default NewRouter NewMux NewServeMux": of(" gin echo chi mux http fiber httprouter ", server),
				verbs: verb(handlerAt),
				"Handle HandleFunc Method MethodFunc Add Match": func(b *builder, call *node) router { return goHandle(b, call, handlerAt) },
				"Group Route":         prefixed,
				"Mount":               mounting,
				"Path PathPrefix":     prefixed,
				"Handler HandlerFunc": gorillaHandler,
				"Methods":             gorillaMethods,
			}
			d.read(s)
			for _, e := range s.endpoints {
				e.handler, e.contract = s.goMethod(e.handler.in(s.pass.checkout))
			}
		},
	}
}

// goHandle reads a call that has its method in an argument, or in front of its pattern.
func goHandle(b *builder, call *node, handlerAt int) router {
	if methods := b.methodsIn(call.Arg(0)); methods != nil && len(call.Args()) > 2 {
		if handlerAt > 0 {
			handlerAt++
		}
		return b.verb(call, methods, call.Arg(1), call.Arg(handlerAt))
	}
	if !strings.HasPrefix(call.Name(), "Handle") || len(call.Args()) != 2 {
		return router{}
	}
	var methods []string
	pattern := b.textOf(call.Arg(0))
	if method, rest, ok := strings.Cut(pattern, " "); ok {
		if pattern = strings.TrimSpace(rest); listed(methodsOfHTTP, method) {
			methods = []string{method}
		}
	}
	slash := strings.IndexByte(pattern, '/')
	if slash < 0 && (pattern != "" || !b.on(call).isSure) {
		return router{}
	}
	if slash > 0 && !strings.Contains(pattern[:slash], hole) { // a host
		pattern = pattern[slash:]
	}
	if call.Receiver().Dotted() == "http" {
		b.routers[call.Receiver()] = router{key: root, isSure: true}
	}
	if goMount(b, b.on(call), call.Arg(1), "") {
		return router{}
	}
	r := b.route(call, methods, pattern, b.handler(call.Arg(1)))
	r.last[0].isPrefix = strings.HasSuffix(pattern, "/") && !strings.Contains(b.text, "go-chi/chi") && !b.style.inOrder
	return r
}

// goMount mounts a handler that is a router, within whatever wraps it, and reports whether it is one.
func goMount(b *builder, on router, handler *node, prefix string) bool {
	if handler == nil {
		return false
	}
	if child := b.router(handler); child.isSure && child.key != on.key {
		b.mount(mount{parent: on.key, child: child.key, prefix: prefix, at: handler.At})
		return true
	}
	if handler.Name() == "StripPrefix" {
		prefix += b.textOf(handler.Arg(0))
	}
	return goMount(b, on, handler.Arg(-1), prefix)
}

func gorillaHandler(b *builder, call *node) router {
	isPrefix, hasPath := false, false
	for before := call.Receiver(); before != nil; before = before.Receiver() {
		isPrefix, hasPath = isPrefix || before.Name() == "PathPrefix", hasPath || strings.HasPrefix(before.Name(), "Path")
	}
	if !hasPath {
		return router{}
	}
	r := b.route(call, nil, "", b.handler(call.Arg(0)))
	r.last[0].isPrefix = isPrefix
	return r
}

func gorillaMethods(b *builder, call *node) router {
	on := b.on(call)
	on.methods = nil
	for _, arg := range call.Args() {
		on.methods = append(on.methods, b.methodsIn(arg)...)
	}
	for _, e := range on.last {
		e.methods = on.methods
	}
	return on
}

// goMethod returns the method that runs for a handler: ServeHTTP for a type, and the one implementation of an interface's.
func (s *source) goMethod(handler view.Symbol) (method, contract ref) {
	switch {
	case handler.Def == nil:
	case handler.Def.Kind.IsType():
		for _, m := range s.defining("ServeHTTP") {
			if m.Def.Qualified == handler.Def.Name+".ServeHTTP" && path.Dir(m.File.Path) == path.Dir(handler.File.Path) {
				return refOf(m), ref{}
			}
		}
	case s.open(handler.File).ownerOf(handler.Def) != nil:
		if found := s.implementing(handler); len(found) == 1 {
			return refOf(found[0]), refOf(handler)
		}
	}
	return refOf(handler), ref{}
}
