package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// rails is the rule of Rails. It follows ActionDispatch's mapper, in the spelling of paths and of their helpers' names.
func rails() *framework {
	own := &style{marks: ":*(", inOrder: true, hasFormat: true}
	return &framework{
		extensions: " .rb ",
		clues:      cluesOf("routes.draw|routes.append|routes.prepend"),
		mayServe:   func(file string) bool { return strings.Contains(file, "app/views/") },
		read: func(s *source) {
			for _, call := range s.calls {
				if call.Receiver().Name() != "routes" || call.Body == nil {
					continue
				}
				m := mapper{source: s, style: own, router: root, hasForms: true, shared: &mapping{map[string]concern{}, map[string]bool{}, map[string]view.Symbol{}, 0}}
				if engine := call.Receiver().Receiver(); engine.Name() == "Engine" {
					m.router, m.module = "engine:"+engine.Dotted(), inflect.Snake(engine.Of.Name())
				}
				if application := s.fileEnding("config/application", " .rb "); application != nil {
					m.hasForms = !apiOnly().MatchString(s.open(application).text)
				}
				m.block(call.Body)
			}
		},
	}
}

var apiOnly = lazyRegexp(`(?m)^\s*config\.api_only\s*=\s*true`)

// A mapper is the scope of a block of routes. Each block has a copy.
type mapper struct {
	*source
	style  *style
	shared *mapping
	router string
	// hasForms is not set in an application that is only an API, whose resources have no new and no edit.
	hasForms bool
	// within is where the file is drawn, if it is not the first.
	within int

	path, module, as, controller, action, to string
	constraints                              map[string]string
	// shallowPath and shallowAs are path and as without the resources around them.
	shallowPath, shallowAs string
	isShallow              bool
	resource               *resource
	// level is resources, resource, collection, member, new or nested, within a resource.
	level string
	// given has the values of the parameters of the loops around it.
	given map[string]string
}

// A mapping is what all blocks of one drawing share.
type mapping struct {
	concerns    map[string]concern
	names       map[string]bool
	controllers map[string]view.Symbol
	statements  int
}

type concern struct {
	in   *source
	body *node
}

type resource struct {
	path, parameter, memberName, collectionName string
	isSingle, isNested                          bool
}

// maxStatements ends a drawing whose concerns or files include themselves.
const maxStatements = 50_000

func (m mapper) block(body *node) {
	for i := 0; body != nil && i < len(body.Items) && m.shared.statements < maxStatements; i++ {
		m.shared.statements++
		switch n := body.Items[i]; {
		case n.Is(sketch.Call):
			m.statement(n)
		case n.Is(sketch.Block) && n.Text != "def", n.Is(sketch.Phrase): // a condition, whose branches all count
			m.block(n)
		}
	}
}

func (m mapper) text(n *node) string {
	if n.Is(sketch.Concat) {
		text := ""
		for _, part := range n.Items {
			text += m.text(part)
		}
		return text
	}
	if text, ok := m.given[n.Name()]; ok {
		return text
	}
	if n.Name() == "nil" || n.Name() == "false" {
		return ""
	}
	return m.textOf(n)
}

// option returns its text, or otherwise if it is not given.
func (m mapper) option(call *node, label, otherwise string) string {
	for _, item := range call.Items {
		if item.Is(sketch.Pair) && item.Of.Text == label {
			return m.text(item.Body)
		}
	}
	return otherwise
}

func underscored(names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), "_")
}

func (m mapper) below(segment string) mapper {
	m.path = m.style.joined(cmp.Or(m.path, "/"), segment)
	return m
}

func (m mapper) statement(call *node) {
	name := m.text(call.Arg(0))
	switch call.Name() {
	case "get", "post", "put", "patch", "delete", "options", "match", "root":
		m.match(call)
	case "resources", "resource":
		for _, arg := range call.Args() {
			m.resources(call, m.text(arg))
		}
	case "namespace":
		if m.level == "resources" || m.level == "resource" {
			m = m.at("nested")
		}
		m.scope(call, name, name, name).block(call.Body)
	case "scope", "constraints", "defaults", "with_options":
		if call.Name() != "scope" {
			name = ""
		}
		m.scope(call, name, "", "").block(call.Body)
	case "controller":
		m.controller = name
		m.block(call.Body)
	case "member", "collection", "new", "nested":
		m.at(call.Name()).block(call.Body)
	case "shallow":
		m.isShallow = true
		m.block(call.Body)
	case "concern":
		m.shared.concerns[name] = concern{m.source, call.Body}
	case "concerns":
		m.concerns(call.Args()...)
	case "draw":
		if f := m.fileEnding("config/routes/"+name, " .rb "); f != nil && f != m.file {
			m.within, m.source = cmp.Or(m.within, call.At), m.open(f)
			m.block(m.root)
		}
	case "mount":
		m.mountEngine(call)
	case "each":
		for _, element := range m.textsOf(call.Receiver()) {
			if element != hole && call.Body != nil && call.Body.Of.Arg(0) != nil {
				m.given = merged(m.given, map[string]string{call.Body.Of.Arg(0).Text: element})
			}
			m.block(call.Body)
		}
	default: // such as Devise's authenticate
		m.block(call.Body)
	}
}

func (m mapper) concerns(names ...*node) {
	for _, list := range names {
		for _, name := range m.textsOf(list) {
			if c, ok := m.shared.concerns[name]; ok {
				inner := m
				inner.source = c.in
				inner.block(c.body)
			}
		}
	}
}

func (m mapper) mountEngine(call *node) {
	engine, at := call.Arg(0), call.Option("at")
	if engine == nil && len(call.Items) > 0 {
		engine, at = call.Items[0].Of, call.Items[0].Body
	}
	m = m.below(m.text(at))
	m.mounts = append(m.mounts, mount{parent: m.router, child: "engine:" + engine.Dotted(), prefix: m.path, at: call.At})
	if m.meaning(engine).Def == nil {
		m.declare(endpoint{router: m.router, path: m.path, style: m.style, isPrefix: true, file: m.file.Path, within: m.within}, call, view.Symbol{})
	}
}

// scope applies the options of a call, which has some defaults for its path, its module and its name.
func (m mapper) scope(call *node, segment, module, as string) mapper {
	segment, as = m.option(call, "path", segment), m.option(call, "as", as)
	if m.resource == nil {
		m.shallowPath, m.shallowAs = m.below(m.option(call, "shallow_path", segment)).path, underscored(m.as, m.option(call, "shallow_prefix", as))
	}
	m = m.below(segment).with(call)
	m.as, m.module = underscored(m.as, as), path.Join(m.module, m.option(call, "module", module))
	return m
}

// with applies the options that scopes, resources and routes share.
func (m mapper) with(call *node) mapper {
	m.controller, m.action, m.to = m.option(call, "controller", m.controller), m.option(call, "action", m.action), m.option(call, "to", m.to)
	if shallow := call.Option("shallow"); shallow != nil {
		m.isShallow = shallow.Name() == "true"
	}
	for _, entry := range slices.Concat(call.Items, call.Option("constraints").Elements()) {
		if entry.Is(sketch.Pair) && entry.Body.Is(sketch.Regexp) && !strings.Contains(entry.Body.Text, "#{") {
			m.constraints = merged(m.constraints, map[string]string{strings.Clone(entry.Of.Text): strings.Clone(entry.Body.Text)})
		}
	}
	return m
}

// at returns the scope of one level of the resource.
func (m mapper) at(level string) mapper {
	r := m.resource
	if r == nil || m.level != "resources" && m.level != "resource" {
		return m
	}
	if m.isShallow && !r.isSingle && (level == "member" || level == "nested" && r.isNested) {
		m.path, m.as = m.shallowPath, m.shallowAs
	}
	switch m = m.below(r.path); {
	case level == "new":
		m = m.below("new")
	case level == "member" && !r.isSingle:
		m = m.below(":" + r.parameter)
	case level == "nested" && !r.isSingle:
		m = m.below(":" + r.memberName + "_" + r.parameter)
	}
	if m.level = level; level == "nested" {
		m.as = underscored(m.as, r.memberName)
	}
	return m
}

func (m mapper) resources(call *node, name string) {
	m = m.at("nested")
	m.module, m.controller, m.action, m.to = path.Join(m.module, m.option(call, "module", "")), name, "", ""
	as := m.option(call, "as", name)
	r := &resource{m.option(call, "path", name), m.option(call, "param", "id"), inflect.Singular(as), as, call.Name() == "resource", m.resource != nil}
	if r.isSingle {
		r.memberName, m.controller = as, inflect.Plural(name)
	} else if r.memberName == as {
		r.collectionName += "_index"
	}
	m = m.with(call)
	m.resource, m.level = r, call.Name()
	m.block(call.Body)
	m.concerns(call.Option("concerns"))
	only, except := call.Option("only"), m.textsOf(call.Option("except"))
	for _, action := range [...]struct{ name, methods, level, path string }{
		{"index", "GET", "collection", ""}, {"create", "POST", "collection", ""}, {"new", "GET", "new", ""}, {"edit", "GET", "member", "edit"},
		{"show", "GET", "member", ""}, {"update", "PATCH PUT", "member", ""}, {"destroy", "DELETE", "member", ""},
	} {
		if (only == nil && (m.hasForms || action.name != "new" && action.name != "edit") || slices.Contains(m.textsOf(only), action.name)) && !slices.Contains(except, action.name) && (!r.isSingle || action.name != "index") {
			inner := m.at(action.level).below(action.path)
			inner.action = action.name
			inner.add(call, strings.Fields(action.methods), inner.helper(action.path), call.End)
		}
	}
}

// helper returns the name of a route's helper, without _path.
func (m mapper) helper(prefix string) string {
	prefix = strings.Trim(strings.NewReplacer("/", "_", "-", "_").Replace(prefix), "_")
	switch m.level {
	case "collection":
		return underscored(prefix, m.as, m.resource.collectionName)
	case "new":
		return underscored(prefix, "new", m.as, m.resource.memberName)
	case "member":
		return underscored(prefix, m.as, m.resource.memberName)
	}
	if prefix == "" && m.level == "" {
		return ""
	}
	return underscored(m.as, prefix)
}

var plainPath = lazyRegexp(`^[-\w/]+$`)

func (m mapper) match(call *node) {
	written, methods := call.Arg(0), methodOf(call)
	if len(call.Items) == 0 {
		return
	}
	if pair := call.Items[0]; pair.Is(sketch.Pair) && call.Name() != "root" { // "path" => "controller#action"
		if written, m.to = pair.Of, m.text(pair.Body); strings.HasPrefix(m.code(pair.Body), ":") {
			m.action, m.to = m.to, ""
		}
	}
	if on := m.option(call, "on", ""); on != "" {
		m = m.at(on)
	} else if m.level == "resource" {
		m = m.at("member")
	}
	m = m.at("nested").with(call)
	if methods == nil {
		methods = m.methodsIn(call.Option("via"))
	}
	word := m.text(written)
	segment, name := m.option(call, "path", word), ""
	switch plain := strings.TrimPrefix(strings.TrimSuffix(word, "(.:format)"), "/"); {
	case call.Name() == "root":
		methods, segment, name, m.to = []string{"GET"}, "", "root", cmp.Or(m.to, word)
	case !plainPath().MatchString(plain):
	case strings.Contains(plain, "/"):
		if name = plain; m.to == "" && m.action == "" {
			m.controller, m.action = strings.ReplaceAll(path.Dir(plain), "-", "_"), strings.ReplaceAll(path.Base(plain), "-", "_")
		}
	default:
		name, m.action = plain, cmp.Or(m.action, strings.ReplaceAll(plain, "-", "_"))
		if strings.HasPrefix(m.code(written), ":") && listed(" index create new show update destroy ", word) && listed(" collection member new ", m.level) {
			name, segment = "", m.option(call, "path", "")
		}
	}
	m.below(segment).add(call, methods, m.helper(m.option(call, "as", name)), call.At)
}

// add declares the route of the scope. It takes its turn at an offset.
func (m mapper) add(call *node, methods []string, name string, turn int) {
	if controller, action, ok := strings.Cut(m.to, "#"); ok {
		m.controller, m.action = cmp.Or(controller, m.controller), action
	} else if strings.Contains(m.to, hole) { // a redirect, or a Rack application
		m.controller = ""
	} else {
		m.action = cmp.Or(m.to, m.action)
	}
	e := endpoint{router: m.router, methods: methods, path: strings.TrimSuffix(m.path, "(.:format)"), style: m.style, constraints: m.constraints, file: m.file.Path, within: cmp.Or(m.within, turn)}
	if name != "" && !m.shared.names[name] {
		e.name, m.shared.names[name] = name, true
	}
	var handler view.Symbol
	if m.controller != "" {
		controller := path.Join(m.module, m.controller)
		if absolute, ok := strings.CutPrefix(m.controller, "/"); ok {
			controller = absolute
		}
		class := m.controllerClass(controller)
		e.aliases, e.contract, handler = []string{railsAction(controller, m.action)}, refOf(class), m.member(class, m.action)
		if handler.Def == nil && class.Def != nil { // Rails renders its template
			handler = cmp.Or(view.Symbol{File: m.fileEnding("views/"+controller+"/"+m.action, "")}, class)
		}
	}
	declared := &node{Start: call.Start, At: call.At, End: call.End}
	if call.Body != nil {
		declared.End = call.Body.Start
	}
	m.declare(e, declared, handler)
}

// railsAction is the name by which a controller's test means an action. Acronyms make no difference to it.
func railsAction(controller, action string) string {
	return strings.ToLower(strings.ReplaceAll(controller, "_", "")) + "#" + action
}

func (m mapper) controllerClass(controller string) view.Symbol {
	class, known := m.shared.controllers[controller]
	if known {
		return class
	}
	if f := m.fileEnding("controllers/"+controller+"_controller", " .rb "); f != nil {
		for _, def := range m.open(f).definitions(lang.Kind.IsType) {
			if strings.HasSuffix(strings.ToLower(def.Name), strings.ReplaceAll(path.Base(controller), "_", "")+"controller") {
				class = view.Symbol{File: f, Def: def}
			}
		}
	}
	m.shared.controllers[controller] = class
	return class
}
