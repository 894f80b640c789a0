package python

import (
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A tracer finds how functions move through one file. It asks its evaluator only what names denote.
type tracer struct {
	*evaluator
	*infer.FlowBuilder
}

// Callee implements [infer.Tracer].
func (t *tracer) Callee(site ir.Site) infer.Terms {
	if site.Access != ir.Invoke {
		return nil
	}
	return t.terms(ref{t.current, site.Node})
}

// Trace implements [infer.Tracer].
func (t *tracer) Trace(node ir.ID) {
	switch n := (ref{t.current, node}); n.op() {
	case ir.Variable, ir.Alias, ir.Field, ir.Local:
		t.Store(t.terms(n), t.terms(n.kid(0)))
	case ir.Function:
		t.Store(t.terms(n), t.terms(n.kid(0)).Under(lang.ResultKey))
	case ir.Parameter:
		t.Store(t.terms(n), t.terms(n.kid(ir.ParameterDefault)))
		if request := n.kid(ir.ParameterRequest); request.id != 0 && isCollected(request) {
			if fixture, ok := t.fixture(request, request.text()); ok {
				t.Store(t.terms(n), t.terms(fixture.kid(0)).Result(0))
			}
		}
	case ir.Move:
		t.Store(t.terms(n.kid(0)), t.terms(n.kid(1)))
	case ir.Call:
		if n.len() > 1 {
			t.traceContainerCall(n)
			t.traceArguments(n)
		}
	}
}

// traceContainerCall follows what a method of a list, a set, a dict or a queue is given to keep.
func (t *tracer) traceContainerCall(call ref) {
	var kept infer.Terms
	switch t.containerMethod(call) {
	case "append", "appendleft", "add", "put", "put_nowait":
		kept = t.terms(call.kid(1)).Under(lang.AnyKey)
	case "insert", "setdefault":
		kept = t.terms(call.kid(2)).Under(keyOf(call.kid(1)))
	case "extend":
		kept = t.terms(call.kid(1)).Items()
	case "update":
		kept = t.mapping(call)
	}
	if len(kept) > 0 {
		t.Store(t.terms(call.kid(0).kid(0)), kept)
	}
}

// containerMethod returns the name of the method that a call runs, unless the checkout defines it.
func (t *tracer) containerMethod(call ref) string {
	if callee := call.kid(0); callee.op() == ir.Attribute && !slices.ContainsFunc(t.denote(callee), isFunction) {
		return callee.text()
	}
	return ""
}

func isFunction(v value) bool { return v.kind == function }

func keyOf(n ref) string {
	if n.op() == ir.Text {
		return n.text()
	}
	return lang.AnyKey
}

// mapping returns the terms of the dict that a call's arguments make.
func (t *tracer) mapping(call ref) (all infer.Terms) {
	for i := 1; i < call.len(); i++ {
		if argument := call.kid(i); argument.op() == ir.Keyword && argument.text() != "*" {
			all = append(all, t.terms(argument).Under(`"`+argument.text())...)
		} else {
			all = append(all, t.terms(argument)...)
		}
	}
	return all
}

func (t *tracer) traceArguments(call ref) {
	known := false
	for _, callee := range t.eval(call.kid(0)) {
		functions := set{callee}
		if callee.kind == class {
			functions = t.constructors(callee)
			t.traceFields(callee, call)
		}
		for _, f := range functions {
			if f.kind == function {
				known = true
				t.traceParameters(f, call)
			}
		}
	}
	for i := 1; !known && i < call.len() && call.kid(i).op() != ir.Keyword; i++ {
		t.Pass(call.id, t.terms(call.kid(0)), i-1, t.terms(call.kid(i)))
	}
}

// traceFields follows the keyword arguments of a class whose constructor is generated.
func (t *tracer) traceFields(c value, call ref) {
	for i := 1; i < call.len(); i++ {
		if argument := call.kid(i); argument.op() == ir.Keyword {
			t.Store(t.named(t.keywordField(c, argument.text())), t.terms(argument))
		}
	}
}

func (t *tracer) traceParameters(f value, call ref) {
	code := f.code()
	callee, c := t.terms(code), &frame{function: f, call: call}
	rest := true
	for i := 1; i < code.len(); i++ {
		p := code.kid(i)
		position, positional, _ := c.position(p)
		switch {
		case position < 0:
		case p.id != 0:
			if argument, ok := c.argument(p, position, positional); ok {
				t.Pass(call.id, callee, slotPosition(code, i), t.terms(argument))
			}
		case rest:
			rest = false
			for j := position + 1; j < call.len() && call.kid(j).op() != ir.Keyword; j++ {
				t.Pass(call.id, callee, slotPosition(code, i), t.terms(call.kid(j)).Under(strconv.Itoa(j-position-1)))
			}
		}
	}
}

// slotPosition numbers a function's kid as a call of a bound method would, since that is how
// methods are passed on.
func slotPosition(function ref, kid int) int {
	if first := function.kid(1).text(); function.def().Kind == lang.Method && (first == "self" || first == "cls") {
		return kid - 2
	}
	return kid - 1
}

func functionSlot(n ref) lang.Slot {
	return lang.Slot{File: n.unit.file, Def: n.def(), Role: lang.FunctionSlot}
}

// terms returns where the functions in the value of n come from.
func (t *tracer) terms(n ref) (all infer.Terms) {
	if n.id == 0 || t.Exhausted() {
		return nil
	}
	t.Descend()
	defer t.Ascend()
	switch n.op() {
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
	case ir.Keyword, ir.Await, ir.Enter:
		return t.terms(n.kid(0))
	case ir.Assigned:
		return t.terms(n.kid(1))
	case ir.Keyed:
		return t.terms(n.kid(0)).Under(n.text())
	case ir.Builtin:
		return t.builtinTerms(n)
	case ir.Item:
		return t.terms(n.kid(0)).Get(strconv.Itoa(n.unit.Number(n.id)))
	case ir.Index, ir.Element:
		return t.terms(n.kid(0)).Get(keyOf(n.kid(1)))
	case ir.Slice:
		return t.terms(n.kid(0)).Items()
	case ir.Operator:
		return slices.Concat(t.terms(n.kid(0)), t.terms(n.kid(1))).Items()
	case ir.Call:
		return t.resultTerms(n)
	case ir.Local:
		return infer.SlotTerms(lang.Slot{File: n.unit.file, Node: uint32(n.id)})
	case ir.Parameter, ir.Rest:
		return parameterTerms(n)
	case ir.Attribute:
		// An attribute that no class declares is a part of the object that it was assigned to.
		if found := t.named(t.denote(n)); len(found) > 0 || !slices.ContainsFunc(t.eval(n.kid(0)), func(v value) bool { return v.kind == instance }) {
			return found
		}
		return t.terms(n.kid(0)).Get("." + n.text())
	}
	return t.named(slices.DeleteFunc(slices.Clone(t.denote(n)), func(v value) bool { return v.kind == local && v.at == n }))
}

// named returns the terms of what a name denotes.
func (t *tracer) named(denoted set) (all infer.Terms) {
	for _, v := range denoted {
		switch v.kind {
		case function:
			all = append(all, infer.SlotTerms(functionSlot(v.code()))...)
		case variable:
			all = append(all, infer.SlotTerms(lang.Slot{File: v.at.unit.file, Def: v.at.def(), Node: uint32(v.at.id)})...)
		case property:
			all = append(all, t.terms(v.at.kid(0)).Result(0)...)
		case local:
			all = append(all, t.terms(v.at)...)
		}
	}
	return all
}

func parameterTerms(n ref) infer.Terms {
	function, wanted := n.kid(ir.ParameterFunction), n
	if n.op() == ir.Rest {
		function, wanted = n.kid(0), ref{unit: n.unit}
	}
	for i := 1; i < function.len(); i++ {
		if function.kid(i) == wanted {
			return infer.SlotTerms(functionSlot(function).Parameter(slotPosition(function, i)))
		}
	}
	return nil
}

func (t *tracer) builtinTerms(n ref) infer.Terms {
	switch n.text() {
	case "Callable":
		return t.terms(n.kid(1)).Under(lang.ResultKey)
	case "dict":
		return t.terms(n.kid(1)).Under(lang.AnyKey)
	case "Awaitable", "ContextManager":
		return t.terms(n.kid(0))
	}
	return t.terms(n.kid(0)).Under(lang.AnyKey)
}

// resultTerms returns the terms of what a call gives.
func (t *tracer) resultTerms(call ref) infer.Terms {
	callee := call.kid(0)
	if denoted := t.denote(callee); len(denoted) == 1 && denoted[0].kind == foreign && denoted[0].bound == nil {
		switch denoted[0].name {
		case "list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "collections.deque":
			return t.terms(call.kid(1)).Items()
		case "next", "random.choice":
			return t.terms(call.kid(1)).Get(lang.AnyKey)
		case "enumerate":
			return t.terms(call.kid(1)).Pairs()
		case "dict", "collections.OrderedDict":
			return t.mapping(call)
		case "staticmethod", "functools.partial", "functools.cache", "copy.copy":
			return t.terms(call.kid(1))
		case "typing.cast":
			return t.terms(call.kid(2))
		}
		return nil
	}
	switch t.containerMethod(call) {
	case "get", "get_nowait", "pop", "popleft", "setdefault":
		return slices.Concat(t.terms(callee.kid(0)).Get(keyOf(call.kid(1))), t.terms(call.kid(2)))
	case "values":
		return t.terms(callee.kid(0)).Items()
	case "items":
		return t.terms(callee.kid(0)).Pairs()
	case "copy":
		return t.terms(callee.kid(0))
	}
	return t.terms(callee).Result(call.id)
}
