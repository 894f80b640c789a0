package lang

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unsafe"
)

// Links are what the names in one file mean. Local variables, parameters and the
// language's built-in names have none.
type Links struct {
	// Uses are sorted by target, name first.
	Uses []Uses
	// Problems are in the order of [SortProblems]. Whatever one depends on is among the inputs.
	Problems []Problem
	// Checked says that the language looked for problems in this file.
	Checked bool
	// Inputs records, in the language's own encoding, everything but the file's
	// own path and content that the links depend on. See [Resolver.Current].
	Inputs string
	// Private is whatever else the language learned while resolving the file.
	Private string

	// keys has, once decoded, the key of each name in Uses. A question about a common
	// name looks into hundreds of files, and scanning these misses the processor's cache
	// far less than a search through the names would.
	keys []NameKey
	// encodedUses is what Uses, Problems and Checked were decoded from.
	encodedUses string
}

// Size returns about how many bytes of memory decoded links take.
func (l *Links) Size() int {
	size := len(l.encodedUses) + len(l.Inputs) + len(l.Private) + len(l.Problems)*int(unsafe.Sizeof(Problem{}))
	for _, uses := range l.Uses {
		size += int(unsafe.Sizeof(uses)) + len(uses.Sites)*int(unsafe.Sizeof(Site{}))
	}
	return size
}

// Sharing returns links equal to l that use the memory of other, if both were decoded and
// differ in nothing but their inputs. That is the usual case after an edit to another file.
func (l *Links) Sharing(other *Links) *Links {
	switch {
	case other == nil || len(l.Uses) == 0 || l.encodedUses != other.encodedUses || l.Private != other.Private:
		return l
	case l.Inputs == other.Inputs:
		return other
	case &l.Uses[0] == &other.Uses[0]:
		return l
	}
	shared := *other
	shared.Inputs = strings.Clone(l.Inputs)
	return &shared
}

// Uses are the sites in one file that share a target, in source order.
type Uses struct {
	Target
	Sites []Site
}

// A Target is what a name means.
type Target struct {
	// Name is the definition's own name, whichever alias the site used. For an
	// unresolved target it is the name as written.
	Name string
	// Path is the file that holds the definition. It is empty when the definition
	// is outside the checkout or unknown.
	Path string
	// Qualified is the definition's Def.Qualified. Outside the checkout it is a
	// name for people, such as "io.Reader.Read". It is empty when unresolved.
	Qualified string
	// Receiver is set when the use is dispatched at run time. It describes the
	// receiver's static type in the language's own encoding, for [Resolver.Dispatch].
	Receiver string
}

// Unresolved reports whether the name could not be resolved.
func (t *Target) Unresolved() bool { return t.Qualified == "" }

// External reports whether the name is known to be defined outside the checkout.
func (t *Target) External() bool { return t.Path == "" && t.Qualified != "" }

// ID returns the target's id, or its name for people when it is external.
func (t *Target) ID() string {
	if t.Path == "" {
		return t.Qualified
	}
	return ID(t.Path, t.Qualified)
}

// A Site is one use of a name.
type Site struct {
	At  uint32 // byte offset of the name
	Use Use
	// Likely marks a target that was inferred and is not proven.
	Likely bool
}

// A Use is what a site does with its target.
type Use uint8

// The uses.
const (
	Mention Use = iota // reads, writes, imports or names it
	Call               // calls or constructs it
	Value              // passes, stores or returns a function, to be called elsewhere
)

// Named returns the uses whose target has the given name.
func (l *Links) Named(name string) []Uses {
	from := 0
	if l.keys != nil {
		if from = slices.Index(l.keys, KeyOf(name)); from < 0 {
			return nil
		}
	}
	for from < len(l.Uses) && l.Uses[from].Name != name { // past a colliding key
		from++
	}
	to := from
	for to < len(l.Uses) && (l.keys == nil || l.keys[to] == l.keys[from]) && l.Uses[to].Name == name {
		to++
	}
	return l.Uses[from:to]
}

// Sites gathers a file's sites by target, in any order.
type Sites map[Target][]Site

// Add records one site.
func (s Sites) Add(t Target, site Site) { s[t] = append(s[t], site) }

// Uses returns the sites in the order that [Links] requires.
func (s Sites) Uses() []Uses {
	targets := slices.SortedFunc(maps.Keys(s), func(a, b Target) int {
		if c := cmp.Compare(a.Name, b.Name); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Qualified, b.Qualified), cmp.Compare(a.Receiver, b.Receiver))
	})
	uses := make([]Uses, len(targets))
	for i, t := range targets {
		sites := s[t]
		slices.SortFunc(sites, func(a, b Site) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Use, b.Use)) })
		uses[i] = Uses{t, slices.CompactFunc(sites, func(a, b Site) bool { return a.At == b.At })}
	}
	return uses
}
