package infer

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A Class is a type that has members.
type Class interface {
	// Symbol returns its definition. That of an anonymous type has no Def.
	Symbol() lang.Symbol
	// Member returns the member of a name that it declares itself.
	Member(name string) (Member, bool)
}

// A Member is what a class binds one name to.
type Member struct {
	Defs []lang.Symbol
	// Accessors says that Defs are a getter and a setter, which are overridden apart.
	Accessors bool
}

// An Ancestry is a class with its ancestors in the checkout, itself first.
type Ancestry[C Class] struct {
	Order []C
	// IDs are those of Order, as a [lang.Target] has them for its Receiver.
	IDs []string
	// Required are the names that make any class an implementation of this one, if it
	// needs no declaration.
	Required []string
}

// provider returns the id of the first class in l that has a member, and the member.
func (l Ancestry[C]) provider(name string) (string, Member) {
	for i, c := range l.Order {
		if member, ok := c.Member(name); ok {
			return l.IDs[i], member
		}
	}
	return "", Member{}
}

// fits reports whether a class has every member that l requires.
func (l Ancestry[C]) fits(class Ancestry[C]) bool {
	return len(l.Required) > 0 && len(class.Required) == 0 && !slices.ContainsFunc(l.Required, func(name string) bool {
		id, _ := class.provider(name)
		return id == ""
	})
}

// A Hierarchy knows which classes of a tree extend which. It looks only at the files
// that mention a name, so a question costs what the family does, and not the tree.
type Hierarchy[C Class] struct {
	Tree lang.Tree
	// Ancestries returns the ancestry of each class in a file.
	Ancestries func(*lang.File) []Ancestry[C]
	// Renamed, if set, returns the names that other files give to something that f
	// calls name, where no [lang.Alias] can tell.
	Renamed func(f *lang.File, name string) []string

	byPath Memo[string, []Ancestry[C]]
}

func (h *Hierarchy[C]) classes(f *lang.File) []Ancestry[C] {
	return h.byPath.Get(f.Path, func(string) []Ancestry[C] { return h.Ancestries(f) })
}

func (h *Hierarchy[C]) withID(id string) Ancestry[C] {
	if f := h.Tree.File(id[:max(0, strings.LastIndexByte(id, '#'))]); f != nil && f.Facts != nil {
		for _, l := range h.classes(f) {
			if l.IDs[0] == id {
				return l
			}
		}
	}
	return Ancestry[C]{}
}

// Around returns the ancestry of the class that s is, or is a member of.
func (h *Hierarchy[C]) Around(s lang.Symbol) (Ancestry[C], bool) {
	if s.Def.Kind != lang.Method && s.Def.Kind != lang.Field {
		l := h.withID(s.ID())
		return l, l.Order != nil
	}
	for _, l := range h.classes(s.File) {
		if member, _ := l.Order[0].Member(s.Def.Name); slices.Contains(member.Defs, s) {
			return l, true
		}
	}
	return Ancestry[C]{}, false
}

// Spread returns names with their aliases, and the aliases of those. It visits each
// file that mentions one, and treats what visit returns as more names.
func (h *Hierarchy[C]) Spread(ctx context.Context, names []string, visit func(*lang.File) []string) ([]string, error) {
	var all []string
	seen, visited := map[string]bool{}, map[*lang.File]bool{}
	for i := 0; i < len(names); i++ {
		name := names[i]
		if seen[name] {
			continue
		}
		seen[name], all = true, append(all, name)
		for _, f := range h.Tree.Mentioning(name) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, alias := range f.Facts.Aliases {
				if alias.Of == name {
					names = append(names, alias.Name)
				}
			}
			if h.Renamed != nil {
				names = append(names, h.Renamed(f, name)...)
			}
			if visit != nil && !visited[f] {
				visited[f], names = true, append(names, visit(f)...)
			}
		}
	}
	return all, nil
}

func namesOf[C Class](ancestries ...Ancestry[C]) []string {
	var names []string
	for _, l := range ancestries {
		if d := l.Order[0].Symbol().Def; d != nil {
			names = append(names, d.Name)
		}
	}
	return names
}

// descendants returns base and the classes that extend it, directly or not. They are
// in the files that mention its name, or one of also.
func (h *Hierarchy[C]) descendants(ctx context.Context, base Ancestry[C], also ...string) ([]Ancestry[C], error) {
	found := []Ancestry[C]{base}
	_, err := h.Spread(ctx, append(namesOf(base), also...), func(f *lang.File) []string {
		before := len(found)
		for _, l := range h.classes(f) {
			if slices.Contains(l.IDs[1:], base.IDs[0]) {
				found = append(found, l)
			}
		}
		return namesOf(found[before:]...)
	})
	return found, err
}

// inheritors returns the classes whose instances get a member from its class.
func (h *Hierarchy[C]) inheritors(ctx context.Context, member lang.Symbol) ([]Ancestry[C], error) {
	owner, ok := h.Around(member)
	if !ok || owner.Order[0].Symbol() == member {
		return nil, nil
	}
	all, err := h.descendants(ctx, owner)
	return slices.DeleteFunc(all, func(l Ancestry[C]) bool {
		id, _ := l.provider(member.Def.Name)
		return id != owner.IDs[0]
	}), err
}

// Inheritors returns the names of the classes whose instances get a member from its class.
func (h *Hierarchy[C]) Inheritors(member lang.Symbol) []string {
	inheritors, _ := h.inheritors(context.Background(), member) // only cancellation fails
	return namesOf(inheritors...)
}
