package routes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

var protoPackage = lazyRegexp(`(?m)^\s*package\s+([\w.]+)`)

// protobuf is the rule of gRPC, Connect and Twirp, with the HTTP routes of a gateway. It goes by the
// names that generated code has, and needs none of that code.
func protobuf() *framework {
	plain, gateway := &style{}, &style{marks: "{*"}
	return &framework{extensions: " .proto ", clues: cluesOf("rpc "), mayServe: func(string) bool { return true }, read: func(s *source) {
		qualifier := ""
		if match := protoPackage().FindStringSubmatch(s.text); match != nil {
			qualifier = match[1] + "."
		}
		for _, def := range s.definitions(lang.Kind.Callable) {
			method := s.symbol(def)
			service, _, _ := strings.Cut(def.Qualified, ".")
			endpoints := []endpoint{{router: root, methods: []string{RPC}, path: "/" + qualifier + service + "/" + def.Name, style: plain, aliases: []string{method.ID()}}}
			for _, match := range httpRule().FindAllStringSubmatch(s.text[def.At:def.End], -1) {
				endpoints = append(endpoints, endpoint{router: root, methods: []string{strings.ToUpper(match[1])}, path: strings.Clone(match[2]), style: gateway})
			}
			servers := s.serversOf(service, def)
			if servers == nil {
				servers = []view.Symbol{method}
			}
			for _, e := range endpoints {
				for _, server := range servers {
					// A gateway calls the server of gRPC, and not that of Connect.
					if e.style == gateway && len(servers) > 1 && strings.Contains(s.open(server.File).header(server.Def), "connect.") {
						continue
					}
					e.contract = refOf(method)
					s.declare(e, &node{At: int(def.At)}, server)
				}
			}
		}
	}}
}

var httpRule = lazyRegexp(`\b(get|post|put|patch|delete)\s*[:=]\s*"(/[^"]*)"`)

// spellings returns the names that the languages give a method.
func spellings(method string) []string {
	all := []string{method, inflect.Pascal(method), inflect.Camel(method), inflect.Snake(method), method + "Async"}
	slices.Sort(all)
	return slices.Compact(all)
}

var requestType = lazyRegexp(`\(\s*(?:stream\s+)?(?:\w+\.)*(\w+)`)

// serversOf returns the methods of an RPC's name whose types are tied to its service, by a base or by being registered.
func (s *source) serversOf(service string, rpc *lang.Def) (servers []view.Symbol) {
	name := regexp.QuoteMeta(service)
	tie := regexp.MustCompile(name + `(?:Server|Servicer|(?:Coroutine)?ImplBase|Base|Handler|Service\b|::Service|\.service\b| for )|(?:[sS]ervice\(|Impl<typeof |GrpcMethod\(["'])` + name + `\b`)
	request := requestType().FindStringSubmatch(s.header(rpc))
	for _, spelling := range spellings(rpc.Name) {
		for _, method := range s.defining(spelling) {
			in := s.open(method.File)
			if in.language == sketch.None || path.Ext(method.File.Path) == ".proto" || isGenerated(in) || !in.isFunction(method.Def) {
				continue
			}
			if owner := in.ownerOf(method.Def); owner != nil && owner.Kind == lang.Interface {
				continue
			}
			isTyped := in.language != sketch.Python && in.language != sketch.Ruby && in.language != sketch.Script
			if header := in.header(method.Def); isTyped && request != nil && !strings.Contains(header, request[1]) && !strings.Contains(header, service+"_") {
				continue
			}
			if slices.ContainsFunc(s.homesOf(method), func(code string) bool { return tie.MatchString(code) }) {
				servers = append(servers, method)
			}
		}
	}
	return servers
}

func isGenerated(s *source) bool {
	return filetype.SaysGenerated([]byte(s.text[:min(len(s.text), 1<<10)])) || strings.Contains(path.Base(s.file.Path), "_pb")
}

// homesOf returns the code that may say what a method's type implements. In Go that is the whole file of the type.
func (s *source) homesOf(method view.Symbol) []string {
	in := s.open(method.File)
	owner, _, isMember := strings.Cut(method.Def.Qualified, ".")
	if class := in.ownerOf(method.Def); class != nil && in.language != sketch.Script && in.language != sketch.Rust {
		return []string{in.header(class)}
	}
	homes := []string{in.text}
	if in.language == sketch.Go && isMember {
		for _, class := range s.defining(owner) {
			if path.Dir(class.File.Path) == path.Dir(method.File.Path) {
				homes = append(homes, s.open(class.File).text)
			}
		}
	}
	return homes
}

// proceduresOf returns for each file the RPCs whose names it has.
func proceduresOf(c Checkout) map[*view.File][]view.Symbol {
	found := map[*view.File][]view.Symbol{}
	for protos := range c.Trees() {
		if protos.LanguageName() != "protobuf" {
			continue
		}
		for _, f := range protos.Entries() {
			for i := 0; f.IsCode() && i < len(f.Facts.Defs); i++ {
				if rpc := (view.Symbol{File: f, Def: &f.Facts.Defs[i]}); rpc.Def.Kind.Callable() {
					addUsers(c, found, rpc)
				}
			}
		}
	}
	return found
}

func addUsers(c Checkout, found map[*view.File][]view.Symbol, rpc view.Symbol) {
	for _, spelling := range spellings(rpc.Def.Name) {
		for t := range c.Trees() {
			for _, position := range t.Positions(spelling) {
				if f := t.Entries()[position]; !slices.Contains(found[f], rpc) {
					found[f] = append(found[f], rpc)
				}
			}
		}
	}
}

// proceduresIn returns the RPCs that a file may call.
func (r *reading) proceduresIn(f *view.File) []view.Symbol {
	file := f.Path
	return r.ask(func(p *pass) ([]view.Symbol, error) { return p.procedures()[p.checkout.File(file)], nil })
}

// readCalls adds the calls of some RPCs: those on a receiver that is named, declared or made after the service.
func (s *source) readCalls(procedures []view.Symbol) {
	byName := map[string][]view.Symbol{}
	for _, rpc := range procedures {
		for _, spelling := range spellings(rpc.Def.Name) {
			byName[spelling] = append(byName[spelling], rpc)
		}
	}
	for _, call := range s.calls {
		if byName[call.Name()] == nil || call.Receiver() == nil || isGenerated(s) {
			continue
		}
		callee, origin := s.meaning(call.Of), ""
		if callee.Def != nil && !isGenerated(s.open(callee.File)) {
			continue
		} else if callee.Def != nil {
			origin = callee.Def.Qualified
		}
		origin = strings.ToLower(origin + " " + s.originOf(call.Receiver()))
		for _, rpc := range byName[call.Name()] {
			service, _, _ := strings.Cut(strings.ToLower(rpc.Def.Qualified), ".")
			if strings.Contains(origin, service) && (strings.Contains(origin, "client") || strings.Contains(origin, "stub") || strings.Contains(origin, "grpc")) {
				s.requests = append(s.requests, &request{at: call.At, method: RPC, name: rpc.ID()})
			}
		}
	}
}

// originOf returns the code of an expression, and of the declarations that it comes from.
func (s *source) originOf(n *node) (code string) {
	const steps, longest = 4, 300
	for i := 0; i < steps && n != nil; i++ {
		code += " " + s.text[n.Start:min(max(n.Start, n.End), n.Start+longest)]
		name := n
		for name.Is(sketch.Call) {
			name = cmp.Or(name.Receiver(), name.Of)
		}
		if bound := s.lookup(name); bound != nil {
			code += " " + s.text[strings.LastIndexByte(s.text[:bound.node.Start], '\n')+1:max(bound.node.Start, min(bound.node.End, bound.node.Start+longest))]
		} else if symbol := s.meaning(name); symbol.Def != nil && !symbol.Def.Kind.IsType() {
			text := s.open(symbol.File).text
			code += " " + text[min(len(text), int(symbol.Def.Start)):min(len(text), int(symbol.Def.End), int(symbol.Def.At)+longest)]
		}
		s.steps = 0
		s, n = s.follow(name, true)
	}
	return code
}
