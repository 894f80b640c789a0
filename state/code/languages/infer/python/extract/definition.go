package extract

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A decoration is what a definition's decorators make of it. They are told by their
// conventional names. Any other is taken to return what it was given.
type decoration struct {
	wrapper        ir.Op // Static, ClassMethod or Property, if any
	classLevel     bool  // whether its first parameter is the class
	overload       bool
	contextManager bool
	dataclass      bool
	pytest         pytestUse
	abstract       bool
	// opaque says that it may take other arguments, or have other members, than it declares.
	opaque bool
	// wrappers are the decorators that may call what they are given.
	wrappers []ir.ID

	// For "@x.setter": the property x, and which of its accessors this is.
	property ir.ID
	accessor ir.Access
}

// definition walks a def or class statement n, which with its decorators is whole.
func (w *walker) definition(n, whole node) {
	name := n.Child(fName)
	if name == nil {
		w.statements(n)
		return
	}
	d := w.decorators(whole)
	owner := w.scope
	w.typeParameters(n.Child(fTypeParameters))
	var id ir.ID
	if n.Kind() == kClass {
		id = w.class(n, whole, w.define(owner, name, whole, lang.Class), d)
	} else {
		kind := lang.Function
		if owner.kind == classScope {
			kind = lang.Method
		}
		id = w.decorate(w.function(n, w.define(owner, name, whole, kind), owner, d), d)
	}
	w.scope = owner

	if d.abstract {
		owner.abstract = append(owner.abstract, w.text(name))
	}
	v := owner.variable(w.text(name))
	if v.overloads != 0 {
		w.Node(v.overloads).Kids = append(w.Node(v.overloads).Kids, id)
		id = v.overloads
	} else if d.overload {
		id = w.Add(ir.Overloads, id)
	}
	v.code, v.overloads = id, 0
	if d.overload {
		v.overloads = id
	}
	w.bind(owner, w.text(name), id)
}

func (w *walker) decorators(whole node) decoration {
	var d decoration
	for decorator := range whole.Children() {
		if decorator.Kind() != kDecorator {
			continue
		}
		n := decorator.Nth(0)
		if w.accessor(n, &d) {
			continue
		}
		var arguments node
		var wrapper ir.ID
		if n.Kind() == kCall {
			wrapper = w.value(n)
			n, arguments = n.Nth(0), n.Nth(1)
		} else {
			wrapper = w.expression(n, ir.Invoke)
		}
		w.pytestDecorator(n, arguments, &d.pytest)
		name := strings.ToLower(w.text(lastName(n)))
		d.abstract, d.opaque = d.abstract || strings.HasPrefix(name, "abstract"), d.opaque || !compact.Listed(transparent, name)
		switch {
		case strings.HasSuffix(name, "property"):
			d.wrapper, d.classLevel = ir.Property, d.classLevel || strings.HasPrefix(name, "class")
		case name == "staticmethod", name == "abstractstaticmethod":
			d.wrapper = ir.Static
		case strings.HasPrefix(name, "class") && strings.HasSuffix(name, "method"), name == "abstractclassmethod":
			if d.classLevel = true; d.wrapper != ir.Property {
				d.wrapper = ir.ClassMethod
			}
		case name == "overload":
			d.overload = true
		case name == "contextmanager", name == "asynccontextmanager":
			d.contextManager = true
		case name == "dataclass":
			d.dataclass = true
		default:
			d.wrappers = append(d.wrappers, wrapper)
		}
	}
	return d
}

// accessor recognises the decorator x.getter, x.setter or x.deleter of a property x.
func (w *walker) accessor(n node, d *decoration) bool {
	if n.Kind() != kAttribute {
		return false
	}
	switch w.text(n.Nth(1)) {
	case "getter":
		d.accessor = ir.Load
	case "setter":
		d.accessor = ir.Store
	case "deleter":
		d.accessor = ir.Delete
	default:
		return false
	}
	d.wrapper, d.property = ir.Property, w.expression(n.Nth(0), ir.Name)
	return true
}

func (w *walker) decorate(function ir.ID, d decoration) ir.ID {
	switch d.wrapper {
	case ir.Unknown:
		return function
	case ir.Property:
		var accessors [3]ir.ID
		if earlier := w.Node(d.property); earlier.Op == ir.Property {
			copy(accessors[:], earlier.Kids)
		}
		accessors[d.accessor] = function
		return w.Add(ir.Property, accessors[:]...)
	}
	return w.Add(d.wrapper, function)
}

// typeParameters enters the scope of a list such as [T, U: Base], if there is one.
func (w *walker) typeParameters(list node) {
	if list == nil {
		return
	}
	s := w.enter(typeParameterScope, "")
	for parameter := range list.Children() {
		name := bare(parameter)
		var bound ir.ID
		switch name.Kind() {
		case kConstrainedType:
			name, bound = bare(name.Nth(0)), w.annotation(name.Nth(1))
		case kSplat:
			name = name.Nth(0)
		}
		if name.Kind() == kIdentifier {
			id := w.Named(ir.TypeVar, w.text(name), bound)
			s.typeVars = append(s.typeVars, id)
			w.bind(s, w.text(name), id)
		}
	}
}

func (w *walker) typeAlias(n node) {
	name, owner := bare(n.Child(fLeft)), w.scope
	if name.Kind() == kGenericType {
		w.typeParameters(name.Nth(1))
		name = name.Nth(0)
	}
	if name.Kind() != kIdentifier { // the grammar reads "type(x).y = z" as an alias
		w.assign(name, assignment{value: w.value(n.Child(fRight))})
		w.scope = owner
		return
	}
	value := w.annotation(n.Child(fRight))
	w.scope = owner
	w.bind(owner, w.text(name), w.Numbered(ir.Variable, w.define(owner, name, n, lang.Type), value))
}

func (w *walker) class(n, whole node, def uint32, d decoration) ir.ID {
	var bases []ir.ID
	var meta ir.ID
	for argument := range n.Child(fSuperclasses).Children() {
		if argument.Kind() != kKeyword {
			bases = append(bases, w.annotation(argument))
		} else if value := w.value(argument.Child(fValue)); w.text(argument.Child(fName)) == "metaclass" {
			meta = value
		}
	}
	id := w.Numbered(ir.Class, def, 0, w.Add(ir.Tuple, bases...), meta, w.Add(ir.Tuple, w.scope.typeVars...), 0, 0)

	s := w.enter(classScope, w.text(n.Child(fName)))
	s.class, s.self, s.selfClass = id, w.Add(ir.Self, id), w.Add(ir.SelfClass, id)
	w.classes = append(w.classes, s)
	wasDead := w.dead
	w.statements(n.Child(fBody))
	w.dead = wasDead
	if d.dataclass && s.variables["__init__"] == nil { // the generated one hides any that is inherited
		w.bind(s, "__init__", w.Add(ir.Local, 0, w.takesFields(n, whole)))
	}
	w.describeClass(s, d)
	return id
}

func (w *walker) function(n node, def uint32, owner *scope, d decoration) ir.ID {
	name := w.text(n.Child(fName))
	parameters := w.parameters(n.Child(fParameters))
	var result ir.ID
	annotation := n.Child(fReturnType)
	if annotation != nil {
		result = w.Add(ir.Instance, w.annotation(annotation))
	}

	s := w.enter(functionScope, name)
	if owner.kind == classScope && d.wrapper != ir.Static {
		s.receiver = owner.self
		if d.classLevel || name == "__new__" || name == "__init_subclass__" || name == "__class_getitem__" {
			s.receiver = owner.selfClass
		}
	}
	w.isolated(func() {
		w.bindParameters(parameters)
		w.statements(n.Child(fBody))
	})

	if annotation == nil {
		result = w.returned(s)
	}
	if d.contextManager {
		result = w.Named(ir.Builtin, "ContextManager", w.Add(ir.Element, result))
	} else if n.Find(kAsync) != nil && len(s.yields) == 0 {
		result = w.Named(ir.Builtin, "Awaitable", result)
	}
	kids := []ir.ID{result}
	for _, p := range parameters {
		kids = append(kids, p.node)
	}
	if !d.opaque {
		kids = append(kids, w.takes(n.Child(fParameters)))
	}
	id := w.Numbered(ir.Function, def, kids...)
	for _, p := range parameters {
		if p.node != 0 {
			w.Node(p.node).Kids = append(w.Node(p.node).Kids, id)
		} else if p.rest != 0 {
			w.Node(p.rest).Kids[0] = id
		}
	}
	if annotation != nil {
		w.move(annotation, id, w.keyed(ir.ResultKey, w.returned(s)))
	}
	for _, wrapper := range d.wrappers {
		w.Flows = append(w.Flows, ir.Site{At: def, Node: w.Add(ir.Call, wrapper, id)})
	}
	w.injectFixtures(n, id, owner, d.pytest, parameters)
	if d.pytest.fixture {
		w.provideFixture(n, id, owner, d.pytest)
	}
	return id
}

// returned returns what the body of a function gives.
func (w *walker) returned(function *scope) ir.ID {
	switch {
	case len(function.yields) > 0:
		return w.Named(ir.Builtin, "Iterator", w.Union(function.yields...))
	case len(function.returns) == 0:
		return w.none
	}
	return w.Union(function.returns...)
}

func (w *walker) lambda(n node) ir.ID {
	parameters := w.parameters(n.Child(fParameters))
	var result ir.ID
	w.enter(lambdaScope, "")
	w.isolated(func() {
		w.bindParameters(parameters)
		result = w.value(n.Child(fBody))
	})
	w.leave()
	return w.Named(ir.Builtin, "Callable", 0, result)
}

type parameter struct {
	name     string
	at       uint32
	optional bool
	node     ir.ID // its Parameter; zero for *, *args and **kwargs
	rest     ir.ID // the Rest of *args
	value    ir.ID
	declared ir.ID
}

// parameters walks a list's annotations and defaults, which belong to the scope
// around the function.
func (w *walker) parameters(list node) []parameter {
	var parameters []parameter
	for n := range list.Children() {
		var p parameter
		var fallback ir.ID
		if n.Kind() == kTypedParameter || n.Kind() == kDefaultParameter {
			if annotation := n.Child(fType); annotation != nil {
				p.declared = w.Add(ir.Instance, w.annotation(annotation))
			}
			fallback = w.value(n.Child(fValue))
			p.optional, n = n.Child(fValue) != nil, n.Nth(0)
		}
		switch {
		case n.Kind() == kIdentifier:
			p.name, p.at = w.text(n), n.Start()
			p.node = w.Named(ir.Parameter, p.name, p.declared, fallback)
			p.value = p.node
		case strings.HasPrefix(w.text(n), "**"):
			p = parameter{name: w.text(n.Nth(0)), value: w.Named(ir.Builtin, "dict", w.builtin("str"), p.declared)}
		case n.Kind() == kSplat:
			rest := w.Add(ir.Rest, 0)
			p = parameter{name: w.text(n.Nth(0)), rest: rest, value: w.holding(w.Named(ir.Builtin, "tuple", p.declared), rest)}
		}
		parameters = append(parameters, p)
	}
	return parameters
}

func (w *walker) bindParameters(parameters []parameter) {
	for i, p := range parameters {
		if i == 0 && p.node != 0 && w.scope.receiver != 0 {
			p.value = w.scope.receiver
		}
		if p.name != "" {
			w.bind(w.scope, p.name, p.value)
			w.scope.variable(p.name).declared = p.declared
		}
	}
}
