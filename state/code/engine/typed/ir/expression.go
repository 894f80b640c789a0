package ir

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
)

// Select returns the value that a name has on a receiver, which may be [Bare]. It
// records no site.
func (w *Writer) Select(receiver ID, name string) ID {
	if value, ok := w.LocalNamed(name); ok && receiver == Bare {
		return value
	}
	if t, ok := w.find(local{name, true}); ok && receiver == Bare {
		return w.Static(t)
	}
	return w.named(Name, Member, receiver, name)
}

// SelectType is Select for a name that must be a type or a namespace.
func (w *Writer) SelectType(qualifier ID, name string) ID {
	if t, ok := w.find(local{name, true}); ok && qualifier == Bare {
		return t
	}
	return w.named(TypeName, TypeMember, qualifier, name)
}

func (w *Writer) named(bare, member compact.Op, receiver ID, name string) ID {
	if receiver == Bare || receiver == Outer {
		return w.share(sharedKey{op: bare, text: name, children: [2]ID{w.top().scope}}, 1)
	}
	return w.share(sharedKey{op: member, text: name, children: [2]ID{w.top().scope, receiver}}, 2)
}

// Site records that a word uses a node.
func (w *Writer) Site(word Word, node ID, access compact.Access) {
	if word.Text != "" && node != 0 {
		w.Use(word.Text, word.At, node, access)
	}
}

// isLocal reports whether a name on a receiver is a local that has no definition.
func (w *Writer) isLocal(receiver ID, word Word) bool {
	value, ok := w.LocalNamed(word.Text)
	if !ok || receiver != Bare {
		return false
	}
	d := w.Node(value)
	return d.Op != Imported && (d.Op != Function && d.Op != Variable || d.Text != word.Text)
}

// Load is Select with a site.
func (w *Writer) Load(receiver ID, word Word) ID {
	node := w.Select(receiver, word.Text)
	if !w.isLocal(receiver, word) {
		w.Site(word, node, Load)
	}
	return node
}

// Type is SelectType with a site, and with type arguments.
func (w *Writer) Type(qualifier ID, word Word, arguments ...ID) ID {
	name := w.SelectType(qualifier, word.Text)
	node := w.Apply(name, arguments...)
	if w.Node(name).Op != TypeParameter {
		w.Site(word, node, Names)
	}
	return node
}

// Invoke is the Call of a name on a receiver, with a site.
func (w *Writer) Invoke(receiver ID, word Word, generics, arguments []ID) ID {
	call := w.Call(w.Select(receiver, word.Text), generics, arguments)
	if !w.isLocal(receiver, word) {
		w.Site(word, call, Calls)
	}
	return call
}

// Through returns the result of calling each of some methods in turn, without
// arguments or sites: how a loop gets its elements, say.
func (w *Writer) Through(receiver ID, methods ...string) ID {
	for _, method := range methods {
		if receiver != 0 {
			receiver = w.Call(w.Select(receiver, method), nil, nil)
		}
	}
	return receiver
}

// Call returns the result of a call, with the type arguments that it spells out. It
// records no site.
func (w *Writer) Call(callee ID, generics, arguments []ID) ID {
	return w.call(Call, callee, w.list(generics), arguments)
}

// New returns an instance of a type, made by its [Constructor]. It records no site.
func (w *Writer) New(t ID, arguments []ID) ID { return w.call(New, t, 0, arguments) }

func (w *Writer) call(op compact.Op, callee, generics ID, arguments []ID) ID {
	call := w.Add(op, append([]ID{0, callee, generics}, arguments...)...)
	if slices.ContainsFunc(arguments, func(a ID) bool { return w.slot(a, 0) != 0 }) {
		w.set(call, 0, w.Inferred()) // what its own context expects may tell its lambdas' types
		for i, argument := range arguments {
			if w.slot(argument, 0) != 0 {
				w.Expect(argument, w.Numbered(Expected, uint32(i), call))
			}
		}
	}
	return call
}

// maxChoices bounds the search through conditionals for what takes an expected type.
const maxChoices = 3

// slot returns the Inferred node that waits to hear which type the context of a value expects.
func (w *Writer) slot(value ID, depth int) ID {
	switch d := w.Node(value); {
	case d.Op == Inferred && d.Kids[0] == 0:
		return value
	case depth > maxChoices:
	case d.Op == New && w.Node(d.Kids[1]).Op == Inferred:
		return w.slot(d.Kids[1], depth+1)
	case d.Op == Call, d.Op == New, d.Op == Lambda, d.Op == Reference, d.Op == Label, d.Op == Passed:
		return w.slot(d.Kids[0], depth+1)
	case d.Op == compact.Union:
		for _, child := range d.Kids {
			if slot := w.slot(child, depth+1); slot != 0 {
				return slot
			}
		}
	}
	return 0
}

// Expect says which type the context of a value expects, as an assignment or a cast does.
func (w *Writer) Expect(value, t ID) {
	for slot := w.slot(value, 0); slot != 0 && t != 0; slot = w.slot(value, 0) {
		w.set(slot, 0, t)
	}
}

// Inferred returns whichever type its context turns out to expect.
func (w *Writer) Inferred() ID { return w.Add(Inferred, 0) }

// Reference returns a function as a value, with a site. Of overloads it is the one
// that its context expects.
func (w *Writer) Reference(receiver ID, word Word, name string) ID {
	node := w.Add(Reference, w.Inferred(), w.Select(receiver, name))
	w.Site(word, node, Calls)
	return node
}

// BeginLambda begins a function without a name. Its parameters and body follow.
func (w *Writer) BeginLambda() { w.push(w.Add(Lambda, w.Inferred())) }

// Return records a value that the lambda, function or variable around gives.
func (w *Writer) Return(value ID) {
	f := w.innermost(Lambda, Function, Variable)
	if f == nil {
		return
	}
	if d := w.Node(f.node); d.Op != Lambda {
		w.Expect(value, d.Kids[DeclValue])
	} else if w.slot(value, 0) != 0 {
		w.Expect(value, w.Numbered(Given, GivenResult, d.Kids[0]))
	}
	f.returns = append(f.returns, value)
}

// GivenResult is the number of a [Given] that stands for the result.
const GivenResult = 1<<16 - 1

// maxAlternatives bounds the values that Either keeps.
const maxAlternatives = 4

// Either returns a value that is any one of some, such as a conditional's.
func (w *Writer) Either(values ...ID) ID {
	values = slices.Compact(slices.DeleteFunc(values, func(v ID) bool { return v == 0 }))
	switch len(values) {
	case 0:
		return 0
	case 1:
		return values[0]
	}
	return w.Add(compact.Union, values[:min(len(values), maxAlternatives)]...)
}

// Apply returns a generic type with its arguments.
func (w *Writer) Apply(t ID, arguments ...ID) ID {
	switch {
	case len(arguments) == 0 || t == 0:
		return t
	case len(arguments) == 1:
		return w.share(sharedKey{op: Apply, children: [2]ID{t, arguments[0]}}, 2)
	}
	return w.Add(Apply, append([]ID{t}, arguments...)...)
}

// Path returns what has a full dotted name.
func (w *Writer) Path(full string) ID { return w.share(sharedKey{op: Path, text: full}, 0) }

// Primitive returns a type that nothing declares.
func (w *Writer) Primitive(name string) ID { return w.share(sharedKey{op: Primitive, text: name}, 0) }

// File returns the top level of the files that the language locates by a text.
func (w *Writer) File(text string) ID { return w.share(sharedKey{op: File, text: text}, 0) }

// Null returns the value that fits any reference.
func (w *Writer) Null() ID { return w.share(sharedKey{op: Null}, 0) }

// Static returns a type as the qualifier of a member, where an instance is not meant.
func (w *Writer) Static(t ID) ID { return w.share(sharedKey{op: Static, children: [2]ID{t}}, 1) }

// Argument returns a type argument of a value's type.
func (w *Writer) Argument(value ID, index int) ID { return w.Numbered(Argument, uint32(index), value) }

// This returns an instance of the type or extension around.
func (w *Writer) This() ID {
	if f := w.innermost(Type, Extension); f != nil {
		return f.node
	}
	return 0
}

// Self is This, but as whichever type the member is used on.
func (w *Writer) Self() ID { return w.share(sharedKey{op: Self, children: [2]ID{w.This()}}, 1) }

// Super is This, but with only the members of its bases.
func (w *Writer) Super() ID { return w.share(sharedKey{op: Super, children: [2]ID{w.This()}}, 1) }
