package routes

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// openAPI is the rule of OpenAPI documents, for servers whose routes are generated from one.
func openAPI() *framework {
	own := &style{marks: "{"}
	return &framework{extensions: " .json .yaml .yml ", clues: cluesOf("operationId"), mayServe: func(string) bool { return true }, read: func(s *source) {
		var document struct {
			BasePath string `yaml:"basePath"`
			Servers  []struct{ URL string }
			Paths    map[string]map[string]yaml.Node
		}
		if yaml.Unmarshal([]byte(s.text), &document) != nil { // it is some other file
			return
		}
		if len(document.Servers) > 0 {
			if server, err := url.Parse(document.Servers[0].URL); err == nil {
				document.BasePath = server.Path
			}
		}
		starts := []int{0}
		for line := range strings.Lines(s.text) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		from := len(s.endpoints)
		for path, operations := range document.Paths {
			for method, operation := range operations {
				i := slices.IndexFunc(operation.Content, func(key *yaml.Node) bool { return key.Value == "operationId" })
				if method = strings.ToUpper(method); !listed(methodsOfHTTP, method) || i < 0 || i+1 == len(operation.Content) {
					continue
				}
				id := operation.Content[i+1]
				e := endpoint{router: root, methods: []string{method}, path: own.joined(document.BasePath, path), style: own, operation: id.Value, isDocument: true}
				s.declare(e, &node{At: min(starts[min(id.Line, len(starts))-1]+id.Column-1, len(s.text))}, s.operation(id.Value))
			}
		}
		slices.SortFunc(s.endpoints[from:], func(a, b *endpoint) int { return cmp.Or(a.at-b.at, strings.Compare(a.path, b.path)) })
	}}
}

// operation returns the one function that is named after an operation and is written as a handler is.
func (s *source) operation(id string) view.Symbol {
	module, name := id[:max(0, strings.LastIndexByte(id, '.'))], id[strings.LastIndexByte(id, '.')+1:]
	spellings := []string{name, inflect.Pascal(name), inflect.Camel(name), inflect.Snake(inflect.Pascal(name))}
	slices.Sort(spellings)
	var found []view.Symbol
	for _, spelling := range slices.Compact(spellings) {
		for _, d := range s.defining(spelling) {
			if !d.Def.Kind.Callable() || d.File.Secondary() {
				continue
			}
			if module != "" && strings.Contains(d.File.Path, strings.ReplaceAll(module, ".", "/")) || s.open(d.File).looksLikeHandler(d.Def) {
				found = append(found, d)
			}
		}
	}
	if len(found) != 1 {
		return view.Symbol{}
	}
	return found[0]
}

var (
	generatedInterface = lazyRegexp(`(?:implements|:|,)\s*\w+(?:Api|ApiDelegate|ApiController|ControllerBase)\b`)
	handlerParameter   = lazyRegexp(`ResponseWriter|\b(?:gin|echo|fiber)\.C|RequestObject\b|\w+Params\b|ImplResponse|\(\s*req\w*\b[^,]*,\s*res`)
)

func (t *tree) looksLikeHandler(def *lang.Def) bool {
	if t.language == sketch.Go || t.language == sketch.Script {
		return (t.language == sketch.Script || t.ownerOf(def) == nil) && handlerParameter().MatchString(t.header(def))
	}
	class := t.ownerOf(def)
	return class != nil && class.Kind != lang.Interface && generatedInterface().MatchString(t.header(class))
}
