package view

import (
	"context"

	"github.com/roost/roost/state/code/lang"
)

// This file has the questions that queries put to a tree's resolver. Each goes through
// [Ask], so a panic costs the file that it was about and not the query.

// Module is that of [lang.Resolver].
func (t *Tree) Module(f *File) string {
	return Ask(t, f, func(r lang.Resolver) string { return r.Module(&f.File) })
}

// Qualifier is that of [lang.Resolver].
func (t *Tree) Qualifier(f *File) string {
	return Ask(t, f, func(r lang.Resolver) string { return r.Qualifier(&f.File) })
}

// Spellings is that of [lang.Resolver].
func (t *Tree) Spellings(of Symbol) []string {
	return Ask(t, of.File, func(r lang.Resolver) []string { return r.Spellings(of.Lang()) })
}

// Implementations is that of [lang.Resolver].
func (t *Tree) Implementations(ctx context.Context, of Symbol) (found []lang.Symbol, err error) {
	err = Ask(t, of.File, func(r lang.Resolver) (err error) {
		found, err = r.Implementations(ctx, of.Lang())
		return err
	})
	return found, err
}

// Dispatch is that of [lang.Resolver]. After a panic no target reaches the method.
func (t *Tree) Dispatch(ctx context.Context, method Symbol) (func(*lang.Target) lang.Reachability, error) {
	var reach func(*lang.Target) lang.Reachability
	err := Ask(t, method.File, func(r lang.Resolver) (err error) {
		reach, err = r.Dispatch(ctx, method.Lang())
		return err
	})
	return func(target *lang.Target) lang.Reachability {
		if _, panicked := t.faults.Load(method.File); panicked {
			return lang.Apart
		}
		return Ask(t, method.File, func(lang.Resolver) lang.Reachability { return reach(target) })
	}, err
}

// Variants is that of [lang.Builds], and empty in a language that has one build.
func (t *Tree) Variants(of Symbol) []lang.Symbol {
	if _, ok := t.Resolver().(lang.Builds); !ok {
		return nil
	}
	return Ask(t, of.File, func(r lang.Resolver) []lang.Symbol { return r.(lang.Builds).Variants(of.Lang()) })
}

// Together is that of [lang.Builds], for files that have [Tree.Variants].
func (t *Tree) Together(a *File, b *lang.File) bool {
	return Ask(t, a, func(r lang.Resolver) bool { return r.(lang.Builds).Together(&a.File, b) })
}

// Definitions returns what a declaration stands for, or else the symbol itself.
func (t *Tree) Definitions(of Symbol) (symbols []Symbol) {
	if _, ok := t.Resolver().(lang.Declarations); ok && of.Def != nil {
		for _, definition := range Ask(t, of.File, func(r lang.Resolver) []lang.Symbol { return r.(lang.Declarations).Definitions(of.Lang()) }) {
			symbols = append(symbols, t.Symbol(definition))
		}
	}
	if symbols == nil {
		return []Symbol{of}
	}
	return symbols
}
