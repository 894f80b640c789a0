package extract

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// pending is what the walk leaves until it has seen the whole file.
type pending struct {
	uses        map[use]id
	names       []nameSite
	assignments []reassignment
	fields      []fieldStore
	shapes      []*shape
	namespaces  map[id]members
}

// A use is a name as some scope sees it.
type use struct {
	scope   *scope
	text    string
	meaning meaning
}

// A nameSite is a use of a bare name, which may turn out to be a local variable.
type nameSite struct {
	text  string
	named id
	compact.Site
}

// A reassignment gives a variable another value.
type reassignment struct {
	use
	value id
}

// A fieldStore is "this.name = value" in JavaScript, which declares the name if nothing else does.
type fieldStore struct {
	shape *shape
	name  name
	span  span
	value id
	// declared says that value is the type in a comment, which overrules what is assigned.
	declared bool
}

// finish completes the IR and returns its root.
func (w *walker) finish() id {
	for _, a := range w.assignments {
		if v := a.scope.find(a.text, valueMeaning); v != nil && v.holder != 0 {
			w.reassign(v.holder, a.value)
		}
	}
	for u, n := range w.uses {
		if v := u.scope.find(u.text, u.meaning); v != nil {
			*w.Node(n) = compact.Draft{Op: compact.Union, Kids: []id{v.node}}
		}
	}
	for _, n := range w.names {
		// A capital suggests that a local variable holds a class.
		if !w.isLocal(n.named) || n.Access == ir.Invoke && isCapitalised(n.text) {
			w.Use(n.text, n.At, n.Node, n.Access)
		} else if n.Access == ir.Invoke || n.Access == ir.Indirect {
			w.Flows = append(w.Flows, n.Site)
		}
	}
	w.finishFields()
	for n, exported := range w.namespaces {
		table := w.table(exported)
		w.Node(n).Kids[0] = table
	}
	var listed []id
	for _, s := range w.shapes {
		if w.finishShape(s); s.inHierarchy {
			listed = append(listed, s.node)
		}
	}
	return w.finishModule(w.list(listed))
}

// reassign adds a value to those that a declaration holds.
func (w *walker) reassign(holder, value id) {
	values := w.Node(holder).Kids[0]
	if d := w.Node(values); d.Op != compact.Union || d.Number != uint32(holder) {
		// The number marks a union as this holder's own, and so free to grow.
		values = w.Numbered(compact.Union, uint32(holder), values)
	}
	w.extend(values, value)
	d := w.Node(holder)
	switch d.Kids[0] = values; d.Op {
	case ir.Copy:
		d.Op = ir.Local
	case ir.Alias:
		d.Op = ir.Variable
	}
}

// isLocal reports whether a resolved name certainly means no definition.
func (w *walker) isLocal(named id) bool {
	d := w.Node(named)
	if d.Op != compact.Union {
		return false
	}
	for _, declaration := range w.Node(d.Kids[0]).Kids {
		if op := w.Node(declaration).Op; op != ir.Local && op != ir.TypeParameter && op != ir.Object {
			return false
		}
	}
	return true
}

func (w *walker) finishFields() {
	type field struct {
		*shape
		text string
	}
	holders, declared := map[field]id{}, map[field]bool{}
	for _, f := range w.fields {
		key := field{f.shape, f.name.text}
		// A class may list a field with no value, and leave that to its methods.
		if listed := f.shape.members[key.text]; holders[key] == 0 && len(listed) == 1 {
			if d := w.Node(listed[0]); d.Op == ir.Variable && d.Kids[0] == 0 {
				holders[key], d.Kids[0] = listed[0], w.none
			}
		}
		switch holder, ok := holders[key]; {
		case declared[key]:
		case ok && f.declared:
			w.Node(holder).Kids[0] = f.value
		case ok:
			w.reassign(holder, f.value)
		case f.shape.members[key.text] == nil:
			w.prefix = f.shape.prefix
			holders[key] = w.Numbered(ir.Variable, w.define(f.name, f.span, lang.Field), f.value)
			f.shape.members.add(key.text, holders[key])
		}
		declared[key] = declared[key] || f.declared
	}
}

func (w *walker) finishShape(s *shape) {
	if v := s.addedTo; v != nil && v.defined && (s.constructs || len(s.members) > 0) {
		d := w.Node(s.node)
		d.Op, d.Number, s.inHierarchy = ir.Class, v.def, true
	} else if v != nil { // a plain object has one kind of member
		for text, declarations := range s.statics {
			s.members[text] = append(s.members[text], declarations...)
		}
		s.statics = nil
	}
	kids := []id{w.table(s.members), w.table(s.statics), s.parameters, w.list(s.bases), w.list(s.contracts), s.parent, w.table(s.required)}
	w.Node(s.node).Kids = kids
}
