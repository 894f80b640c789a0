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
func templateUse(def *lang.Def, text Text, c candidate, unique bool) (lang.Use, bool) {
	before, after := bytes.TrimRight(text[:min(c.At, len(text))], " "), text[min(c.At+len(def.Name), len(text)):]
	endsWith := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasSuffix(before, []byte(mark)) })
	}
	use, kind := lang.Mention, def.Kind
	if kind.Callable() {
		use = lang.Call
	}
	if owner := lastName(ownerName(def.Qualified)); owner != "" && endsWith(owner+".", owner+"::") {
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
	takesArgument := len(after) > 1 && after[0] == ' ' && endsWith("{{", "{{-", "{{#", "{{~", "(") && (lexer.InWord(after[1]) || bytes.IndexByte([]byte(`."'$(`), after[1]) >= 0)
	return use, kind.Callable() && (endsWith("{%", "|") || bytes.HasPrefix(after, []byte("(")) || takesArgument)
}

// calledByName gathers the functions that a template which is not parsed calls, as [walk.addCandidates] would find them.
func (w *walk) calledByName(of Symbol) error {
	text, err := w.snapshot.Text(of.File)
	syntax := lexer.ForPath(of.File.Path)
	if err != nil || syntax == nil {
		return err
	}
	syntax.Scan(text, func(span lexer.Span) {
		if span.Kind != lexer.Code {
			return
		}
		for start, end := range syntax.Words(text, span) {
			c := candidate{Position: Position{File: of.File, At: start}}
			for other := range w.snapshot.Defining(string(text[start:end])) {
				host := walk{Tree: w.snapshot.TreeOf(other.File)}
				if !other.Def.Kind.Callable() || !host.rendersIn(of.File) {
					continue
				}
				if _, ok := templateUse(other.Def, text, c, host.isOnly(other)); ok {
					w.Edges = append(w.Edges, Edge{Position: c.Position, Of: of, other: other, Likely: true})
				} else {
					w.Unresolved = append(w.Unresolved, c.Position)
				}
			}
		}
	})
	return nil
}
