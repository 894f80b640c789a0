package graph

import (
	"bytes"
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// The limits of following one definition's values. They count work and not time, so that an
// answer is the same on every run.
const (
	maxFlowFiles = 128
	maxFlowSteps = 20_000
	// maxFlowOrder bounds a chain of functions that are each passed to the last.
	maxFlowOrder = 2
)

// addHeldCallers adds the sites that call a function through a parameter, a variable, a
// container or a result. The edges since start are those of its name.
func (w *walk) addHeldCallers(ctx context.Context, of Symbol, start int) error {
	flowing, ok := w.Resolver().(lang.Flowing)
	if !ok || !w.followsValues || w.relation != protocol.Callers || !of.Def.Kind.Callable() {
		return nil
	}
	if !slices.ContainsFunc(w.Edges[start:], func(e Edge) bool { return e.Value }) && !flowing.HandedOn(of.Lang()) {
		return nil
	}
	named := map[Position]bool{}
	for _, e := range w.Edges[start:] {
		named[e.Position] = true
	}
	s := w.newFlowSearch(ctx)
	s.forward(lang.Slot{File: &of.File.File, Def: of.Def, Role: lang.FunctionSlot}, func(at lang.Place, f *File, flows *lang.Flows) {
		for _, call := range flows.Calls[at.Slot] {
			if position := (Position{File: f, At: int(call.At)}); isAt(call.Callee, at) && !named[position] {
				named[position], w.Edges = true, append(w.Edges, Edge{Position: position, Of: of, Likely: true})
			}
		}
	})
	return s.err
}

// addHeldCallees adds the functions that a definition calls through a parameter, a variable, a
// container or a result. The edges since start are those that it names. A call that cannot be
// followed within the limits is unresolved.
func (w *walk) addHeldCallees(ctx context.Context, of Symbol, start int) error {
	flowing, ok := w.Resolver().(lang.Flowing)
	if !ok || !w.followsValues {
		return nil
	}
	s := w.newFlowSearch(ctx)
	for _, call := range view.Ask(w.Tree, of.File, func(lang.Resolver) []lang.HeldCall { return flowing.HeldCalls(of.Lang()) }) {
		if !holds(of, call.At) {
			continue
		}
		position := Position{File: of.File, At: int(call.At)}
		s.cut = false
		for _, function := range s.functionsAt(call.Callee) {
			other := w.Symbol(lang.Symbol{File: function.File, Def: function.Def})
			if other.Def != nil && !slices.ContainsFunc(w.Edges[start:], func(e Edge) bool { return e.Position == position && e.other == other }) {
				w.Edges = append(w.Edges, Edge{Position: position, Of: of, other: other, Likely: true})
			}
		}
		if s.cut {
			w.Unresolved = append(w.Unresolved, position)
		}
	}
	return s.err
}

// A flowSearch follows functions from slot to slot, in either direction. It reads the flows
// of a slot's own file, and of the files whose links name the slot's definition.
type flowSearch struct {
	// findUsers returns the uses of a slot's definition.
	findUsers func(lang.Slot) ([]Edge, error)
	tree      *view.Tree

	flows        map[*File]*lang.Flows
	users        map[lang.Slot][]Edge
	steps, order int
	// cut says that a limit was reached.
	cut bool
	err error
}

func (w *walk) newFlowSearch(ctx context.Context) *flowSearch {
	return &flowSearch{tree: w.Tree, flows: map[*File]*lang.Flows{}, users: map[lang.Slot][]Edge{}, findUsers: func(slot lang.Slot) ([]Edge, error) {
		users := walk{snapshot: w.snapshot, Tree: w.Tree, relation: protocol.Callers}
		if slot.Role == lang.VariableSlot {
			users.relation = protocol.References
		}
		err := users.linkedUses(ctx, w.Symbol(lang.Symbol{File: slot.File, Def: slot.Def}))
		return users.Edges, err
	}}
}

// isAt reports whether reading one place gives the function that is stored in another.
func isAt(read, stored lang.Place) bool {
	unread, deeper, ok := lang.Meet(read.Path, stored.Path)
	return ok && unread == "" && deeper == "" && sameCall(read, stored)
}

func sameCall(a, b lang.Place) bool { return a.Call == 0 || b.Call == 0 || a.Call == b.Call }

// crossed returns the place that a search comes to by a flow from near to far, with a path left
// over. It remembers the call by which it went into a function until it is out again.
func crossed(at, near, far lang.Place, left lang.Path) (lang.Place, bool) {
	path, fits := far.Path.Join(left)
	next := lang.Place{Slot: far.Slot, Path: path, Call: far.Call}
	if far.Call == 0 && near.Call == 0 && (far.Def == nil || far.Role != lang.VariableSlot) {
		next.Call = at.Call
	}
	return next, fits && sameCall(at, near)
}

// forward visits each place that a function may come to, with each file that may use that place.
func (s *flowSearch) forward(function lang.Slot, visit func(lang.Place, *File, *lang.Flows)) {
	s.spread(lang.Place{Slot: function}, func(at lang.Place) (found []lang.Place) {
		for _, f := range s.files(at, at.Role != lang.ParameterSlot) {
			visit(at, f, s.flows[f])
			for _, flow := range s.flows[f].From[at.Slot] {
				unread, deeper, ok := lang.Meet(flow.From.Path, at.Path)
				next, crosses := crossed(at, flow.From, flow.To, deeper)
				switch {
				case !ok || unread != "" || !crosses:
				case flow.To.Argument == 0:
					found = append(found, next)
				default:
					for _, callee := range s.functionsAt(flow.To) {
						found = append(found, lang.Place{Slot: callee.Parameter(flow.To.Argument - 1), Path: deeper})
					}
				}
			}
		}
		return found
	})
}

// functionsAt returns the functions that may be in a place.
func (s *flowSearch) functionsAt(place lang.Place) (functions []lang.Slot) {
	place.Argument = 0
	s.spread(place, func(at lang.Place) (found []lang.Place) {
		if at.IsFunction() {
			functions = append(functions, at.Slot)
			return nil
		}
		for _, f := range s.files(at, at.Role != lang.FunctionSlot) {
			for _, flow := range s.flows[f].To[at.Slot] {
				unread, deeper, ok := lang.Meet(at.Path, flow.To.Path)
				if next, crosses := crossed(at, flow.To, flow.From, unread); ok && deeper == "" && crosses && flow.To.Argument == 0 {
					found = append(found, next)
				}
			}
		}
		if at.Role == lang.ParameterSlot {
			found = append(found, s.passedWhileHeld(at)...)
		}
		return found
	})
	return functions
}

// passedWhileHeld returns what is given for a parameter where its function is called as a value.
func (s *flowSearch) passedWhileHeld(parameter lang.Place) (found []lang.Place) {
	s.forward(parameter.Function(), func(at lang.Place, _ *File, flows *lang.Flows) {
		for _, flow := range flows.To[at.Slot] {
			if path, fits := flow.From.Path.Join(parameter.Path); fits && flow.To.Argument == parameter.Position+1 && isAt(flow.To, at) {
				found = append(found, lang.Place{Slot: flow.From.Slot, Path: path, Call: flow.From.Call})
			}
		}
	})
	return found
}

// spread calls next once for a place and for each that it leads to, nearest first.
func (s *flowSearch) spread(start lang.Place, next func(lang.Place) []lang.Place) {
	if s.order > maxFlowOrder {
		return
	}
	s.order++
	defer func() { s.order-- }()
	seen := map[lang.Place]bool{start: true}
	for queue := []lang.Place{start}; len(queue) > 0 && s.err == nil; queue = queue[1:] {
		if s.steps >= maxFlowSteps {
			s.cut = true
			return
		}
		found := next(queue[0])
		s.steps += 1 + len(found)
		for _, place := range found {
			if !seen[place] {
				seen[place], queue = true, append(queue, place)
			}
		}
	}
}

// files returns the file of a place, and with users those that may use it, and loads their flows.
func (s *flowSearch) files(at lang.Place, users bool) []*File {
	files := []*File{s.tree.Lookup(at.File)}
	if users && at.Def != nil {
		edges, known := s.users[at.Slot]
		if !known && s.err == nil {
			edges, s.err = s.findUsers(at.Slot)
			s.users[at.Slot] = edges
		}
		for _, e := range edges {
			if e.File != files[0] && e.File != files[len(files)-1] && e.Via == "" && s.mayUse(e, at) {
				files = append(files, e.File)
			}
		}
	}
	return slices.DeleteFunc(files, func(f *File) bool { return !s.load(f) })
}

// mayUse rules out, without the flows of its file, a use of a definition that cannot reach a place
// within it: a plain call of a function, or a read of another member of an object.
func (s *flowSearch) mayUse(e Edge, at lang.Place) bool {
	if at.IsFunction() {
		return e.Value
	}
	member := at.Path.First()
	if at.Role != lang.VariableSlot || member == "" || member[0] != '.' {
		return true
	}
	text, err := s.tree.Read(&e.File.File)
	if err != nil {
		s.err = err
		return false
	}
	after := text[min(e.At, len(text)):]
	for len(after) > 0 && lexer.InWord(after[0]) {
		after = after[1:]
	}
	return !bytes.HasPrefix(after, []byte(".")) || bytes.HasPrefix(after, []byte(member))
}

func (s *flowSearch) load(f *File) bool {
	if _, loaded := s.flows[f]; !loaded {
		if len(s.flows) == maxFlowFiles {
			s.cut = true
			return false
		}
		s.flows[f] = view.Ask(s.tree, f, func(r lang.Resolver) *lang.Flows { return r.(lang.Flowing).Flows(&f.File) })
	}
	return s.flows[f] != nil
}
