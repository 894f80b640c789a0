package typed

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// pastings returns those that any file has recorded under a key of [ir.Writer.Pastes].
func (e *evaluator) pastings(key string) (all []ir.Pasting) {
	within := e.ask(ir.DeclaresKey + ir.PastingKey + key).within
	for _, namespace := range slices.Sorted(maps.Keys(within)) {
		for _, n := range within[namespace] {
			all = append(all, ir.ParsePasting(n.value().text()))
		}
	}
	return all
}

// pastedAs returns the functions whose head is a macro that pastes their name together, as
// "#define HANDLER(id) void on_##id(void)" does. It cuts the name between any two of its words.
func (e *evaluator) pastedAs(name string) (functions []ref) {
	if e.ask(ir.NamespaceKey+ir.PastingKey).namespace == "" { // most checkouts have no such macro
		return nil
	}
	for i := 1; i < len(name); i++ {
		if name[i-1] != '_' && name[i] != '_' && (!unicode.IsLower(rune(name[i-1])) || !unicode.IsUpper(rune(name[i]))) {
			continue
		}
		for _, p := range slices.Concat(e.pastings(name[:i]), e.pastings(name[i:])) {
			rest, hasPrefix := strings.CutPrefix(name, p.Prefix)
			argument, hasSuffix := strings.CutSuffix(rest, p.Suffix)
			if !hasPrefix || !hasSuffix {
				continue
			}
			for _, n := range e.ask(ir.DefinesKey + argument).nodes {
				if n.child(ir.DeclCondition).text() == ir.NamesFunction(p.Macro, 1) && !slices.Contains(functions, n) {
					functions = append(functions, n)
				}
			}
		}
	}
	return functions
}

// Spellings adds the name that a macro pastes together for the function whose head it is.
func (r headerResolver) Spellings(s lang.Symbol) []string {
	names := r.resolver.Spellings(s)
	if macro, _ := ir.Split(s.Def.Qualified); macro != "" && slices.Contains(names, ir.Nameless) {
		for _, p := range r.newEvaluator(r.unit(s.File)).pastings(ir.NamesFunction(macro, 1)) {
			names = append(names, p.Prefix+s.Def.Name+p.Suffix)
		}
	}
	return names
}
