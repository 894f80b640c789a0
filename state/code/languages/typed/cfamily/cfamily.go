// Package cfamily is C and C++ for the code graph. They are one language here, since
// they share headers.
//
// Package plain takes the preprocessor out of a file, package lower writes its IR, and
// package [typed] resolves that among the files that it includes. No build is read, so every
// branch of an #if counts, and an include is looked for by the end of its path.
//
// For example:
//
//	int total(int n);             // cart.h
//	int total(int n) { … }        // cart.c
//	#include "cart.h" … total(2)  // main.c
//
// The include is located as cart.h (includes.go), so the name in the call finds the prototype there. cart.c has
// published its definition for any declaration of that name to find, so the engine links the site to cart.c#total.
//
// The language and its resolvers are safe for concurrent use.
package cfamily

import (
	_ "embed"
	"path"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/cfamily/lower"
	"github.com/roost/roost/state/code/languages/typed/cfamily/plain"
)

//go:embed prelude.hpp
var prelude string

// The extensions of C++, and of CUDA.
const (
	sources = " .cc .cpp .cxx .c++ .C .cu "
	headers = " .hh .hpp .hxx .h++ .H .inl .ipp .tcc .tpp .cuh "
)

// The dialects. A ".h" file has none, and is whichever its words suggest.
const (
	dialectC      = "c"
	dialectCPP    = "c++"
	dialectHeader = "c++ header"
)

// New returns the language of C and C++ files.
func New() lang.Language {
	extractor := lower.New()
	return typed.New(typed.Rules{
		Name: "c", CREndsLine: true,
		Role: func(file string) lang.Role {
			if dialect(file) != "" || path.Ext(file) == ".h" {
				return lang.Source
			}
			if isCMake(file) {
				return lang.Config
			}
			return lang.Unrelated
		},
		Dialect: dialect,
		Extract: func(dialect string, src []byte) (*lang.Facts, error) {
			switch dialect {
			case "":
				return extractor.Extract(src, plain.Either)
			case dialectC:
				return extractor.Extract(src, plain.C)
			case dialectHeader:
				return extractor.Extract(src, plain.CPlusPlusHeader)
			}
			return extractor.Extract(src, plain.CPlusPlus)
		},
		Layout:       braces.Layout{Imports: []string{"#include"}, Directives: true, Literal: plain.RawString},
		Prelude:      prelude,
		Locator:      newLocator,
		IsHeader:     func(file string) bool { return path.Ext(file) == ".h" || compact.Listed(headers, path.Ext(file)) },
		TestCommands: testCommands,
		Lookup:       typed.Lookup{Model: typed.Headers, Overloads: true},
		Conversions:  typed.Conversions{Converts: converts},
		Checks: typed.Checks{StrictOverrides: true, Malformed: func(_ string, src []byte, at uint32) string { // the dialects share their tokens
			return braces.Layout{Directives: true, Literal: plain.RawString}.Witness(malformed.Rules{})("", src, at)
		}},
	})
}

func dialect(file string) string {
	switch extension := path.Ext(file); {
	case extension == ".c":
		return dialectC
	case compact.Listed(sources, extension):
		return dialectCPP
	case compact.Listed(headers, extension):
		return dialectHeader
	}
	return ""
}
