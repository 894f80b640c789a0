package routes

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
)

// route declares one on the router that a call is on.
func (b *builder) route(call *node, methods []string, path string, handler view.Symbol) router {
	on := b.on(call)
	if methods == nil {
		methods = on.methods
	}
	on.last = []*endpoint{b.declare(endpoint{router: on.key, methods: methods, path: path, style: b.style}, call, handler)}
	on.isSure = true
	return on
}

// methodOf returns the method that a function such as get or MapPost is named after, or nil for any.
func methodOf(call *node) []string {
	if method := strings.TrimPrefix(strings.ToUpper(call.Name()), "MAP"); listed(methodsOfHTTP, method) {
		return []string{method}
	}
	return nil
}

// verb is the step of a method that takes a path, and a handler at a position. The same call is a
// client's or a map's, unless it is on a router or is given a function.
func verb(handlerAt int) step {
	return func(b *builder, call *node) router {
		return b.verb(call, methodOf(call), call.Arg(0), call.Arg(handlerAt))
	}
}

func (b *builder) verb(call *node, methods []string, path, handler *node) (r router) {
	if path == nil || handler == nil || path == handler || call.Receiver() == nil && b.ambient == "" {
		return r
	}
	var all []*endpoint
	for _, text := range b.textsOf(path) {
		isPath := strings.HasPrefix(strings.TrimLeft(text, hole), "/") || text == "*"
		if !isPath && !b.mayBeRouter(call.Receiver()) && b.ambient == "" && !slices.Contains(methods, call.Name()) {
			continue
		}
		served := b.handler(handler)
		if b.on(call).isSure || text != hole && (isPath || b.language != sketch.Script) && (served.Def != nil && !served.Def.Kind.IsType() || b.isInlineHandler(handler)) {
			r = b.route(call, methods, text, served)
			all = append(all, r.last...)
		}
	}
	r.last = all
	return r
}

// isInlineHandler tells a handler that has no name from a client's callback.
func (b *builder) isInlineHandler(n *node) bool {
	if n = functionIn(n); n == nil || b.language != sketch.Script {
		return n != nil
	}
	return len(n.Items) > 0 && listed(" req _req request _request ctx c _ ", b.code(n.Items[0])[:scan.Word(b.code(n.Items[0]), "")])
}

// server is the step of a function that makes a router which needs no mounting.
func server(b *builder, call *node) router {
	b.roots = append(b.roots, b.key(call))
	return part(b, call)
}

// part is the step of a function that makes a router to be mounted.
func part(b *builder, call *node) router { return router{key: b.key(call), isSure: true} }

// of limits a step to some receivers, between spaces. "-" stands for none.
func of(receivers string, s step) step {
	return func(b *builder, call *node) router {
		if call.Receiver() == nil && listed(receivers, "-") || listed(receivers, call.Receiver().Name()) {
			return s(b, call)
		}
		b.pass(call)
		return b.returned(call)
	}
}

// prefixed is the step of a method that gives a router for a prefix, and may take a function to call with it.
func prefixed(b *builder, call *node) router {
	prefix, last := "", call.Arg(-1)
	if !call.Arg(0).Is(sketch.Function) {
		prefix = b.textOf(call.Arg(0))
	}
	if !b.on(call).isSure && !strings.HasPrefix(prefix, "/") && !b.mayBeRouter(call.Receiver()) {
		return router{}
	}
	inner := b.under(b.on(call), call, mount{prefix: prefix})
	if last.Is(sketch.Function) || last != call.Arg(0) && call.Name() == "Route" {
		b.enter(last, inner)
	}
	return inner
}

// mounting is the step of a method that takes perhaps a prefix, and then routers.
func mounting(b *builder, call *node) router {
	args, prefixes := call.Args(), []string{""}
	if len(args) > 1 {
		if texts := b.textsOf(args[0]); len(texts) > 0 && (strings.Trim(texts[0], hole) != "" || b.language != sketch.Script) {
			args, prefixes = args[1:], texts
		}
	}
	on := b.on(call)
	for _, arg := range args {
		for _, child := range arg.Elements() {
			for _, prefix := range prefixes {
				b.mount(mount{parent: on.key, child: b.router(child).key, prefix: prefix, at: call.At})
			}
		}
	}
	return on
}
