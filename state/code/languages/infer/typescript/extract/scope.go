package extract

import (
	"maps"
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A meaning is what a name stands for. A type does not hide a value of its name.
type meaning uint8

const (
	valueMeaning meaning = 1 << iota
	typeMeaning
	anyMeaning = valueMeaning | typeMeaning
)

// A scope is a block, a function, a namespace or the file.
type scope struct {
	parent    *scope
	variables map[string]*variable
	// hoists says that a "var" in it goes no further out.
	hoists bool
	// exports is set for the file and for a namespace, whose variables are definitions.
	exports members
	// exportsAll says that a declaration needs no "export".
	exportsAll bool
}

// A variable is all the declarations of one name in one scope.
type variable struct {
	meaning meaning
	// node is the union of the declarations.
	node id
	// holder is the declaration to which later assignments add values, if they may.
	holder id
	// def is the number of the definition that is its function or class, if defined.
	def     uint32
	defined bool
	// open says that it holds an object of its own, to which assignments add members.
	open bool
	// added are those members.
	added *shape
	// isExports says that it is another name for the module's exports.
	isExports bool
	// items is the union of what is pushed onto it, if it starts as an empty array.
	items id
}

func (w *walker) enter(hoists bool) *scope {
	w.scope = &scope{parent: w.scope, hoists: hoists}
	return w.scope
}

func (w *walker) leave() {
	for name := range w.scope.variables {
		w.MentionLocal(name)
	}
	w.scope = w.scope.parent
}

func (s *scope) hoisted() *scope {
	for !s.hoists {
		s = s.parent
	}
	return s
}

func (s *scope) find(text string, m meaning) *variable {
	for ; s != nil; s = s.parent {
		if v := s.variables[text]; v != nil && v.meaning&m != 0 {
			return v
		}
	}
	return nil
}

// variable returns the variable of a name in s, which gains a meaning.
func (w *walker) variable(s *scope, text string, m meaning) *variable {
	v := s.variables[text]
	if v == nil {
		if s.variables == nil {
			s.variables = map[string]*variable{}
		}
		v = &variable{node: w.Add(compact.Union)}
		s.variables[text] = v
	}
	v.meaning |= m
	return v
}

// declare gives a name in s one more declaration.
func (w *walker) declare(s *scope, text string, m meaning, declaration id) *variable {
	v := w.variable(s, text, m)
	w.extend(v.node, declaration)
	return v
}

func (w *walker) extend(parent, kid id) {
	d := w.Node(parent)
	d.Kids = append(d.Kids, kid)
}

// lookup returns a node for what a name means here, once the walk has ended.
func (w *walker) lookup(text string, m meaning) id {
	// A scope without variables yet may still gain one, so it is part of the key.
	key := use{w.scope, text, m}
	n, ok := w.uses[key]
	if !ok {
		if w.uses == nil {
			w.uses = map[use]id{}
		}
		n = w.Named(ir.Global, text)
		w.uses[key] = n
	}
	return n
}

// refer records a use of a bare name.
func (w *walker) refer(n name, m meaning, access compact.Access) id {
	if n.text == "" {
		return 0
	}
	var named id
	if w.component != nil && m == valueMeaning {
		n, named = w.componentName(n)
	} else {
		named = w.lookup(n.text, m)
	}
	site := named
	if m == typeMeaning {
		site = w.Add(ir.Typed, named)
	}
	w.names = append(w.names, nameSite{n.text, named, compact.Site{At: n.at, Node: site, Access: access}})
	return site
}

// members are the declarations of the names in a table.
type members map[string][]id

func (m members) add(text string, declaration id) {
	if text != "" && !slices.Contains(m[text], declaration) {
		m[text] = append(m[text], declaration)
	}
}

func (w *walker) table(m members) id {
	if len(m) == 0 {
		return 0
	}
	return w.Table(slices.Sorted(maps.Keys(m)), func(text string) id { return w.Union(m[text]...) })
}

func (w *walker) list(items []id) id {
	if len(items) == 0 {
		return 0
	}
	return w.Add(ir.List, items...)
}
