package bash

import (
	"cmp"
	"strings"
)

// The marks that stand, in a value, for what a file does not say alone.
const (
	unknown    = "\x01"
	ownFolder  = "\x02"
	rootFolder = "\x03"
	ownFile    = ownFolder + "/self"
)

// maxValue bounds a value, which could double with each assignment.
const maxValue = 512

// value returns what a word expands to, as far as the usual ways of finding a script's
// own folder go.
func (w *walker) value(n node) string {
	switch n.Kind() {
	case kWord:
		return literal(w.text(n))
	case kRawString:
		return literal(strings.Trim(w.text(n), "'"))
	case kString, kJoined:
		var joined string
		for part := range n.Children() {
			if joined += w.value(part); len(joined) > maxValue {
				return unknown
			}
		}
		return joined
	case kExpansion:
		return w.expansion(n)
	case kSubstitution:
		return w.output(n)
	}
	return unknown
}

func literal(text string) string {
	if len(text) > maxValue || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return unknown
	}
	return strings.ReplaceAll(text, `\`, "")
}

func (w *walker) expansion(n node) string {
	inner := strings.Trim(w.text(n), "${} ")
	end := strings.IndexAny(inner+":", ":%#/[-=")
	name, operation := inner[:end], strings.TrimPrefix(inner[end:], "[0]")
	value := cmp.Or(w.values[name], unknown)
	if name == "0" || name == "BASH_SOURCE" {
		value = ownFile
	}
	switch {
	case operation == "":
		return value
	case operation == "%/*":
		return value + "/.."
	case strings.IndexAny(strings.TrimPrefix(operation, ":"), "-=") != 0:
		return unknown
	case value == unknown:
		return w.value(n.Nth(1)) // the default
	}
	return value
}

// output returns what a substituted command prints.
func (w *walker) output(n node) string {
	folder, printed := unknown, unknown
	var run func(n node)
	run = func(n node) {
		if n.Kind() != kCommand {
			for child := range n.Children() {
				run(child)
			}
			return
		}
		var operand node
		if args := arguments(n); len(args) > 0 {
			operand = args[len(args)-1]
		}
		switch w.text(n.Child(fName)) {
		case "cd", "pushd":
			folder = w.value(operand)
		case "pwd":
			printed = folder
		case "dirname":
			printed = w.value(operand) + "/.."
		case "realpath", "readlink", "echo":
			printed = w.value(operand)
		case "git":
			if w.text(operand) == "--show-toplevel" {
				printed = rootFolder
			}
		}
	}
	run(n)
	return printed
}
