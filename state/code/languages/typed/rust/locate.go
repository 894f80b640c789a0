package rust

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
	"github.com/roost/roost/state/code/languages/typed/rust/lower"
)

// Locate implements [typed.Locator]. The text is a [lower.Mod], a macro, a run of super,
// or any other start of a path that its file does not declare.
func (m *modules) Locate(from, text string) ([]*lang.File, string) {
	own := m.byPath[from]
	d, isMod := lower.ParseMod(text)
	switch {
	case text == "std" || text == "core" || text == "alloc":
		return nil, "std"
	case own == nil:
		return nil, ""
	case isMod:
		if child := m.declared(own, d); child != nil {
			return []*lang.File{child.file}, ""
		}
		return nil, ""
	case text == "self":
		return []*lang.File{own.file}, ""
	case text == "crate":
		return []*lang.File{own.crate.Root}, ""
	case strings.HasSuffix(text, "!"):
		return m.macro(own, text)
	case strings.HasPrefix(text, "super::"):
		return own.above(strings.Count(text, "::"))
	}
	switch other, known := own.library(text); {
	case other != nil:
		return []*lang.File{other.Root}, ""
	case known:
		return nil, text
	case own.pkg.Edition2015:
		return []*lang.File{own.crate.Root}, text
	}
	return nil, ""
}

// library returns the crate that the module's code knows by a name, and whether there is
// one, in the checkout or outside it.
func (m *module) library(name string) (*cargo.Crate, bool) {
	if own := m.pkg.Library; own != nil && own.Name == name && own != m.crate {
		return own, true
	}
	other, known := m.pkg.Dependencies[name]
	if other == nil {
		return nil, known
	}
	return other.Library, true
}

// above returns the module that is some steps up: a file, and the inline path within it.
func (m *module) above(steps int) ([]*lang.File, string) {
	for ; m.parent != nil; m = m.parent {
		if steps--; steps <= len(m.inline) {
			return []*lang.File{m.parent.file}, strings.Join(m.inline[:len(m.inline)-steps], ".")
		}
		steps -= len(m.inline)
	}
	return nil, ""
}

// macro finds "name!" or "crate::name!". Its scope is textual and may be widened by
// macro_use, so it is the nearest in the module's own crate, or else one that a
// dependency exports.
func (m *modules) macro(from *module, text string) ([]*lang.File, string) {
	crate, name, qualified := strings.Cut(strings.TrimSuffix(text, "!"), "::")
	if !qualified {
		crate, name = "", crate
	}
	named, isLibrary := from.library(crate)
	exporting := m.tree.Mentioning(lower.ExportKey + name)
	var nearest []*module
	for _, f := range m.tree.Mentioning(lower.MacroKey + name) {
		switch other := m.byPath[f.Path]; {
		case crate == "std" || crate == "core" || isLibrary && other.crate != named:
		case other == from:
			nearest = slices.Insert(nearest, 0, other)
		case other.crate == from.crate, slices.Contains(exporting, f) && from.dependsOn(other.crate):
			nearest = append(nearest, other)
		}
	}
	if len(nearest) == 0 {
		return nil, strings.ReplaceAll(text, "::", ".")
	}
	best := slices.MaxFunc(nearest, func(a, b *module) int { return from.closeness(a) - from.closeness(b) })
	inner := "" // of its namesakes in the file, it is taken for the outermost
	for _, def := range best.file.Facts.Defs {
		if def.Name == name && def.Kind == lang.Function && (inner == "" || len(def.Qualified) < len(inner)) {
			inner = def.Qualified
		}
	}
	return []*lang.File{best.file}, infer.Unnumbered(inner) + "!"
}

func (m *module) dependsOn(crate *cargo.Crate) bool {
	for _, other := range m.pkg.Dependencies {
		if other != nil && other.Library == crate {
			return true
		}
	}
	return m.pkg.Library == crate
}

// closeness ranks another module by the chance that its macros are in scope here.
func (m *module) closeness(other *module) int {
	if other.crate != m.crate {
		return 0
	}
	// A module's macros reach its descendants and, with macro_use, its later siblings.
	depth := len(other.path())
	for around := m; around != nil; around = around.parent {
		switch around {
		case other:
			return 2*depth + 3
		case other.parent:
			return 2 * (depth + 1)
		}
	}
	return 1
}
