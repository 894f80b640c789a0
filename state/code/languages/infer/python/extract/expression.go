package extract

import (
	"strconv"
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// maxItems bounds how many distinct items of a literal are kept.
const maxItems = 12

func (w *walker) value(n node) ir.ID { return w.expression(n, ir.Load) }

func (w *walker) operands(parent node, access ir.Access) {
	for n := range parent.Children() {
		w.expression(n, access)
	}
}

// expression walks n and returns its value. If n is a name, access is what is done
// with it.
func (w *walker) expression(n node, access ir.Access) ir.ID {
	if w.inAnnotation && access != ir.Invoke {
		access = ir.Name
	}
	switch n.Kind() {
	case treesitter.Dropped, kAsync, kFrom:
		return 0
	case kIdentifier:
		return w.identifier(w.text(n), n.Start(), access)
	case kAttribute, kMemberType:
		return w.attribute(w.expression(n.Nth(0), ir.Inspect), n.Nth(1), access)
	case kCall:
		return w.call(n)
	case kSubscript, kGenericType:
		return w.refinement(w.subscript(n))
	case kParentheses, kWrapper, kSplat:
		return w.expression(n.Nth(0), access)
	case kString, kStrings:
		if w.inAnnotation {
			return w.forwardReference(n)
		}
		w.operands(n, ir.Load)
		return w.builtin("str")
	case kNumber, kScalar:
		return w.builtin("int")
	case kNone:
		return w.none
	case kTuple:
		return w.tuple(n)
	case kList:
		return w.sequence("list", w.items(n), n.Find(kSplat) == nil)
	case kSet:
		return w.sequence("set", w.items(n), false)
	case kDict:
		return w.dict(n)
	case kComprehension:
		return w.comprehension(n)
	case kLambda:
		return w.lambda(n)
	case kAwait:
		return w.Add(ir.Await, w.value(n.Nth(0)))
	case kYield:
		w.yield(n)
		return 0
	case kWalrus:
		return w.walrus(n)
	case kConditional:
		var then, otherwise ir.ID
		w.expression(n.Nth(1), ir.Inspect)
		w.either(n.Nth(1), func() { then = w.value(n.Nth(0)) }, func() { otherwise = w.value(n.Nth(2)) })
		return w.Union(then, otherwise)
	case kBoolean:
		return w.boolean(n, access)
	case kBinary, kUnionType:
		return w.binary(n)
	case kNot:
		w.operands(n, ir.Inspect)
		return w.builtin("int")
	case kAs:
		value := w.value(n.Nth(0))
		w.assign(n.Child(fAlias), assignment{})
		return value
	case kKeyword:
		return w.value(n.Child(fValue))
	case kComparison:
		w.operands(n, ir.Inspect)
		return w.builtin("int")
	case kBlock, treesitter.Error:
		w.statements(n)
		return 0
	}
	w.operands(n, ir.Load)
	return 0
}

func (w *walker) identifier(name string, at uint32, access ir.Access) ir.ID {
	if name == "" {
		return 0
	}
	if class := w.scope.enclosingClass(); w.inAnnotation && name == "Self" && class != nil {
		return class.selfClass
	}
	return w.use(name, at, access)
}

type attributeKey struct {
	object ir.ID
	name   string
}

func (w *walker) attributeNode(object ir.ID, name string) ir.ID {
	id, ok := w.attributes[attributeKey{object, name}]
	if !ok {
		id = w.Named(ir.Attribute, name, object)
		w.attributes[attributeKey{object, name}] = id
	}
	return id
}

func (w *walker) attribute(object ir.ID, name node, access ir.Access) ir.ID {
	if name.Kind() != kIdentifier {
		return 0
	}
	return w.member(object, w.text(name), name.Start(), access)
}

// member records a use of an object's attribute and returns its value.
func (w *walker) member(object ir.ID, name string, at uint32, access ir.Access) ir.ID {
	id := w.attributeNode(object, name)
	w.Use(name, at, id, access)
	return w.refinement(id)
}

// builtin returns the node for any object of a built-in type.
func (w *walker) builtin(name string) ir.ID {
	id, ok := w.builtins[name]
	if !ok {
		id = w.Named(ir.Builtin, name)
		w.builtins[name] = id
	}
	return id
}

func (w *walker) subscript(n node) ir.ID {
	object := n.Nth(0)
	kids := []ir.ID{w.expression(object, ir.Inspect)}
	subscripts := n
	if n.Kind() == kGenericType {
		subscripts = n.Nth(1)
	}
	form := w.text(lastName(object))
	was := w.inAnnotation
	for subscript := range subscripts.Children() {
		if subscript.Start() != object.Start() {
			w.inAnnotation = takesType(form, len(kids)-1, was)
			kids = append(kids, w.keyValue(subscript))
		}
	}
	w.inAnnotation = was

	if n.Nth(1).Kind() == kSlice {
		return w.Add(ir.Slice, kids[0])
	}
	if n.Nth(1).Kind() == kNumber && len(kids) == 2 {
		if index, err := strconv.ParseUint(w.text(n.Nth(1)), 10, 8); err == nil {
			return w.item(kids[0], w.text(n.Nth(1)), func() ir.ID { return w.Numbered(ir.Item, uint32(index), kids[0]) })
		}
	}
	if len(kids) == 2 && w.Node(kids[1]).Op == ir.Text {
		return w.item(kids[0], w.Node(kids[1]).Text, func() ir.ID { return w.Add(ir.Index, kids...) })
	}
	return w.Add(ir.Index, kids...)
}

func (w *walker) items(n node) []ir.ID {
	var items []ir.ID
	for item := range n.Children() {
		id := w.value(item)
		if item.Kind() == kSplat {
			id = w.Add(ir.Element, id)
		}
		items = append(items, id)
	}
	return items
}

// anyOf returns the node for an item of a literal. An empty one is filled later,
// with something unknown.
func (w *walker) anyOf(items []ir.ID) ir.ID {
	if len(items) == 0 {
		return 0
	}
	id := w.Union(items...)
	if d := w.Node(id); d.Op == ir.Union && len(d.Kids) > maxItems {
		return 0
	}
	return id
}

func (w *walker) tuple(n node) ir.ID {
	items := w.items(n)
	if len(items) > maxItems || n.Find(kSplat) != nil {
		return w.sequence("tuple", items, n.Find(kSplat) == nil)
	}
	return w.Add(ir.Tuple, items...)
}

func (w *walker) dict(n node) ir.ID {
	var keys, values, parts []ir.ID
	for item := range n.Children() {
		if item.Kind() == kPair {
			keys, values = append(keys, w.value(item.Nth(0))), append(values, w.value(item.Nth(1)))
			parts = append(parts, w.keyed(w.key(item.Nth(0)), values[len(values)-1]))
		} else {
			other := w.value(item)
			keys, values = append(keys, w.Add(ir.Element, other)), append(values, w.Add(ir.Index, other))
			parts = append(parts, other)
		}
	}
	return w.holding(w.Named(ir.Builtin, "dict", w.anyOf(keys), w.anyOf(values)), parts...)
}

func (w *walker) comprehension(n node) ir.ID {
	var id ir.ID
	outer := w.scope
	w.fork(func() {
		for clause := range n.Children() {
			switch clause.Kind() {
			case kForClause:
				element := w.iterate(clause)
				if w.scope == outer { // the first iterable belongs to the scope around
					w.enter(comprehensionScope, "")
				}
				w.assign(clause.Child(fLeft), assignment{value: element})
			case kIfClause:
				w.operands(clause, ir.Inspect)
				w.assume(clause.Nth(0), true)
			}
		}
		if body := n.Child(fBody); body.Kind() == kPair {
			id = w.Named(ir.Builtin, "dict", w.value(body.Nth(0)), w.value(body.Nth(1)))
		} else if strings.HasPrefix(w.text(n), "{") {
			id = w.Named(ir.Builtin, "set", w.value(body))
		} else {
			id = w.Named(ir.Builtin, "list", w.value(body))
		}
	}, nothing)
	w.scope = outer
	return id
}

func (w *walker) yield(n node) {
	value := w.value(n.Nth(0))
	if n.Find(kFrom) != nil {
		value = w.Add(ir.Element, w.value(n.Nth(1)))
	}
	w.scope.frame.yields = append(w.scope.frame.yields, value)
}

func (w *walker) walrus(n node) ir.ID {
	value, s := w.value(n.Child(fValue)), w.scope
	for s.kind == comprehensionScope {
		s = s.parent
	}
	if name := n.Child(fName); name != nil {
		w.assignName(s, name, assignment{value: value})
	}
	return value
}

func (w *walker) boolean(n node, access ir.Access) ir.ID {
	if access != ir.Inspect {
		access = ir.Load
	}
	left, right := n.Child(fLeft), n.Child(fRight)
	first := w.expression(left, access)
	var second ir.ID
	walkRight := func() { second = w.expression(right, access) }
	if w.operator(left, right) == "and" {
		w.either(left, walkRight, nothing)
		return second
	}
	w.either(left, nothing, walkRight)
	return w.Union(first, second)
}

func (w *walker) binary(n node) ir.ID {
	left, right := n.Nth(0), n.Nth(1)
	a, b := w.value(left), w.value(right)
	var method string
	switch w.operator(left, right) {
	case "+":
		method = "__add__"
	case "-":
		method = "__sub__"
	case "*":
		method = "__mul__"
	case "/":
		method = "__truediv__"
	case "%":
		method = "__mod__"
	case "&":
		method = "__and__"
	case "|":
		method = "__or__"
	default:
		return 0
	}
	return w.Named(ir.Operator, method, a, b)
}

// operator returns the token between two operands.
func (w *walker) operator(left, right node) string {
	for line := range strings.Lines(w.src[left.End():max(left.End(), right.Start())]) {
		code, _, _ := strings.Cut(line, "#")
		if token := strings.Trim(code, " \t\r\n\f\\"); token != "" {
			return token
		}
	}
	return ""
}
