package routes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/graph/view"
)

// A Table has all the routes of a snapshot.
type Table struct {
	// Routes are in the order of their patterns.
	Routes []*Route

	checkout Checkout
	served   map[view.Symbol][]*Route
	inFile   map[*view.File][]*Route
	named    map[string][]*Route
	declared map[view.Position]bool
	// matches has the *Match of each *request that was asked about.
	matches sync.Map
}

// maxPlaces bounds the places of one router.
const maxPlaces = 64

// A place is where the mounts from one root lead.
type place struct {
	prefixes    []string
	name        string
	constraints map[string]string
	order       []int
	isRooted    bool
	// overridden is set if the last mount's prefix replaces the router's own.
	overridden bool
}

// A joiner follows routers up to their roots.
type joiner struct {
	same   map[string]string
	mounts map[string][]mount // by child
	own    map[string]mount
	roots  map[string]bool
	places map[string][]place
}

func join(c Checkout, files []*view.File, provisions []provision) *Table {
	j := joiner{map[string]string{}, map[string][]mount{}, map[string]mount{}, map[string]bool{}, map[string][]place{}}
	for _, p := range provisions {
		for _, pair := range p.same {
			if a, b := j.find(pair[0]), j.find(pair[1]); a != b {
				j.same[a] = b
			}
		}
	}
	j.roots[j.find(root)] = true
	for _, p := range provisions {
		for _, m := range p.mounts {
			j.mounts[j.find(m.child)] = append(j.mounts[j.find(m.child)], m)
		}
		for _, m := range p.prefixes {
			j.own[j.find(m.child)] = m
		}
		for _, key := range p.roots {
			j.roots[j.find(key)] = true
		}
	}
	t := &Table{checkout: c, served: map[view.Symbol][]*Route{}, inFile: map[*view.File][]*Route{}, named: map[string][]*Route{}, declared: map[view.Position]bool{}}
	var documented []*Route
	operations := map[*Route]string{}
	for i, p := range provisions {
		for _, e := range p.endpoints {
			f := cmp.Or(c.File(e.file), files[i])
			if t.declared[view.Position{File: f, At: e.at}] = true; e.path != "" && strings.Trim(e.path, hole) == "" {
				continue // nothing is known of its path
			}
			for _, at := range j.placesOf(j.find(e.router)) {
				for _, r := range e.routes(c, f, at) {
					if operations[r] = e.operation; e.isDocument {
						documented = append(documented, r)
					} else {
						t.Routes = append(t.Routes, r)
					}
				}
			}
		}
	}
	t.Routes = withDocumented(t.Routes, documented, operations)
	slices.SortStableFunc(t.Routes, func(a, b *Route) int {
		return cmp.Or(strings.Compare(a.Pattern, b.Pattern), strings.Compare(a.Method, b.Method), strings.Compare(a.Handler.ID(), b.Handler.ID()), slices.Compare(a.order, b.order))
	})
	var last *Route
	t.Routes = slices.DeleteFunc(t.Routes, func(r *Route) bool {
		repeats := last != nil && r.String() == last.String() && r.Handler == last.Handler && (!r.isInline || r.Start == last.Start)
		if !repeats {
			last = r
			t.inFile[r.File] = append(t.inFile[r.File], r)
			t.served[r.Handler] = append(t.served[r.Handler], r)
			if r.Contract.File != nil && r.Contract != r.Handler {
				t.served[r.Contract] = append(t.served[r.Contract], r)
			}
		}
		for _, name := range r.names {
			if !slices.Contains(t.named[name], last) {
				t.named[name] = append(t.named[name], last)
			}
		}
		return repeats
	})
	return t
}

func (j *joiner) find(key string) string {
	found := key
	for j.same[found] != "" {
		found = j.same[found]
	}
	if found != key {
		j.same[key] = found
	}
	return found
}

// placesOf returns where a router is mounted. Places that reach no root count only if there are no others.
func (j *joiner) placesOf(router string) []place {
	if known, ok := j.places[router]; ok {
		return known
	}
	j.places[router] = nil // which ends a cycle
	var places []place
	isPlaced := slices.ContainsFunc(j.mounts[router], func(m mount) bool { return !m.isDefault })
	for _, m := range j.mounts[router] {
		if m.isDefault && isPlaced {
			continue
		}
		for _, outer := range j.placesOf(j.find(m.parent)) {
			if len(places) < maxPlaces {
				places = append(places, place{
					append(slices.Clip(outer.prefixes), m.prefix), outer.name + m.name, merged(outer.constraints, m.constraints),
					append(slices.Clip(outer.order), m.at), outer.isRooted, m.overrides,
				})
			}
		}
	}
	if slices.ContainsFunc(places, func(p place) bool { return p.isRooted }) {
		places = slices.DeleteFunc(places, func(p place) bool { return !p.isRooted })
	} else if len(places) == 0 || j.roots[router] && !slices.ContainsFunc(places, func(p place) bool { return strings.Join(p.prefixes, "") != "" }) {
		places = []place{{isRooted: j.roots[router]}}
	}
	for i := range places {
		if places[i].name += j.own[router].name; !places[i].overridden {
			places[i].prefixes = append(slices.Clip(places[i].prefixes), j.own[router].prefix)
		}
	}
	j.places[router] = places
	return places
}

func merged(outer, inner map[string]string) map[string]string {
	if len(inner) == 0 {
		return outer
	}
	all := map[string]string{}
	maps.Copy(all, outer)
	maps.Copy(all, inner)
	return all
}

// routes returns one for each of the endpoint's methods.
func (e *endpoint) routes(c Checkout, f *view.File, at place) (routes []*Route) {
	r := Route{
		Position: view.Position{File: f, At: e.at}, Handler: e.handler.in(c), Contract: e.contract.in(c), Start: e.start, End: e.end, Partial: !at.isRooted,
		names: e.aliases, style: e.style, order: append(slices.Clip(at.order), cmp.Or(e.within, e.at), e.at), isPage: e.isPage,
	}
	if r.Handler.File == nil {
		r.Handler, r.isInline = f.Holder(e.at), true
	}
	if e.name != "" {
		r.names = append(slices.Clip(r.names), at.name+e.name)
	}
	for _, part := range append(slices.Clip(at.prefixes), e.path) {
		r.Pattern = e.style.joined(r.Pattern, part)
	}
	// What is computed is a missing prefix at the start, and a parameter anywhere else.
	if known := strings.TrimLeft(r.Pattern, "/"+hole); strings.Contains(strings.TrimSuffix(r.Pattern, known), hole) {
		r.Pattern, r.Partial = known, true
	}
	r.Pattern = "/" + strings.TrimLeft(r.Pattern, "/")
	r.forms = formsOf(strings.ReplaceAll(r.Pattern, hole, "{_}"), &style{marks: e.style.marks + "{"}, merged(at.constraints, e.constraints))
	for i := 0; e.isPrefix && i < len(r.forms); i++ {
		r.forms[i] = append(r.forms[i], segment{kind: rest})
	}
	r.Pattern = strings.ReplaceAll(r.Pattern, hole, "{…}")
	if e.methods == nil {
		r.Method = Any
		return []*Route{&r}
	}
	for _, method := range e.methods {
		r.Method = method
		routes = append(routes, new(r))
	}
	return routes
}

func (s *style) joined(prefix, path string) string {
	switch {
	case s.abuts || prefix == "" || path == "" || strings.HasPrefix(path, "(/") || strings.HasPrefix(path, "(."):
		return prefix + path
	case path == "/" && !s.keepsSlash:
		return prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}

// withDocumented adds the routes of OpenAPI documents that the code does not declare itself. Where
// the code has a part of one, with the same operationId, the document completes it.
func withDocumented(declared, documented []*Route, operations map[*Route]string) []*Route {
	shapes, handlers, partial := map[string]bool{}, map[view.Symbol]bool{}, map[string][]*Route{}
	for _, r := range declared {
		shapes[r.Method+r.forms[0].shape()], handlers[r.Handler] = true, true
		if r.Partial {
			partial[operations[r]] = append(partial[operations[r]], r)
		}
	}
	for _, d := range documented {
		shape := d.forms[0].shape()
		if shapes[d.Method+shape] || shapes[Any+shape] {
			continue
		}
		i := slices.IndexFunc(partial[operations[d]], func(r *Route) bool {
			return r.Partial && r.Method == d.Method && strings.HasSuffix(shape, r.forms[0].shape())
		})
		switch {
		case i >= 0:
			r := partial[operations[d]][i]
			r.Pattern, r.forms, r.Partial = d.Pattern, d.forms, false
		case !d.Inline() && !handlers[d.Handler]:
			declared = append(declared, d)
		default:
			continue
		}
		shapes[d.Method+shape] = true
	}
	return declared
}
