package graph

import (
	"context"
	"slices"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
	"github.com/roost/roost/state/code/trigram"
)

// linksAtOnce is how many files' links one question holds in memory.
const linksAtOnce = 2048

// uses gathers the callers of a definition, or all references to it. It resolves
// only the files that have one of its names, so its cost follows the name's
// frequency and not the size of the checkout.
func (w *walk) uses(ctx context.Context, of Symbol) error {
	start := len(w.Edges)
	if err := w.linkedUses(ctx, of); err != nil {
		return err
	}
	if err := w.addHeldCallers(ctx, of, start); err != nil {
		return err
	}
	if err := w.addCandidates(ctx, of); err != nil {
		return err
	}
	if err := w.addRegisteredUses(ctx, of, w.Edges[start:]); err != nil {
		return err
	}
	return w.addUnparsedUses(ctx, of.Def.Name)
}

// linkedUses gathers the uses that files' links have.
func (w *walk) linkedUses(ctx context.Context, of Symbol) error {
	m := targetMatcher{Tree: w.Tree, of: of, isOnly: sync.OnceValue(func() bool { return w.isOnly(of) })}
	for positions := range slices.Chunk(filesNaming(w.Tree, of), linksAtOnce) {
		if err := w.usesIn(ctx, positions, &m); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) usesIn(ctx context.Context, positions []int, m *targetMatcher) error {
	links, err := w.LinksAt(ctx, positions)
	if err != nil {
		return err
	}
	for i, position := range positions {
		f, of := w.Entries()[position], m.of
		w.addUnresolvedAliases(f, links[i], of)
		named := links[i].Named(of.Def.Name)
		for j := range named {
			uses := &named[j]
			if uses.Unresolved() {
				w.guessByName(f, uses.Sites, m)
				continue
			}
			if m.is(f, &uses.Target) {
				w.add(of, f, uses.Sites, "")
				continue
			}
			reach, err := m.reach(ctx, &uses.Target)
			if err != nil {
				return err
			}
			switch {
			case reach != lang.Apart || !uses.External() || !w.doubtsExternal(of, &uses.Target):
			case lexer.ForTemplate(f.Path) != nil: // much of its scope is a library's, and is not described
				w.guessByName(f, uses.Sites, m)
			default:
				for _, site := range uses.Sites {
					w.candidates = append(w.candidates, candidate{Position{File: f, At: int(site.At)}, occurrence.External})
				}
			}
			if reach == lang.Apart || reach == lang.Declares && w.relation != protocol.References {
				continue
			}
			// A dependency's interface says little, except in the method's own module.
			vague := reach != lang.Reaches && uses.External() && !w.allDynamic && w.Module(f) != w.Module(of.File)
			if !vague {
				w.add(of, f, uses.Sites, uses.ID())
			} else if reach == lang.Unknown {
				w.addUnresolved(f, uses.Sites)
			}
		}
	}
	return nil
}

// addUnparsedUses counts as unresolved each line where a file with a syntax error has the
// name and its parser made nothing of it.
func (w *walk) addUnparsedUses(ctx context.Context, name string) error {
	if len(w.Broken()) == 0 {
		return nil
	}
	trigrams := trigram.QueryOf(name)
	for _, i := range w.Broken() {
		f := w.Entries()[i]
		if !f.MayHave(trigrams) {
			continue
		}
		source, err := w.Read(&f.File)
		if err != nil {
			return err
		}
		text := Text(source)
		written := slices.Collect(text.Word(name))
		if len(written) == 0 {
			continue
		}
		links, err := w.LinksAt(ctx, []int{i})
		if err != nil {
			return err
		}
		var known []int
		for _, def := range f.Facts.Defs {
			if def.Name == name {
				known = append(known, int(def.At))
			}
		}
		for _, uses := range links[0].Named(name) {
			for _, site := range uses.Sites {
				known = append(known, int(site.At))
			}
		}
		slices.Sort(known)
		end := -1
		for _, at := range written {
			if at < end {
				continue
			}
			var start int
			start, end = text.LineAround(at)
			if next, _ := slices.BinarySearch(known, start); next == len(known) || known[next] > end {
				w.Unresolved = append(w.Unresolved, Position{File: f, At: at})
			}
		}
	}
	return nil
}

func (w *walk) add(of Symbol, f *File, sites []lang.Site, via string) {
	callers := w.relation == protocol.Callers
	for _, site := range sites {
		if callers && site.Use == lang.Mention {
			w.Mentions++
			continue
		}
		value := site.Use == lang.Value
		w.Edges = append(w.Edges, Edge{
			Position: Position{File: f, At: int(site.At)}, Of: of, Via: via, Value: value,
			Likely: site.Likely || via != "" || callers && value,
		})
	}
}

// addUnresolved counts every use, also for callers: with its target unknown, a name
// that is only mentioned may be a function that is passed on.
func (w *walk) addUnresolved(f *File, sites []lang.Site) {
	for _, site := range sites {
		w.Unresolved = append(w.Unresolved, Position{File: f, At: int(site.At)})
	}
}

// guessByName takes unresolved sites for likely edges, where their language or their file gives
// no types to go by and the name can mean one definition only.
func (w *walk) guessByName(f *File, sites []lang.Site, m *targetMatcher) {
	untyped, ok := w.Resolver().(lang.Untyped)
	def := m.of.Def
	byName := ok && untyped.GuessesByName() && def.Kind == lang.Method && occurrence.Compound(def.Name) && (f.Secondary() || !m.of.File.Secondary())
	if !byName && (!ok || lexer.ForTemplate(f.Path) == nil) || !m.isOnly() {
		w.addUnresolved(f, sites)
		return
	}
	for _, site := range sites {
		// A field is not called, and only a symbol names a method without calling it.
		if site.Likely = true; (site.Use != lang.Mention) == def.Kind.Callable() || lexer.ForLanguage(w.LanguageName()).HasSymbols {
			w.add(m.of, f, []lang.Site{site}, "")
		} else {
			w.addUnresolved(f, []lang.Site{site})
		}
	}
}

// addUnresolvedAliases adds the unresolved uses of the other names that a method's own file gives
// it, as an Eloquent model does for a scope.
func (w *walk) addUnresolvedAliases(f *File, links *lang.Links, of Symbol) {
	for _, alias := range of.File.Facts.Aliases {
		if of.Def.Kind != lang.Method || alias.Of != of.Def.Name {
			continue
		}
		for _, uses := range links.Named(alias.Name) {
			for _, site := range uses.Sites {
				if (uses.Unresolved() || uses.External() && occurrence.Compound(alias.Name)) && !accounts(f, links.Named(of.Def.Name), int(site.At)) {
					w.Unresolved = append(w.Unresolved, Position{File: f, At: int(site.At)})
				}
			}
		}
	}
}

// filesNaming returns the positions of the files that have a name by which a
// definition may be used: its own, or an alias of that, or an alias of an alias.
func filesNaming(t *view.Tree, of Symbol) []int {
	positions, _ := filesAndSpellings(t, of)
	return positions
}

// filesAndSpellings is [filesNaming] that returns the names too.
func filesAndSpellings(t *view.Tree, of Symbol) (positions []int, spellings []string) {
	return filesWithAliases(t, append([]string{of.Def.Name}, t.Spellings(of)...))
}

// filesWithAliases returns the files that have one of some names or of their aliases, and all those names.
func filesWithAliases(t *view.Tree, spellings []string) (positions []int, _ []string) {
	for i := 0; i < len(spellings); i++ {
		found := t.Positions(spellings[i])
		for _, position := range found {
			for _, alias := range t.Entries()[position].Facts.Aliases {
				if alias.Of == spellings[i] && !slices.Contains(spellings, alias.Name) {
					spellings = append(spellings, alias.Name)
				}
			}
		}
		if len(spellings) == 1 {
			return found, spellings
		}
		positions = append(positions, found...)
	}
	slices.Sort(positions)
	return slices.Compact(positions), spellings
}

// A targetMatcher tells which targets stand for one definition. It asks the language only
// when a target leaves that in doubt.
type targetMatcher struct {
	*view.Tree
	of       Symbol
	variants []lang.Symbol
	asked    bool
	dispatch func(*lang.Target) lang.Reachability
	isOnly   func() bool
}

// is reports whether a target names the definition in some build of the file.
func (m *targetMatcher) is(in *File, target *lang.Target) bool {
	if target.Qualified != m.of.Def.Qualified {
		return false
	}
	if target.Path == m.of.File.Path {
		return true
	}
	if !m.asked {
		m.variants, m.asked = m.Variants(m.of), true
	}
	return slices.ContainsFunc(m.variants, func(v lang.Symbol) bool { return v.File.Path == target.Path }) &&
		m.Together(in, &m.of.File.File)
}

func (m *targetMatcher) reach(ctx context.Context, target *lang.Target) (lang.Reachability, error) {
	if target.Receiver == "" {
		return lang.Apart, nil
	}
	if m.dispatch == nil {
		var err error
		if m.dispatch, err = m.Dispatch(ctx, m.of); err != nil {
			return lang.Apart, err
		}
	}
	return m.dispatch(target), nil
}
