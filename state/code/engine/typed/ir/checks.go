package ir

import (
	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/compact"
)

// This file records what only the search for problems needs.

// The ops of the checks, numbered from the end of the range of those with a text.
const (
	Passes   = compact.Entry - 1 - iota // (callee, or the New of a type): a call, whose text is its arguments
	Concrete                            // (Type, Extension or New): one that must implement all that it inherits
)

// DeclTakes is the child, a Primitive, that [Writer.Takes] gives a function.
const DeclTakes = DeclPublished

// The names under which a type imports what it asks of its subtypes, and the bases that may bring it code.
const (
	Required  = "<required>"
	Inherited = "<inherited>"
)

// Takes gives the function that has begun its parameters, in a language that does not choose by them.
func (w *Writer) Takes(parameters arity.Parameters) {
	w.set(w.top().node, DeclTakes, w.Primitive(string(parameters)))
}

// Passes records the arguments of the Call or New whose name is at an offset, in a language
// where that node does not show them all.
func (w *Writer) Passes(at uint32, call ID, arguments arity.Arguments) {
	if d := w.Node(call); d.Op == Call || d.Op == New {
		w.Check(at, w.share(sharedKey{op: Passes, text: arguments.String(), children: [2]ID{call}}, 1))
	}
}

// Require says that whatever implements the type around must have a member of its own in place of one.
func (w *Writer) Require(member ID) { w.note(Required, member) }

// Inherit says that a base of the type around may implement its members, as an interface would not. It may be unknown.
func (w *Writer) Inherit(base ID) { w.note(Inherited, base) }

func (w *Writer) note(key string, node ID) {
	if f := w.innermost(Type); f != nil {
		if f.members == nil {
			f.members = table{}
		}
		f.members[key] = append(f.members[key], w.Add(Imported, node))
	}
}

// Concrete says that the type or extension that has begun, and is named at an offset, is not abstract.
func (w *Writer) Concrete(at uint32) { w.Check(at, w.Named(Concrete, "", w.top().node)) }

// Instantiates is [Writer.Concrete] for the type of a New, in a language where any type may be abstract until then.
func (w *Writer) Instantiates(at uint32, made ID) { w.Check(at, w.Named(Concrete, "", made)) }
