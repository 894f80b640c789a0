package ir

import "github.com/roost/roost/state/code/engine/compact"

// The flags of languages with headers. They share bits with flags that mean nothing on
// the same declarations, since one high bit would double the size of an IR.
const (
	Unchecked = Variadic // a function that is not chosen by its arguments
	Internal  = Partial  // a function that no other file defines
	Tagged    = Abstract // a type that is found only where a type is wanted
)

// DeclSignature is the child, a Primitive, that [Writer.Sign] gives a function or a variable.
const DeclSignature = DeclWildcards

// DeclCondition is the child, a Primitive, that [Writer.OnlyIf] gives a function.
const DeclCondition = DeclMembers

// Pointer is the Primitive whose one argument is what it points at.
const Pointer = "*"

// Everything is the name that [Writer.Forward] takes for all the members of a namespace.
const Everything = "*"

// Nameless is the Key of a definition that no name finds.
const Nameless = "$"

// OnConstant ends the signature of a method that a constant may be the receiver of.
const OnConstant = ")const"

// The ways to reach a [Pointee]. The first three name the methods that stand in for them.
const (
	Followed     = "operator->"
	Dereferenced = "operator*"
	Indexed      = "operator[]"
	Ranged       = "begin" // by a loop
	Listed       = "{}"    // by the list that fills an array
)

// Include records that the file includes the one that the language locates by a text.
func (w *Writer) Include(at uint32, text string) {
	w.Imports = append(w.Imports, compact.Site{At: at, Node: w.File(text)})
}

// Namespace returns the full name of the namespace around.
func (w *Writer) Namespace() string { return w.Node(w.innermost(Namespace).node).Text }

// Forward makes target a member of the current namespace, for every file that includes this one.
func (w *Writer) Forward(name string, target ID) {
	w.set(w.declare(Alias, Decl{Key: name, Flags: Hidden}), DeclValue, target)
}

// BeginWithin begins code that sees the members of a type or a namespace, and adds none
// to it. Its definitions get a qualifier, if there is one.
func (w *Writer) BeginWithin(target ID, qualifier string) {
	f := w.push(w.Named(Extension, "", 0, target, 0, w.top().scope))
	if f.scope = f.node; qualifier != "" {
		f.prefix += qualifier + "."
	}
}

// Sign gives a declaration the text, starting with "(", that its definition will have too.
func (w *Writer) Sign(decl ID, signature string) {
	if signature != "" {
		w.set(decl, DeclSignature, w.Primitive(signature))
	}
}

// Link signs a definition, and lets the declarations of its name in any file find it. Owner
// is the dotted qualifier that it is written with.
func (w *Writer) Link(definition ID, name, owner, signature string) {
	w.Sign(definition, owner+signature)
	w.publish(DefinesKey+name, definition)
}

// OnlyIf makes a function exist only if some file declares a name.
func (w *Writer) OnlyIf(function ID, name string) { w.set(function, DeclCondition, w.Primitive(name)) }

// Pointee returns what a pointer, an array or an object that acts as one leads to.
func (w *Writer) Pointee(value ID, way string) ID {
	if value == 0 {
		return 0
	}
	if d := w.Node(value); d.Op == Apply && w.Node(d.Kids[0]).Op == Primitive && w.Node(d.Kids[0]).Text == Pointer {
		return d.Kids[1]
	}
	return w.share(sharedKey{op: Pointee, text: way, children: [2]ID{value}}, 1)
}

// Constant returns a type whose values may not be changed.
func (w *Writer) Constant(t ID) ID { return w.share(sharedKey{op: Constant, children: [2]ID{t}}, 1) }

// TemplateBase is [Writer.Base] in a language where a base may in turn extend its own type arguments.
func (w *Writer) TemplateBase(base ID) {
	w.Base(base)
	w.mayExtendArguments(base, 0)
}

func (w *Writer) mayExtendArguments(t ID, depth int) {
	const maxDepth = 4
	if d := w.Node(t); d.Op == Apply && depth < maxDepth {
		for _, argument := range d.Kids[1:] {
			w.Mention(DerivesKey + w.lastName(argument))
			w.mayExtendArguments(argument, depth+1)
		}
	}
}
