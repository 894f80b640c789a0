package extract

import (
	"strings"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	lambdaScope
	comprehensionScope
	typeParameterScope
)

// A scope is one of Python's namespaces.
type scope struct {
	kind      scopeKind
	parent    *scope
	prefix    string // of the qualified names of its definitions
	variables map[string]*variable

	// frame is the nearest function or module. The scopes within a frame run when
	// they are met, so they see its variables as they are at that point.
	frame *scope
	// free holds a frame's placeholders for names that had no value where they were read.
	free map[string]ir.ID
	// refined holds what a frame has learned about a placeholder or an attribute.
	refined map[ir.ID]*variable

	class, self, selfClass ir.ID    // of a class
	abstract               []string // of a class: its abstract methods
	receiver               ir.ID    // of a method: its class's self or selfClass
	returns, yields        []ir.ID  // of a function
	typeVars               []ir.ID  // of a list of type parameters
}

// A variable is a name in a scope, or an expression that flow has refined.
type variable struct {
	current  ir.ID   // at this point of the walk; zero while unbound
	values   []ir.ID // all that it is ever bound to
	remote   []ir.ID // those that other scopes assign
	final    ir.ID   // what other code sees, once the walk has ended
	declared ir.ID   // an Instance of its annotation
	storage  storage

	defined   bool
	def       uint32 // the offset of its definition's name
	code      ir.ID  // the latest def or class statement that binds it
	overloads ir.ID  // the Overloads node that the next def joins

	// Scratch space for merging branches.
	stamp int
	other ir.ID
}

// A storage says which scope an assignment binds in, as "global" and "nonlocal" choose.
type storage uint8

const (
	here storage = iota
	global
	nonlocal
)

func (w *walker) enter(kind scopeKind, name string) *scope {
	s := &scope{kind: kind, parent: w.scope}
	if s.parent != nil {
		s.prefix, s.frame = s.parent.prefix, s.parent.frame
	}
	if name != "" {
		s.prefix += name + "."
	}
	if kind == moduleScope || kind == functionScope {
		s.frame = s
	}
	w.scope = s
	return s
}

func (w *walker) leave() { w.scope = w.scope.parent }

func (s *scope) variable(name string) *variable {
	v := s.variables[name]
	if v == nil {
		if s.variables == nil {
			s.variables = map[string]*variable{}
		}
		v = &variable{}
		s.variables[name] = v
	}
	return v
}

// defines reports whether the scope's variables are definitions.
func (s *scope) defines() bool { return s.kind == moduleScope || s.kind == classScope }

// enclosingClass returns the nearest class scope around s, or nil.
func (s *scope) enclosingClass() *scope {
	for s != nil && s.kind != classScope {
		s = s.parent
	}
	return s
}

// bound returns the variable that name means here, if it has a value in this frame.
func (w *walker) bound(name string) *variable {
	seesClass := true
	for s := w.scope; ; s = s.parent {
		if v := s.variables[name]; v != nil && v.current != 0 && (seesClass || s.kind != classScope) {
			return v
		}
		if s == s.frame {
			return nil
		}
		seesClass = seesClass && s.kind == typeParameterScope
	}
}

// placeholder returns the node that will stand for name once all scopes are known.
func (w *walker) placeholder(frame *scope, name string) ir.ID {
	id, ok := frame.free[name]
	if !ok {
		if frame.free == nil {
			frame.free = map[string]ir.ID{}
		}
		id = w.Named(ir.Global, name)
		frame.free[name] = id
		w.placeholders = append(w.placeholders, placeholder{frame, id})
	}
	return id
}

// use records a use of a bare name and returns its value.
func (w *walker) use(name string, at uint32, access ir.Access) ir.ID {
	var id, value ir.ID
	if v := w.bound(name); v != nil {
		id, value = v.current, v.current
	} else {
		id = w.placeholder(w.scope.frame, name)
		value = w.refinement(id)
	}
	w.names = append(w.names, nameSite{name, ir.Site{At: at, Node: id, Access: access}})
	return value
}

// refinement returns what flow knows here about a placeholder or an attribute.
func (w *walker) refinement(id ir.ID) ir.ID {
	if v := w.scope.frame.refined[id]; v != nil {
		return v.current
	}
	return id
}

// refinable returns the variable that tracks a placeholder or an attribute.
func (w *walker) refinable(id ir.ID) *variable {
	frame := w.scope.frame
	v := frame.refined[id]
	if v == nil {
		if frame.refined == nil {
			frame.refined = map[ir.ID]*variable{}
		}
		v = &variable{current: id}
		frame.refined[id] = v
	}
	return v
}

// bind makes name mean binding, which is a definition, an import or a Local.
func (w *walker) bind(s *scope, name string, binding ir.ID) {
	w.MentionLocal(name)
	v := s.variable(name)
	if v.storage != here {
		w.remotes = append(w.remotes, remoteAssignment{from: s, name: name, value: binding})
		return
	}
	v.values = append(v.values, binding)
	w.update(v, binding)
}

// An assignment is a value on its way to a target.
type assignment struct {
	value    ir.ID
	declared ir.ID
	// statement is the span of a variable that this defines. Without it, the name is.
	statement node
	// alias is the last name of the value, when that is a dotted name.
	alias string
}

// assignName assigns to a bare name in scope s.
func (w *walker) assignName(s *scope, name node, a assignment) {
	text := w.text(name)
	w.MentionLocal(text)
	v := s.variable(text)
	if a.declared != 0 {
		v.declared = a.declared
	}
	switch {
	case v.storage != here:
		w.use(text, name.Start(), ir.Store)
		w.update(w.refinable(w.placeholder(s.frame, text)), w.Add(ir.Local, a.value))
		w.remotes = append(w.remotes, remoteAssignment{from: s, name: text, target: name, value: a.value})
	case !s.defines():
		w.bind(s, text, w.Add(ir.Local, w.asDeclared(v, a.value)))
	case v.code != 0: // f = wrap(f) decorates f, and defines nothing new
		w.Use(text, name.Start(), v.code, ir.Store)
		w.obscure(v.code)
		w.bind(s, text, v.code)
	default:
		w.bind(s, text, w.definedVariable(s, v, name, a))
	}
}

func (w *walker) asDeclared(v *variable, value ir.ID) ir.ID {
	if v.declared == 0 {
		return value
	}
	return w.Add(ir.Assigned, v.declared, value)
}

// definedVariable returns the binding that an assignment gives a variable of a
// module or a class. The first one defines it.
func (w *walker) definedVariable(s *scope, v *variable, name node, a assignment) ir.ID {
	text, first := w.text(name), !v.defined
	if first {
		if a.statement == nil {
			a.statement = name
		}
		v.defined, v.def = true, w.define(s, name, a.statement, variableKind(s, text))
	}
	var id ir.ID
	switch {
	case v.declared != 0 && s.kind == classScope: // instances and subclasses may hold anything declared
		id = w.Numbered(ir.Variable, v.def, v.declared)
		w.move(name, id, a.value)
	case v.declared == 0 && a.alias != "":
		w.Alias(text, a.alias)
		id = w.Numbered(ir.Alias, v.def, a.value)
	default:
		id = w.Numbered(ir.Variable, v.def, w.asDeclared(v, a.value))
	}
	if !first {
		w.Use(text, name.Start(), id, ir.Store)
	}
	return id
}

func variableKind(s *scope, name string) lang.Kind {
	switch {
	case s.kind == classScope:
		return lang.Field
	case name == strings.ToUpper(name) && name != strings.ToLower(name):
		return lang.Const
	}
	return lang.Var
}
