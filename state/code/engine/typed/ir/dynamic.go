package ir

import "github.com/roost/roost/state/code/engine/compact"

// Guess returns a value that is inferred and not proven, so that what follows from it is likely.
func (w *Writer) Guess(value ID) ID {
	if value == 0 {
		return 0
	}
	return w.Add(Guess, value)
}

// Variables are the locals of one function, in a language where they may change type.
type Variables map[string]ID

// Assign gives a variable a value. That is sure only if the variable gets no other, before
// or after: a branch or a loop may take either to any use.
func (w *Writer) Assign(variables Variables, name string, value ID) {
	earlier, again := variables[name]
	if earlier != 0 {
		w.Node(earlier).Op = Guess
	}
	switch {
	case again:
		variables[name] = w.Guess(value)
	case value != 0:
		variables[name] = w.Add(compact.Union, value)
	default:
		variables[name] = 0
	}
}

// BeginIn begins the namespace with a full name, wherever it is written. A qualifier
// is added to those of its definitions.
func (w *Writer) BeginIn(full, qualifier string) {
	f := w.push(w.Named(Namespace, full[:min(len(full), maxNamespace)], 0, 0, 0, w.top().scope))
	if f.scope = f.node; qualifier != "" {
		f.prefix += qualifier + "."
	}
}

// BeginReceiver begins code in which the members of a value need no qualifier.
func (w *Writer) BeginReceiver(receiver ID) {
	f := w.push(w.Named(Extension, "", 0, receiver, 0, w.top().scope))
	f.scope = f.node
}

// Given returns the type that the lambda around is given for a parameter, or for [GivenReceiver].
func (w *Writer) Given(index uint32) ID {
	return w.Numbered(Given, index, w.Node(w.innermost(Lambda).node).Kids[0])
}

// GivenReceiver is the number of a [Given] that stands for the implicit receiver.
const GivenReceiver = GivenResult - 1

// Requires records that the file loads those which the language locates by a text.
func (w *Writer) Requires(at uint32, text string) {
	w.Imports = append(w.Imports, compact.Site{At: at, Node: w.File(text)})
}
