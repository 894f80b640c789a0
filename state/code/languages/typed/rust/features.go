package rust

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
)

// features are those of a package that must be on, and off, for some code to be compiled.
type features struct{ on, off []string }

// A featureReader finds the features that code needs. It keeps the files that it has tokenized.
type featureReader struct {
	lang.Checkout
	modules *modules
	gates   map[string]map[string]features
}

// options returns Cargo's options for a build that has some symbols of the module m's package.
func (r featureReader) options(m *module, symbols ...lang.Symbol) (words []string) {
	type target struct {
		Name     string
		Required []string `toml:"required-features"`
	}
	var manifest struct {
		Features                  map[string][]string
		Bin, Test, Example, Bench []target
	}
	_ = toml.Unmarshal([]byte(r.Text(path.Join(m.pkg.Folder, cargo.Manifest))), &manifest) // a broken one requires nothing
	var needed features
	for _, t := range map[string][]target{"bin": manifest.Bin, "test": manifest.Test, "example": manifest.Example, "bench": manifest.Bench}[m.crate.Kind] {
		if t.Name == m.crate.Name {
			needed.on = append(needed.on, t.Required...)
		}
	}
	for _, s := range symbols {
		if s.File == nil || r.modules.byPath[s.File.Path].pkg != m.pkg {
			continue
		}
		// What the test needs comes first, and is not given up for the changed code.
		more := r.around(s)
		if !slices.ContainsFunc(more.on, needed.excludes) && !slices.ContainsFunc(more.off, needed.includes) {
			needed.add(more)
		}
	}
	if slices.ContainsFunc(needed.off, func(name string) bool { return enables(manifest.Features, "default", name) }) {
		words = append(words, "--no-default-features")
		for _, name := range manifest.Features["default"] {
			if !slices.ContainsFunc(needed.off, func(off string) bool { return enables(manifest.Features, name, off) }) {
				needed.on = append(needed.on, name)
			}
		}
	}
	if slices.Sort(needed.on); needed.on != nil {
		words = append(words, "--features="+strings.Join(slices.Compact(needed.on), ","))
	}
	return words
}

// enables reports whether turning one feature on turns on another.
func enables(table map[string][]string, from, name string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range table[reached[i]] {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached, name)
}

func (f features) includes(name string) bool { return slices.Contains(f.on, name) }
func (f features) excludes(name string) bool { return slices.Contains(f.off, name) }

func (f *features) add(more features) {
	f.on, f.off = append(f.on, more.on...), append(f.off, more.off...)
}

// around returns what the cfg attributes on a symbol, and on all that encloses it, ask for.
func (r featureReader) around(s lang.Symbol) (needed features) {
	if s.Def != nil {
		src := r.Text(s.File.Path)
		for _, def := range s.File.Facts.Defs {
			if def.Start <= s.Def.At && s.Def.At < def.End && int(def.At) <= len(src) {
				needed.add(readGates(src[def.Start:def.At])[pending])
			}
		}
	}
	for m := r.modules.byPath[s.File.Path]; m != nil; m = m.parent {
		needed.add(r.gatesOf(m.file)[wholeFile])
		if m.parent != nil {
			for _, name := range append(slices.Clone(m.inline), m.name) {
				needed.add(r.gatesOf(m.parent.file)[name])
			}
		}
	}
	return needed
}

func (r featureReader) gatesOf(f *lang.File) map[string]features {
	if r.gates[f.Path] == nil {
		r.gates[f.Path] = readGates(r.Text(f.Path))
	}
	return r.gates[f.Path]
}

// The keys of [readGates] that are no module's name.
const (
	wholeFile = "!"
	pending   = ""
)

// readGates returns what the cfg attributes in some code ask for: for each module by its
// name, for the whole file, and for the item that would come after the code.
func readGates(code string) map[string]features {
	gates := map[string]features{}
	tokens := braces.Layout{NestedComments: true, Literal: literal}.Tokens(code)
	depth := 0
	for i, token := range tokens {
		switch {
		case token == "cfg" && i >= 2 && tokens[i-1] == "[" && i+2 < len(tokens):
			key := pending
			if strings.HasSuffix(tokens[i-2], "!") && depth == 0 {
				key = wholeFile
			}
			gate := gates[key]
			needed, _ := predicate(tokens[i+2:], false)
			gate.add(needed)
			gates[key] = gate
		case token == "mod" && i+1 < len(tokens):
			gates[tokens[i+1]] = gates[pending]
		case token == "{":
			depth++
			delete(gates, pending)
		case token == "}":
			depth--
			delete(gates, pending)
		case token == ";":
			delete(gates, pending)
		}
	}
	return gates
}

// predicate returns the features that make the cfg predicate at the start of some tokens
// true, or with negated false, and the tokens after it. Of alternatives it takes the first.
func predicate(tokens []string, negated bool) (needed features, rest []string) {
	switch {
	case len(tokens) < 3:
		return needed, nil
	case tokens[1] == "=":
		if name, err := strconv.Unquote(tokens[2]); err == nil && tokens[0] == "feature" && negated {
			needed.off = []string{name}
		} else if err == nil && tokens[0] == "feature" {
			needed.on = []string{name}
		}
		return needed, tokens[3:]
	case tokens[1] != "(":
		return needed, tokens[1:]
	}
	operator, settled := tokens[0], false
	for rest = tokens[2:]; len(rest) > 0 && rest[0] != ")"; {
		if rest[0] == "," {
			rest = rest[1:]
			continue
		}
		var operand features
		isTest := rest[0] == "test"
		operand, rest = predicate(rest, negated != (operator == "not"))
		switch alternatives := operator != "not" && (operator == "any") != negated; {
		case alternatives && isTest && !negated:
			needed, settled = features{}, true
		case !settled:
			needed.add(operand)
			settled = alternatives && len(operand.on)+len(operand.off) > 0
		}
	}
	return needed, rest[min(1, len(rest)):]
}
