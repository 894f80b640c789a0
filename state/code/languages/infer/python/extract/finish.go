package extract

import (
	"maps"
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// pending is what the walk leaves until it has seen the whole file.
type pending struct {
	remotes      []remoteAssignment
	placeholders []placeholder
	stores       []attributeStore
	names        []nameSite
	classes      []*scope
	stars        []ir.ID
	exports      exports
	fixtures     map[string][]ir.ID
	plugins      []ir.ID
}

// A remoteAssignment binds a name that is declared global or nonlocal.
type remoteAssignment struct {
	from   *scope
	name   string
	target node // nil when value is a binding already, such as an import
	value  ir.ID
}

// A placeholder is a Global node for a name that frame read before binding it.
type placeholder struct {
	frame *scope
	node  ir.ID
}

// An attributeStore is "object.name: declared = value".
type attributeStore struct {
	object          ir.ID
	name            node
	value, declared ir.ID
}

// A nameSite is a use of a bare name, which may turn out to be a local variable.
type nameSite struct {
	name string
	ir.Site
}

// finish completes the IR and returns its root.
func (w *walker) finish() ir.ID {
	for _, r := range w.remotes {
		w.finishRemote(r)
	}
	for _, p := range w.placeholders {
		if s, v := w.owner(p.frame, w.Node(p.node).Text); v != nil {
			binding := w.final(s, v)
			*w.Node(p.node) = compact.Draft{Op: ir.Union, Kids: []ir.ID{binding}}
		}
	}
	classes := w.finishClasses()
	for _, n := range w.names {
		w.finishName(n)
	}

	var all ir.ID
	if w.exports.listed && !w.exports.computed {
		slices.Sort(w.exports.names)
		all = w.Table(slices.Compact(w.exports.names), func(string) ir.ID { return 0 })
	}
	return w.Add(ir.File, w.scopeTable(w.module), w.Add(ir.Tuple, w.stars...), all, classes, w.fixtureTable(), w.Add(ir.Tuple, w.plugins...), w.openness())
}

// owner finds the variable that name means in code that runs in scope s.
func (w *walker) owner(s *scope, name string) (*scope, *variable) {
	for ; s != nil; s = s.parent {
		switch v := s.variables[name]; {
		case v == nil, s.kind == classScope, v.storage == nonlocal:
		case v.storage == global:
			return w.module, w.module.variables[name]
		default:
			return s, v
		}
	}
	return nil, nil
}

func (w *walker) finishRemote(r remoteAssignment) {
	s, v := w.owner(r.from, r.name)
	if r.from.variables[r.name].storage == global {
		s, v = w.module, w.module.variable(r.name)
	}
	switch {
	case v == nil:
		return
	case r.target == nil:
	case s != w.module || v.code != 0:
		r.value = w.Add(ir.Local, w.asDeclared(v, r.value))
	default:
		if !v.defined {
			v.defined, v.def = true, w.define(s, r.target, r.target, variableKind(s, r.name))
		}
		r.value = w.Numbered(ir.Variable, v.def, w.asDeclared(v, r.value))
	}
	v.remote = append(v.remote, r.value)
}

// final returns what a variable may hold when other code reads it: a module or a
// class has run to its end by then, but a function may be anywhere.
func (w *walker) final(s *scope, v *variable) ir.ID {
	if v.final == 0 {
		values := v.values
		if s.defines() && v.current != 0 {
			values = []ir.ID{v.current}
		}
		v.final = w.Union(slices.Concat(values, v.remote)...)
	}
	return v.final
}

// finishClasses turns assignments through self into fields, gives each class its
// table, and returns the list of classes.
func (w *walker) finishClasses() ir.ID {
	byReceiver := map[ir.ID]*scope{}
	for _, s := range w.classes {
		byReceiver[s.self], byReceiver[s.selfClass] = s, s
	}
	for _, store := range w.stores {
		if s := byReceiver[w.origin(store.object)]; s != nil {
			w.finishField(s, store)
		}
	}
	var classes []ir.ID
	for _, s := range w.classes {
		table := w.scopeTable(s)
		w.Node(s.class).Kids[ir.ClassTable] = table
		classes = append(classes, s.class)
	}
	return w.Add(ir.Tuple, classes...)
}

// origin looks through placeholders and type tests.
func (w *walker) origin(id ir.ID) ir.ID {
	for range 8 {
		d := w.Node(id)
		if d.Op == ir.Narrow || d.Op == ir.Exclude || d.Op == ir.Union && len(d.Kids) == 1 {
			id = d.Kids[0]
		}
	}
	return id
}

func (w *walker) finishField(class *scope, store attributeStore) {
	v := class.variable(w.text(store.name))
	if v.code != 0 || v.declared != 0 {
		return
	}
	if !v.defined {
		v.defined, v.def = true, w.define(class, store.name, store.name, lang.Field)
	}
	if store.declared != 0 {
		v.declared, v.remote, store.value = store.declared, nil, store.declared
	}
	v.remote = append(v.remote, w.Numbered(ir.Field, v.def, store.value))
}

// finishName keeps a use of a bare name if it can have a link. A local variable has
// none, unless it is called and holds a class.
func (w *walker) finishName(n nameSite) {
	switch d := w.Node(w.origin(n.Node)); {
	case d.Op == ir.Global && len(w.stars) == 0 && ir.IsBuiltin(d.Text), d.Op == ir.Module:
	case !w.isLocal(n.Node, 0):
		w.Use(n.name, n.At, n.Node, n.Access)
	case n.Access == ir.Invoke, n.Access == ir.Raise:
		w.Sites = append(w.Sites, n.Site)
	}
}

// isLocal reports whether id certainly names no definition.
func (w *walker) isLocal(id ir.ID, depth int) bool {
	switch d := w.Node(w.origin(id)); d.Op {
	case ir.Local, ir.Parameter, ir.Self, ir.SelfClass, ir.Builtin, ir.Holding, ir.TypeVar:
		return true
	case ir.Union:
		return depth < 3 && len(d.Kids) < 8 &&
			!slices.ContainsFunc(d.Kids, func(kid ir.ID) bool { return !w.isLocal(kid, depth+1) })
	}
	return false
}

func (w *walker) scopeTable(s *scope) ir.ID {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.variables)), func(name string) bool {
		return s.variables[name].storage != here || nameLength(name) == 0
	})
	return w.Table(names, func(name string) ir.ID { return w.final(s, s.variables[name]) })
}
