package view

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph/content"
)

// programExtensions tell programs from data among the files that no language claims.
var programExtensions = strings.Fields(`.vue .svelte .astro .swift .dart .scala .sc .lua .ex .exs .erl .hrl .sql .proto .thrift .graphql .gql
	.tf .hcl .groovy .gradle .m .mm .s .asm .cu .cuh .zig .nim .d .v .sv .vhd .sol .hs .ml .mli .fs .fsx .vb .clj .cljs .cljc .el .lisp .scm .rkt
	.elm .purs .res .gleam .cr .pl .pm .r .jl .f .f90 .pas .adb .cob .tcl .ps1 .psm1 .bat .cmd .fish .zsh .coffee .pyx .ipynb .nix .cmake .bzl .gd .vim .pug`)

// Coverage counts the source files that have no graph. Unless rel is empty it also explains
// that clean path.
func (s *Snapshot) Coverage(rel string) (coverage protocol.Coverage, err error) {
	coverage.NoGraph, coverage.Path = map[string]int{}, rel
	for _, f := range s.files {
		if f.Facts == nil && (f.unread == nil || f.Missed()) && f.looksLikeSource() {
			coverage.NoGraph[strings.ToLower(path.Ext(f.Path))]++
			coverage.NoGraphTotal++
		}
	}
	if rel != "" {
		coverage.Reason, err = s.explain(rel)
	}
	return coverage, err
}

func (f *File) looksLikeSource() bool {
	if f.language != content.Plain {
		return f.source && !f.prose
	}
	syntax := lexer.ForPath(f.Path)
	return syntax != nil && (!syntax.IsData || slices.Contains(programExtensions, strings.ToLower(path.Ext(f.Path))))
}

func (s *Snapshot) explain(rel string) (string, error) {
	included, why, err := s.view.checkout.Explain(rel)
	f := s.File(rel)
	switch {
	case err != nil:
		return "", err
	case !included:
		return "not indexed: " + why, nil
	case f == nil:
		return "a folder, whose files are listed: " + why, nil
	case f.unread != nil:
		return "not indexed: " + f.unread.Error(), nil
	case f.blob.Fault != "":
		return "searched as text only: " + f.blob.Fault, nil
	case f.language == content.Plain:
		return "searched as text only: roost has no language for it; " + why, nil
	}
	language := s.view.pool.languages[f.language].Name()
	switch {
	case f.Facts == nil:
		return fmt.Sprintf("searched as text, and read as configuration for %s; %s", language, why), nil
	case s.fault(f) != nil:
		return fmt.Sprintf("in the graph as %s, in part: %v", language, s.fault(f)), nil
	case f.Facts.Problem != "":
		return fmt.Sprintf("in the graph as %s, in part: %s", language, f.Facts.Problem), nil
	}
	return fmt.Sprintf("in the graph as %s; %s", language, why), nil
}

// Coverage is [Snapshot.Coverage] of the latest snapshot, with no path. It never waits.
func (v *View) Coverage() protocol.Coverage {
	coverage, _ := v.latest().Coverage("") // only a path can fail
	return coverage
}

// Ignored is [files.Checkout.Ignored], by the rules as they are now.
func (v *View) Ignored(ctx context.Context, visit func(rel, reason string)) error {
	if err := v.WithSnapshot(ctx, func(*Snapshot) error { return nil }); err != nil {
		return err
	}
	return v.checkout.Ignored(ctx, visit)
}
