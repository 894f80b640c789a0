// Package extract turns Python source into facts, with a [compact.IR] as their
// private part.
//
// One walk of the syntax tree applies Python's scoping and follows control flow, so
// that each use of a name becomes the values that can reach it. What a walk cannot
// know when it passes (a closure's variables, a class's attributes) is resolved at
// the end. The result is a pure function of the bytes, and the work is bounded by
// their number.
//
// An [Extractor] is safe for concurrent use.
package extract

import (
	"errors"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
	"github.com/roost/roost/state/code/languages/infer/python/layout"
)

// An Extractor extracts the facts of Python files.
type Extractor struct{ grammar func() *treesitter.Grammar }

// New returns an extractor, which loads the grammar when it first needs it.
func New() *Extractor { return &Extractor{sync.OnceValue(loadGrammar)} }

// Extract returns what src says alone.
func (e *Extractor) Extract(src []byte) (*lang.Facts, error) {
	parsed, err := e.parse(src)
	if err != nil {
		return nil, err
	}
	w := &walker{
		FactsBuilder: compact.NewFactsBuilder(src, len(parsed.root)/2),
		src:          string(parsed.src),
		attributes:   map[attributeKey]ir.ID{},
		builtins:     map[string]ir.ID{},
		flow:         flow{budget: 1<<20 + 100*len(parsed.root), tests: map[uint32]typeTest{}},
	}
	if parsed.broken {
		w.BrokenAt(parsed.brokenAt)
	}
	w.none = w.Add(ir.None)
	w.module = w.enter(moduleScope, "")
	w.checkAligned(parsed.root, 0)
	w.statements(parsed.root)
	if w.budget < 0 {
		return nil, errors.New("too many branches to follow")
	}
	w.excuseLines()
	facts := w.Close(w.finish())
	malformed.Prove(facts, src, func(uint32) string { return layout.Fault(string(src)) })
	return facts, nil
}

// A walker extracts one file.
type walker struct {
	compact.FactsBuilder
	flow

	src string

	module, scope *scope
	// inAnnotation makes a string a forward reference, and a name a mere mention.
	inAnnotation bool

	// Equal expressions share a node, which is then evaluated once.
	attributes map[attributeKey]ir.ID
	builtins   map[string]ir.ID
	none       ir.ID

	pending
}

func (w *walker) text(n node) string { return w.src[n.Start():n.End()] }

// define records the definition of name in a scope, and returns the offset by
// which the IR refers to it.
func (w *walker) define(in *scope, name, span node, kind lang.Kind) uint32 {
	return w.Define(in.prefix, lang.Def{Name: w.text(name), Kind: kind, Start: span.Start(), End: span.End(), At: name.Start()})
}
