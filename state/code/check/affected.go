package check

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// A suspect is a definition that may no longer fit its users: one that changed, or whose
// declaration rests on one that did. Code can break only where it names a suspect.
type suspect struct {
	graph.Symbol
	// in is the state that has the definition, which is the earlier one if it was removed.
	in     *graph.Snapshot
	origin string
	// reshaped is set for a struct whose fields changed, which reshapes those that hold it.
	reshaped bool
}

// A search gathers the files that a change can affect.
type search struct {
	*comparison
	files    map[*graph.File]bool
	queue    []suspect
	reshaped map[string]bool
	// names are those for which files were taken, and wide has the languages in which
	// files were taken for another reason.
	names map[lang.NameKey]bool
	wide  map[string]bool
}

// newSearch returns one whose suspects are the changed definitions.
func (c *comparison) newSearch() *search {
	s := &search{comparison: c, files: map[*graph.File]bool{}, reshaped: map[string]bool{}, names: map[lang.NameKey]bool{}, wide: map[string]bool{}}
	for _, change := range c.Changes {
		s.addChange(change)
	}
	return s
}

// affected returns, sorted by path, the files of code whose problems may differ between the states.
func (c *comparison) affected(ctx context.Context) ([]*graph.File, error) {
	s := c.newSearch()
	err := s.run(ctx)
	return slices.SortedFunc(maps.Keys(s.files), byPath), err
}

func (s *search) run(ctx context.Context) error {
	byFile := map[string][]changes.Change{}
	for _, change := range s.Changes {
		byFile[change.Path] = append(byFile[change.Path], change)
	}
	for _, e := range s.edits {
		if err := s.addEdit(e, byFile[e.path()]); err != nil {
			return err
		}
	}
	for len(s.queue) > 0 {
		if err := s.follow(ctx); err != nil {
			return err
		}
	}
	return nil
}

// addNaming takes the files of a state that have a name by which a definition may be used.
func (s *search) addNaming(in *graph.Snapshot, of graph.Symbol) []*graph.File {
	files, names := in.Naming(of)
	for _, name := range names {
		s.names[lang.KeyOf(name)] = true
	}
	return s.add(files...)
}

// add takes the later state's files at the paths of some files of either.
func (s *search) add(files ...*graph.File) (added []*graph.File) {
	for _, f := range files {
		if f = s.After.File(f.Path); f != nil && f.IsCode() {
			s.files[f], added = true, append(added, f)
		}
	}
	return added
}

func (s *search) suspect(of suspect) {
	id := of.ID()
	if _, known := s.origins[id]; !known {
		s.origins[id] = of.origin
	} else if !of.reshaped || s.reshaped[id] {
		return
	}
	s.queue, s.reshaped[id] = append(s.queue, of), of.reshaped
}

func (s *search) addChange(change changes.Change) {
	of := suspect{in: s.After, origin: change.ID()}
	if change.Kind == protocol.Removed {
		of.in = s.Before
	}
	var ok bool
	if of.Symbol, ok = change.Symbol(of.in); !ok || of.Def == nil || !of.File.IsCode() {
		return
	}
	s.named[of.Def.Name] = append(s.named[of.Def.Name], change)
	s.origins[change.BaseID()] = of.origin
	s.origins[of.origin] = of.origin
	of.reshaped = of.Def.Kind == lang.Struct || of.Def.Kind == lang.Type
	s.queue = append(s.queue, of)

	// A type that gains or loses a member may no longer fit where neither is named.
	owner, ok := ownerOf(of.in, of.Symbol)
	concrete := ok && (owner.Def.Kind == lang.Struct || owner.Def.Kind == lang.Type)
	harmless := of.Def.Kind.Callable() && (change.Kind == protocol.BodyChanged || change.Kind == protocol.Added && concrete)
	if ok && !harmless {
		s.suspect(suspect{owner, of.in, of.origin, concrete && of.Def.Kind == lang.Field})
	}
}

// ownerOf returns the type that a definition is a member of. It may be in another file of the module.
func ownerOf(s *graph.Snapshot, member graph.Symbol) (graph.Symbol, bool) {
	dot := strings.LastIndex(member.Def.Qualified, "."+member.Def.Name)
	if dot < 0 {
		return graph.Symbol{}, false
	}
	qualified := member.Def.Qualified[:dot]
	if def := member.File.Facts.Def(qualified); def != nil {
		return graph.Symbol{File: member.File, Def: def}, !def.Kind.Callable()
	}
	for other := range s.Defining(qualified) {
		if other.File.IsCode() && other.Def.Kind.IsType() && s.SameModule(member.File, other.File.Path) {
			return other, true
		}
	}
	return graph.Symbol{}, false
}

// addEdit takes what an edit can affect other than through the definitions that it changed.
func (s *search) addEdit(e edit, changed []changes.Change) error {
	whole := e.was == nil || e.is == nil || len(changed) == 0 || changed[0].Qualified == ""
	for state, f := range map[*graph.Snapshot]*graph.File{s.Before: e.was, s.After: e.is} {
		if f == nil || !state.HasLanguage(f.Path) {
			continue
		}
		if !state.IsSource(f.Path) { // configuration
			s.add(state.TreeOf(f).Entries()...)
			s.wide[state.TreeOf(f).LanguageName()] = true
		}
		if !f.IsCode() {
			continue
		}
		s.add(f)
		// Its imports, its package or a comment that picks its build may change what all of it means.
		for i := 0; whole && i < len(f.Facts.Defs); i++ {
			s.addNaming(state, graph.Symbol{File: f, Def: &f.Facts.Defs[i]})
		}
		if whole && state == s.Before {
			importers := map[*graph.File]bool{}
			if s.addImporters(f, importers); e.is == nil || len(importers) > 0 && len(changed) > 0 {
				s.wide[state.TreeOf(f).LanguageName()] = true
			}
		}
	}
	if e.was == nil || e.is == nil || !e.was.IsCode() || !e.is.IsCode() {
		return nil
	}
	return s.addLostNames(e)
}

// addImporters takes those of a file of the earlier state, also through files that only pass names on.
func (s *search) addImporters(f *graph.File, seen map[*graph.File]bool) {
	for _, site := range s.Before.Importers(f) {
		if !seen[site.File] {
			if seen[site.File] = true; len(site.File.Facts.Defs) == 0 {
				s.addImporters(site.File, seen)
			}
			s.add(site.File)
		}
	}
}

// addLostNames takes the files that have a name which an edit took out of a file's top level,
// where it may have been imported or exported for them.
func (s *search) addLostNames(e edit) error {
	text, err := s.Before.Text(e.was)
	if err != nil {
		return err
	}
	has := func(f *graph.File, name string) bool {
		_, found := slices.BinarySearch(f.Facts.Names, lang.KeyOf(name))
		return found
	}
	from := uint32(0)
	for _, def := range append(slices.Clip(e.was.Facts.Defs), lang.Def{Start: uint32(len(text))}) {
		for name := range strings.FieldsFuncSeq(string(text[from:max(from, def.Start)]), func(r rune) bool { return !names.InIdentifier(r) }) {
			if has(e.was, name) && !has(e.is, name) {
				s.add(s.After.Mentioning(e.is.Path, name)...)
				s.names[lang.KeyOf(name)] = true
			}
		}
		from = max(from, def.End)
	}
	return nil
}

// follow takes the files that name the suspects in the queue, and queues what rests on those.
func (s *search) follow(ctx context.Context) error {
	round := s.queue
	s.queue = nil
	var files []*graph.File
	var suspects []*suspect // of each file
	for i, of := range round {
		for _, f := range s.addNaming(of.in, of.Symbol) {
			files, suspects = append(files, f), append(suspects, &round[i])
		}
	}
	distinct := slices.Compact(slices.SortedFunc(slices.Values(files), byPath))
	links, err := s.After.LinksOf(ctx, distinct)
	if err != nil {
		return err
	}
	for i, f := range files {
		of := suspects[i]
		at, _ := slices.BinarySearchFunc(distinct, f, byPath)
		for _, uses := range links[at].Named(of.Def.Name) {
			if uses.Path != of.File.Path || uses.Qualified != of.Def.Qualified {
				continue
			}
			for _, site := range uses.Sites {
				s.spread(of, f.Holder(int(site.At)))
			}
		}
	}
	return nil
}

// spread makes a suspect of a definition that uses one, if its own users may notice. They
// see nothing of what a function calls, but they do see the types that it takes and returns.
func (s *search) spread(of *suspect, user graph.Symbol) {
	if user.Def == nil || user.Def.Kind.Callable() && !of.Def.Kind.IsType() && of.Def.Kind != lang.Const {
		return
	}
	s.suspect(suspect{user, s.After, of.origin, of.reshaped && user.Def.Kind.IsType()})
	if user.Def.Kind != lang.Field {
		return
	}
	embedded := user.Def.Name == of.Def.Name
	if owner, ok := ownerOf(s.After, user); ok && (embedded || of.reshaped && owner.Def.Kind == lang.Struct) {
		s.suspect(suspect{owner, s.After, of.origin, of.reshaped})
	}
}
