package ir

import (
	"cmp"
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// A Decl describes a declaration.
type Decl struct {
	// Name is that of its [lang.Def]. Without one it has no Def.
	Name Word
	// Key is the name by which its scope knows it, if that is not Name: [Constructor], say.
	Key string
	// Node is the source that it covers. The comment above is added.
	Node treesitter.Node
	// From, if set, is where it starts instead, as when attributes stand before Node.
	From  treesitter.Node
	Kind  lang.Kind
	Flags Flags
}

func (w *Writer) bits(flags Flags) ID {
	if flags == 0 {
		return 0
	}
	return w.share(sharedKey{op: Bits, number: uint32(flags)}, 0)
}

// declare adds a declaration to the current scope or block.
func (w *Writer) declare(op compact.Op, d Decl) ID {
	f, key := w.top(), cmp.Or(d.Key, d.Name.Text)
	if w.InGlue(d.Name.At) {
		d.Name = Word{}
	}
	text := key
	if owner := w.Node(f.scope); op == Type && key != "" && f.node == f.scope {
		text = Join(owner.Text, key)
	}
	node := w.Named(op, text, w.bits(d.Flags), 0, 0, f.scope)
	if d.Name.Text != "" {
		w.set(node, DeclDefinition, w.define(f, d))
	}
	if d.Name.Text != "" || op == Type || op == Extension {
		w.Sites = append(w.Sites, compact.Site{At: cmp.Or(d.Name.At, d.Node.Start()), Node: node, Access: Declares})
	}
	if d.Flags&Extending != 0 {
		w.publish(ExtendingKey+key, node)
	}
	if key != "" {
		w.enter(f, key, node, d.Flags&FileLocal == 0)
	}
	return node
}

func (w *Writer) define(f *frame, d Decl) ID {
	if len(w.Facts.Defs) == 0 && w.Node(f.scope).Op == Namespace {
		w.namespace = w.Node(f.scope).Text
	}
	start := d.Node.Start()
	if d.From != nil {
		start = d.From.Start()
	}
	return w.Numbered(Definition, w.Define(f.prefix, lang.Def{
		Name: d.Name.Text, Kind: d.Kind, At: d.Name.At,
		Start: compact.CommentStart(w.Source, min(start, d.Name.At)), End: max(d.Node.End(), d.Name.At+1),
	}))
}

// enter makes a declaration or an import known by a name.
func (w *Writer) enter(f *frame, name string, node ID, public bool) {
	op := w.Node(node).Op
	l := local{name, op == Type || op == Alias || op == Block}
	switch {
	case f.node != f.scope:
		w.bind(f, l, node)
	case public && w.Node(f.node).Op == Namespace:
		w.publish(DeclaresKey+name, node)
	default:
		if f.members == nil {
			f.members = table{}
		}
		f.members[name] = append(f.members[name], node)
		if _, ok := w.find(l); ok && op != Function {
			w.bind(f, l, hides)
		}
	}
}

func (w *Writer) begin(op compact.Op, d Decl) *frame {
	f := w.push(w.declare(op, d))
	if d.Name.Text != "" && !w.InGlue(d.Name.At) {
		f.prefix += d.Name.Text + "."
	}
	return f
}

// maxNamespace bounds the length of a namespace's full name.
const maxNamespace = 1 << 10

// BeginNamespace begins a namespace, whose dotted name goes on from that of the one
// around it. With "" it is that one again, or the global one. Those that the dots
// pass through are not in scope.
func (w *Writer) BeginNamespace(name string) {
	full := ""
	if around := w.innermost(Namespace); around != nil {
		full = w.Node(around.node).Text
	}
	if name != "" && len(full)+len(name) < maxNamespace {
		full = Join(full, name)
	}
	for outer := full; outer != ""; outer, _ = Split(outer) {
		w.Mention(NamespaceKey + outer)
		w.Mention(NamespaceKey + "." + Last(outer))
	}
	f := w.push(w.Named(Namespace, full, 0, 0, 0, w.top().scope))
	f.scope = f.node
}

// BeginScope begins a module, or with no name a block whose declarations and imports
// are known all through it.
func (w *Writer) BeginScope(d Decl) ID {
	f := w.begin(Block, d)
	f.scope = f.node
	return f.node
}

// BeginType begins a type. Its generics and bases follow, then [Writer.Body].
func (w *Writer) BeginType(d Decl) ID { return w.begin(Type, d).node }

// BeginExtension begins members and bases that n adds to a type. Its generics,
// [Writer.Extends] and its bases follow, then [Writer.Body].
func (w *Writer) BeginExtension(n treesitter.Node) ID { return w.begin(Extension, Decl{Node: n}).node }

// Extends says which type the extension is of, and what qualifies its definitions.
func (w *Writer) Extends(target ID, qualifier string) {
	f := w.top()
	w.set(f.node, DeclValue, target)
	w.publish(ExtendsKey+w.lastName(target), f.node)
	if original, ok := w.originals[w.lastName(target)]; ok {
		w.publish(ExtendsKey+original, f.node)
	}
	if qualifier != "" {
		f.prefix += qualifier + "."
	}
}

// Base adds a base to the type or extension. A superclass comes before interfaces.
func (w *Writer) Base(base ID) {
	w.Mention(DerivesKey + w.lastName(base))
	w.top().inputs = append(w.top().inputs, base)
}

// lastName returns the name that a type ends with, or "" for a type parameter.
func (w *Writer) lastName(t ID) string {
	d := w.Node(t)
	for d.Op == Apply {
		d = w.Node(d.Kids[0])
	}
	if d.Op == TypeParameter {
		return ""
	}
	return Last(d.Text)
}

// Body brings the members of the type or extension into scope.
func (w *Writer) Body() { w.top().scope = w.top().node }

// BeginFunction begins a function. Its generics, parameters, result and body follow.
func (w *Writer) BeginFunction(d Decl) ID { return w.begin(Function, d).node }

// BeginAlias begins another name for a type. Its generics and [Writer.Result] follow.
func (w *Writer) BeginAlias(d Decl) ID { return w.begin(Alias, d).node }

// BeginVariable begins a field, constant or global. Its [Writer.Result] follows, or the
// [Writer.Return] of its first value, or both.
func (w *Writer) BeginVariable(d Decl) ID { return w.begin(Variable, d).node }

// Variable declares a field, constant or global, of a type or with a value.
func (w *Writer) Variable(d Decl, value ID) ID {
	node := w.declare(Variable, d)
	w.set(node, DeclValue, value)
	return node
}

// Result gives the function, variable or alias its type.
func (w *Writer) Result(t ID) {
	f := w.top()
	w.set(f.node, DeclValue, t)
	if d := w.Node(f.node); d.Op == Alias && d.Text != "" && w.lastName(t) != "" {
		w.rename(d.Text, w.lastName(t))
	}
}

// rename records that a name may stand for something called original.
func (w *Writer) rename(name, original string) {
	if name != original {
		w.Alias(name, original)
		w.originals[name] = original
	}
}

// TypeParameter adds a type parameter to the declaration. Declare them all before
// their bounds, which may name each other.
func (w *Writer) TypeParameter(name string) ID {
	f, node := w.top(), w.Named(TypeParameter, name)
	f.generics = append(f.generics, node)
	w.bind(f, local{name, true}, node)
	return node
}

// InheritGenerics lets a call of the function also tell the type parameters of what it is a member of.
func (w *Writer) InheritGenerics() {
	if around := w.innermost(Type, Extension); around != nil {
		w.top().generics = append(w.top().generics, around.generics...)
	}
}

// Bound says that a type parameter in scope extends or implements a type.
func (w *Writer) Bound(name string, bound ID) {
	node, ok := w.find(local{name, true})
	if !ok || w.Node(node).Op != TypeParameter {
		return
	}
	if len(w.Node(node).Kids) <= DeclInputs || w.Node(node).Kids[DeclInputs] == 0 {
		w.set(node, DeclInputs, w.Add(List))
	}
	bounds := w.Node(w.Node(node).Kids[DeclInputs])
	bounds.Kids = append(bounds.Kids, bound)
}

// Default gives a type parameter the type that it has when no argument is given.
func (w *Writer) Default(parameter, t ID) { w.set(parameter, DeclValue, t) }

// Parameter adds a parameter to the function or lambda, and declares it as a local.
// A lambda's with no type takes it from the lambda's context. It returns the local's value.
func (w *Writer) Parameter(name string, t ID, flags Flags) ID {
	f := w.top()
	if d := w.Node(f.node); d.Op != Lambda {
		f.inputs = append(f.inputs, w.share(sharedKey{op: Parameter, text: name, children: [2]ID{w.bits(flags), t}}, 2))
	} else {
		if t == 0 {
			t = w.Numbered(Given, uint32(len(f.inputs)), d.Kids[0])
		}
		f.inputs = append(f.inputs, t)
	}
	w.Local(name, t)
	return t
}

// Import makes a name stand for target, which is written at a word.
func (w *Writer) Import(name string, target ID, at Word) {
	w.enter(w.top(), name, w.Add(Imported, target), false)
	if at.Text != "" && name != "" {
		w.rename(name, at.Text)
		w.Site(at, target, Names)
		w.Imports = append(w.Imports, compact.Site{At: at.At, Node: target})
	}
}

// ImportAll brings every member of target into the current scope. The import is
// written at an offset, or with 0 is implied.
func (w *Writer) ImportAll(at uint32, target ID) {
	for _, f := range slices.Backward(w.frames) {
		if f.node == f.scope {
			f.wildcards = append(f.wildcards, target)
			break
		}
	}
	if at != 0 {
		w.Imports = append(w.Imports, compact.Site{At: at, Node: target})
	}
}

// BeginGlobal begins imports that hold in every file.
func (w *Writer) BeginGlobal() { w.publish(GlobalKey, w.BeginScope(Decl{})) }
