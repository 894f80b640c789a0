// Package unused finds the definitions that nothing reaches, as a garbage collector would.
//
// The roots are the code outside any definition, the tests, programs and request handlers, what
// a framework may find by a decorator, a base class or a file's name, and a library's public
// API. Links lead on from there. A name that is written anywhere without a link, as in a string
// or a template, is a root too. Every doubt counts as a use, since people delete what is listed.
//
// What differs between languages is in their [rules]. The code of one without any is all roots.
//
// The package keeps no state, and reads one snapshot per search.
package unused

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// Public says what becomes of the public names that nothing in the checkout uses.
// With the zero value they are kept in a library, and listed in an application.
type Public string

// The choices.
const (
	KeepPublic Public = "keep"
	ListPublic Public = "list"
)

// A Report is the result of [Find].
type Report struct {
	// Unused are in source order. What lies within one of them is left out.
	Unused []Definition
	// Kept are unused but for being a library's public API, or being reached from that.
	Kept []Definition
	// Unjudged are the source files of the languages that have no rules.
	Unjudged []*graph.File
}

// A Definition is one that nothing reaches.
type Definition struct {
	graph.Symbol
	// Public marks one that another project could use.
	Public bool
}

// A node is a definition, together with its overloads and its variants for other platforms.
type node struct {
	graph.Symbol
	standing
	owner   *node
	members []*node
	// uses and names are what its code links to, and the members that it names on values of any type.
	uses  []*node
	names []string
	// kin are the types that it extends and that extend it. derived is set if any of them
	// extends a library's or is passed to a library, whose code may then call any of their methods.
	kin     []*node
	derived bool
	live    bool
}

type nodeKey struct {
	rules                *rules
	qualifier, qualified string
}

// A search is one run of [Find].
type search struct {
	*graph.Snapshot
	files []*file
	// byPath has the files of code.
	byPath map[string]*file
	byKey  map[nodeKey]*node
	byName map[string][]*node
	// root stands for the code outside any definition.
	root *node
	// named has the names of the members that live code may mean on a value of any type.
	named map[string]bool
	// unresolved has the names of the uses that could not be placed.
	unresolved map[string]bool
	// explained has the names that a library or a live definition has.
	explained map[string]bool
	// byStem has the files that nothing imports, which a string may yet name.
	byStem map[string][]*file
}

// A file is one of code.
type file struct {
	*graph.File
	// rules are nil for a file in which nothing is judged.
	rules     *rules
	qualifier string
	nodes     map[*lang.Def]*node
	// library is set if other projects may use its public names, and loaded if code that the
	// graph cannot see may.
	library, loaded bool
	// opaque is set if no build that the graph knows has it.
	opaque bool
	// hidden is set if its package offers other projects only other files.
	hidden bool
	// starred is set if another file passes on all of its exports, so that it must keep one.
	starred bool
	// linked has the offsets at which a definition is named, or a name is resolved.
	linked []uint32
}

// Find returns what nothing reaches.
func Find(ctx context.Context, snapshot *graph.Snapshot, public Public) (report Report, err error) {
	s := &search{
		Snapshot: snapshot, byPath: map[string]*file{}, byKey: map[nodeKey]*node{}, byName: map[string][]*node{},
		root: &node{}, named: map[string]bool{}, unresolved: map[string]bool{}, explained: map[string]bool{}, byStem: map[string][]*file{},
	}
	for _, f := range s.Files() {
		if f.IsCode() {
			s.addFile(f)
			if rulesFor(s.TreeOf(f).LanguageName()) == nil && len(f.Facts.Defs) > 0 {
				report.Unjudged = append(report.Unjudged, f)
			}
		}
	}
	for _, step := range []func(context.Context) error{s.survey, s.judge, s.link, s.expose} {
		if err := step(ctx); err != nil {
			return report, err
		}
	}
	table, err := s.Routes().Table(ctx)
	if err != nil {
		return report, err
	}
	s.markRoots(table)
	if err := s.markMentioned(ctx); err != nil {
		return report, err
	}
	s.markLastExports()
	unreached := s.unreached()
	for _, f := range s.files {
		if public == KeepPublic || public != ListPublic && f.library {
			s.markPublic(f)
		}
	}
	report.Unused = s.unreached()
	report.Kept = slices.DeleteFunc(unreached, func(d Definition) bool { return !s.nodeOf(d.Symbol).live })
	return report, nil
}

func (s *search) addFile(f *graph.File) {
	added := &file{File: f, rules: rulesFor(s.TreeOf(f).LanguageName()), qualifier: s.Qualifier(f), nodes: map[*lang.Def]*node{}}
	s.files, s.byPath[f.Path] = append(s.files, added), added
	for i := range f.Facts.Defs {
		def := &f.Facts.Defs[i]
		key := added.key(def.Qualified)
		if s.byKey[key] == nil {
			s.byKey[key] = &node{Symbol: graph.Symbol{File: f, Def: def}}
			s.byName[def.Name] = append(s.byName[def.Name], s.byKey[key])
		}
		added.nodes[def], added.linked = s.byKey[key], append(added.linked, def.At)
	}
}

func (f *file) key(qualified string) nodeKey {
	return nodeKey{f.rules, f.qualifier, infer.Unnumbered(qualified)}
}

func (s *search) nodeOf(symbol graph.Symbol) *node {
	if f := s.byPath[symbol.File.Path]; f != nil && symbol.Def != nil {
		return f.nodes[symbol.Def]
	}
	return s.root
}

// target returns the node that a link leads to, or nil.
func (s *search) target(t *lang.Target) *node {
	if f := s.byPath[t.Path]; f != nil {
		return s.byKey[f.key(t.Qualified)]
	}
	return nil
}

// link gives each node what its code uses.
func (s *search) link(ctx context.Context) error {
	const atOnce = 2048 // files, whose links are in memory together
	for t := range s.Trees() {
		for files := range slices.Chunk(t.Files(), atOnce) {
			links, err := t.Links(ctx, files)
			if err != nil {
				return err
			}
			for i, f := range files {
				if f := s.byPath[f.Path]; f != nil {
					for j := range links[i].Uses {
						s.addUses(f, &links[i].Uses[j])
					}
					slices.Sort(f.linked)
					if err := s.handOver(f, links[i].Uses); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

func (s *search) addUses(f *file, uses *lang.Uses) {
	target, exact := s.target(&uses.Target), f.rules != nil && f.rules.exact
	for _, site := range uses.Sites {
		user := s.nodeOf(f.Around(int(site.At)))
		// A guess may be wrong, and an import of a library may be one of the checkout by an unknown alias.
		if target != nil && !site.Likely || uses.External() && exact {
			f.linked = append(f.linked, site.At)
		}
		if target != nil {
			user.uses = append(user.uses, target)
		} else if uses.Unresolved() { // it may be written under another name
			s.unresolved[uses.Name] = true
		}
		if uses.External() {
			s.explained[uses.Name] = true
		}
		if !exact || uses.Receiver != "" {
			user.names = append(user.names, uses.Name)
		}
		if user == s.root || f.rules == nil {
			continue
		}
		if site.Use == lang.Call && s.RunsOnLoad(f.File, site) {
			user.keep = always
		}
		if f.rules.inherits && (user.Def.Kind == lang.Class || user.Def.Kind == lang.Struct) {
			user.extend(target, f.rules)
		}
	}
}

// extend records a name in the header of a class. base is nil if that is not the checkout's.
func (n *node) extend(base *node, r *rules) {
	if r.discovers {
		n.keep = always
	}
	if base == nil {
		n.derived = true
	} else {
		n.kin, base.kin = append(n.kin, base), append(base.kin, n)
	}
}

// expose gives each node the methods that its code puts within a library's reach.
func (s *search) expose(ctx context.Context) error {
	byFolder := map[string][]*graph.File{}
	for _, f := range s.files {
		if f.rules != nil && f.rules.exact {
			byFolder[path.Dir(f.Path)] = append(byFolder[path.Dir(f.Path)], f.File)
		}
	}
	modules := slices.Collect(maps.Values(byFolder))
	exposed := make([][][]lang.Uses, len(modules))
	err := graph.Parallel(ctx, len(modules), func() func(int) error {
		return func(i int) (err error) {
			exposed[i], err = s.Exposed(ctx, modules[i])
			return err
		}
	})
	for i, module := range exposed {
		for j, all := range module {
			for _, uses := range all {
				for _, site := range uses.Sites {
					if user, method := s.nodeOf(modules[i][j].Around(int(site.At))), s.target(&uses.Target); method != nil {
						user.uses = append(user.uses, method)
					}
				}
			}
		}
	}
	return err
}

// unreached returns the outermost definitions that are not live.
func (s *search) unreached() (found []Definition) {
	for _, f := range s.files {
		var covered uint32
		for i := range f.Facts.Defs {
			def := &f.Facts.Defs[i]
			if n := f.nodes[def]; !n.live && def.At >= covered {
				found, covered = append(found, Definition{graph.Symbol{File: f.File, Def: def}, n.public && !n.internal}), def.End
			}
		}
	}
	return found
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}
