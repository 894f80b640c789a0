package extract

import (
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// mayHold reports whether a value may be a function, or contain one. The IR keeps
// how such values move, and spares itself the rest.
func (w *walker) mayHold(value id) bool {
	switch d := w.Node(value); d.Op {
	case compact.Unknown, ir.None, ir.Literal, ir.Self:
		return false
	case ir.Builtin:
		return len(d.Kids) > 0 && d.Kids[0] != 0
	}
	return true
}

// holding returns a node with the type of one value and the functions of some others.
func (w *walker) holding(typed id, parts ...id) id {
	if parts = slices.DeleteFunc(parts, func(part id) bool { return !w.mayHold(part) }); len(parts) == 0 {
		return typed
	}
	return w.Add(ir.Holding, append([]id{typed}, parts...)...)
}

// declaredAs returns the node of a value that has a declared type, if it has one.
func (w *walker) declaredAs(declared, value id) id {
	switch {
	case declared == 0:
		return value
	case !w.mayHold(declared):
		return declared
	}
	return w.holding(declared, value)
}

// keyed returns a part for holding: a container with a value under a key.
func (w *walker) keyed(key string, value id) id {
	if !w.mayHold(value) {
		return 0
	}
	return w.Named(ir.Keyed, key, value)
}

// move records that a value is assigned to a target, if that may matter to who calls a function.
func (w *walker) move(at node, target, value id) {
	if target != 0 && w.mayHold(value) {
		w.Flows = append(w.Flows, compact.Site{At: at.Start(), Node: w.Add(ir.Move, target, value)})
	}
}

// pass keeps a call in the IR, if its arguments may matter to who calls a function.
func (w *walker) pass(at node, call id) {
	if slices.ContainsFunc(w.Node(call).Kids[ir.CallArguments:], w.mayHold) {
		w.Flows = append(w.Flows, compact.Site{At: at.Start(), Node: call})
	}
}

// maxRest is how many of the arguments that a rest parameter takes are followed.
const maxRest = 8

// received returns the value of one of the current function's parameters, given its type.
func (w *walker) received(typed id, position uint32, isRest bool) id {
	function := w.frame.function
	switch {
	case function == 0 || typed != 0 && !w.mayHold(typed):
		return typed
	case !isRest:
		return w.holding(typed, w.Numbered(ir.Parameter, position, function))
	}
	parts := make([]id, maxRest)
	for i := range parts {
		parts[i] = w.keyed(strconv.Itoa(i), w.Numbered(ir.Parameter, position+uint32(i), function))
	}
	return w.holding(typed, parts...)
}
