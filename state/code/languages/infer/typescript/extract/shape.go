package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A shape is anything that has members: a class, an interface or an object.
type shape struct {
	node               id
	prefix             string // of its members' definitions
	members, statics   members
	required           members
	parameters, parent id
	bases, contracts   []id
	// inHierarchy says that it has definitions which may implement or be overridden.
	inHierarchy bool
	// addedTo is set if it is only what assignments add to a variable, and constructs
	// if one of them gave it a prototype.
	addedTo    *variable
	constructs bool
}

func (w *walker) newShape(op compact.Op, def uint32) *shape {
	s := &shape{node: w.Numbered(op, def), prefix: w.prefix, members: members{}, statics: members{}, inHierarchy: op.Defines()}
	w.shapes = append(w.shapes, s)
	return s
}

func (w *walker) instanceOf(s *shape) receiver {
	return receiver{value: w.Add(ir.Self, s.node), shape: s}
}

func (w *walker) class(n node, own name, whole span) *shape {
	def := w.define(own, whole, lang.Class)
	defer w.qualify(own)()
	s := w.newShape(ir.Class, def)
	w.decorators(n)
	w.enter(false)
	defer w.leave()
	if n.Kind() == class {
		w.declare(w.scope, w.nameOf(n.Child(nameField)).text, anyMeaning, s.node)
	}
	comment := w.docAt(whole.start)
	s.parameters = cmp.Or(w.typeParameters(n.Child(typeParametersField)), w.templates(comment))
	instance := w.instanceOf(s)
	if clause := n.Find(heritage).Find(extends); clause != nil {
		parent := clause.Child(valueField)
		s.parent = w.access(parent, ir.Inspect)
		s.bases = []id{w.Add(ir.Instance, w.types(clause.Child(typeArgumentsField), s.parent)...)}
		instance.super, instance.parent, instance.parentName = s.bases[0], s.parent, w.lastName(parent)
	}
	s.contracts = w.types(n.Find(heritage).Find(implements))
	w.documentedHeritage(comment, s)
	w.checkClass(n, own, s)
	w.members(n.Child(bodyField), s, instance, true)
	return s
}

// interfaceType walks an interface, or an alias of an object type, which works as one.
func (w *walker) interfaceType(n, body node, own name, whole span, kind lang.Kind) id {
	def := w.define(own, whole, kind)
	defer w.qualify(own)()
	s := w.newShape(ir.Interface, def)
	w.enter(false)
	defer w.leave()
	s.parameters = w.typeParameters(n.Child(typeParametersField))
	s.bases = w.types(n.Find(extends))
	w.members(body, s, w.instanceOf(s), true)
	return s.node
}

// members walks the body of a class, an interface or an object type.
func (w *walker) members(body node, s *shape, instance receiver, defines bool) {
	defer func(outer *frame) { w.frame = outer }(w.frame)
	w.frame = &frame{}
	var decorated node
	for item := range body.Children() {
		if item.Kind() == decorator {
			if w.decorator(item); decorated == nil {
				decorated = item
			}
			continue
		}
		whole := spanOf(item)
		if decorated != nil {
			whole.start, decorated = decorated.Start(), nil
		}
		table := s.members
		if w.frame.this = instance; item.Find(staticToken) != nil {
			table, w.frame.this = s.statics, receiver{value: s.node, super: s.parent}
		}
		w.member(item, whole, table, defines)
		w.noteRequired(item, s)
	}
}

func (w *walker) member(n node, whole span, table members, defines bool) {
	p := destination{this: w.frame.this, code: defines, data: defines}
	switch n.Kind() {
	case method, methodSignature:
		w.method(n, whole, table, p)
	case property:
		w.decorators(n)
		own := w.memberName(n)
		restore := w.qualify(own)
		declared := cmp.Or(w.namedType(n.Child(typeField), defines), w.documented(w.docAt(whole.start), "@type"))
		restore()
		table.add(own.text, w.bind(binding{name: own, span: whole, value: n.Child(valueField), declared: declared, kind: lang.Field, destination: p}))
	case callSignature:
		w.overload(table, ir.CallMember, w.function(n, p))
	case constructSignature:
		w.overload(table, ir.ConstructMember, w.function(n, p))
	case indexSignature:
		table.add(ir.IndexMember, w.Add(ir.Local, w.typeOf(n.Child(typeField))))
	case staticBlock:
		w.statement(n.Child(bodyField))
	default:
		w.statement(n)
	}
}

// memberName returns a member's name, and walks it if it is computed.
func (w *walker) memberName(n node) name {
	key := n.Child(nameField)
	own := w.nameOf(key)
	if own.text == "" {
		w.statements(key)
		return w.computedName(first(key))
	}
	return own
}

// computedName returns a name for the member whose key is a variable, such as a symbol.
func (w *walker) computedName(key node) name {
	if own := w.nameOf(key); key.Kind() == identifier && own.text != "" {
		return name{"[" + own.text + "]", own.at}
	}
	return name{}
}

func (w *walker) method(n node, whole span, table members, p destination) {
	own := w.memberName(n)
	if !own.isWord() || !p.code {
		w.overload(table, own.text, w.function(n, p))
	} else if declaration := w.callable(n, own, whole, lang.Method, p.this, p); declaration != 0 {
		table.add(own.text, declaration)
	}
}

// overload adds a signature to a member that is no definition.
func (w *walker) overload(table members, text string, signature id) {
	if known := table[text]; len(known) > 0 && w.Node(known[0]).Op == ir.Overloads {
		w.extend(known[0], signature)
	} else {
		table.add(text, w.Add(ir.Overloads, signature))
	}
}

func (w *walker) object(n node, p destination) id {
	s := w.newShape(ir.Object, 0)
	if !p.keepsThis {
		p.this = receiver{value: s.node}
	}
	if p.expected != 0 {
		s.contracts = []id{p.expected}
	}
	w.objectMembers(n, s, p)
	w.checkFilled(n, "", p.expected)
	return s.node
}

// objectMembers gives s the members of an object literal.
func (w *walker) objectMembers(n node, s *shape, p destination) {
	for item := range n.Children() {
		w.objectMember(item, s, p, 0)
	}
}

// objectMember gives s one member, and returns its declaration. If it is a function, and the
// literal has no type, it is expected to have a signature.
func (w *walker) objectMember(item node, s *shape, p destination, signature id) id {
	own, value := w.nameOf(item), item
	switch item.Kind() {
	case spread:
		s.bases = append([]id{w.access(first(item), ir.Inspect)}, s.bases...) // the last wins
		return 0
	case pair, method:
		own, value = w.memberName(item), item.Child(valueField)
	}
	inner := p
	inner.doc, inner.expected = "", 0
	if p.expected != 0 && own.text != "" {
		inner.expected = w.share(ir.Attribute, own.text, p.expected)
		if item.Kind() != method && own.isWord() && !isFunction(value) {
			w.Use(own.text, own.at, inner.expected, ir.Key)
		}
	} else if item.Kind() == method || isFunction(value) {
		inner.expected = signature
	}
	b := binding{name: own, span: spanOf(item), value: value, kind: lang.Field, destination: inner}
	if item.Kind() == pair {
		b.declared = w.documented(w.docAt(item.Start()), "@type")
	}
	var declaration id
	switch {
	case item.Kind() == method && own.isWord():
		declaration = w.callable(item, own, b.span, lang.Method, p.this, inner)
	case item.Kind() == method:
		declaration = w.function(item, inner)
	case p.exports:
		b.kind = lang.Var
		declaration = w.bindExport(b)
	default:
		// A shorthand has no name of its own to define.
		b.data = b.data && item.Kind() == pair
		declaration = w.bind(b)
	}
	if w.Node(declaration).Op == ir.Function { // it goes where the object does
		w.Flows = append(w.Flows, compact.Site{At: own.at, Node: declaration})
	}
	s.members.add(own.text, declaration)
	s.inHierarchy = s.inHierarchy || p.expected != 0 && w.Node(declaration).Op.Defines()
	return declaration
}
