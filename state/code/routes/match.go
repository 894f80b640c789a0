package routes

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/sketch"
)

// A Match is what may serve a request.
type Match struct {
	// Likely has the route that would win, and several only where a part of the URL that is not known decides.
	Likely []*Route
	// Possible has the routes that fit if the unknown parts are just so. It is empty if any is likely.
	Possible []*Route
}

// A target is a request's URL, taken apart.
type target struct {
	parts []string
	// isOpen is set if something unknown stands before the parts.
	isOpen, endsInSlash bool
}

// target reports false for a URL that says nothing, or is another site's.
func (r *request) target() (t target, ok bool) {
	url := r.url[:strings.IndexAny(r.url+"?", "?#")]
	if scheme, after, absolute := strings.Cut(url, "//"); absolute && (scheme == "" || strings.HasSuffix(scheme, ":")) {
		host, path, _ := strings.Cut(after, "/")
		if name, _, _ := strings.Cut(host, ":"); strings.Contains(name, ".") && !listed(" 127.0.0.1 0.0.0.0 ", name) && (!r.inTest || !strings.HasSuffix(name, "example.com")) {
			return t, false
		}
		url = "/" + path
	}
	known := strings.TrimLeft(url, hole)
	t.isOpen, t.endsInSlash = known != url, strings.HasSuffix(url, "/")
	t.parts = strings.FieldsFunc(strings.TrimPrefix(known, "./"), func(r rune) bool { return r == '/' })
	return t, strings.Trim(known, "/"+hole) != "" || url == "/"
}

// IsUnknown reports whether nothing is known of where the request goes.
func (r *request) IsUnknown() bool {
	url := r.url[:strings.IndexAny(r.url+"?", "?#")]
	return r.name == "" && url != "/" && strings.Trim(url, "/"+hole) == ""
}

func (r *Route) allows(method string) bool {
	return method == "" || method == Any || r.Method == Any || r.Method == method || method == "HEAD" && r.Method == http.MethodGet || method == "POST" && r.Method == RPC
}

// A candidate is a route that fits a request.
type candidate struct {
	*Route
	fit
	form form
	// skipped are the segments of the form that the request lacks at its start.
	skipped form
	// lacksPrefix is set if the request has segments before those of a partial route.
	lacksPrefix bool
}

func (r *Route) candidate(q *request, t target) (best candidate, found bool) {
	if !r.allows(q.method) {
		return best, false
	}
	try := func(c candidate, parts []string) {
		var ok bool
		if c.fit, ok = c.form[len(c.skipped):].fit(parts, r.style); ok && (c.literals > 0 || len(c.skipped) == 0 && !c.lacksPrefix && !t.isOpen) &&
			(!found || best.guessed && !c.guessed || best.guessed == c.guessed && c.literals > best.literals) {
			best, found = c, true
		}
	}
	spellings := [][]string{t.parts}
	if last := len(t.parts) - 1; r.style.hasFormat && last >= 0 && path.Ext(t.parts[last]) != "" {
		spellings = append(spellings, append(slices.Clone(t.parts[:last]), strings.TrimSuffix(t.parts[last], path.Ext(t.parts[last]))))
	}
	for _, parts := range spellings {
		for _, f := range r.forms {
			try(candidate{Route: r, form: f}, parts)
			switch extra := len(f) - len(parts); {
			case extra > 0 && (t.isOpen || q.based):
				try(candidate{Route: r, form: f, skipped: f[:extra]}, parts)
			case extra < 0 && r.Partial:
				try(candidate{Route: r, form: f, lacksPrefix: true}, parts[-extra:])
			}
		}
	}
	// What is computed after a last slash may be a query.
	if last := len(t.parts) - 1; !found && last > 0 && t.parts[last] == hole && !t.endsInSlash && strings.HasSuffix(r.Pattern, "/") {
		for _, f := range r.forms {
			try(candidate{Route: r, form: f}, t.parts[:last])
		}
		best.guessed = true
	}
	return best, found
}

// Find returns the routes that would serve a request which [IsRequest] accepts. It may also be a
// route's own method and pattern. There are several only if several servers have it.
func (t *Table) Find(text string) []*Route {
	q, ok := parseRequest(text)
	if !ok {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(t.Routes), func(r *Route) bool { return r.Pattern != q.url || !r.allows(q.method) })
	if len(own) > 0 && strings.ContainsAny(q.url, "{<[:*(") {
		return own
	}
	q.url = anyParameter().ReplaceAllString(q.url, "/"+hole)
	return t.match(q, "", true).Likely
}

var anyParameter = lazyRegexp(`/(?:\$?\{[^}/]*\}|<[^>/]*>|\[[^/]*\]|:\w+)`)

// Match returns what may serve a request.
func (t *Table) Match(r Request) *Match {
	if known, ok := t.matches.Load(r.request); ok {
		return known.(*Match)
	}
	m := new(Match)
	if !t.declared[r.Position] {
		*m = t.match(r.request, r.File.Path, false)
	}
	t.matches.Store(r.request, m)
	return m
}

// Reaching returns the one of some routes that a request is likely to go to, or else one that is possible, or nil.
func (t *Table) Reaching(r Request, routes []*Route) (_ *Route, likely bool) {
	if _, known := t.matches.Load(r.request); !known && r.name == "" {
		url, ok := r.target()
		if !ok || !slices.ContainsFunc(routes, func(route *Route) bool { _, fits := route.candidate(r.request, url); return fits }) {
			return nil, false
		}
	}
	m := t.Match(r)
	for _, route := range slices.Concat(m.Likely, m.Possible) {
		if slices.Contains(routes, route) {
			return route, m.Likely != nil
		}
	}
	return nil, false
}

// match takes a route that serves every path only if catchesAll is set.
func (t *Table) match(q *request, from string, catchesAll bool) Match {
	if q.name != "" {
		return Match{Likely: t.matchName(q, from)}
	}
	url, ok := q.target()
	if !ok {
		return Match{}
	}
	var fitting []candidate
	var m Match
	for _, r := range t.Routes {
		switch c, fits := r.candidate(q, url); {
		case !fits || !catchesAll && c.literals == 0 && c.form.hasRest() && len(url.parts) > 0:
		case !c.guessed && q.believes(c):
			fitting = append(fitting, c)
		case c.literals > 0 && (q.inTest || q.fromScript || q.IsLink):
			m.Possible = append(m.Possible, r)
		}
	}
	if len(fitting) == 0 {
		return m
	}
	winners := q.best(byPrecedence(fitting, q, url), url, from)
	var routes []*Route
	for _, c := range winners {
		routes = append(routes, c.Route)
	}
	if slices.ContainsFunc(winners, func(c candidate) bool {
		return c.Handler != winners[0].Handler && (c.skipped.shape() != winners[0].skipped.shape() || c.lacksPrefix)
	}) {
		return Match{Possible: routes}
	}
	// An unknown start of a test's URL is as often the URL of a record as that of the server.
	if url.isOpen && q.inTest && len(winners[0].skipped) > 0 && m.Possible != nil {
		return Match{Possible: append(m.Possible, routes...)}
	}
	return Match{Likely: routes}
}

// believes reports whether the segments that a request lacks could be its client's base. A server's own code
// is more often asking another server.
func (q *request) believes(c candidate) bool {
	switch {
	case len(c.skipped) == 0 || q.hasBase(c):
		return true
	case !q.inTest && !q.fromScript:
		return false
	}
	return q.fromScript && c.literals > 1 || c.skipped[0].kind == literal && !slices.ContainsFunc(c.skipped, func(s segment) bool {
		return s.kind == literal && !commonBase().MatchString(s.text)
	})
}

var commonBase = lazyRegexp(`^(?:_?apis?|rest|v\d[\w.]*)$`)

func (q *request) hasBase(c candidate) bool {
	base, ok := (&request{url: q.base}).target()
	return ok && len(base.parts) > 0 && strings.HasPrefix(c.skipped.shape()+"/", "/"+strings.Join(base.parts, "/")+"/")
}

// byPrecedence returns the candidates that each framework would choose, for each base that the request may have.
func byPrecedence(all []candidate, q *request, url target) (chosen []candidate) {
	type contest struct {
		style       *style
		base        string
		lacksPrefix bool
	}
	before := func(a, b candidate) int {
		slash := func(c candidate) bool { return strings.HasSuffix(c.Pattern, "/") == url.endsInSlash }
		if a.style.inOrder && !a.lacksPrefix && (a.form.compare(b.form) != 0 || slash(a) == slash(b)) {
			return slices.Compare(a.order, b.order)
		}
		if a.lacksPrefix {
			return cmp.Or(b.literals-a.literals, len(b.form)-len(a.form))
		}
		return cmp.Or(a.form.compare(b.form), prefer(slash(a), slash(b)), prefer(a.Method == q.method, b.Method == q.method))
	}
	contests := map[contest][]candidate{}
	var order []contest
	for _, c := range all {
		key := contest{c.style, c.skipped.shape(), c.lacksPrefix}
		if contests[key] == nil {
			order = append(order, key)
		}
		contests[key] = append(contests[key], c)
	}
	for _, key := range order {
		rivals := contests[key]
		slices.SortStableFunc(rivals, before)
		for i, c := range rivals {
			if last := rivals[max(0, i-1)]; i > 0 && !last.doubted && before(last, c) != 0 && (q.method != "" && q.method != Any || last.Pattern != c.Pattern) {
				break
			}
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// best chooses among frameworks and bases.
func (q *request) best(all []candidate, url target, from string) []candidate {
	isWhole := func(c candidate) bool { return len(c.skipped) == 0 && !c.lacksPrefix }
	before := func(a, b candidate) int {
		if isWhole(a) && isWhole(b) && a.style == b.style {
			return 0
		}
		return cmp.Or(
			prefer(q.inTest && !url.isOpen && isWhole(a) && a.literals > 0, q.inTest && !url.isOpen && isWhole(b) && b.literals > 0),
			b.literals-a.literals, prefer(q.hasBase(a), q.hasBase(b)), prefer(a.isPage == q.IsLink, b.isPage == q.IsLink), prefer(isWhole(a), isWhole(b)),
			len(a.skipped)-len(b.skipped), prefer(a.Method != Any, b.Method != Any),
		)
	}
	top := slices.MinFunc(all, before)
	all = slices.DeleteFunc(all, func(c candidate) bool { return before(top, c) != 0 })
	if q.method == "" && slices.ContainsFunc(all, func(c candidate) bool { return c.Method == http.MethodGet }) && q.IsLink {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.Method != http.MethodGet })
	}
	return nearest(all, from, func(c candidate) *Route { return c.Route })
}

// prefer puts first the one of two things of which something is true.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// nearest keeps, of the routes that several servers have alike, those that are nearest to a file.
func nearest[T any](all []T, from string, route func(T) *Route) []T {
	return slices.DeleteFunc(slices.Clone(all), func(candidate T) bool {
		a := route(candidate)
		return slices.ContainsFunc(all, func(rival T) bool {
			b := route(rival)
			return a.String() == b.String() && infer.Shared(from, b.File.Path) > infer.Shared(from, a.File.Path)
		})
	})
}

// matchName takes a name without a method for a link, which is followed with GET if the route has that.
func (t *Table) matchName(q *request, from string) []*Route {
	named := slices.DeleteFunc(slices.Clone(t.named[q.name]), func(r *Route) bool {
		language := sketch.LanguageOf(from)
		return r.Method != RPC && language != sketch.None && language != sketch.Script && language != sketch.LanguageOf(r.File.Path)
	})
	with := func(method string) []*Route {
		return slices.DeleteFunc(slices.Clone(named), func(r *Route) bool { return !r.allows(method) })
	}
	found := with(cmp.Or(q.method, "GET"))
	if len(found) == 0 && len(named) > 0 && q.method != "" && !strings.Contains(q.name, "#") { // a name stands for a URL, whatever the method
		found = slices.DeleteFunc(slices.Clone(t.Routes), func(r *Route) bool { return r.Pattern != named[0].Pattern || !r.allows(q.method) })
	}
	if len(found) == 0 && q.method == "POST" && q.IsLink { // a form may override its method
		found = with("PATCH")
	}
	if len(found) == 0 && (q.method == "" || q.IsLink || strings.Contains(q.name, "#")) {
		found = named
	}
	if slices.ContainsFunc(found, func(r *Route) bool { return r.Method != Any }) {
		found = slices.DeleteFunc(found, func(r *Route) bool { return r.Method == Any })
	}
	if len(found) == 0 {
		return nil
	}
	return nearest(found, from, func(r *Route) *Route { return r })
}

// String returns the request as far as it is known.
func (r *request) String() string {
	if r.name != "" {
		return r.name
	}
	return strings.TrimSpace(r.method + " " + strings.ReplaceAll(r.url, hole, "…"))
}

// IsUnplaced reports whether a request may go to any route.
func (t *Table) IsUnplaced(r Request) bool {
	if _, isLocal := r.target(); r.IsUnknown() || r.IsLink || r.name == "" && (!isLocal || !strings.Contains(r.url, hole)) {
		return r.IsUnknown()
	}
	m := t.Match(r)
	return m.Likely == nil && m.Possible == nil
}

// Lost returns the routes that a later table lacks, or has under fewer names. A route whose handler now has a
// pattern that is only partly known may well be where it was.
func (t *Table) Lost(later *Table) []*Route {
	kept, unsure := map[string]bool{}, map[string]bool{}
	for _, r := range later.Routes {
		kept[r.String()] = true
		unsure[r.Handler.ID()] = unsure[r.Handler.ID()] || r.Partial && !slices.ContainsFunc(t.served[refOf(r.Handler).in(t.checkout)], func(old *Route) bool { return old.Partial })
	}
	return slices.DeleteFunc(slices.Clone(t.Routes), func(r *Route) bool {
		return unsure[r.Handler.ID()] || kept[r.String()] && !slices.ContainsFunc(r.names, func(name string) bool { return later.named[name] == nil })
	})
}

// InTest reports whether the request is a test's.
func (r *request) InTest() bool { return r.inTest }
