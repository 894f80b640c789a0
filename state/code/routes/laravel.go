package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
)

// laravel is the rule of Laravel, in which a file of routes is a router.
func laravel() *framework {
	onRouter := func(s step) step {
		return func(b *builder, call *node) router {
			start := call
			for start.Is(sketch.Call) {
				start = start.Receiver()
			}
			if !listed(b.ambient, start.Name()) {
				return router{}
			}
			return s(b, call)
		}
	}
	d := dsl{style: &style{marks: "{", inOrder: true}, ambient: " Route $router ", steps: map[string]step{
		"get post put patch delete options any match view redirect permanentRedirect inertia fallback": onRouter(laravelRoute),
		"resource apiResource resources apiResources":                                                  onRouter(laravelResources),
		"prefix name as controller where whereNumber only except names":                                onRouter(laravelAttribute),
		"group": onRouter(laravelGroup),
		"withRouting": func(b *builder, call *node) router {
			b.includeFile(mount{parent: root, prefix: cmp.Or(b.textOf(call.Option("apiPrefix")), "api"), at: call.At}, call.Option("api"))
			return router{}
		},
	}}
	return &framework{extensions: " .php ", clues: cluesOf("Route::|$router->|withRouting("), read: func(s *source) {
		if strings.HasSuffix(s.file.Path, ".blade.php") {
			return
		}
		b := d.build(s)
		for n := range s.root.All() {
			if n.Is(sketch.Call) && isInclusion(n.Name()) {
				b.includeFile(mount{parent: b.innermost(n).key, at: n.At}, n)
			} else if n.Is(sketch.Phrase) && len(n.Items) > 1 && n.Items[0].Is(sketch.Name) && isInclusion(n.Items[0].Text) {
				b.includeFile(mount{parent: b.innermost(n).key, at: n.At}, n.Items[1])
			}
		}
		own := mount{parent: root, child: s.file.Path, isDefault: true}
		if strings.HasSuffix("/"+s.file.Path, "/routes/api.php") {
			own.prefix = "api"
		}
		b.mount(own)
	}}
}

func isInclusion(name string) bool {
	return listed(" require require_once include include_once ", name)
}

// includeFile mounts the files that an expression names.
func (b *builder) includeFile(m mount, paths *node) {
	for n := range paths.All() {
		if name, ok := strings.CutSuffix(n.Text, ".php"); ok && n.Is(sketch.String) {
			if f := b.fileEnding(strings.TrimLeft(path.Clean("/"+name), "/"), " .php "); f != nil {
				m.child = f.Path
				b.mount(m)
			}
		}
	}
}

func laravelGroup(b *builder, call *node) router {
	on := b.under(b.on(call), call, mount{prefix: b.textOf(call.Option("prefix")), name: b.textOf(call.Option("as"))})
	if controller := call.Option("controller"); controller != nil {
		on.controller = b.phpClass(controller)
	}
	if routes := call.Arg(-1); routes.Is(sketch.Function) {
		b.enter(routes, on)
	} else {
		b.includeFile(mount{parent: on.key, at: call.At}, routes)
	}
	return router{}
}

// laravelAttribute applies to the routes that were just declared, or else to those that will be.
func laravelAttribute(b *builder, call *node) router {
	on, text := b.on(call), b.textOf(call.Arg(0))
	var m mount
	switch call.Name() {
	case "prefix":
		m.prefix = text
	case "name", "as":
		m.name = text
	case "controller":
		on.controller = b.phpClass(call.Arg(0))
	case "whereNumber":
		m.constraints = map[string]string{text: converters["int"]}
	case "where":
		m.constraints = map[string]string{text: b.textOf(call.Arg(1))}
		for _, entry := range call.Arg(0).Elements() {
			if entry.Is(sketch.Pair) {
				m.constraints[b.textOf(entry.Of)] = b.textOf(entry.Body)
			}
		}
	default:
		b.limitResource(on.last, call.Name(), call.Args())
	}
	if on.last == nil {
		return b.under(on, call, m)
	}
	for _, e := range on.last {
		e.name, e.path, e.constraints = e.name+m.name, b.style.joined(m.prefix, e.path), merged(e.constraints, m.constraints)
	}
	return on
}

// limitResource applies only, except or names.
func (b *builder) limitResource(endpoints []*endpoint, option string, args []*node) {
	var actions []string
	for _, arg := range args {
		actions = append(actions, b.textsOf(arg)...)
	}
	for _, e := range endpoints {
		switch action := strings.TrimPrefix(path.Ext(e.name), "."); {
		case len(args) == 0 || args[0] == nil:
		case option == "names" && args[0].Is(sketch.String):
			e.name = actions[0] + "." + action
		case option == "names":
			e.name = cmp.Or(b.textOf(args[0].Option(action)), e.name)
		case slices.Contains(actions, action) != (option == "only"):
			e.methods = []string{}
		}
	}
}

func laravelRoute(b *builder, call *node) router {
	methods, path, action := methodOf(call), b.textOf(call.Arg(0)), call.Arg(1)
	switch call.Name() {
	case "match":
		methods, path, action = b.methodsIn(call.Arg(0)), b.textOf(call.Arg(1)), call.Arg(2)
	case "view", "inertia":
		methods, action = []string{"GET"}, nil
	case "redirect", "permanentRedirect":
		action = nil
	case "fallback":
		r := b.route(call, []string{"GET"}, "{fallbackPlaceholder}", b.phpAction(call.Arg(0), view.Symbol{}))
		r.last[0].router, r.last[0].within, r.last[0].constraints = root, 1<<30, map[string]string{"fallbackPlaceholder": ".*"}
		return r
	}
	r := b.route(call, methods, strings.TrimSuffix(path, "/"), b.phpAction(cmp.Or(action.Option("uses"), action), b.on(call).controller))
	r.last[0].name = b.textOf(action.Option("as"))
	return r
}

// phpAction returns the method that an array, a string or a class names.
func (s *source) phpAction(action *node, controller view.Symbol) view.Symbol {
	name := "__invoke"
	switch {
	case action.Is(sketch.List) && len(action.Items) == 2:
		controller, name = s.phpClass(action.Items[0]), s.textOf(action.Items[1])
	case action.Is(sketch.String) && strings.Contains(action.Text, "@"):
		_, name, _ = strings.Cut(action.Text, "@")
		controller = s.phpClass(action)
	case action.Is(sketch.String) && controller.Def != nil:
		name = action.Text
	case action.Is(sketch.String) || action.Is(sketch.Name):
		controller = s.phpClass(action)
	default:
		return view.Symbol{}
	}
	return cmp.Or(s.member(controller, name), controller)
}

// phpClass returns the one that X::class or a string names.
func (s *source) phpClass(n *node) view.Symbol {
	name, _, _ := strings.Cut(strings.ReplaceAll(s.textOf(n), `\`, "/"), "@")
	if n.Is(sketch.Name) && n.Text == "class" && n.Of != nil {
		if class := cmp.Or(s.linked(n.Of.At), s.linked(n.Of.Start)); class.Def != nil {
			return class
		}
		return view.Symbol{}
	}
	found := slices.DeleteFunc(s.defining(path.Base(name)), func(d view.Symbol) bool { return !d.Def.Kind.IsType() })
	if i := slices.IndexFunc(found, func(d view.Symbol) bool { return strings.HasSuffix(d.File.Path, "Controllers/"+name+".php") }); i >= 0 {
		return found[i]
	}
	return first(found)
}

// resourceActions are those of a resource, in Laravel's order.
var resourceActions = [...]struct {
	name, methods, path string
	isMember, isForm    bool
}{
	{"index", "GET", "", false, false}, {"create", "GET", "/create", false, true}, {"store", "POST", "", false, false}, {"show", "GET", "", true, false},
	{"edit", "GET", "/edit", true, true}, {"update", "PUT PATCH", "", true, false}, {"destroy", "DELETE", "", true, false},
}

func laravelResources(b *builder, call *node) router {
	on, pairs := b.on(call), []*node{{Kind: sketch.Pair, Of: call.Arg(0), Body: call.Arg(1)}}
	if on.last = nil; strings.HasSuffix(call.Name(), "s") {
		pairs = call.Arg(0).Elements()
	}
	for _, pair := range pairs {
		name, class := b.textOf(pair.Of), b.phpClass(pair.Body)
		collection, member := path.Dir("/"+name), ""
		for i, part := range strings.Split(path.Base(name), ".") {
			if i > 0 {
				collection = member
			}
			collection = path.Join(collection, part)
			member = collection + "/{" + strings.ReplaceAll(inflect.Singular(part), "-", "_") + "}"
		}
		for _, action := range resourceActions {
			e := endpoint{router: on.key, methods: strings.Fields(action.methods), path: collection + action.path, style: b.style, name: path.Base(name) + "." + action.name}
			if action.isMember {
				e.path = member + action.path
			}
			if !action.isForm || !strings.HasPrefix(call.Name(), "api") {
				on.last = append(on.last, b.declare(e, call, cmp.Or(b.member(class, action.name), class)))
			}
		}
	}
	for _, option := range [...]string{"only", "except", "names"} {
		b.limitResource(on.last, option, []*node{call.Option(option)})
	}
	return on
}
