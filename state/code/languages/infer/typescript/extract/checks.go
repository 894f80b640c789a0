package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/layout"
)

// This file records what only the search for problems needs.

func (w *walker) dialect() id {
	var words string
	if w.untyped {
		words = ir.Untyped
	}
	// Without an export, only TypeScript's imports show a file to be an ES module.
	declared := w.hasExport || w.component != nil || w.isModule && !w.untyped && !w.ambient
	if declared && !w.assignsExports && len(w.whole) == 0 && w.Facts.Problem == "" {
		words += " " + ir.Closed
	}
	return w.Named(ir.Dialect, words)
}

// checkCall records how many arguments a call or a construction passes. JavaScript allows any number.
func (w *walker) checkCall(n node, callee id) {
	list, named := n.Child(argumentsField), core(n.Child(calleeField))
	if w.untyped || callee == 0 || list.Kind() == template {
		return
	}
	var passed arity.Arguments
	for argument := range list.Children() {
		if argument.Kind() == spread {
			passed.Spread = true
		} else {
			passed.Positional++
		}
	}
	if named.Kind() == await {
		named = first(named)
	}
	if named.Kind() == member {
		named = named.Child(propertyField)
	}
	w.Check(named.Start(), w.share(ir.Passes, passed.String(), callee))
}

// mayBeVoid reports whether a parameter's type lets a call leave it out.
func (w *walker) mayBeVoid(annotation node) bool {
	t := last(annotation)
	for ; t.Kind() == unionType && len(t) > 1; t = first(t) {
		if w.text(last(t)) == "void" {
			return true
		}
	}
	return w.text(t) == "void"
}

func (w *walker) checkClass(n node, own name, s *shape) {
	if !w.untyped && !w.ambient && len(s.bases)+len(s.contracts) > 0 && !w.isAbstract(n.Start(), own) {
		w.Check(own.at, w.Named(ir.Concrete, own.text, s.node))
	}
}

// isAbstract reports whether the modifiers between an offset and a name say so.
func (w *walker) isAbstract(from uint32, own name) bool {
	return strings.Contains(w.src[min(from, own.at):own.at], "abstract ")
}

// noteRequired records a member that whatever implements its shape must have.
func (w *walker) noteRequired(item node, s *shape) {
	key := item.Child(nameField)
	own := w.nameOf(key)
	if !own.isWord() || item.Kind() != methodSignature && item.Kind() != property ||
		strings.HasPrefix(strings.TrimSpace(w.src[key.End():item.End()]), "?") || w.Node(s.node).Op == ir.Class && !w.isAbstract(item.Start(), own) {
		return
	}
	if s.required == nil {
		s.required = members{}
	}
	s.required.add(own.text, w.none)
}

// checkFilled records the names that an object literal, or the element with a tag, gives a type.
func (w *walker) checkFilled(n node, tag string, expected id) {
	if w.untyped || expected == 0 || w.component != nil && w.component.inMarkup {
		return
	}
	names, complete := members{}, true
	for item := range n.Children() {
		key := item
		switch item.Kind() {
		case attribute:
			key = first(item)
		case pair, method:
			key = item.Child(nameField)
		case spread, parenthesized:
			key = nil
		default:
			if tag != "" {
				continue
			}
		}
		if own := w.nameOf(key); own.text == "" {
			complete = false
		} else if names.add(own.text, w.none); tag == "" || own.text != "key" && own.text != "ref" && !strings.Contains(own.text, "-") {
			w.Check(own.at, w.share(ir.Sets, own.text, expected))
		}
	}
	if tag != "" && !strings.HasSuffix(w.text(n), "/>") {
		names.add("children", w.none)
	}
	if complete {
		w.Check(n.Start(), w.Named(ir.Fills, tag, expected, w.table(names)))
	}
}

// forgiveLiterals drops the checks of literals from a position on, since a cast lets them differ from their type.
func (w *walker) forgiveLiterals(from int) {
	kept := slices.DeleteFunc(w.Checks[from:], func(s compact.Site) bool {
		return w.Node(s.Node).Op == ir.Fills || w.Node(s.Node).Op == ir.Sets
	})
	w.Checks = w.Checks[:from+len(kept)]
}

// excuseLines excuses what the compiler is told to pass over: a line, or the whole file.
func (w *walker) excuseLines() {
	if !strings.Contains(w.src, "@ts-") {
		return
	}
	at, excused := 0, false
	for line := range strings.Lines(w.src) {
		if excused {
			w.Excuse(uint32(at), uint32(at+len(line)-1))
		} else if strings.Contains(line, "@ts-nocheck") {
			w.Excuse(uint32(at), uint32(len(w.src)))
		}
		at += len(line)
		excused = strings.Contains(line, "@ts-expect-error") || strings.Contains(line, "@ts-ignore") || excused && strings.HasPrefix(strings.TrimSpace(line), "//")
	}
}

// syntaxFault returns what is certainly wrong with code that the grammar rejects at an offset, or "".
func syntaxFault(src []byte, at uint32, jsx bool) string {
	// What a component's markup was translated to is no witness against it.
	if src, _, _ = bytes.Cut(src, []byte(component.Markup)); int(at) > len(src) {
		return ""
	}
	rules := malformed.Rules{Operators: " = || + - => ", Statements: " const return export throw var if for while ", Terminators: true}
	if !jsx || !bytes.Contains(src, []byte("</")) && !bytes.Contains(src, []byte("/>")) { // an element's text may be anything
		rules.Keywords = keywords
	}
	return rules.Fault(src, at, layout.Strip(string(src)))
}

const keywords = ` abstract accessor as asserts async await class const declare delete extends function implements import in
infer instanceof is keyof let new of out override private protected public readonly satisfies typeof unique using var void yield `
