package infer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Dispatch implements [lang.Resolver].
func (h *Hierarchy[C]) Dispatch(ctx context.Context, method lang.Symbol) (func(*lang.Target) lang.Reachability, error) {
	inheritors, err := h.inheritors(ctx, method)
	if err != nil || len(inheritors) == 0 {
		return func(*lang.Target) lang.Reachability { return lang.Apart }, err
	}
	// A receiver of any ancestor's type may hold an inheritor, even when the method comes
	// from a mixin that the ancestor knows nothing of.
	holders, overridden := map[string]bool{}, map[string]bool{}
	for _, l := range inheritors {
		for _, id := range l.IDs {
			holders[id] = true
		}
	}
	for _, id := range inheritors[0].IDs[1:] {
		overridden[id+"."+method.Def.Name] = true
	}
	_, member := inheritors[0].provider(method.Def.Name)
	own := Unnumbered(method.Def.Qualified)
	return func(t *lang.Target) lang.Reachability {
		name := Unnumbered(t.Qualified)
		otherAccessor := member.Accessors && t.Qualified[len(name):] != method.Def.Qualified[len(own):]
		switch {
		case t.Path == method.File.Path && name == own, otherAccessor:
			// A definition does not override its neighbours, nor a setter a getter.
		case holders[t.Receiver], slices.ContainsFunc(inheritors, h.withID(t.Receiver).fits):
			return lang.Reaches
		case overridden[lang.ID(t.Path, name)]:
			return lang.Declares
		}
		return lang.Apart
	}, nil
}

// Unnumbered returns a qualified name without the ~2 of a repeat.
func Unnumbered(qualified string) string {
	name, _, _ := strings.Cut(qualified, "~")
	return name
}

// Implementations implements [lang.Resolver].
func (h *Hierarchy[C]) Implementations(ctx context.Context, s lang.Symbol) ([]lang.Symbol, error) {
	base, ok := h.Around(s)
	if !ok {
		return nil, nil
	}
	// An anonymous type may implement a member without naming its class.
	classes, err := h.descendants(ctx, base, s.Def.Name)
	if err != nil {
		return nil, err
	}
	fitting, err := h.fitting(ctx, base)
	found := map[lang.Symbol]bool{}
	for _, l := range append(classes[1:], fitting...) {
		if s == base.Order[0].Symbol() {
			if class := l.Order[0].Symbol(); class.Def != nil {
				found[class] = true
			}
		} else if id, member := l.provider(s.Def.Name); !slices.Contains(base.IDs, id) {
			for _, def := range member.Defs {
				found[def] = true
			}
		}
	}
	return slices.Collect(maps.Keys(found)), err
}

// fitting returns the classes that have the members that base requires.
func (h *Hierarchy[C]) fitting(ctx context.Context, base Ancestry[C]) ([]Ancestry[C], error) {
	if len(base.Required) == 0 {
		return nil, nil
	}
	var found []Ancestry[C]
	name := base.Required[0]
	for _, f := range h.Tree.Mentioning(name) {
		for _, l := range h.classes(f) {
			if _, ok := l.Order[0].Member(name); ok {
				family, err := h.descendants(ctx, l)
				if err != nil {
					return nil, err
				}
				found = append(found, slices.DeleteFunc(family, func(c Ancestry[C]) bool { return !base.fits(c) })...)
			}
		}
	}
	return found, nil
}
