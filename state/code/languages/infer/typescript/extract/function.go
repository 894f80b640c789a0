package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A receiver is what "this" is.
type receiver struct {
	value id
	// shape is set for an instance, to which "this.x = …" adds a field.
	shape *shape
	// super is what "super" is, and parent the class that "super()" calls.
	super, parent id
	parentName    string
}

// A frame is the function being walked.
type frame struct {
	this receiver
	// function is the Function, or else the Signature, of one that has a body.
	function id
	// expected is the type that it should return, and results are what it does.
	expected id
	results  []id
	// returnsData is as its destination has it.
	returnsData bool
	// overloaded is the function or method whose signatures have just been read here.
	overloaded overloaded
}

// overloaded is a definition that has had signatures, and so far no body.
type overloaded struct {
	qualified string
	def       int // its position among the definitions
	list      id  // an Overloads node
	end       uint32
}

// maxOverloadGap is how far apart two signatures of one function may be, with their comments.
const maxOverloadGap = compact.MaxComment

// callable defines a declared function or a method, and returns its declaration. A run
// of signatures and the body after them are one definition, so for each but the first
// it returns no node.
func (w *walker) callable(n node, own name, s span, kind lang.Kind, this receiver, p destination) id {
	p.this, p.doc, p.defined = this, w.docAt(s.start), true
	p.expected = cmp.Or(w.documented(p.doc, "@type"), p.expected)
	hasBody, accessor := n.Child(bodyField) != nil, n.Find(getToken) != nil || n.Find(setToken) != nil
	qualified := w.prefix + own.text
	if n.Find(staticToken) != nil {
		qualified += " static"
	}
	outer, run := w.frame, w.frame.overloaded
	continues := !accessor && run.qualified == qualified && s.start-run.end < maxOverloadGap
	var def uint32
	if continues {
		w.Facts.Defs[run.def].End = s.end
	} else {
		def = w.define(own, s, kind)
		run = overloaded{qualified: qualified, def: len(w.Facts.Defs) - 1}
	}
	p.function = w.Numbered(ir.Function, w.Facts.Defs[run.def].At, 0)
	restore := w.qualify(own)
	value := w.function(n, p)
	restore()

	switch outer.overloaded = (overloaded{}); {
	case n.Find(getToken) != nil:
		return w.Numbered(ir.Getter, def, w.Add(ir.Result, value))
	case accessor:
		return w.Numbered(ir.Setter, def, w.Numbered(ir.ParameterOf, 0, value))
	case !hasBody:
		if !continues {
			run.list = w.Add(ir.Overloads)
		}
		w.extend(run.list, value)
		value, run.end = run.list, s.end
		outer.overloaded = run
	}
	if continues {
		return 0
	}
	return w.Numbered(ir.Function, def, value)
}

// function walks anything that has parameters, and returns its Signature.
func (w *walker) function(n node, p destination) id {
	outer := w.frame
	w.frame = &frame{this: p.this, returnsData: p.returnsData}
	if n.Kind() == arrow || n.Kind() == functionType || n.Kind() == constructorType {
		w.frame.this = outer.this
	} else if p.this.value == 0 && p.expected != 0 {
		w.frame.this.value = w.Add(ir.ThisOf, p.expected)
	}
	w.enter(true)
	w.frame.this.value = cmp.Or(w.documented(p.doc, "@this"), w.frame.this.value)
	defer func() { w.leave(); w.frame = outer }()
	signature := w.Numbered(ir.Signature, 0)
	if n.Child(bodyField) != nil {
		w.frame.function = cmp.Or(p.function, signature)
	}
	if own := w.nameOf(n.Child(nameField)); n.Kind() == function && own.text != "" {
		w.declare(w.scope, own.text, valueMeaning, w.ownName(n, own, signature))
		w.enter(true)
		defer w.leave()
	}
	kids := make([]id, ir.SignatureParameters, ir.SignatureParameters+4)
	kids[ir.SignatureTypes] = cmp.Or(w.typeParameters(n.Child(typeParametersField)), w.templates(p.doc))
	kids, required := w.parameters(n.Child(parametersField), kids, p)
	kids[ir.SignatureResult] = w.body(n, p)
	d := w.Node(signature)
	d.Number, d.Kids = required, kids
	return signature
}

// ownName returns what a function expression's own name means within it: the
// definition that was just made for the function, if one was.
func (w *walker) ownName(n node, own name, signature id) id {
	if defs := w.Facts.Defs; len(defs) > 0 {
		if d := defs[len(defs)-1]; d.Kind.Callable() && d.End-n.End() <= 1 && d.Qualified+"." == w.prefix && d.Name == own.text {
			return w.Numbered(ir.Function, d.At, signature)
		}
	}
	return w.Add(ir.Local, signature)
}

// parameters declares a function's parameters, and appends their types to the kids
// of its signature. It also returns how many of them a call must give.
func (w *walker) parameters(list node, kids []id, p destination) (_ []id, required uint32) {
	ordered, named := w.documentedEntries(p.doc, "@param"), map[string]id{}
	for _, entry := range ordered {
		named[entry.name] = entry.typ
	}
	add := func(target node, declared id, fallback node) id {
		position := uint32(len(kids) - ir.SignatureParameters)
		if target.Kind() == identifier {
			declared = cmp.Or(declared, named[w.text(target)], w.docCast(target.Start()))
		} else if int(position) < len(ordered) {
			declared = cmp.Or(declared, ordered[position].typ)
		}
		value, given := declared, w.expression(fallback, destination{expected: declared})
		switch {
		case declared != 0:
		case p.expected != 0 && target.Kind() != rest:
			value = w.Numbered(ir.ParameterOf, position, p.expected)
		case given != 0 && w.untyped:
			value = w.Add(ir.Guess, given)
		default:
			value = given
		}
		if value = w.received(value, position, target.Kind() == rest); w.isName(fallback) {
			w.move(fallback, value, given)
		}
		w.pattern(target, value, declaring{scope: w.scope})
		if target.Kind() == rest {
			declared = w.Add(ir.Rest, declared)
		}
		kids = append(kids, declared)
		return value
	}
	if list.Kind() == identifier {
		add(list, 0, nil)
		return kids, 1
	}
	for item := range list.Children() {
		target, fallback := item.Child(nameField), item.Child(valueField)
		w.decorators(item)
		declared := w.namedType(item.Child(typeField), p.defined)
		if target.Kind() == this {
			kids[ir.SignatureThis], w.frame.this.value = declared, declared
			continue
		}
		value := add(target, declared, fallback)
		if item.Kind() == parameter && fallback == nil && target.Kind() != rest && !w.mayBeVoid(item.Child(typeField)) {
			required = uint32(len(kids) - ir.SignatureParameters)
		}
		if own, s := w.nameOf(target), p.this.shape; s != nil && item.Find(modifier) != nil && own.isWord() {
			def := w.Define(s.prefix, lang.Def{Name: own.text, Kind: lang.Field, At: own.at, Start: item.Start(), End: item.End()})
			s.members.add(own.text, w.Numbered(ir.Variable, def, value))
		}
	}
	return kids, required
}

// body walks a function's result type and its body, and returns its result.
func (w *walker) body(n node, p destination) id {
	annotation := n.Child(resultField)
	if annotation == nil {
		annotation = n.Child(typeField)
	}
	declared := cmp.Or(w.resultType(annotation, n.Child(parametersField), p.defined), w.documented(p.doc, "@return"))
	f, async := w.frame, n.Find(asyncToken) != nil
	if f.expected = declared; declared == 0 && p.expected != 0 {
		f.expected = w.Add(ir.Result, p.expected)
	}
	if async && f.expected != 0 {
		f.expected = w.Add(ir.Await, f.expected)
	}
	body := n.Child(bodyField)
	if body.Kind() == block {
		w.statements(body)
	} else {
		w.result(body)
	}
	for _, result := range f.results {
		if p.function != 0 && (declared == 0 || w.mayHold(declared)) {
			w.move(body, p.function, w.keyed(lang.ResultKey, result))
		}
	}
	if annotation != nil || declared != 0 || body == nil || n.Find(starToken) != nil {
		return declared
	}
	result := w.none
	if len(f.results) > 0 {
		result = w.Union(f.results...)
	}
	if async {
		return w.Named(ir.Builtin, "Promise", w.Add(ir.Await, result))
	}
	return result
}

// resultType is namedType for a result, which may be a predicate on one of the parameters.
func (w *walker) resultType(annotation, parameters node, defines bool) id {
	claim := annotation
	if claim.Kind() == wrappedType {
		claim = last(claim)
	}
	if claim.Kind() != predicate {
		return w.namedType(annotation, defines)
	}
	var position uint32
	for item := range parameters.Children() {
		if w.text(item.Child(nameField)) == w.text(claim.Child(nameField)) {
			break
		}
		position++
	}
	if claim.Child(nameField).Kind() == this {
		position = 0
	}
	return w.Numbered(ir.Predicate, position, w.typeOf(claim.Child(typeField)))
}

// result walks what the current function returns.
func (w *walker) result(n node) {
	if f := w.frame; n != nil {
		value := w.expression(n, destination{expected: f.expected, code: true, data: f.returnsData})
		f.results = append(f.results, value)
	}
}

func (w *walker) decorators(n node) {
	for child := range n.Children() {
		if child.Kind() == decorator {
			w.decorator(child)
		}
	}
}

func (w *walker) decorator(n node) { w.access(first(n), ir.Invoke) }
