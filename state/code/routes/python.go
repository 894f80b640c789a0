package routes

import (
	"cmp"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// flask is the rule of Flask and FastAPI.
func flask() *framework {
	flaskStyle, fastStyle := &style{marks: "<", keepsSlash: true}, &style{marks: "{", keepsSlash: true, inOrder: true}
	steps := map[string]step{
		"Flask FastAPI Quart Starlette": server,
		"Blueprint APIRouter":           blueprint,
		"route api_route get post put patch delete head options websocket": decorator,
		"add_url_rule add_api_route add_route":                             addRule,
		"register_blueprint include_router":                                includeRouter,
		"mount": func(b *builder, call *node) router {
			b.mount(mount{parent: b.on(call).key, child: b.router(cmp.Or(call.Option("app"), call.Arg(1))).key, prefix: b.textOf(cmp.Or(call.Option("path"), call.Arg(0))), at: call.At})
			return router{}
		},
	}
	return &framework{
		extensions: " .py ",
		clues:      cluesOf("fastapi|flask|.route(|router.|@app.|register_blueprint|include_router"),
		read: func(s *source) {
			d := dsl{style: fastStyle, types: " Flask FastAPI Blueprint APIRouter ", steps: steps}
			if strings.Contains(s.text, "flask") || strings.Contains(s.text, ".route(") {
				d.style = flaskStyle
			}
			d.read(s)
		},
	}
}

func blueprint(b *builder, call *node) router {
	own := mount{child: b.key(call), prefix: b.textOf(call.Option("prefix", "url_prefix"))}
	if call.Name() == "Blueprint" {
		own.name = b.textOf(call.Arg(0)) + "."
	}
	b.prefixes = append(b.prefixes, own)
	return part(b, call)
}

func includeRouter(b *builder, call *node) router {
	prefix := call.Option("prefix", "url_prefix")
	b.mount(mount{
		parent: b.on(call).key, child: b.router(cmp.Or(call.Option("router"), call.Arg(0))).key, prefix: b.textOf(prefix),
		overrides: call.Option("url_prefix") != nil, at: call.At,
	})
	return router{}
}

func decorator(b *builder, call *node) router {
	def, path := b.file.CodeAround(call.At).Def, cmp.Or(call.Option("path", "rule"), call.Arg(0))
	if path == nil || call.Receiver() == nil || call.Start == 0 || b.text[call.Start-1] != '@' {
		return router{}
	}
	text, handler := b.textOf(path), view.Symbol{}
	if text != "" && !strings.HasPrefix(strings.TrimLeft(text, hole), "/") && !b.on(call).isSure {
		return router{}
	}
	if def != nil && int(def.At) > call.At {
		handler = b.symbol(def)
	}
	return pythonRoute(b, call, text, handler, b.textOf(call.Option("endpoint", "name")))
}

func addRule(b *builder, call *node) router {
	target, name := cmp.Or(call.Option("view_func"), call.Arg(-1)), ""
	if call.Name() != "add_url_rule" {
		target = cmp.Or(call.Option("endpoint"), target)
	} else if name = b.textOf(cmp.Or(call.Option("endpoint"), call.Arg(1))); target.Name() == "as_view" {
		name = b.textOf(target.Arg(0))
	}
	return pythonRoute(b, call, b.textOf(cmp.Or(call.Option("path", "rule"), call.Arg(0))), b.handler(target), strings.Trim(name, hole))
}

func pythonRoute(b *builder, call *node, path string, handler view.Symbol, name string) router {
	methods := methodOf(call)
	if methods == nil {
		if methods = b.methodsIn(call.Option("methods")); methods == nil {
			methods = []string{"GET"}
		}
	}
	if handler.Def != nil {
		name = cmp.Or(name, strings.Clone(handler.Def.Name))
	}
	e := endpoint{router: b.on(call).key, methods: methods, path: path, style: b.style, name: name, aliases: []string{b.file.Path + "." + name}}
	if !b.declareVerbs(e, call, handler) {
		b.declare(e, call, handler)
	}
	return router{}
}

// declareVerbs declares an endpoint for each method of a class that is named after one of HTTP's, and reports whether it has any.
func (s *source) declareVerbs(e endpoint, by *node, class view.Symbol) (found bool) {
	if class.Def == nil || !class.Def.Kind.IsType() {
		return false
	}
	for method := range strings.FieldsSeq(methodsOfHTTP) {
		if handler := s.member(class, strings.ToLower(method)); handler.Def != nil {
			e.methods, e.contract, found = []string{method}, refOf(class), true
			s.declare(e, by, handler)
		}
	}
	return found
}

// django is the rule of Django's URL configurations, and of the routers of its REST framework.
func django() *framework {
	own := &style{marks: "<(", inOrder: true, abuts: true}
	return &framework{
		extensions: " .py ",
		clues:      cluesOf("urlpatterns|rest_framework.routers|rest_framework import routers|django.urls import path|django.urls import include"),
		read: func(s *source) {
			u := urlconf{s, own}
			for n := range s.root.All() {
				switch {
				case n.Is(sketch.Assign) && (n.Of.Name() == "urlpatterns" || n.Body.Is(sketch.List) && isPattern(n.Body.Arg(0))):
					u.add(u.list(n.Of), n.Body)
				case n.Is(sketch.Call) && listed(" append extend insert ", n.Name()) && (n.Receiver().Name() == "urlpatterns" || isPattern(n.Arg(-1))):
					u.add(u.list(n.Receiver()), n.Arg(-1))
				case n.Is(sketch.Call) && n.Name() == "register" && n.Arg(0).Is(sketch.String) && n.Arg(1) != nil:
					u.viewSet(n)
				}
			}
			s.roots = append(s.roots, lang.ID(s.file.Path, "urlpatterns"))
		},
	}
}

// A urlconf reads one of Django's, in which a list of patterns is a router.
type urlconf struct {
	*source
	style *style
}

func isPattern(n *node) bool { return n.Is(sketch.Call) && listed(" path re_path url ", n.Name()) }

func (u urlconf) list(name *node) string {
	if name.Is(sketch.Name) && name.Text == "urls" && name.Of != nil { // of a router
		name = name.Of
	}
	if u.bindings[name.Dotted()] == nil {
		if symbol := u.meaning(name); symbol.Def != nil {
			return lang.ID(symbol.File.Path, symbol.Def.Name)
		}
	}
	return lang.ID(u.file.Path, name.Dotted())
}

// add puts some patterns in a list.
func (u urlconf) add(list string, n *node) {
	switch {
	case n == nil:
	case isPattern(n):
		u.pattern(list, n)
	case n.Is(sketch.Name):
		if child := u.list(n); child != list {
			u.mounts = append(u.mounts, mount{parent: list, child: child, at: n.At})
		}
	default: // a list, a sum, or a call such as i18n_patterns
		for _, item := range n.Items {
			u.add(list, item)
		}
	}
}

func (u urlconf) pattern(list string, call *node) {
	target := cmp.Or(call.Option("view"), call.Arg(1))
	e := endpoint{router: list, style: u.style, path: u.textOf(cmp.Or(call.Option("route"), call.Arg(0))), name: u.textOf(call.Option("name"))}
	if call.Name() != "path" {
		e.path, e.constraints = fromRegexp(e.path)
	}
	if target.Name() == "include" {
		u.include(mount{parent: list, child: u.key(call), prefix: e.path, constraints: e.constraints, at: call.At}, target)
		return
	}
	handler := u.handler(target)
	e.isPrefix = target.Is(sketch.Name) && target.Text == "urls"
	// A class may inherit the other methods from Django.
	if !u.declareVerbs(e, call, handler) || !strings.Contains(u.open(handler.File).header(handler.Def), "(View)") {
		u.declare(e, &node{Start: call.Start, At: call.At + 1, End: call.End}, handler)
	}
}

func (u urlconf) include(m mount, call *node) {
	included, namespace := call.Arg(0), u.textOf(call.Option("namespace"))
	if included.Is(sketch.List) && len(included.Items) == 2 && included.Items[1].Is(sketch.String) {
		included, namespace = included.Items[0], cmp.Or(namespace, u.textOf(included.Items[1]))
	}
	module := strings.Trim(u.textOf(included), hole)
	if module == "" && included.Is(sketch.Name) && u.meaning(cmp.Or(included.Of, included)).Def == nil && u.meaning(included).Def == nil {
		module = u.importedAs(included.Dotted())
	}
	names := strings.ReplaceAll(module, ".", "/")
	if module == "" {
		u.add(m.child, included)
	} else if f := cmp.Or(u.fileEnding(names, " .py "), u.fileEnding(names+"/__init__", " .py ")); f != nil {
		other := u.open(f)
		if m.child = lang.ID(f.Path, "urlpatterns"); namespace == "" && other.bindings["app_name"] != nil {
			namespace = other.textOf(other.bindings["app_name"][0].value())
		}
	}
	if namespace != "" {
		m.name = namespace + ":"
	}
	u.mounts = append(u.mounts, m)
}

var pythonImport = lazyRegexp(`(?m)^from +\.*([\w.]*) +import +(\w+)(?: +as +(\w+))?`)

// importedAs returns the module that a name stands for.
func (u urlconf) importedAs(name string) string {
	for _, match := range pythonImport().FindAllStringSubmatch(u.text, -1) {
		if cmp.Or(match[3], match[2]) == name {
			return strings.TrimPrefix(match[1]+"."+match[2], ".")
		}
	}
	return name
}

// viewSet declares the routes of one that is registered with a router.
func (u urlconf) viewSet(call *node) {
	class := u.handler(call.Arg(1))
	if class.Def == nil || !class.Def.Kind.IsType() {
		return
	}
	in, headers := u.open(class.File), ""
	for _, base := range u.lineage(class) {
		headers += u.open(base.File).header(base.Def)
	}
	prefix, constraints := fromRegexp(u.textOf(call.Arg(0)))
	declare := func(method string, detail bool, path, name string, handler view.Symbol) {
		if detail {
			path = "/<pk>" + path
		}
		e := endpoint{router: u.list(call.Receiver()), methods: []string{method}, path: strings.TrimPrefix(prefix+path+"/", "/"), style: u.style, constraints: constraints, contract: refOf(class)}
		e.name = cmp.Or(u.textOf(cmp.Or(call.Option("basename"), call.Arg(2))), strings.ToLower(strings.TrimSuffix(class.Def.Name, "ViewSet"))) + "-" + name
		if u.declare(e, call, handler); detail {
			u.endpoints[len(u.endpoints)-1].within = call.At + 1
		}
	}
	for _, action := range [...]struct{ name, method, mixin string }{
		{"list", "GET", "List"}, {"create", "POST", "Create"}, {"retrieve", "GET", "Retrieve"},
		{"update", "PUT", "Update"}, {"partial_update", "PATCH", "Update"}, {"destroy", "DELETE", "Destroy"},
	} {
		handler, detail, name := u.member(class, action.name), action.mixin != "List" && action.mixin != "Create", "list"
		if detail {
			name = "detail"
		}
		inherits := strings.Contains(headers, action.mixin+"ModelMixin") ||
			strings.Contains(headers, "ModelViewSet") && (action.method == "GET" || !strings.Contains(headers, "ReadOnlyModelViewSet"))
		if handler.Def != nil {
			declare(action.method, detail, "", name, handler)
		} else if inherits {
			declare(action.method, detail, "", name, class)
		}
	}
	for _, def := range in.definitions(lang.Kind.Callable) {
		if action := in.annotation(def, " action "); action != nil && in.ownerOf(def) == class.Def {
			methods := in.methodsIn(action.Option("methods"))
			if methods == nil {
				methods = []string{"GET"}
			}
			for _, method := range methods {
				declare(method, action.Option("detail").Name() == "True", "/"+cmp.Or(in.textOf(action.Option("url_path")), def.Name),
					cmp.Or(in.textOf(action.Option("url_name")), strings.ReplaceAll(def.Name, "_", "-")), in.symbol(def))
			}
		}
	}
}
