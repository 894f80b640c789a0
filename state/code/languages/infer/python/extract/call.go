package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

func (w *walker) call(n node) ir.ID {
	function, list := bare(n.Nth(0)), n.Nth(1)
	name := w.text(lastName(function))
	was := w.inAnnotation
	w.inAnnotation = false
	callee := w.expression(function, ir.Invoke)
	if name == "" { // only what it evaluates to can tell what is called
		w.Sites = append(w.Sites, ir.Site{At: list.Start(), Node: w.Add(ir.Local, callee), Access: ir.Invoke})
	}
	if name == "" || name == "cls" || name == "__class__" { // it may run any subclass's constructor
		w.Mention("__init__")
	}
	kids := w.arguments(list, callee, name)
	w.inAnnotation = was
	w.patchTargets(function, list, kids[1:])
	w.requestByName(name, list)
	w.checkCall(function, list, callee)

	if function.Kind() == kAttribute && (name == "extend" || name == "append") {
		w.noteExports(function.Nth(0), list)
	}
	if function.Kind() == kIdentifier {
		if id := w.builtinCall(n, name, kids[1:]); id != 0 {
			return id
		}
	}
	id := w.Add(ir.Call, kids...)
	if isBuiltin := w.Node(callee).Op == ir.Global && ir.IsBuiltin(name) && w.module.variables[name] == nil; !isBuiltin && slices.ContainsFunc(kids[1:], w.mayHold) {
		w.Flows = append(w.Flows, ir.Site{At: list.Start(), Node: id})
	}
	return id
}

// arguments walks a call's arguments and returns them after callee. A splat is a
// Keyword named "*".
func (w *walker) arguments(list node, callee ir.ID, name string) []ir.ID {
	kids := append(make([]ir.ID, 0, 4), callee)
	if list.Kind() != kArguments {
		return append(kids, w.value(list))
	}
	for argument := range list.Children() {
		var id ir.ID
		switch {
		case argument.Kind() == kKeyword:
			keyword := argument.Child(fName)
			if mayBeClass(name) {
				w.Use(w.text(keyword), keyword.Start(), w.Named(ir.Argument, w.text(keyword), callee), ir.Name)
			}
			w.inAnnotation = name == "TypeVar"
			id = w.Named(ir.Keyword, w.text(keyword), w.value(argument))
		case strings.HasPrefix(w.text(argument), "*"):
			id = w.Named(ir.Keyword, "*", w.value(argument))
		default:
			w.inAnnotation = name == "cast" && len(kids) == 1 || name == "TypeVar" && len(kids) > 1
			if len(kids) == 1 && (name == "get" || name == "pop" || name == "setdefault") {
				id = w.keyValue(argument)
			} else {
				id = w.value(argument)
			}
		}
		w.inAnnotation = false
		kids = append(kids, id)
	}
	return kids
}

func mayBeClass(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(name, "_"))
	return unicode.IsUpper(first) || name == "cls"
}

// builtinCall handles the built-in functions whose meaning lies in the syntax around
// them. It returns the call's value, if that is no ordinary Call.
func (w *walker) builtinCall(call node, name string, arguments []ir.ID) ir.ID {
	list := call.Nth(1)
	switch {
	case name == "super" && len(arguments) == 2:
		return w.Add(ir.Super, arguments...)
	case name == "super":
		for s := w.scope; s != nil; s = s.parent {
			if s.receiver != 0 {
				return w.Add(ir.Super, s.enclosingClass().class, s.receiver)
			}
		}
	case len(arguments) < 2:
	case name == "isinstance":
		w.noteTypeTest(call, list.Nth(0), arguments[1])
	case name == "getattr":
		if attribute, at := w.nameInString(list.Nth(1)); attribute != "" {
			w.Check(at, w.Named(ir.Probes, attribute))
			return w.Union(append(arguments[2:], w.member(arguments[0], attribute, at, ir.Load))...)
		}
	case name == "hasattr", name == "setattr", name == "delattr":
		if attribute, at := w.nameInString(list.Nth(1)); attribute != "" {
			w.Check(at, w.Named(ir.Probes, attribute))
			w.member(arguments[0], attribute, at, ir.Name)
		}
	}
	return 0
}
