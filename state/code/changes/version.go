package changes

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A version is one side of a source file. It has no facts if the file is absent.
type version struct {
	*graph.Snapshot // only for what it knows of languages
	path, text      string
	facts           *lang.Facts
}

// A part is a definition with the code that is its own.
type part struct {
	lang.Def
	code string
	// inner is set within a function or a variable, which owns its code as well.
	inner bool
}

// parts returns the definitions in source order, and the code outside them. A type's
// own code is without its members, so that a change to one is not one to the type.
func (v version) parts() (parts []part, loose string) {
	if v.facts == nil {
		return nil, ""
	}
	defs := v.facts.Defs
	var holder lang.Def
	for i, def := range defs {
		p := part{Def: def, inner: holder.Start < def.Start && def.Start < holder.End}
		from := uint32(len(strings.TrimRight(v.text[:def.Start], " \t"))) // with its indentation
		if p.code = v.text[from:def.End]; def.Kind.IsType() {
			p.code = v.without(from, def.End, defs[i+1:])
		} else if !p.inner {
			holder = def
		}
		parts = append(parts, p)
	}
	return parts, v.without(0, uint32(len(v.text)), defs)
}

// without returns a stretch of the text, less the definitions in it.
func (v version) without(from, to uint32, defs []lang.Def) string {
	var b strings.Builder
	for _, def := range defs {
		if def.Start >= to {
			break
		}
		b.WriteString(v.text[from:max(from, def.Start)])
		from = min(max(from, def.End), to)
	}
	b.WriteString(v.text[from:to])
	return b.String()
}

// describe returns a change that lacks only its kind, and the part's tokens.
func (v version) describe(p part) (Change, tokenString) {
	tokens := v.Tokens(v.path, p.code)
	structure := v.Structure(v.path)
	if p.Kind == lang.Component && structure != nil { // it spans its file, whose imports are compared apart
		_, tokens = structure.Loose(tokens)
	}
	joined := joinTokens(tokens)
	c := Change{Path: v.path, Qualified: p.Qualified, code: xxh3.HashString(string(joined))}
	if structure != nil {
		c.signature = xxh3.HashString(structure.Signature(p.Kind, tokens))
	}
	return c, joined
}

// loose splits the code outside any definition into its imports and the rest.
func (v version) loose(code string) (imports []string, rest tokenString) {
	tokens := v.Tokens(v.path, code)
	if structure := v.Structure(v.path); structure != nil {
		imports, tokens = structure.Loose(tokens)
		if v.facts != nil && slices.ContainsFunc(v.facts.Defs, func(def lang.Def) bool { return def.Kind == lang.Component }) {
			imports, _ = structure.Loose(v.Tokens(v.path, v.text))
		}
	}
	return imports, joinTokens(tokens)
}

// A tokenString is tokens with a space on each side, so that one can be sought in another.
type tokenString string

func joinTokens(tokens []string) tokenString {
	return tokenString(" " + strings.Join(tokens, " ") + " ")
}

func (s tokenString) count(of tokenString) int { return strings.Count(string(s), string(of)) }
