package extract

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// patchTargets records the names that a call of unittest.mock, pytest-mock or pytest's
// monkeypatch replaces. The values are those of its arguments.
func (w *walker) patchTargets(callee, arguments node, values []ir.ID) {
	if len(values) == 0 {
		return
	}
	name, owner := w.text(lastName(callee)), ""
	if callee.Kind() == kAttribute {
		owner = w.text(lastName(callee.Nth(0)))
	}
	switch {
	case name == "patch", owner == "patch" && name == "dict":
		w.dottedTarget(arguments.Nth(0))
	case owner == "patch" && name == "multiple":
		target := values[0]
		if arguments.Nth(0).Kind() == kString {
			target = w.dottedTarget(arguments.Nth(0))
		}
		for _, keyword := range children(arguments, kKeyword) {
			w.member(target, w.text(keyword.Child(fName)), keyword.Start(), ir.Name)
		}
	case owner == "patch" && name == "object", owner != "" && (name == "setattr" || name == "delattr" || name == "spy"):
		if arguments.Nth(0).Kind() == kString {
			w.dottedTarget(arguments.Nth(0))
		} else if attribute, at := w.nameInString(arguments.Nth(1)); attribute != "" {
			w.member(values[0], attribute, at, ir.Name)
		}
	}
}

// dottedTarget walks a string such as "package.module.Class.method", and returns what it names.
func (w *walker) dottedTarget(n node) ir.ID {
	text, at := w.contents(n)
	if !isDottedName(text) {
		return 0
	}
	var target ir.ID
	for part := range strings.SplitSeq(text, ".") {
		if target == 0 {
			target = w.Named(ir.Module, part)
		} else {
			target = w.member(target, part, at, ir.Name)
		}
		at += uint32(len(part)) + 1
	}
	return target
}

func isDottedName(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if part == "" || nameLength(part) != len(part) {
			return false
		}
	}
	return true
}
