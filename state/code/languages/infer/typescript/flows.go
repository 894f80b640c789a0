package typescript

import (
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A tracer finds how functions move through one file. It asks its evaluator only what names denote.
type tracer struct {
	*evaluator
	*infer.FlowBuilder
}

// Callee implements [infer.Tracer].
func (t *tracer) Callee(site compact.Site) infer.Terms {
	if site.Access != ir.Invoke && site.Access != ir.Indirect {
		return nil
	}
	return t.terms(ref{t.current, site.Node})
}

// Trace implements [infer.Tracer].
func (t *tracer) Trace(node compact.ID) {
	switch n := (ref{t.current, node}); n.op() {
	case ir.Variable, ir.Alias, ir.Local, ir.Copy:
		t.Store(t.terms(n), t.terms(n.kid(0)))
	case ir.Move:
		t.Store(t.terms(n.kid(0)), t.terms(n.kid(1)))
	case ir.Call, ir.New:
		if n.len() == ir.CallArguments {
			return
		}
		t.traceContainerCall(n)
		callee := t.callee(n.kid(ir.CallCallee))
		for i := range n.len() - ir.CallArguments {
			t.Pass(n.id, callee, i, t.argumentTerms(n, i))
		}
	}
}

func (t *tracer) argumentTerms(call ref, position int) infer.Terms {
	return t.terms(call.kid(ir.CallArguments + position))
}

// callee returns the terms of what runs when n is called or constructed.
func (t *tracer) callee(n ref) infer.Terms {
	all := t.terms(n)
	for _, v := range t.eval(n) {
		if v.kind == class {
			all = slices.Concat(all, t.named(t.constructor(v)))
		}
	}
	return all
}

// traceContainerCall follows what a method of an array, a set or a map is given to keep, or gives to a callback.
func (t *tracer) traceContainerCall(call ref) {
	container := func() infer.Terms { return t.terms(call.kid(ir.CallCallee).kid(0)) }
	switch t.containerMethod(call) {
	case "push", "unshift", "add":
		for i := range call.len() - ir.CallArguments {
			t.Store(container(), t.argumentTerms(call, i).Under(lang.AnyKey))
		}
	case "set":
		t.Store(container(), t.argumentTerms(call, 1).Under(mapKey(call)))
	case "assign":
		for i := 1; i < call.len()-ir.CallArguments; i++ {
			t.Store(t.argumentTerms(call, 0), t.argumentTerms(call, i))
		}
	case "forEach", "map", "flatMap", "filter", "find", "some", "every":
		t.Pass(call.id, t.argumentTerms(call, 0), 0, container().Get(lang.AnyKey))
	case "reduce", "reduceRight":
		t.Pass(call.id, t.argumentTerms(call, 0), 1, container().Get(lang.AnyKey))
	case "call":
		for i := 1; i < call.len()-ir.CallArguments; i++ {
			t.Pass(call.id, container(), i-1, t.argumentTerms(call, i))
		}
	}
}

// containerMethod returns the name of the method that a call runs, unless the checkout defines it.
func (t *tracer) containerMethod(call ref) string {
	if callee := call.kid(ir.CallCallee); callee.op() == ir.Attribute && !t.denote(callee).hasOwn() {
		return callee.text()
	}
	return ""
}

// mapKey returns the key that is a call's first argument.
func mapKey(call ref) string {
	if key := call.kid(ir.CallArguments); key.op() == ir.Literal {
		return `"` + key.text()
	}
	return lang.AnyKey
}

// slot returns the slot of a declaration, or of a function that has none.
func slot(n ref) lang.Slot {
	s := lang.Slot{File: n.unit.file, Node: uint32(n.id)}
	if n.op().Defines() {
		s.Def, s.Node = n.def(), 0
	}
	if n.op() == ir.Function || n.op() == ir.Getter || n.op() == ir.Signature {
		s.Role = lang.FunctionSlot
	}
	return s
}

// terms returns where the functions in the value of n come from.
func (t *tracer) terms(n ref) (all infer.Terms) {
	if n.id == 0 || t.Exhausted() {
		return nil
	}
	t.Descend()
	defer t.Ascend()
	switch n.op() {
	case ir.Function, ir.Variable, ir.Alias, ir.Local, ir.Copy:
		return infer.SlotTerms(slot(n))
	case ir.Getter:
		return infer.SlotTerms(slot(n)).Result(0)
	case ir.Parameter:
		return infer.SlotTerms(slot(n.kid(0)).Parameter(n.number()))
	case ir.Signature:
		return append(t.terms(n.kid(ir.SignatureResult)).Under(lang.ResultKey), infer.SlotTerms(slot(n))...)
	case ir.Holding:
		for i := 1; i < n.len(); i++ {
			all = append(all, t.terms(n.kid(i))...)
		}
		return all
	case ir.Tuple:
		for i := range n.len() {
			all = append(all, t.terms(n.kid(i)).Under(strconv.Itoa(i))...)
		}
		return all
	case ir.Object:
		return t.objectTerms(n)
	case ir.Keyed:
		return t.terms(n.kid(0)).Under(n.text())
	case ir.Await, ir.Guess:
		return t.terms(n.kid(0))
	case ir.Builtin:
		if n.text() == "Promise" {
			return t.terms(n.kid(0))
		}
		return t.terms(n.kid(0)).Under(lang.AnyKey)
	case ir.Item:
		return t.terms(n.kid(0)).Get(strconv.Itoa(n.number()))
	case ir.Element:
		return t.terms(n.kid(0)).Get(lang.AnyKey)
	case ir.Index:
		return t.indexTerms(n)
	case ir.Call, ir.New:
		return t.resultTerms(n)
	case ir.Attribute:
		return t.attributeTerms(n)
	}
	return t.named(t.denote(n).filter(func(v value) bool { return v.at != n }))
}

// named returns the terms of what a name denotes.
func (t *tracer) named(denoted set) (all infer.Terms) {
	for _, v := range denoted {
		if v.kind == declaration && !v.isExternal() {
			all = append(all, t.terms(v.at)...)
		}
	}
	return all
}

func (t *tracer) objectTerms(n ref) (all infer.Terms) {
	for i, bases := 0, n.kid(ir.ShapeBases); i < bases.len(); i++ {
		all = append(all, t.terms(bases.kid(i))...)
	}
	for i, members := 0, n.kid(ir.ShapeMembers); i < members.len(); i++ {
		key := "." + members.kid(i).text()
		if key[1] == '[' {
			key = lang.AnyKey
		}
		all = append(all, t.terms(members.kid(i).kid(0)).Under(key)...)
	}
	return all
}

// attributeTerms returns the terms of a member: its declarations, and that part of its owner, which
// is all that there is where a type, or nothing, declares it.
func (t *tracer) attributeTerms(n ref) infer.Terms {
	denoted := t.denote(n)
	found := t.named(denoted)
	if slices.ContainsFunc(denoted, func(v value) bool {
		return v.isExternal() || v.kind == declaration && v.at.op() == ir.Function && v.at.kid(0).op() == ir.Signature
	}) {
		return found
	}
	return append(found, t.terms(n.kid(0)).Get("."+n.text())...)
}

func (t *tracer) indexTerms(n ref) infer.Terms {
	if computed := n.kid(2).text(); computed != "" {
		if found := t.each(n.kid(0), func(v value) set { return t.keyedBy(v, computed) }); len(found) > 0 {
			return t.named(found)
		}
	}
	if slices.ContainsFunc(t.denote(n.kid(1)), value.isExternal) { // as Symbol.iterator
		return nil
	}
	return t.terms(n.kid(0)).Get(lang.AnyKey)
}

// keyedBy returns the member that an object declares under a computed key.
func (t *tracer) keyedBy(v value, computed string) set {
	if v.kind != instance {
		return nil
	}
	return t.inherited(v, v, computed).filter(func(m value) bool { return m.kind == declaration })
}

// resultTerms returns the terms of what a call gives.
func (t *tracer) resultTerms(call ref) infer.Terms {
	callee := call.kid(ir.CallCallee)
	name := callee.text()
	if callee.op() == ir.Attribute && callee.kid(0).op() == ir.Global {
		name = callee.kid(0).text() + "." + name
	}
	switch name {
	case "Set", "Array.from", "Object.values":
		return t.argumentTerms(call, 0).Items()
	case "Map", "Object.fromEntries":
		return t.argumentTerms(call, 0).Get(lang.AnyKey).Get("1").Under(lang.AnyKey)
	case "Object.entries":
		return t.argumentTerms(call, 0).Pairs()
	case "Object.freeze", "Promise.resolve":
		return t.argumentTerms(call, 0)
	case "Object.assign":
		return slices.Concat(t.argumentTerms(call, 0), t.argumentTerms(call, 1), t.argumentTerms(call, 2))
	}
	switch t.containerMethod(call) {
	case "get":
		return t.terms(callee.kid(0)).Get(mapKey(call))
	case "at", "pop", "shift", "find":
		return t.terms(callee.kid(0)).Get(lang.AnyKey)
	case "values", "slice", "splice", "filter", "reverse", "sort", "toReversed", "toSorted":
		return t.terms(callee.kid(0)).Items()
	case "concat":
		return slices.Concat(t.terms(callee.kid(0)), t.argumentTerms(call, 0)).Items()
	case "entries":
		return t.terms(callee.kid(0)).Pairs()
	case "bind":
		return t.terms(callee.kid(0))
	case "call", "apply":
		return t.terms(callee.kid(0)).Result(call.id)
	}
	return t.terms(callee).Result(call.id)
}
