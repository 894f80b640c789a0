package routes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/lang"
)

var springStyle = &style{marks: "{*"}

const springMappings = " RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping "

// spring is the rule of Spring's annotated controllers, in Java and Kotlin.
func spring() *framework {
	return &framework{extensions: " .java .kt ", clues: cluesOf("Mapping"), mayServe: isJVM, read: func(s *source) {
		for _, def := range s.definitions(lang.Kind.Callable) {
			class, mapping := s.ownerOf(def), s.annotation(def, springMappings)
			if class == nil || mapping == nil || s.annotation(class, " FeignClient ") != nil {
				continue
			}
			e, paths := endpoint{router: root, methods: s.springMethods(mapping), style: springStyle}, s.springPaths(mapping)
			if class.Kind == lang.Interface {
				if found := s.implementing(s.symbol(def)); len(found) > 0 {
					e.contract = refOf(s.symbol(def))
					for _, method := range found {
						in := s.open(method.File)
						s.declareEach(e, mapping, method, in.springPrefixes(in.ownerOf(method.Def)), paths)
					}
					continue
				}
			}
			s.declareEach(e, mapping, s.symbol(def), s.springPrefixes(class), paths)
		}
	}}
}

func isJVM(file string) bool {
	return strings.HasSuffix(file, ".java") || strings.HasSuffix(file, ".kt")
}

func (s *source) springMethods(mapping *node) []string {
	if method := strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(mapping.Name(), "Mapping"), "Exchange")); listed(methodsOfHTTP, method) {
		return []string{method}
	}
	return s.methodsIn(mapping.Option("method"))
}

var springProperty = lazyRegexp(`\$\{[^{}:]*(?::([^{}]*))?\}`)

func (s *source) springPaths(mapping *node) (paths []string) {
	for _, arg := range append(mapping.Args(), mapping.Option("value", "path")) {
		for _, path := range s.textsOf(arg) {
			paths = append(paths, springProperty().ReplaceAllStringFunc(path, func(property string) string {
				return cmp.Or(springProperty().FindStringSubmatch(property)[1], hole)
			}))
		}
	}
	return paths
}

// springPrefixes returns the paths that a class has or inherits.
func (s *source) springPrefixes(class *lang.Def) []string {
	if mapping := s.annotation(class, " RequestMapping "); mapping != nil || class == nil {
		return s.springPaths(mapping)
	}
	for _, base := range s.lineage(s.symbol(class)) {
		if in := s.open(base.File); in.annotation(base.Def, " RequestMapping ") != nil {
			return in.springPrefixes(base.Def)
		}
	}
	return nil
}

// springFunctions is the rule of Spring's functional endpoints.
func springFunctions() *framework {
	d := dsl{style: &style{marks: "{*", inOrder: true}, types: " RouterFunction ", ambient: " - RouterFunctions SpringdocRouteBuilder ", steps: map[string]step{
		"GET POST PUT PATCH DELETE HEAD OPTIONS": springVerb,
		"route andRoute":                         springRoute,
		"router coRouter": func(b *builder, call *node) router {
			b.enter(call.Body, server(b, call))
			return part(b, call)
		},
		"nest andNest path": springNest,
		"add and":           springAdd,
	}}
	return &framework{extensions: " .java .kt ", clues: cluesOf("RouterFunction|SpringdocRouteBuilder|outer {"), read: func(s *source) {
		b := d.build(s)
		for _, def := range s.definitions(lang.Kind.Callable) {
			if s.annotation(def, " Bean ") != nil {
				b.roots = append(b.roots, resultKey(s.symbol(def).ID()))
			}
		}
	}}
}

// builderOf returns the router that a call adds to, which is a new one at the start of a chain.
func builderOf(b *builder, call *node) router {
	if on := b.on(call); on.key != b.file.Path {
		return on
	}
	return part(b, call)
}

func springVerb(b *builder, call *node) router {
	args := call.Args()
	if call.Body == nil && (len(args) < 2 || call.Receiver().Name() == "RequestPredicates") {
		return router{}
	}
	var handler *node
	for _, arg := range args[min(1, len(args)):] {
		if handler == nil && (arg.Is(sketch.Function) || strings.Contains(b.code(arg), "::") && arg.Is(sketch.Name)) {
			handler = arg
		}
	}
	r := b.route(call, methodOf(call), b.textOf(call.Arg(0)), b.handler(handler))
	for _, inner := range b.callsIn(call.At, call.End) { // as springdoc documents it
		if inner.Name() == "operationId" {
			r.last[0].operation = b.textOf(inner.Arg(0))
		}
	}
	return r
}

// predicates returns the calls in a request's predicate that give a path.
func (b *builder) predicates(n *node) []*node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.callsIn(n.Start, n.End)), func(call *node) bool { return methodOf(call) == nil && call.Name() != "path" })
}

func springRoute(b *builder, call *node) router {
	on := builderOf(b, call)
	for _, predicate := range b.predicates(call.Arg(0)) {
		e := endpoint{router: on.key, methods: methodOf(predicate), path: b.textOf(predicate.Arg(0)), style: b.style}
		b.declare(e, &node{Start: call.At, At: predicate.At, End: call.End}, b.handler(call.Arg(1)))
	}
	return on
}

func springNest(b *builder, call *node) router {
	inner, prefix := cmp.Or(call.Body, call.Arg(1)), call.Arg(0)
	if inner == nil {
		return router{}
	}
	on := builderOf(b, call)
	if receiver := call.Receiver(); call.Body != nil && prefix == nil { // Kotlin's "/a".nest { }
		on, prefix = b.innermost(call), receiver
	}
	if found := b.predicates(prefix); len(found) > 0 {
		prefix = found[0].Arg(0)
	} else if prefix.Is(sketch.Call) {
		prefix = nil
	}
	nested := b.under(on, inner, mount{prefix: b.textOf(prefix)})
	if inner.Is(sketch.Function) && len(inner.Items) == 0 {
		inner = inner.Body
	}
	if inner.Is(sketch.Function) || inner.Is(sketch.Block) {
		b.enter(inner, nested)
	} else if keys := b.functionKeys(inner); keys != nil && strings.Contains(b.code(inner), "::") {
		b.mount(mount{parent: nested.key, child: resultKey(keys[0]), at: call.At})
	} else {
		b.mount(mount{parent: nested.key, child: b.router(inner).key, at: call.At})
	}
	return on
}

func springAdd(b *builder, call *node) router {
	if !b.mayBeRouter(call.Receiver()) {
		return router{}
	}
	return mounting(b, call)
}
