package extract

import (
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// typeOf walks a type. It returns no node for an absent one.
func (w *walker) typeOf(n node) id { return w.namedType(n, false) }

// namedType is typeOf for a type that may belong to a definition, which makes its members definitions.
func (w *walker) namedType(n node, defines bool) id {
	switch n.Kind() {
	case treesitter.Dropped:
		return 0
	case wrappedType:
		return w.namedType(last(n), defines)
	case predefined:
		return w.predefined(w.text(n))
	case this:
		return w.frame.this.value
	case typeName, nestedType, member:
		return w.Add(ir.Reference, w.typeName(n))
	case genericType:
		return w.Add(ir.Reference, w.definedTypes(n.Child(typeArgumentsField), defines, []id{w.typeName(n.Child(nameField))})...)
	case unionType:
		return w.Union(w.alternatives(n, defines, nil)...)
	case arrayType:
		return w.Named(ir.Builtin, "Array", w.namedType(first(n), defines))
	case tupleType:
		return w.Add(ir.Tuple, w.definedTypes(n, defines, nil)...)
	case parameter, optionalParameter: // a named item of a tuple
		return w.typeOf(n.Child(typeField))
	case rest:
		return w.Add(ir.Element, w.typeOf(first(n)))
	case objectType:
		return w.objectType(n, defines)
	case functionType:
		return w.function(n, destination{defined: defines})
	case constructorType:
		s := w.newShape(ir.Object, 0)
		w.overload(s.members, ir.ConstructMember, w.function(n, destination{}))
		return s.node
	case literalType:
		return w.key(first(n))
	case typeQuery:
		return w.access(first(n), ir.Name)
	case lookupType:
		owner, key := w.typeOf(first(n)), last(n)
		if own := w.nameOf(first(key)); key.Kind() == literalType && own.text != "" {
			w.attribute(owner, own, ir.Key)
		}
		return w.Add(ir.Index, owner, w.typeOf(key))
	case conditionalType:
		return w.conditionalType(n)
	case inferType:
		variable := w.Named(ir.TypeParameter, w.nameOf(first(n)).text)
		if c := &w.inferring; c.scope != nil {
			w.declare(c.scope, w.nameOf(first(n)).text, typeMeaning, variable)
			c.variables = append(c.variables, variable)
		}
		return variable
	case call: // import("./x")
		return w.require(first(n.Child(argumentsField)), "")
	case identifier:
		return w.anything()
	}
	w.types(n)
	return w.anything()
}

// anything returns a type that is written and says nothing, unlike one that is absent.
func (w *walker) anything() id { return w.share(ir.Builtin, "", 0) }

func (w *walker) predefined(text string) id {
	switch text {
	case "string":
		return w.builtin("String")
	case "number", "boolean", "bigint", "symbol":
		return w.builtin("Number")
	case "void", "never", "undefined", "null":
		return w.none
	}
	return w.anything()
}

// types walks the children of n as types, and appends them to list.
func (w *walker) types(n node, list ...id) []id { return w.definedTypes(n, false, list) }

// definedTypes is to types what namedType is to typeOf.
func (w *walker) definedTypes(n node, defines bool, list []id) []id {
	for child := range n.Children() {
		if !isToken(child) {
			list = append(list, w.namedType(child, defines))
		}
	}
	return list
}

// alternatives flattens a union. An intersection is one too: either way, a member is
// looked for in each part, and a part that lacks it adds nothing.
func (w *walker) alternatives(n node, defines bool, list []id) []id {
	for child := range n.Children() {
		if child.Kind() == unionType {
			list = w.alternatives(child, defines, list)
		} else {
			list = append(list, w.namedType(child, defines))
		}
	}
	return list
}

// typeName returns a Typed node for a name, which may be qualified.
func (w *walker) typeName(n node) id {
	if n.Kind() != nestedType && n.Kind() != member {
		return w.refer(w.nameOf(n), typeMeaning, ir.Name)
	}
	own := w.nameOf(last(n))
	if own.text == "" {
		return 0
	}
	typed := w.Add(ir.Typed, w.share(ir.Attribute, own.text, w.qualifier(first(n))))
	w.Use(own.text, own.at, typed, ir.Name)
	return typed
}

func (w *walker) qualifier(n node) id {
	switch n.Kind() {
	case member:
		return w.attribute(w.qualifier(first(n)), w.nameOf(last(n)), ir.Name)
	case call:
		return w.typeOf(n)
	}
	return w.refer(w.nameOf(n), anyMeaning, ir.Name)
}

// typeParameters declares them in the current scope, and returns their List.
func (w *walker) typeParameters(n node) id {
	var list []id
	for item := range n.Children() {
		own := w.nameOf(item.Child(nameField))
		variable := w.Named(ir.TypeParameter, own.text, w.typeOf(item.Child(constraintField)), w.typeOf(item.Child(valueField)))
		w.declare(w.scope, own.text, typeMeaning, variable)
		list = append(list, variable)
	}
	return w.list(list)
}

func (w *walker) typeAlias(n node, own name, s span) id {
	value := n.Child(valueField)
	if value.Kind() == objectType && first(value).Find(mappedType) == nil {
		return w.interfaceType(n, value, own, s, lang.Type)
	}
	def := w.define(own, s, lang.Type)
	defer w.qualify(own)()
	w.enter(false)
	defer w.leave()
	return w.Numbered(ir.TypeAlias, def, w.typeParameters(n.Child(typeParametersField)), w.namedType(value, true))
}

func (w *walker) objectType(n node, defines bool) id {
	s := w.newShape(ir.Object, 0)
	clause := first(n).Find(mappedType)
	if clause == nil {
		s.inHierarchy = defines
		w.members(n, s, receiver{value: w.frame.this.value}, defines)
		return s.node
	}
	w.enter(false)
	defer w.leave()
	key := w.nameOf(clause.Child(nameField)).text
	w.declare(w.scope, key, typeMeaning, w.Named(ir.TypeParameter, key))
	keys := clause.Child(typeField)
	w.typeOf(clause.Child(aliasField))
	value := w.typeOf(first(n).Child(typeField))
	if keys.Kind() == keyofType { // its members stand for those of the type that it maps
		return w.typeOf(first(keys))
	}
	w.typeOf(keys)
	s.members.add(ir.IndexMember, w.Add(ir.Local, value))
	return s.node
}

// inferring gathers the variables that a conditional type declares with "infer".
type inferring struct {
	scope     *scope
	variables []id
}

func (w *walker) conditionalType(n node) id {
	checked := w.typeOf(n.Child(leftField))
	outer := w.inferring
	w.inferring = inferring{scope: w.enter(false)}
	against := w.typeOf(n.Child(rightField))
	inferred := w.list(w.inferring.variables)
	w.inferring = outer
	then := w.typeOf(n.Child(thenField))
	w.leave()
	return w.Add(ir.Conditional, checked, against, inferred, then, w.typeOf(n.Child(elseField)))
}
