package extract

import (
	"slices"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

func (w *walker) statements(parent node) {
	w.checkIndentation(parent)
	for n := range parent.Children() {
		w.statement(n)
	}
}

func (w *walker) statement(n node) {
	switch n.Kind() {
	case kFunction, kClass:
		w.definition(n, n)
	case kDecorated:
		if definition := n.Find(kFunction); definition != nil {
			w.definition(definition, n)
		} else {
			w.definition(n.Find(kClass), n)
		}
	case kTypeAlias:
		w.typeAlias(n)
	case kImport:
		w.importModules(n)
	case kImportFrom:
		w.importNames(n)
	case kAssignment:
		w.assignment(n, n)
	case kAugmented:
		w.augmented(n)
	case kIf:
		w.ifChain(slices.Concat([]node{n}, children(n, kElif), children(n, kElse)))
	case kFor:
		element := w.iterate(n)
		w.loop(n, func() {
			w.assign(n.Child(fLeft), assignment{value: element})
			w.statements(n.Child(fBody))
		})
		w.loopElse(n)
	case kWhile:
		w.loop(n, func() {
			w.expression(n.Child(fCondition), ir.Inspect)
			w.assume(n.Child(fCondition), true)
			w.statements(n.Child(fBody))
		})
		w.loopElse(n)
	case kTry:
		w.try(n)
	case kWith:
		w.with(n)
	case kMatch:
		w.match(n)
	case kReturn:
		result := w.none
		if value := n.Nth(0); value != nil {
			result = w.value(value)
		}
		w.scope.returns = append(w.scope.returns, result)
		w.dead = true
	case kRaise:
		w.operands(n, ir.Raise)
		w.dead = true
	case kJump:
		w.dead = true
	case kAssert:
		w.operands(n, ir.Inspect)
		w.assume(n.Nth(0), true)
	case kDelete:
		w.delete(n.Nth(0))
	case kGlobal:
		w.declare(n, global)
	case kNonlocal:
		w.declare(n, nonlocal)
	case kBlock, kElif, kElse, kExcept, kFinally, treesitter.Other, treesitter.Error:
		w.statements(n)
	case kString: // a docstring needs no node
		w.operands(n, ir.Load)
	default:
		w.value(n)
	}
}

// ifChain walks an if or elif clause and those after it.
func (w *walker) ifChain(clauses []node) {
	if len(clauses) == 0 {
		return
	}
	clause := clauses[0]
	if clause.Kind() == kElse {
		w.statements(clause)
		return
	}
	condition := clause.Child(fCondition)
	w.expression(condition, ir.Inspect)
	then := func() { w.statements(clause.Child(fConsequence)) }
	otherwise := func() { w.ifChain(clauses[1:]) }
	if w.text(lastName(condition)) == "TYPE_CHECKING" { // this side names the real thing, so it wins
		w.fork(otherwise, nothing)
		then()
		return
	}
	w.either(condition, then, otherwise)
}

func (w *walker) loopElse(loop node) {
	if clause := loop.Find(kElse); clause != nil {
		w.fork(func() { w.statements(clause) }, nothing)
	}
}

func (w *walker) try(n node) {
	w.excuseTry(n)
	var attempted []change
	mark := len(w.history)
	w.fork(func() {
		w.statements(n.Child(fBody))
		attempted = w.history[mark:]
		w.statements(n.Find(kElse))
	}, func() {
		w.widen(attempted)
		w.alternatives(n, kExcept, w.except, func() { w.dead = true })
	})
	w.statements(n.Find(kFinally))
}

// alternatives walks the children of a kind, of which one runs or else fallback does.
func (w *walker) alternatives(parent node, kind treesitter.Kind, walk func(node), fallback func()) {
	clauses := children(parent, kind)
	var from func(i int)
	from = func(i int) {
		if i == len(clauses) {
			fallback()
			return
		}
		w.fork(func() { walk(clauses[i]) }, func() { from(i + 1) })
	}
	from(0)
}

func (w *walker) except(clause node) {
	var caught ir.ID
	for n := range clause.Children() {
		switch {
		case n.Kind() == kBlock:
			w.statements(n)
		case n.Field() == fAlias:
			w.bindCaught(n, caught)
		case n.Kind() == kAs:
			w.bindCaught(n.Child(fAlias), w.value(n.Nth(0)))
		default:
			caught = w.value(n)
		}
	}
}

// bindCaught binds an exception. Python unbinds it after the handler, so even in a
// module it is no definition.
func (w *walker) bindCaught(name node, class ir.ID) {
	w.bind(w.scope, w.text(name), w.Add(ir.Local, w.Add(ir.Instance, class)))
}

func (w *walker) with(n node) {
	w.excuseWith(n)
	for part := range n.Children() {
		if part.Kind() == kBlock {
			w.statements(part)
			continue
		}
		for item := range part.Children() {
			if item = bare(item); item.Kind() == kAs {
				w.assign(item.Child(fAlias), assignment{value: w.Add(ir.Enter, w.manager(n, item.Nth(0)))})
			} else {
				w.manager(n, item)
			}
		}
	}
}

// manager walks a context manager of a with statement.
func (w *walker) manager(statement, n node) ir.ID {
	manager := w.value(n)
	w.special(statement, manager, "enter")
	w.special(statement, manager, "exit")
	return manager
}

// iterate walks the iterable of a for statement or clause, and returns its element.
func (w *walker) iterate(loop node) ir.ID {
	iterable := w.value(loop.Child(fRight))
	w.special(loop, w.Add(ir.Call, w.special(loop, iterable, "iter")), "next")
	return w.Add(ir.Element, iterable)
}

// special records that a statement calls a special method of an object, or its async form.
func (w *walker) special(statement node, object ir.ID, stem string) ir.ID {
	if op := w.Node(object).Op; op == ir.Unknown || op == ir.Builtin || op == ir.Tuple {
		return 0
	}
	name := "__" + stem + "__"
	if statement.Find(kAsync) != nil {
		name = "__a" + stem + "__"
	}
	method := w.attributeNode(object, name)
	w.Use(name, statement.Start(), method, ir.Implicit)
	return method
}

func (w *walker) delete(target node) {
	if target.Kind() == kTuple {
		w.operands(target, ir.Delete)
	} else {
		w.expression(target, ir.Delete)
	}
}

func (w *walker) declare(n node, h storage) {
	for name := range n.Children() {
		if w.scope != w.module {
			w.scope.variable(w.text(name)).storage = h
		}
		w.use(w.text(name), name.Start(), ir.Name)
	}
}

// assignment walks "a = b = value" or "a: T = value", and returns the value.
func (w *walker) assignment(n, statement node) assignment {
	left, annotation, right := n.Child(fLeft), n.Child(fType), n.Child(fRight)
	a := assignment{statement: statement}
	qualifier := w.text(lastName(annotation))
	switch {
	case right.Kind() == kAssignment:
		a = w.assignment(right, statement)
	case qualifier == "TypeAlias":
		a.value = w.annotation(right)
	default:
		a.value = w.value(right)
		if isDotted(right) {
			a.alias = w.text(lastName(right))
		}
	}
	if annotation != nil {
		declared := w.annotation(annotation)
		if qualifier != "TypeAlias" && qualifier != "Final" && qualifier != "ClassVar" {
			a.declared = w.Add(ir.Instance, declared)
		}
	}
	w.assign(left, a)
	w.noteExports(left, right)
	w.notePlugins(left, right)
	return a
}

// augmented walks "a += b", which leaves the type of a as it was.
func (w *walker) augmented(n node) {
	left, right := n.Child(fLeft), n.Child(fRight)
	added := w.value(right)
	if target := w.expression(left, ir.Store); w.Node(added).Op == ir.Holding {
		w.move(n, target, w.Add(ir.Slice, added))
	}
	w.noteExports(left, right)
}

func (w *walker) assign(target node, a assignment) {
	switch target = bare(target); target.Kind() {
	case kIdentifier:
		w.assignName(w.scope, target, a)
	case kAttribute:
		object, name := w.expression(target.Nth(0), ir.Inspect), target.Nth(1)
		if name.Kind() != kIdentifier {
			return
		}
		id := w.attributeNode(object, w.text(name))
		w.Use(w.text(name), name.Start(), id, ir.Store)
		w.stores = append(w.stores, attributeStore{object, name, a.value, a.declared})
		if object != 0 {
			w.move(target, id, a.value)
			w.update(w.refinable(id), w.Add(ir.Assigned, id, a.value))
		}
	case kTuple, kList:
		w.unpack(target, a)
	case kSubscript:
		w.assignItem(target, a.value)
	default:
		w.expression(target, ir.Inspect)
	}
}
