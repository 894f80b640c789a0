package routes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// A dsl describes a framework whose routes are declared by calls on routers. What is common to
// those, that routers are kept in variables, passed, returned and exported, needs no description.
type dsl struct {
	style *style
	// types are the words, between spaces, of which the declaration of a router has one.
	types string
	// makers are the functions, between spaces, that show that whatever calls them returns a router.
	makers string
	// ambient are the receivers that stand for the innermost group around a call. "-" stands for none.
	ambient string
	// steps has what each method does, by its names with spaces between them.
	steps map[string]step
}

// A step declares what a call does, and returns the router that it gives.
type step func(b *builder, call *node) router

// A router is the value of an expression.
type router struct {
	key string
	// isSure is set if it is known to be a router, and not just used as one would be.
	isSure bool
	// last has the endpoints that the call declared, for the calls chained to it.
	last []*endpoint
	// methods and controller are for the routes that are still to be declared.
	methods    []string
	controller view.Symbol
}

// A builder applies a dsl to one file.
type builder struct {
	*source
	dsl
	byName  map[string]step
	routers map[*node]router
	// groups are the functions and blocks whose calls are on a router without naming it, outermost first.
	groups []group
}

type group struct {
	*node
	router
}

func (d dsl) read(s *source) { d.build(s) }

func (d dsl) build(s *source) *builder {
	b := &builder{source: s, dsl: d, byName: map[string]step{}, routers: map[*node]router{}}
	for names, step := range d.steps {
		for name := range strings.FieldsSeq(names) {
			b.byName[name] = step
		}
	}
	for _, call := range s.calls {
		if b.byName[call.Name()] != nil {
			b.router(call)
		} else {
			b.pass(call)
		}
	}
	for n := range s.root.All() {
		switch {
		case s.language == sketch.Script && isDefaultExport(n) != nil:
			b.export(isDefaultExport(n))
		case n.Is(sketch.Assign) && b.mayBeRouter(n.Body):
			b.keep(s.meaning(n.Of), n.Body)
		case n.Is(sketch.Pair) && s.defs[n.At] != nil && b.mayBeRouter(n.Body):
			b.keep(s.symbol(s.defs[n.At]), n.Body)
		case n.Is(sketch.Pair) && s.language != sketch.Python && b.mayBeRouter(n.Body): // a field of a literal
			b.keep(s.linked(n.At), n.Body)
		}
	}
	for _, def := range s.definitions(func(k lang.Kind) bool { return !k.IsType() }) {
		if s.isFunction(def) {
			b.returns(s.symbol(def).ID(), s.results(def))
		}
	}
	return b
}

func (b *builder) equate(key, other string) {
	if key != "" && other != "" && key != other {
		b.same = append(b.same, [2]string{key, other})
	}
}

// keep notes that a variable or a field is given a router.
func (b *builder) keep(in view.Symbol, value *node) {
	if in.Def != nil {
		b.equate(in.ID(), b.router(value).key)
	}
}

func resultKey(function string) string { return function + "/result" }

func (b *builder) returns(function string, results []*node) {
	for _, result := range results {
		for b.language == sketch.Go && result.Is(sketch.Call) && !b.mayBeRouter(result) { // a middleware around it
			result = result.Arg(-1)
		}
		if result.Name() == "ServeHTTP" {
			result = result.Receiver()
		}
		if b.mayBeRouter(result) {
			b.equate(resultKey(function), b.router(result).key)
		}
	}
}

var routerName = lazyRegexp(`(?i)(?:router|routes|mux|group|app|api|server)$`)

// mayBeRouter tells without asking the checkout whether an expression is worth evaluating.
func (b *builder) mayBeRouter(n *node) bool {
	for steps := 0; n != nil && steps < maxSteps; steps++ {
		bound := b.lookup(n)
		switch {
		case n.Is(sketch.Call) && b.byName[n.Name()] != nil:
			return b.router(n).key != ""
		case n.Is(sketch.Call):
			n = n.Receiver()
		case !n.Is(sketch.Name):
			return false
		case routerName().MatchString(n.Text) || bound != nil && b.isDeclaredRouter(b.code(bound.node)) && bound.function != "":
			return true
		default:
			n = bound.value()
		}
	}
	return false
}

func (b *builder) isDeclaredRouter(declaration string) bool {
	const longest = 300
	words := strings.FieldsFunc(declaration[:min(len(declaration), longest)], func(r rune) bool { return r < 0x80 && !scan.IsWordByte(byte(r)) })
	return slices.ContainsFunc(words, func(word string) bool { return listed(b.types, word) })
}

// pass mounts the parameters of a function of the checkout under the routers that a call gives it.
func (b *builder) pass(call *node) {
	args := call.Args()
	if b.language == sketch.CSharp && b.mayBeRouter(call.Receiver()) { // as to an extension method
		args = slices.Insert(args, 0, call.Receiver())
	}
	for i, arg := range args {
		if !b.mayBeRouter(arg) {
			continue
		}
		for _, function := range b.functionKeys(call.Of) {
			b.mount(mount{parent: b.router(arg).key, child: parameterKey(function, i), at: call.At})
		}
	}
}

// functionKeys returns the key of a function, and those of what implements it.
func (b *builder) functionKeys(n *node) (keys []string) {
	if bound := b.lookup(n).value(); bound.Is(sketch.Function) || isRequire(bound) && bound.Is(sketch.Call) && b.meaning(n).Def == nil {
		n = bound
	}
	if n.Is(sketch.Function) {
		return []string{b.functions[n]}
	}
	if symbol := b.meaning(n); symbol.Def != nil {
		if symbol.Def.Kind == lang.Method {
			for _, other := range b.implementing(symbol) {
				keys = append(keys, other.ID())
			}
		}
		return append(keys, symbol.ID())
	}
	if key := b.defaultImport(n); key != "" {
		return []string{key}
	}
	if b.language == sketch.CSharp && n.Is(sketch.Name) { // an extension of a library's type has no link
		if found := b.defining(n.Text); len(found) == 1 {
			return []string{found[0].ID()}
		}
	}
	return nil
}

func (b *builder) mount(m mount) {
	if m.parent != "" && m.child != "" {
		b.mounts = append(b.mounts, m)
	}
}

// under returns a new router, which a call makes within another.
func (b *builder) under(on router, call *node, m mount) router {
	m.parent, m.child, m.at = on.key, b.key(call), call.At
	b.mount(m)
	return router{key: m.child, isSure: true, methods: on.methods, controller: on.controller}
}

// enter gives a router to a function that declares routes.
func (b *builder) enter(function *node, on router) {
	if function.Is(sketch.Function) || function.Is(sketch.Block) {
		b.groups = append(b.groups, group{function, on})
	}
	for _, key := range b.functionKeys(function) {
		b.mount(mount{parent: on.key, child: parameterKey(key, 0), at: function.At})
	}
}

// on returns the router that a method is called on.
func (b *builder) on(call *node) router {
	if receiver := call.Receiver(); receiver == nil && listed(b.ambient, "-") || receiver.Is(sketch.Name) && listed(b.ambient, receiver.Text) {
		return b.innermost(call)
	}
	return b.router(call.Receiver())
}

func (b *builder) innermost(n *node) router {
	for _, g := range slices.Backward(b.groups) {
		if g.Start <= n.At && n.At < g.End {
			return g.router
		}
	}
	return router{key: b.file.Path, isSure: b.language == sketch.PHP}
}

func (b *builder) router(n *node) router {
	r, known := b.routers[n]
	if n == nil || known {
		return r
	}
	b.routers[n] = r // which ends a cycle
	switch step := b.byName[n.Name()]; {
	case n.Is(sketch.Name):
		r = b.named(n)
	case !n.Is(sketch.Call):
	case step != nil:
		r = step(b, n)
	default:
		r = b.returned(n)
	}
	b.routers[n] = r
	return r
}

// returned is for a call that the dsl does not know: one of the checkout's, or one that a chain passes through.
func (b *builder) returned(call *node) router {
	if key := b.defaultImport(call); key != "" {
		return router{key: key}
	}
	if keys := b.functionKeys(call.Of); keys != nil {
		for _, key := range keys[1:] {
			b.equate(resultKey(key), resultKey(keys[0]))
		}
		r := router{key: resultKey(keys[0])}
		if symbol := b.meaning(call.Of); symbol.Def != nil && symbol.Def.Kind.Callable() {
			in := b.open(symbol.File)
			r.isSure = b.isDeclaredRouter(in.header(symbol.Def)) || slices.ContainsFunc(in.callsIn(int(symbol.Def.At), int(symbol.Def.End)), func(call *node) bool {
				return listed(b.makers, call.Of.Dotted())
			})
		}
		return r
	}
	if on := b.on(call); on.isSure {
		return on
	}
	return router{key: b.key(call)}
}

func (b *builder) named(n *node) router {
	bound := b.lookup(n)
	if bound != nil && bound.function != "" {
		return router{key: parameterKey(bound.function, bound.position), isSure: b.isDeclaredRouter(b.code(bound.node))}
	}
	value := b.router(bound.value())
	if symbol := b.meaning(n); symbol.Def != nil {
		in := b.open(symbol.File)
		b.equate(symbol.ID(), value.key)
		return router{key: symbol.ID(), isSure: value.isSure || !in.isFunction(symbol.Def) && b.isDeclaredRouter(in.header(symbol.Def)[len(symbol.Def.Name):])}
	}
	if value.last = nil; value.key != "" {
		return value
	}
	if key := b.defaultImport(n); key != "" {
		return router{key: key}
	}
	return router{key: b.file.Path + ":" + n.Dotted()}
}

func defaultKey(file string) string { return lang.ID(file, "default") }

// isDefaultExport returns what a statement of JavaScript exports as its module's default, or nil.
func isDefaultExport(n *node) *node {
	switch {
	case n.Is(sketch.Assign) && n.Of.Dotted() == "module.exports":
		return n.Body
	case n.Is(sketch.Phrase) && len(n.Items) > 2 && n.Items[0].Name() == "export" && n.Items[1].Name() == "default":
		if n.Items[2].Is(sketch.Name) && n.Items[2].Text == "function" && len(n.Items) > 3 {
			return n.Items[3]
		}
		return n.Items[2]
	}
	return nil
}

func (b *builder) export(n *node) {
	own := defaultKey(b.file.Path)
	if n.Is(sketch.Call) && b.defs[n.At] != nil {
		n = n.Of
	}
	if n.Is(sketch.Function) {
		var results []*node
		for inner := range n.All() {
			if inner.Is(sketch.Return) {
				results = append(results, inner.Body)
			}
		}
		b.returns(b.functions[n], results)
	} else if b.mayBeRouter(n) {
		b.equate(own, b.router(n).key)
		b.equate(own, lang.ID(b.file.Path, "exports"))
	}
	for _, key := range b.functionKeys(n) {
		b.equate(parameterKey(own, 0), parameterKey(key, 0))
		b.equate(resultKey(own), resultKey(key))
	}
}

// defaultImport returns the key of the default export that a name or a call of require stands for, or "".
func (b *builder) defaultImport(n *node) string {
	var module *view.File
	switch {
	case b.language != sketch.Script:
	case n.Is(sketch.Call) && isRequire(n):
		module = b.imported(n.Start, n.End)
	case n.Is(sketch.Name) && n.Of == nil && strings.Contains(b.text, "import "+n.Text):
		if span := regexp.MustCompile(`import ` + regexp.QuoteMeta(n.Text) + `\b[^'"]*['"][^'"]*`).FindStringIndex(b.text); span != nil {
			module = b.imported(span[0], span[1])
		}
	}
	if module == nil {
		return ""
	}
	return defaultKey(module.Path)
}

// handler returns the definition that an expression gives a framework to call. It sees through the calls
// that wrap one, and takes a function that makes one for the handler itself.
func (s *source) handler(n *node) view.Symbol {
	for range maxSteps {
		if !n.Is(sketch.Name) {
			break
		}
		symbol := s.meaning(n)
		if symbol.Def != nil && (symbol.Def.Kind.IsType() || s.open(symbol.File).isFunction(symbol.Def)) {
			return symbol
		}
		s.steps = 0
		in, value := s.follow(n, true)
		if s, n = in, value; value == nil {
			return view.Symbol{}
		}
	}
	if !n.Is(sketch.Call) {
		return view.Symbol{}
	}
	if listed(" bind as_view ", n.Name()) {
		return s.handler(n.Receiver())
	}
	for _, arg := range slices.Backward(n.Args()) {
		if arg.Is(sketch.Function) {
			return view.Symbol{}
		}
		if bound := s.lookup(arg).value(); bound.Is(sketch.Call) && !slices.ContainsFunc(bound.Args(), func(n *node) bool { return n.Is(sketch.Name) && n.Of != nil }) {
			continue // such as a database that a handler is made with
		}
		if wrapped := s.handler(arg); wrapped.Def != nil && (!wrapped.Def.Kind.IsType() || arg.Name() == "as_view" || arg.Body != nil) {
			return wrapped
		}
	}
	if !n.Of.Is(sketch.Name) {
		return view.Symbol{}
	}
	return s.handler(n.Of)
}

// declare adds an endpoint that a node declares. Its handler may be zero.
func (s *source) declare(e endpoint, by *node, handler view.Symbol) *endpoint {
	e.handler, e.at, e.start, e.end = refOf(handler), by.At, by.Start, by.End
	if by.Is(sketch.Call) && by.Receiver().Is(sketch.Call) { // the rest of its chain is not its own
		e.start = by.At
	}
	s.endpoints = append(s.endpoints, &e)
	return &e
}
