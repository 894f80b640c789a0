package extract

import (
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// statements walks n's children in the current scope. What one of them narrows, as a
// guard clause does, holds to the end of n.
func (w *walker) statements(n node) {
	defer w.forget(len(w.narrowings))
	var previous node
	for child := range n.Children() {
		if n.Kind() == treesitter.Error && w.salvage(previous, child) {
			previous = child
			continue
		}
		previous = child
		w.statement(child)
	}
}

// salvage defines a function or a class of which the parser could read only the start.
func (w *walker) salvage(keyword, n node) bool {
	kind, own := lang.Function, w.nameOf(n)
	if keyword.Kind() == classToken {
		kind = lang.Class
	} else if keyword.Kind() != functionToken {
		return false
	}
	if !own.isWord() {
		return false
	}
	def := w.define(own, span{keyword.Start(), n.End()}, kind)
	w.export(own.text, w.declare(w.scope, own.text, valueMeaning, w.Numbered(ir.Function, def, 0)).node)
	return true
}

func (w *walker) statement(n node) {
	switch n.Kind() {
	case importStatement:
		w.importStatement(n)
	case exportStatement:
		w.exportStatement(n)
	case block, forStatement:
		w.enter(false)
		w.statements(n)
		w.leave()
	case expressionStatement:
		if inner := first(n); inner.Kind() == namespaceDeclaration {
			w.statement(inner)
		} else {
			w.access(inner, ir.Inspect)
		}
	case ifStatement:
		w.ifStatement(n)
	case switchStatement:
		w.switchStatement(n)
	case forIn:
		w.forIn(n)
	case catchClause:
		w.enter(false)
		w.pattern(n.Child(parametersField), 0, declaring{scope: w.scope})
		w.statement(n.Child(bodyField))
		w.leave()
	case returnStatement:
		w.result(first(n))
	case jump, treesitter.Other, treesitter.Error:
		if !w.is(component.Svelte) || !w.reactiveDeclaration(n) {
			w.statements(n)
		}
	case declarations, functionDeclaration, functionSignature, classDeclaration, interfaceDeclaration,
		aliasDeclaration, enumDeclaration, namespaceDeclaration, ambient, importAlias:
		for _, declared := range w.declaration(n, spanOf(n)) {
			if w.scope.exportsAll {
				w.export(declared, w.lookup(declared, anyMeaning))
			}
		}
	default:
		w.expression(n, destination{})
	}
}

func (w *walker) forIn(n node) {
	w.enter(false)
	defer w.leave()
	item := w.Add(ir.Element, w.access(n.Child(rightField), ir.Inspect))
	if n.Find(ofToken) == nil {
		item = w.builtin("String")
	}
	var d declaring
	if keyword := n.Child(kindField); keyword != nil {
		d.scope = w.scopeFor(keyword)
	}
	w.pattern(n.Child(leftField), item, d)
	w.statement(n.Child(bodyField))
}

// scopeFor returns the scope in which "var", "let" or "const" declares.
func (w *walker) scopeFor(keyword node) *scope {
	if w.text(keyword) == "var" {
		return w.scope.hoisted()
	}
	return w.scope
}
