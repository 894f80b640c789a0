package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

const scripts = " .js .jsx .mjs .cjs .ts .tsx .mts .cts "

// express is the rule of Express, and of Koa, Hono and Fastify where they are written like it.
func express() *framework {
	d := dsl{style: &style{marks: ":*{", inOrder: true}, types: " Router Express Application express Hono FastifyInstance ", steps: map[string]step{
		"express fastify Fastify Hono Koa": server,
		"Router": func(b *builder, call *node) router {
			b.prefixes = append(b.prefixes, mount{child: b.key(call), prefix: b.textOf(call.Option("prefix"))})
			return part(b, call)
		},
		"get post put patch delete head options all": func(b *builder, call *node) router {
			for before := call.Receiver(); before.Is(sketch.Call); before = before.Receiver() {
				if before.Name() == "route" && len(before.Items) == 1 && b.router(before).isSure {
					return b.route(call, methodOf(call), "", b.handler(call.Arg(-1)))
				}
			}
			return verb(-1)(b, call)
		},
		"route": func(b *builder, call *node) router {
			if handler := call.Option("handler"); handler != nil {
				return b.verb(call, b.methodsIn(call.Option("method")), call.Option("url", "path"), handler)
			}
			if len(call.Items) > 1 {
				return mounting(b, call)
			}
			return prefixed(b, call)
		},
		"use": mounting,
		"register": func(b *builder, call *node) router {
			b.enter(call.Arg(0), b.under(b.on(call), call, mount{prefix: b.textOf(call.Option("prefix"))}))
			return b.on(call)
		},
	}}
	return &framework{
		extensions: scripts,
		clues:      cluesOf(`'express'|"express"|'koa|"koa|@koa/|'hono|"hono|fastify|(req, res|router.get(|router.post(|app.get(|app.post(|app.use('|app.use("`),
		read:       d.read,
	}
}

// nest is the rule of NestJS.
func nest() *framework {
	own := &style{marks: ":*{", inOrder: true}
	return &framework{extensions: scripts, clues: cluesOf("@Controller(|setGlobalPrefix("), read: func(s *source) {
		application, _, _ := strings.Cut("/"+s.file.Path, "/src/")
		application += ":nest"
		s.roots = append(s.roots, application)
		for _, call := range s.calls {
			if call.Name() == "setGlobalPrefix" {
				s.prefixes = append(s.prefixes, mount{child: application, prefix: s.textOf(call.Arg(0))})
			}
		}
		for _, def := range s.definitions(lang.Kind.Callable) {
			controller := s.annotation(s.ownerOf(def), " Controller ")
			for _, a := range s.annotationsOf(def) {
				if controller != nil && listed(" Get Post Put Patch Delete Head Options All ", a.Name()) {
					s.declareEach(endpoint{router: application, methods: methodOf(a), style: own}, a, s.symbol(def),
						s.textsOf(cmp.Or(controller.Option("path"), controller.Arg(0))), s.textsOf(a.Arg(0)))
				}
			}
		}
	}}
}

// declareEach declares an endpoint for each of some paths under each of some prefixes. Either list may be empty.
func (s *source) declareEach(e endpoint, by *node, handler view.Symbol, prefixes, paths []string) {
	orEmpty := func(texts []string) []string { return append(texts, "")[:max(1, len(texts))] }
	for _, prefix := range orEmpty(prefixes) {
		for _, path := range orEmpty(paths) {
			e.path = e.style.joined(prefix, path)
			s.declare(e, by, handler)
		}
	}
}

// A fileRouter is a framework in which a file's path is its route.
type fileRouter struct {
	// dependency is the package that a project of this kind has, and folders are where in it the files are.
	dependency, folders string
	// serves returns the last segment of a file's route, and its handlers.
	serves func(s *source, name string) (segment string, handlers []fileHandler)
}

type fileHandler struct {
	// method is "" for any.
	method string
	view.Symbol
	isPage bool
}

var fileRouterRules = []fileRouter{
	{"next", "app src/app", func(s *source, name string) (string, []fileHandler) {
		if name == "page" {
			return "", []fileHandler{{"GET", s.defaultExport(), true}}
		}
		return "", s.exportedVerbs(name == "route")
	}},
	{"next", "pages src/pages", func(s *source, name string) (string, []fileHandler) {
		if strings.Contains(s.file.Path, "pages/api/") {
			return name, []fileHandler{{"", s.defaultExport(), false}}
		}
		return name, []fileHandler{{"GET", s.defaultExport(), true}}
	}},
	{"nuxt", "server/routes server", func(s *source, name string) (string, []fileHandler) {
		if !strings.Contains(s.file.Path, "server/api/") && !strings.Contains(s.file.Path, "server/routes/") {
			return "", nil
		}
		if method := strings.ToUpper(strings.TrimPrefix(path.Ext(name), ".")); listed(methodsOfHTTP, method) {
			return strings.TrimSuffix(name, path.Ext(name)), []fileHandler{{method, s.defaultExport(), false}}
		}
		return name, []fileHandler{{"", s.defaultExport(), false}}
	}},
	{"nuxt", "pages app/pages", func(s *source, name string) (string, []fileHandler) {
		return name, []fileHandler{{"GET", s.defaultExport(), true}}
	}},
	{"@sveltejs/kit", "src/routes", func(s *source, name string) (string, []fileHandler) {
		var handlers []fileHandler
		if name == "+page.server" {
			for export, method := range map[string]string{"load": "GET", "actions": "POST"} {
				if symbol := s.exported(export); symbol.Def != nil {
					handlers = append(handlers, fileHandler{method, symbol, true})
				}
			}
		} else if name == "+page" && s.isComponent() && s.fileEnding(path.Dir(s.file.Path)+"/+page", " .ts .js ") == nil {
			handlers = append(handlers, fileHandler{"GET", s.defaultExport(), true})
		} else if load := s.exported("load"); name == "+page" && load.Def != nil {
			handlers = append(handlers, fileHandler{"GET", load, true})
		}
		return "", append(handlers, s.exportedVerbs(name == "+server")...)
	}},
}

// isRouteFile reports whether a framework chose a file's name, so that it is no test even in a folder named test.
func isRouteFile(file string) bool {
	return listed(" route page +server +page +page.server ", strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

// fileRouters is the rule of Next.js, Nuxt and SvelteKit.
func fileRouters() *framework {
	own := &style{marks: "["}
	claims := func(file string) bool {
		file = "/" + file
		return isRouteFile(file) || strings.Contains(file, "/pages/") || strings.Contains(file, "/server/api/") || strings.Contains(file, "/server/routes/")
	}
	return &framework{extensions: scripts + ".vue .svelte ", claims: claims, read: func(s *source) {
		project, manifest := s.manifest()
		for _, rule := range fileRouterRules {
			for folder := range strings.FieldsSeq(rule.folders) {
				rest, ok := strings.CutPrefix(s.file.Path, path.Join(project, folder)+"/")
				if !ok || !strings.Contains(manifest, `"`+rule.dependency+`"`) {
					continue
				}
				last, handlers := rule.serves(s, strings.TrimSuffix(path.Base(rest), path.Ext(rest)))
				segments := slices.DeleteFunc(append(strings.Split(path.Dir(rest), "/"), last), func(name string) bool {
					return name == "." || name == "" || name == "index" || strings.HasPrefix(name, "@") || strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")")
				})
				isPrivate := slices.ContainsFunc(segments, func(name string) bool { return name[0] == '(' || name[0] == '_' && rule.dependency == "next" })
				for i := 0; i < len(handlers) && !isPrivate; i++ {
					h, by := handlers[i], &node{}
					if h.Def != nil && h.File == s.file {
						by.At = int(h.Def.At)
					}
					e := s.declare(endpoint{router: root, path: "/" + strings.Join(segments, "/"), style: own, isPage: h.isPage}, by, h.Symbol)
					if h.method != "" {
						e.methods = []string{h.method}
					}
				}
				return
			}
		}
	}}
}

// manifest returns the folder and the text of the nearest package.json above a file.
func (s *source) manifest() (folder, text string) {
	from := s.file.Path
	found := first(s.ask(func(p *pass) ([]view.Symbol, error) {
		for dir := path.Dir(from); ; dir = path.Dir(dir) {
			if f := p.checkout.File(path.Join(dir, "package.json")); f != nil {
				return []view.Symbol{{File: f}}, nil
			} else if dir == "." {
				return nil, nil
			}
		}
	}))
	if found.File == nil {
		return "", ""
	}
	return path.Dir(found.File.Path), s.open(found.File).text
}

// defaultExport returns its definition, or else the whole file.
func (s *source) defaultExport() view.Symbol {
	for _, statement := range s.root.Items {
		n := isDefaultExport(statement)
		if n == nil {
			continue
		}
		if def := cmp.Or(s.defs[n.At], s.file.CodeAround(n.End-1).Def); def != nil && !s.isComponent() {
			return s.symbol(def)
		}
		if handler := s.handler(n); handler.Def != nil && (handler.File == s.file || n.Is(sketch.Name)) {
			return handler
		}
	}
	return s.symbol(nil)
}

var exportList = lazyRegexp(`export\s*\{[^}]*\}`)

// exported returns what a module exports under a name.
func (s *source) exported(name string) view.Symbol {
	if s.file.IsCode() && s.file.Facts.Def(name) != nil {
		return s.symbol(s.file.Facts.Def(name))
	}
	for _, span := range exportList().FindAllStringIndex(s.text, -1) {
		at := span[0] + strings.IndexByte(s.text[span[0]:], '{') + 1
		for entry := range strings.SplitSeq(s.text[at:span[1]-1], ",") {
			if words := strings.Fields(entry); len(words) > 0 && words[len(words)-1] == name {
				return cmp.Or(s.linked(at+strings.Index(entry, words[0])), s.symbol(nil))
			}
			at += len(entry) + 1
		}
	}
	return view.Symbol{}
}

func (s *source) exportedVerbs(isRoute bool) (handlers []fileHandler) {
	for method := range strings.FieldsSeq(methodsOfHTTP) {
		if symbol := s.exported(method); isRoute && symbol.File != nil {
			handlers = append(handlers, fileHandler{method, symbol, false})
		}
	}
	return handlers
}
