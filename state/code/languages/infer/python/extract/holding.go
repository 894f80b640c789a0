package extract

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// mayHold reports whether a value may be a function, or contain one. The IR keeps
// how such values move, and spares itself the rest.
func (w *walker) mayHold(id ir.ID) bool {
	switch d := w.Node(id); d.Op {
	case ir.Unknown, ir.None, ir.Self, ir.SelfClass, ir.Text, ir.Module:
		return false
	case ir.Builtin, ir.Tuple, ir.Keyword, ir.Operator:
		return slices.ContainsFunc(d.Kids, func(kid ir.ID) bool {
			inner := w.Node(kid)
			return inner.Op != ir.Unknown && inner.Op != ir.None && inner.Op != ir.Text && (inner.Op != ir.Builtin || len(inner.Kids) > 0)
		})
	}
	return true
}

// holding returns a node with the type of one value and the functions of some others.
func (w *walker) holding(typed ir.ID, parts ...ir.ID) ir.ID {
	if parts = slices.DeleteFunc(parts, func(part ir.ID) bool { return !w.mayHold(part) }); len(parts) == 0 {
		return typed
	}
	return w.Add(ir.Holding, append([]ir.ID{typed}, parts...)...)
}

// keyed returns a part for holding: a container with a value under a key.
func (w *walker) keyed(key string, value ir.ID) ir.ID {
	if !w.mayHold(value) {
		return 0
	}
	return w.Named(ir.Keyed, key, value)
}

// sequence returns a built-in container of items, whose positions are known if it is ordered.
func (w *walker) sequence(name string, items []ir.ID, ordered bool) ir.ID {
	var parts []ir.ID
	for i, item := range items {
		key := ir.AnyKey
		if ordered {
			key = strconv.Itoa(i)
		}
		parts = append(parts, w.keyed(key, item))
	}
	return w.holding(w.Named(ir.Builtin, name, w.anyOf(items)), parts...)
}

// maxKey is the length beyond which a string is taken for prose.
const maxKey = 64

// key returns the key that a literal is, as a flow's path has it.
func (w *walker) key(n node) string {
	if n.Kind() == kNumber {
		return w.text(n)
	}
	text, _ := w.contents(n)
	if text == "" || len(text) > maxKey || len(n) > 1 || !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
		return ir.AnyKey
	}
	return `"` + text
}

// keyValue is value for an expression that may be a key.
func (w *walker) keyValue(n node) ir.ID {
	if n.Kind() == kString && !w.inAnnotation {
		if key := w.key(n); key != ir.AnyKey {
			return w.Named(ir.Text, key)
		}
	}
	return w.value(n)
}

// move records that a value is assigned to a target, if that may matter to who calls a function.
func (w *walker) move(at node, target, value ir.ID) {
	if target != 0 && w.mayHold(value) {
		w.Flows = append(w.Flows, ir.Site{At: at.Start(), Node: w.Add(ir.Move, target, value)})
	}
}

// item returns the node of an object's item under a literal key. It is the same for each read,
// so that an assignment can refine it.
func (w *walker) item(object ir.ID, key string, add func() ir.ID) ir.ID {
	id, ok := w.attributes[attributeKey{object, key}]
	if !ok {
		id = add()
		w.attributes[attributeKey{object, key}] = id
	}
	return id
}

// assignItem walks "object[key] = value".
func (w *walker) assignItem(target node, value ir.ID) {
	item := w.subscript(target)
	w.move(target, item, value)
	if w.key(target.Nth(1)) != ir.AnyKey && w.mayHold(value) && w.Node(item).Kids[0] != 0 {
		w.update(w.refinable(item), w.Add(ir.Holding, item, value))
	}
}

// unpack assigns the items of a value to the targets in a tuple or a list.
func (w *walker) unpack(targets node, a assignment) {
	var known []ir.ID
	if d := w.Node(a.value); d.Op == ir.Tuple {
		known = d.Kids
	}
	all := slices.Collect(targets.Children())
	star := slices.IndexFunc(all, func(n node) bool { return n.Kind() == kSplat })
	starred := len(known) - len(all) + 1 // how many items the star takes
	for i, target := range all {
		var value ir.ID
		switch {
		case star < 0 || i < star:
			value = w.Numbered(ir.Item, uint32(i), a.value)
		case known != nil && starred >= 0 && i == star:
			value = w.sequence("list", slices.Clone(known[i:i+starred]), true)
		case known != nil && starred >= 0:
			value = known[i+starred-1]
		case i == star:
			value = w.Named(ir.Builtin, "list", w.Add(ir.Element, a.value))
		default:
			value = w.Add(ir.Element, a.value)
		}
		if i == star {
			target = target.Nth(0)
		}
		w.assign(target, assignment{value: value, statement: a.statement})
	}
}
