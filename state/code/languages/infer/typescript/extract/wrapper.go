package extract

import (
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

const (
	// wrappers are the libraries' functions whose result runs the component that they are given.
	wrappers = " memo forwardRef observer defineComponent defineCustomElement markRaw "
	// loaders are those whose result runs the default export of a module that they import.
	loaders = " lazy dynamic loadable defineAsyncComponent "
)

func isCapitalised(text string) bool {
	initial, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(initial)
}

// wrappedBy returns a node for the component that a call such as memo(C) wraps, if it is one,
// and records that other files may know it as another name. By React's convention any function
// that makes one capitalised thing of another is a wrapper too, but that is not certain.
func (w *walker) wrappedBy(n node, as string) (wrapped id, certain bool) {
	const maxWrappers = 8
	certain = true
	for range maxWrappers {
		if n = core(n); n.Kind() != call {
			break
		}
		callee, argument := n.Child(calleeField), core(first(n.Child(argumentsField)))
		if compact.Listed(loaders, w.lastName(callee)) {
			return w.lazilyImported(argument, as), certain
		}
		certain = certain && compact.Listed(wrappers, w.lastName(callee))
		switch text := w.nameOf(argument).text; {
		case !certain && as != ir.Default && !isCapitalised(as):
			return 0, false
		case argument.Kind() == identifier && (certain || isCapitalised(text)):
			w.rename(as, text)
			return w.lookup(text, valueMeaning), certain
		case argument.Kind() == call:
			n = argument
		default: // styled(C)`…` or styled(C)({…})
			n = callee
		}
	}
	return 0, false
}

// lazilyImported returns the default export that "() => import('m')" loads, also as the
// loader in an object of options.
func (w *walker) lazilyImported(n node, as string) id {
	for item := range n.Children() {
		if n.Kind() == object && w.nameOf(item.Child(nameField)).text == "loader" {
			n = core(item.Child(valueField))
			break
		}
	}
	body := core(n.Child(bodyField))
	if body.Kind() == block {
		body = first(last(body))
	}
	specifier := w.nameOf(first(body.Child(argumentsField))).text
	if !isFunction(n) || body.Child(calleeField).Kind() != importKeyword || specifier == "" {
		return 0
	}
	m := w.share(ir.Module, specifier, 0)
	w.importDefault(as, m)
	return w.Named(ir.From, ir.Default, m)
}

// importedType walks the type "typeof import('m')['name']" or "typeof import('m').name" as
// an import under a local name. It returns no node for any other type.
func (w *walker) importedType(n node, local name) id {
	var importCall, exported node
	query := first(n)
	if query.Kind() == wrappedType { // in parentheses
		query = first(query)
	}
	switch {
	case n.Kind() == lookupType && query.Kind() == typeQuery:
		importCall, exported = first(query), first(last(n))
	case n.Kind() == typeQuery && query.Kind() == member:
		importCall, exported = first(query), last(query)
	}
	if importCall.Kind() != call || w.nameOf(exported).text == "" {
		return 0
	}
	return w.from(w.source(first(importCall.Child(argumentsField))), w.nameOf(exported), local)
}
