package infer

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// A Term is one way in which an expression may have functions: what is in a place is
// in the expression's value, at a path.
type Term struct {
	lang.Place
	Within lang.Path
}

// Terms are all the ways. They are never changed once they are returned.
type Terms []Term

// SlotTerms returns the terms of an expression that names a slot.
func SlotTerms(s lang.Slot) Terms { return Terms{{Place: lang.Place{Slot: s}}} }

// Get returns the terms of the part of a value under a key.
func (ts Terms) Get(key string) Terms { return ts.get(key, 0) }

// Result returns the terms of what a call of the value gives.
func (ts Terms) Result(call compact.ID) Terms { return ts.get(lang.ResultKey, call) }

func (ts Terms) get(key string, call compact.ID) (found Terms) {
	for _, t := range ts {
		unread, deeper, ok := lang.Meet(lang.PathOf(key), t.Within)
		path, fits := t.Path.Join(unread)
		if unread != "" && t.IsFunction() {
			ok, t.Call = key == lang.ResultKey, uint32(call)
		}
		if t.Path, t.Within = path, deeper; ok && fits {
			found = append(found, t)
		}
	}
	return found
}

// Under returns the terms of a container that has the value under a key.
func (ts Terms) Under(key string) (found Terms) {
	for _, t := range ts {
		if within, fits := lang.PathOf(key).Join(t.Within); fits {
			found = append(found, Term{t.Place, within})
		}
	}
	return found
}

// Items returns the terms of a container with the same items as the value, in any order.
func (ts Terms) Items() Terms { return ts.Get(lang.AnyKey).Under(lang.AnyKey) }

// Pairs returns the terms of a sequence of the value's keys, each paired with its item.
func (ts Terms) Pairs() Terms { return ts.Get(lang.AnyKey).Under("1").Under(lang.AnyKey) }

// places returns the places that the value itself may be.
func (ts Terms) places() (found []lang.Place) {
	for _, t := range ts {
		if t.Within == "" && !slices.Contains(found, t.Place) {
			found = append(found, t.Place)
		}
	}
	return found
}

// A Tracer is a language's evaluator of one file, with the rules that turn its nodes into flows.
type Tracer interface {
	// Trace gives its [FlowBuilder] the flows that a node makes, if any.
	Trace(node compact.ID)
	// Callee returns what a site calls, if it is a call.
	Callee(site compact.Site) Terms
	Refill() // from its [Solver]
}

// A FlowBuilder gathers the flows of one file. It belongs to one goroutine.
type FlowBuilder struct{ flows lang.Flows }

// Store records that a value is assigned to what a target names.
func (b *FlowBuilder) Store(target, value Terms) {
	if len(value) == 0 {
		return
	}
	for _, to := range target.places() {
		to.Call = 0
		b.add(to, value)
	}
}

// Pass records that a call gives a value to whatever its callee is.
func (b *FlowBuilder) Pass(call compact.ID, callee Terms, position int, value Terms) {
	if len(value) == 0 {
		return
	}
	for _, to := range callee.places() {
		if to.IsFunction() {
			b.add(lang.Place{Slot: to.Parameter(position), Call: uint32(call)}, value)
			continue
		}
		to.Argument = position + 1
		b.add(to, slices.DeleteFunc(slices.Clone(value), func(t Term) bool { return t.Within != "" }))
	}
}

func (b *FlowBuilder) add(to lang.Place, value Terms) {
	for _, t := range value {
		path, fits := to.Path.Join(t.Within)
		flow := lang.Flow{From: t.Place, To: to}
		// A function that is replaced, as by a test, keeps its own callers.
		if flow.To.Path = path; fits && !flow.To.IsFunction() {
			b.flows.From[t.Slot] = append(b.flows.From[t.Slot], flow)
			b.flows.To[to.Slot] = append(b.flows.To[to.Slot], flow)
		}
	}
}

// The numbers of files, and of definitions, whose flows and calls a [Flowing] remembers.
const (
	rememberedFiles       = 512
	rememberedDefinitions = 4096
)

// Flowing implements [lang.Flowing] for a language that has a [Tracer]. It is safe for concurrent use.
type Flowing struct {
	newTracer func(*lang.File, *FlowBuilder) Tracer
	flows     Memo[*lang.File, *lang.Flows]
	calls     Memo[lang.Symbol, []lang.HeldCall]
}

// NewFlowing returns one that does no work until it is asked.
func NewFlowing(newTracer func(*lang.File, *FlowBuilder) Tracer) *Flowing {
	f := &Flowing{newTracer: newTracer}
	f.flows.Limit, f.calls.Limit = rememberedFiles, rememberedDefinitions
	return f
}

// Flows implements [lang.Flowing].
func (f *Flowing) Flows(file *lang.File) *lang.Flows {
	return f.flows.Get(file, func(file *lang.File) *lang.Flows {
		b := &FlowBuilder{lang.Flows{From: map[lang.Slot][]lang.Flow{}, To: map[lang.Slot][]lang.Flow{}, Calls: map[lang.Slot][]lang.HeldCall{}}}
		tracer := f.newTracer(file, b)
		for node := range compact.Open(file.Facts.Private).Nodes() {
			tracer.Refill()
			tracer.Trace(node)
		}
		for _, call := range heldCalls(tracer, lang.Symbol{File: file}) {
			b.flows.Calls[call.Callee.Slot] = append(b.flows.Calls[call.Callee.Slot], call)
		}
		return &b.flows
	})
}

// HeldCalls implements [lang.Flowing].
func (f *Flowing) HeldCalls(s lang.Symbol) []lang.HeldCall {
	return f.calls.Get(s, func(s lang.Symbol) []lang.HeldCall { return heldCalls(f.newTracer(s.File, nil), s) })
}

func heldCalls(tracer Tracer, within lang.Symbol) (calls []lang.HeldCall) {
	add := func(site compact.Site) {
		if d := within.Def; d != nil && (site.At < d.Start || site.At >= d.End) {
			return
		}
		tracer.Refill()
		for _, callee := range tracer.Callee(site).places() {
			if !callee.IsFunction() { // or the site has a link
				calls = append(calls, lang.HeldCall{At: site.At, Callee: callee})
			}
		}
	}
	outline := compact.Open(within.File.Facts.Private)
	for site := range outline.Sites() {
		add(site)
	}
	for site := range outline.Flows() {
		add(site)
	}
	return calls
}

// HandedOn implements [lang.Flowing].
func (*Flowing) HandedOn(s lang.Symbol) bool {
	for site := range compact.Open(s.File.Facts.Private).Flows() {
		if site.At >= s.Def.At {
			return site.At == s.Def.At
		}
	}
	return false
}
