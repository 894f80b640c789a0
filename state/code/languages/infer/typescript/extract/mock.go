package extract

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// mockedModule walks a call by which a test runner replaces or loads a module, if n is one.
func (w *walker) mockedModule(n node) (id, bool) {
	callee, arguments := n.Child(calleeField), n.Child(argumentsField)
	if callee.Kind() != member {
		return 0, false
	}
	runner, method, specifier := w.text(callee.Child(objectField)), w.lastName(callee), first(arguments)
	if specifier.Kind() == call && specifier.Child(calleeField).Kind() == importKeyword {
		specifier = first(specifier.Child(argumentsField))
	}
	isModuleCall := (runner == "vi" || runner == "jest") && compact.Listed(moduleMethods, method) || runner == "mock" && method == "module"
	if !isModuleCall || specifier.Kind() != stringLiteral {
		return 0, false
	}
	w.access(callee, ir.Invoke)
	w.types(n.Child(typeArgumentsField))
	module := w.require(specifier, "")
	for argument := range arguments.Children() {
		if argument.Start() > specifier.Start() { // a factory, whose result has the module's names
			w.expression(argument, destination{expected: w.Numbered(ir.Signature, 0, 0, module, 0)})
		}
	}
	if method == "importActual" || method == "importMock" {
		return w.Named(ir.Builtin, "Promise", module), true
	}
	return module, true
}

const moduleMethods = ` mock doMock unmock doUnmock dontMock setMock unstable_mockModule createMockFromModule
requireActual requireMock importActual importMock `

// spy records the member that a call such as spyOn(object, "name") replaces.
func (w *walker) spy(callee, arguments node, values []id) {
	switch owner, method := w.lastName(callee.Child(objectField)), w.lastName(callee); {
	case len(values) < 2:
	case method == "spyOn", method == "spyOnProperty", method == "replaceProperty",
		owner == "mock" && method == "method",
		(owner == "sinon" || owner == "sandbox" || owner == "cy") && (method == "stub" || method == "spy" || method == "replace"):
		if key := arguments.Nth(1); key.Kind() == stringLiteral {
			w.attribute(values[0], w.nameOf(key), ir.Name)
		}
	}
}
