package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
	"github.com/roost/roost/state/code/trigram"
)

// An Edge is a site that joins two symbols.
type Edge struct {
	Position
	// Of is the symbol that was traced, Depth steps from the first.
	Of    Symbol
	Depth int
	// other is the far end. It is zero where that is the symbol around the site,
	// which is worked out only for the edges that are shown.
	other Symbol
	// Via is the id of the method that a dynamic use names.
	Via           string
	Likely, Value bool
	// Route is set if the edge goes over one.
	Route *routes.Route
}

// Other returns the far end of the edge.
func (e *Edge) Other() Symbol {
	if e.other.File != nil {
		return e.other
	}
	return e.File.Around(e.At)
}

// A Trace is all that is known of a relation from one symbol.
type Trace struct {
	// Edges are nearest first, then exact before likely, then code before tests, then
	// in source order.
	Edges []Edge
	// Unresolved are the sites that might be edges, likeliest first.
	Unresolved []Position
	// Mentions counts the references that callers leave out, since they are no calls.
	Mentions int
	// External names the callees outside the checkout.
	External []string
	// Unparsed are the files that might have edges, had they been parsed whole.
	Unparsed []string
	// Served are the routes of the symbol whose callers these are.
	Served []*routes.Route
}

// Trace follows a relation from a symbol for up to depth steps.
func (s *Snapshot) Trace(ctx context.Context, from Symbol, relation protocol.Relation, depth int) (*Trace, error) {
	return s.trace(ctx, from, nil, relation, depth, true)
}

// TraceRoute is [Snapshot.Trace] from the handler of a route, which need not have a name.
func (s *Snapshot) TraceRoute(ctx context.Context, from *routes.Route, relation protocol.Relation, depth int) (*Trace, error) {
	if !from.Inline() || relation == protocol.Importers || relation == protocol.Implementations {
		return s.Trace(ctx, from.Handler, relation, depth)
	}
	return s.trace(ctx, from.Handler, from, relation, depth, true)
}

// Adjacent is [Snapshot.Trace] for one step, by names alone. It is for weighing many symbols, since it
// does not follow a function that is passed on to where it is called, nor a request.
func (s *Snapshot) Adjacent(ctx context.Context, from Symbol, relation protocol.Relation) (*Trace, error) {
	return s.trace(ctx, from, nil, relation, 1, false)
}

func (s *Snapshot) trace(ctx context.Context, from Symbol, inline *routes.Route, relation protocol.Relation, depth int, followsValues bool) (*Trace, error) {
	if !IsTraced(from.File) {
		return nil, protocol.Refuse(protocol.BadArgument, "%s is not parsed as code, so nothing can be traced from it; use search", from.File.Path)
	}
	if from.Def == nil && path.Ext(from.File.Path) == ".razor" && relation != protocol.Importers {
		from = from.File.Around(0) // the component, which is all of its file
	}
	w := walk{snapshot: s, relation: relation, followsValues: followsValues}
	var err error
	if inline != nil && relation != protocol.Callees {
		w.Served = []*routes.Route{inline}
	} else if relation == protocol.Callers && followsValues {
		if w.Served, err = s.Served(ctx, from); err != nil {
			return nil, err
		}
	}
	if from.Def == nil && len(w.Served) == 0 && !isTemplate(from) && relation != protocol.Callees && relation != protocol.Importers {
		return nil, protocol.Refuse(protocol.BadArgument, "%s is a file, and %s needs a definition; view lists those that it has", from.File.Path, relation)
	}
	seen := map[Symbol]bool{from: true}
	frontier := []Symbol{from}
	for step := 1; step <= depth && len(frontier) > 0; step++ {
		start := len(w.Edges)
		for _, symbol := range frontier {
			w.Tree = s.TreeOf(symbol.File) // a template may lead to another language
			if step == 1 && inline != nil {
				err = w.followInline(ctx, inline)
			} else {
				err = w.followAll(ctx, symbol)
			}
			if err != nil {
				return nil, err
			}
		}
		frontier = nil
		edges := w.Edges[start:]
		slices.SortFunc(edges, compareEdges)
		for i := range edges {
			edges[i].Depth = step
			if step == depth {
				continue
			}
			if other := edges[i].Other(); !seen[other] && IsTraced(other.File) {
				seen[other], frontier = true, append(frontier, other)
			}
		}
	}
	slices.SortFunc(w.Unresolved, comparePositions)
	w.Unresolved = slices.Compact(w.Unresolved)
	if len(w.Unresolved) > 0 { // a likely site may have an unknown target as well
		shown := map[Position]bool{}
		for _, e := range w.Edges {
			if e.Likely {
				shown[e.Position] = true
			}
		}
		w.Unresolved = slices.DeleteFunc(w.Unresolved, func(p Position) bool { return shown[p] })
	}
	w.Unresolved = append(w.Unresolved, w.ranked(from)...)
	slices.Sort(w.External)
	w.External = slices.Compact(w.External)
	if !from.File.IsCode() {
		return &w.Trace, nil
	}
	for _, f := range s.TreeOf(from.File).Skipped() {
		if from.Def == nil || f.Unread() != nil || f.MayHave(trigram.QueryOf(from.Def.Name)) {
			w.Unparsed = append(w.Unparsed, f.Path)
		}
	}
	return &w.Trace, nil
}

// sortClass orders exact edges before likely ones, and within each code before tests.
func (e *Edge) sortClass() (n int) {
	if e.Likely {
		n += 2
	}
	if e.File.Secondary() {
		n++
	}
	return n
}

func compareEdges(a, b Edge) int {
	if c := a.sortClass() - b.sortClass(); c != 0 {
		return c
	}
	if a.Position != b.Position {
		return comparePositions(a.Position, b.Position)
	}
	return cmp.Or(strings.Compare(a.Other().ID(), b.Other().ID()), strings.Compare(a.Of.ID(), b.Of.ID()))
}

func comparePositions(a, b Position) int {
	if a.File != b.File {
		return strings.Compare(a.File.Path, b.File.Path)
	}
	return a.At - b.At
}

// A walk gathers a trace. Its Tree is that of the symbol being followed, and nil for a template that is not parsed.
type walk struct {
	*view.Tree
	snapshot *Snapshot
	relation protocol.Relation
	// allDynamic takes every use through a dependency's interface as an edge.
	allDynamic bool
	// followsValues adds the calls of functions that were passed, stored or returned, and requests.
	followsValues bool
	// within, if set, limits callees to those in its declaration.
	within *routes.Route
	Trace
	// candidates are the words that may be uses too, though no link says so.
	candidates []candidate
	// imported are the modules whose importers have been listed.
	imported map[string]bool
}

// followAll follows the relation one step. From a declaration it follows each of its definitions.
func (w *walk) followAll(ctx context.Context, from Symbol) error {
	if w.followsValues {
		if err := w.followRoutes(ctx, from); err != nil {
			return err
		}
	}
	if isTemplate(from) {
		return w.followTemplate(ctx, from)
	}
	if w.relation == protocol.Importers {
		w.importersOf(from)
		return ctx.Err()
	}
	for _, definition := range w.Definitions(from) {
		if err := w.follow(ctx, definition); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) follow(ctx context.Context, from Symbol) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case w.relation == protocol.Callees:
		return w.callees(ctx, from)
	case from.Def == nil:
		return nil // nothing calls the top level of a file
	case w.relation == protocol.Implementations:
		return w.implementations(ctx, from)
	}
	return w.uses(ctx, from)
}

func (w *walk) implementations(ctx context.Context, of Symbol) error {
	found, err := w.Implementations(ctx, of)
	for _, implementation := range found {
		other := w.Symbol(implementation)
		w.Edges = append(w.Edges, Edge{Position: Position{File: other.File, At: int(other.Def.At)}, Of: of, other: other, Likely: implementation.Likely})
	}
	return err
}

func (w *walk) callees(ctx context.Context, of Symbol) error {
	links, err := w.Links(ctx, []*lang.File{&of.File.File})
	if err != nil {
		return err
	}
	if of.File.Facts.Problem != "" && !slices.Contains(w.Unparsed, of.File.Path) {
		w.Unparsed = append(w.Unparsed, of.File.Path)
	}
	start := len(w.Edges)
	for i := range links[0].Uses {
		uses := &links[0].Uses[i]
		for _, site := range uses.Sites {
			if site.Use == lang.Mention || !holds(of, site.At) || w.within != nil && !w.within.Holds(int(site.At)) {
				continue
			}
			position := Position{File: of.File, At: int(site.At)}
			switch {
			case uses.Unresolved():
				w.Unresolved = append(w.Unresolved, position)
			case uses.External():
				w.External = append(w.External, uses.Qualified)
			default:
				for _, other := range targetSymbols(w.Tree, of.File, &uses.Target) {
					value := site.Use == lang.Value
					w.Edges = append(w.Edges, Edge{Position: position, Of: of, other: other, Likely: site.Likely || value, Value: value})
				}
			}
		}
	}
	if err := w.addHeldCallees(ctx, of, start); err != nil {
		return err
	}
	return w.rendered(of)
}

// holds reports whether a site is the symbol's own. A type's include its members'.
func holds(s Symbol, at uint32) bool {
	if s.Def != nil && (at < s.Def.Start || at >= s.Def.End) {
		return false
	}
	return s.Def != nil && s.Def.Kind.IsType() || s.File.Around(int(at)) == s
}

// targetSymbols returns the definition that a target in the checkout names, and those
// that replace it in the other builds of the file that uses it.
func targetSymbols(t *view.Tree, in *File, target *lang.Target) []Symbol {
	f := t.File(target.Path)
	named := lang.Symbol{File: f, Def: f.Facts.Def(target.Qualified)}
	if named.Def == nil {
		return nil
	}
	symbols := []Symbol{t.Symbol(named)}
	for _, variant := range t.Variants(symbols[0]) {
		if t.Together(in, variant.File) {
			symbols = append(symbols, t.Symbol(variant))
		}
	}
	return symbols
}
