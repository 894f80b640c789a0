package routes

import (
	"cmp"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

var aspStyle = &style{marks: "{", anyCase: true}

// aspNet is the rule of ASP.NET's controllers and Razor pages.
func aspNet() *framework {
	return &framework{
		extensions: " .cs .cshtml .razor ",
		clues:      cluesOf("[Http|[Route|Controller :|Controller:|Controller(|@page"),
		read: func(s *source) {
			if path.Ext(s.file.Path) != ".cs" {
				s.razorPage()
				return
			}
			for _, def := range s.definitions(lang.Kind.Callable) {
				if class := s.ownerOf(def); class != nil && class.Kind == lang.Class && def.Name != class.Name {
					s.action(class, def)
				}
			}
		},
		mayServe: func(file string) bool { return strings.HasSuffix(file, ".cshtml.cs") },
	}
}

// actionName is the name by which code means an action without its route.
func actionName(controller, action string) string {
	return strings.ToLower(strings.TrimSuffix(controller, "Controller") + "#" + action)
}

func (s *source) action(class, def *lang.Def) {
	modifiers := s.text[max(int(def.Start), strings.LastIndexByte(s.text[:def.At], '\n')):def.At]
	if !strings.Contains(modifiers, "public ") || strings.Contains(modifiers, "static ") || s.annotation(def, " NonAction ") != nil {
		return
	}
	type template struct {
		*node
		methods []string
	}
	var templates []template
	var methods []string
	by := &node{At: int(def.At)}
	for _, a := range s.annotationsOf(def) {
		method := strings.ToUpper(strings.TrimPrefix(a.Name(), "Http"))
		switch isVerb := listed(methodsOfHTTP, method); {
		case isVerb && a.Arg(0) != nil:
			templates = append(templates, template{a, []string{method}})
		case isVerb:
			methods, by = append(methods, method), a
		case a.Name() == "Route":
			templates = append(templates, template{node: a})
		}
	}
	isController := strings.HasSuffix(class.Name, "Controller") && !strings.Contains(modifiers, "override ")
	if templates == nil && methods == nil && !isController {
		return
	}
	name := cmp.Or(s.textOf(s.annotation(def, " ActionName ").Arg(0)), strings.TrimSuffix(def.Name, "Async"))
	prefixes, area := s.controllerRoutes(class)
	controller := strings.TrimSuffix(class.Name, "Controller")
	if templates == nil || methods != nil && s.annotation(def, " Route ") == nil {
		templates = append(templates, template{node: &node{At: by.At}})
	}
	for _, t := range templates {
		e := endpoint{router: root, methods: t.methods, style: aspStyle, aliases: []string{actionName(controller, name)}}
		if e.methods == nil {
			e.methods = methods
		}
		own, under := s.textOf(t.Arg(0)), prefixes
		if t.Arg(0) == nil && prefixes == nil { // the conventional route
			under = []string{path.Join("/", area, "[controller]/[action]/{id?}")}
			if name == "Index" {
				under = append(under, path.Join("/", area, "[controller]"))
			}
			if name == "Index" && controller == "Home" {
				under = append(under, "/"+area)
			}
		} else if own = strings.TrimPrefix(own, "~"); strings.HasPrefix(own, "/") {
			under = nil
		}
		from := len(s.endpoints)
		s.declareEach(e, t.node, s.symbol(def), under, []string{own})
		for _, e := range s.endpoints[from:] {
			e.path = strings.NewReplacer("[controller]", controller, "[action]", name, "[area]", area).Replace(e.path)
		}
	}
}

// controllerRoutes returns the templates that a class has or inherits, and its area.
func (s *source) controllerRoutes(class *lang.Def) (templates []string, area string) {
	for _, base := range s.lineage(s.symbol(class)) {
		in, inherits := s.open(base.File), templates == nil
		area = cmp.Or(area, in.textOf(in.annotation(base.Def, " Area ").Arg(0)))
		for _, a := range in.annotationsOf(base.Def) {
			if inherits && listed(" Route RoutePrefix ", a.Name()) {
				templates = append(templates, in.textOf(a.Arg(0)))
			}
		}
	}
	return templates, area
}

var pageDirective = lazyRegexp(`(?m)^@page\b(?:[ \t]+"([^"]*)")?`)

// pageName returns the name of a Razor page, which is its path within its area, and that area.
func pageName(file string) (name, area string, ok bool) {
	before, name, ok := strings.Cut("/"+file, "/Pages/")
	if path.Base(path.Dir(before)) == "Areas" {
		area = path.Base(before)
	}
	return path.Join("/", path.Dir(name), stem(name)), area, ok
}

func (s *source) razorPage() {
	name, area, inPages := pageName(s.file.Path)
	for _, match := range pageDirective().FindAllStringSubmatchIndex(s.text, -1) {
		template := strings.TrimPrefix(s.text[max(0, match[2]):max(0, match[3])], "~")
		prefixes := []string{path.Join("/", area, name)}
		switch {
		case strings.HasPrefix(template, "/"):
			prefixes = nil
		case !inPages:
			continue
		case path.Base(name) == "Index":
			prefixes = append(prefixes, path.Dir(prefixes[0]))
		}
		e, by := endpoint{router: root, style: aspStyle, aliases: []string{"page#" + name}, isPage: true}, &node{At: match[0]}
		showsItself := true
		if model := s.fileEnding(path.Join(path.Dir(s.file.Path), stem(s.file.Path)), " .cs "); model != nil {
			for _, def := range s.open(model).definitions(lang.Kind.Callable) {
				for _, verb := range [...]string{"Get", "Post", "Put", "Delete"} {
					if handler, ok := strings.CutPrefix(def.Name, "On"+verb); ok {
						e.methods, showsItself = []string{strings.ToUpper(verb)}, showsItself && verb != "Get"
						s.declareEach(e, by, view.Symbol{File: model, Def: def}, prefixes, []string{handlerTemplate(template, handler)})
					}
				}
			}
		}
		if e.methods = []string{"GET"}; showsItself {
			s.declareEach(e, by, s.symbol(nil), prefixes, []string{strings.Clone(template)})
		}
	}
}

// handlerTemplate puts a named handler, such as the Update of OnPostUpdateAsync, where a page's
// template has one. The handler without a name serves every other value.
func handlerTemplate(template, handler string) string {
	if handler = strings.TrimSuffix(handler, "Async"); handler != "" {
		template = strings.NewReplacer("{handler?}", handler, "{handler}", handler).Replace(template)
	}
	return strings.Clone(template)
}

// minimalAPIs is the rule of ASP.NET's.
func minimalAPIs() *framework {
	d := dsl{style: aspStyle, types: " WebApplication IEndpointRouteBuilder RouteGroupBuilder ", steps: map[string]step{
		"MapGroup": prefixed,
		"MapGet MapPost MapPut MapPatch MapDelete MapMethods": func(b *builder, call *node) router {
			methods := methodOf(call)
			if methods == nil {
				methods = b.methodsIn(call.Arg(1))
			}
			handler := call.Arg(-1)
			if !handler.Is(sketch.Name) {
				handler = nil
			}
			return b.route(call, methods, b.textOf(call.Arg(0)), b.handler(handler))
		},
	}}
	return &framework{extensions: " .cs ", clues: cluesOf(".MapGet(|.MapPost(|.MapPut(|.MapPatch(|.MapDelete(|.MapMethods(|.MapGroup("), read: func(s *source) {
		// What no group is passed to is given the application, often by reflection.
		for _, r := range d.build(s).routers {
			s.roots = append(s.roots, r.key)
		}
	}}
}
