package routes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// rustRouters is the rule of Axum, Actix and Rocket. A function with a route's attribute is a router of that one route.
func rustRouters() *framework {
	axum, actix, rocket := &style{marks: "{:*"}, &style{marks: "{", inOrder: true, keepsSlash: true}, &style{marks: "<"}
	steps := map[string]step{
		"new":            of(" Router App OpenApiRouter ", server),
		"build custom":   of(" rocket ", server),
		"scope resource": of(" web - ", actixScope),
		"route":          rustRoute,
		"to": func(b *builder, call *node) router {
			if call.Receiver().Name() != "resource" {
				return router{}
			}
			return b.route(call, nil, "", b.rustHandler(call.Arg(0)))
		},
		"nest merge service mount": mounting,
		"configure": func(b *builder, call *node) router {
			b.enter(call.Arg(0), b.on(call))
			return b.on(call)
		},
		"routes": func(b *builder, call *node) router {
			if b.text[call.Of.End] != '!' {
				return b.returned(call)
			}
			for _, name := range call.Items {
				if handler := b.rustHandler(name); handler.Def != nil {
					b.mount(mount{parent: b.key(call), child: handler.ID(), at: name.At})
				}
			}
			return part(b, call)
		},
	}
	return &framework{extensions: " .rs ", clues: cluesOf(`axum|actix_web|rocket|routes![|#[get("|#[post("|#[put("|#[delete("`), read: func(s *source) {
		d := dsl{style: axum, types: " Router ServiceConfig Scope Rocket Route ", steps: steps}
		if strings.Contains(s.text, "actix") {
			d.style = actix
		} else if !strings.Contains(s.text, "axum") {
			d.style = rocket
		}
		b := d.build(s)
		for _, def := range s.definitions(lang.Kind.Callable) {
			id := s.symbol(def).ID()
			for _, a := range s.annotationsOf(def) {
				if path := cmp.Or(a.Option("uri"), a.Arg(0)); path.Is(sketch.String) && (methodOf(a) != nil || a.Name() == "route") {
					text, _, _ := strings.Cut(s.textOf(path), "?")
					e := endpoint{router: id, methods: methodOf(a), path: text, style: d.style}
					for _, option := range a.Items {
						if option.Is(sketch.Pair) && option.Of.Text == "method" {
							e.methods = append(e.methods, s.methodsIn(option.Body)...)
						}
					}
					s.declare(e, a, s.symbol(def))
				}
			}
			if listOfRoutes().MatchString(s.header(def)) { // which may be put together in any way
				for _, call := range s.callsIn(int(def.At), int(def.End)) {
					if strings.HasSuffix(call.Name(), "routes") && b.router(call).key != resultKey(id) {
						b.mount(mount{parent: resultKey(id), child: b.router(call).key, at: call.At})
					}
				}
			}
		}
	}}
}

var listOfRoutes = lazyRegexp(`->\s*Vec<(?:rocket::)?Route>`)

func actixScope(b *builder, call *node) router {
	b.prefixes = append(b.prefixes, mount{child: b.key(call), prefix: b.textOf(call.Arg(0))})
	return part(b, call)
}

// rustRoute reads a path, if there is one, and a chain such as get(list).post(create) or web::get().to(list).
func rustRoute(b *builder, call *node) router {
	if !b.on(call).isSure && !b.mayBeRouter(call.Receiver()) {
		return router{}
	}
	path := ""
	if len(call.Args()) > 1 {
		path = b.textOf(call.Arg(0))
	}
	var handler *node
	for _, link := b.value(call.Arg(-1)); link.Is(sketch.Call); link = link.Receiver() {
		if link.Name() == "to" {
			handler = link.Arg(0)
		} else if methodOf(link) != nil || link.Name() == "any" {
			e := endpoint{router: b.on(call).key, methods: methodOf(link), path: path, style: b.style}
			b.declare(e, &node{Start: call.At, At: call.At, End: call.End}, b.rustHandler(cmp.Or(link.Arg(0), handler)))
		}
	}
	return b.on(call)
}

// rustHandler goes by the name where that has no link, as in a macro.
func (s *source) rustHandler(n *node) view.Symbol {
	if handler := s.handler(n); handler.Def != nil || !n.Is(sketch.Name) {
		return handler
	}
	found := slices.DeleteFunc(s.defining(n.Text), func(d view.Symbol) bool { return d.Def.Qualified != n.Text })
	return first(slices.DeleteFunc(found, func(d view.Symbol) bool {
		return n.Of == nil && d.File != s.file && len(found) > 1 || n.Of != nil && !strings.Contains(d.File.Path, "/"+n.Of.Name())
	}))
}
