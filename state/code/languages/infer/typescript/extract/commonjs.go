package extract

import (
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// isFree reports whether n is a name that the file has not declared so far.
func (w *walker) isFree(n node, text string) bool {
	return n.Kind() == identifier && w.text(n) == text && w.scope.find(text, valueMeaning) == nil
}

func (w *walker) isModuleExports(n node) bool {
	return n.Kind() == member && w.text(n) == "module.exports" && w.isFree(n.Child(objectField), "module")
}

func (w *walker) isExports(n node) bool {
	if n.Kind() == identifier {
		if v := w.scope.find(w.text(n), valueMeaning); v != nil {
			return v.isExports
		}
	}
	return w.isFree(n, "exports") || w.isModuleExports(n)
}

// isRequire reports whether n is require("…") or a member of that. The function may
// be the file's own, as createRequire makes one.
func (w *walker) isRequire(n node) bool {
	if n.Kind() == member {
		n = n.Child(objectField)
	}
	return n.Kind() == call && w.text(n.Child(calleeField)) == "require" && first(n.Child(argumentsField)).Kind() == stringLiteral
}

// imported walks an expression for which isRequire holds, and which gets a name.
func (w *walker) imported(n node, text string) id {
	if n.Kind() == member {
		return w.attribute(w.imported(n.Child(objectField), text), w.nameOf(n.Child(propertyField)), ir.Name)
	}
	return w.require(first(n.Child(argumentsField)), text)
}

// exportWhole walks "module.exports = value".
func (w *walker) exportWhole(standIn name, value node, s span) id {
	w.isModule = true
	for value.Kind() == assignment && w.isExports(value.Child(leftField)) {
		value = value.Child(rightField)
	}
	var whole id
	if value.Kind() == call && w.isRequire(value) {
		whole = w.imported(value, ir.Default)
	} else {
		whole = w.exportDefault(standIn, value, s)
	}
	w.whole = append(w.whole, whole)
	return whole
}

// exportMember walks "exports.name = value".
func (w *walker) exportMember(b binding) id {
	w.isModule = true
	// Compilers announce each export with "exports.a = exports.b = void 0".
	end := b.value
	for end.Kind() == assignment {
		end = end.Child(rightField)
	}
	if w.text(end) == "void 0" {
		return w.none
	}
	b.kind, b.data, b.this = lang.Var, true, receiver{value: w.ownModule()}
	declaration := w.bindExport(b)
	w.exports.add(b.name.text, declaration)
	return declaration
}

// bindExport is bind for a name that a CommonJS module exports. If the value is
// another name, the export stands for that as it would in an "export" list.
func (w *walker) bindExport(b binding) id {
	switch {
	case w.isRequire(b.value):
		w.rename(b.name.text, w.lastName(b.value))
		return w.imported(b.value, b.name.text)
	case w.isName(b.value):
		w.rename(b.name.text, w.lastName(b.value))
		return w.exported(b.value)
	}
	if b.name.text == ir.Default {
		w.rename(ir.Default, ir.Default)
	}
	return w.bind(b)
}
