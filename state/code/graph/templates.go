package graph

import (
	"bytes"
	"slices"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
)

// isOnly reports whether a template could mean no other definition of the walk's language by a symbol's name.
func (w *walk) isOnly(of Symbol) bool {
	for other := range w.Defined(w.Names().Defining(of.Def.Name)) {
		if other != of && (of.File.Secondary() || !other.File.Secondary()) && (other.File != of.File || ownerName(other.Def.Qualified) != ownerName(of.Def.Qualified)) {
			return false
		}
	}
	return true
}

// rendersIn reports whether a file is a template whose code may be in the walk's language.
func (w *walk) rendersIn(f *File) bool {
	syntax := lexer.ForPath(f.Path)
	if syntax.IsData && !lexer.InTemplateFolder(f.Path) {
		return false
	}
	return slices.Contains(syntax.Hosts, w.LanguageName())
}

// templateUse judges whether a word in a template's code is written as a use of the symbol would be.
func templateUse(of Symbol, text Text, c candidate, unique bool) (lang.Use, bool) {
	before, after := bytes.TrimRight(text[:min(c.At, len(text))], " "), text[min(c.At+len(of.Def.Name), len(text)):]
	endsWith := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasSuffix(before, []byte(mark)) })
	}
	use, kind := lang.Mention, of.Def.Kind
	if kind.Callable() {
		use = lang.Call
	}
	if owner := lastName(ownerName(of.Def.Qualified)); owner != "" && endsWith(owner+".", owner+"::") {
		return use, true
	}
	member := endsWith(".", "->", "::")
	switch syntax := lexer.ForPath(c.File.Path); {
	case !unique:
		return use, false
	case syntax.HasSymbols || kind.IsType() || kind == lang.Const:
		return use, true
	case kind == lang.Method || kind == lang.Field:
		return use, member || bytes.HasPrefix(after, []byte("("))
	}
	// A bare word is a variable that the template was given, unless it is a tag, a filter or a call.
	takesArgument := len(after) > 1 && after[0] == ' ' && endsWith("{{", "{{-", "{{#", "(") && (lexer.InWord(after[1]) || bytes.IndexByte([]byte(`."'$(`), after[1]) >= 0)
	return use, kind.Callable() && (endsWith("{%", "|") || bytes.HasPrefix(after, []byte("(")) || takesArgument)
}
