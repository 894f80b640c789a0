package typed

import (
	"sync"

	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// PreludeDialect is the dialect in which [Rules.Prelude] is lowered.
const PreludeDialect = "prelude"

// A language implements [lang.Language] by some Rules. It loads its grammar and its prelude at their first use.
type language struct {
	Layout
	rules   Rules
	grammar func() *treesitter.Grammar
	prelude func() *unit
}

// New returns the language that rules describe.
func New(rules Rules) lang.Language { return newLanguage(rules) }

func newLanguage(rules Rules) *language {
	l := &language{Layout: rules.Layout, rules: rules, grammar: sync.OnceValue(rules.Grammar)}
	l.prelude = sync.OnceValue(l.loadPrelude)
	return l
}

func (l *language) Name() string               { return l.rules.Name }
func (l *language) Role(path string) lang.Role { return l.rules.Role(path) }

// GuessesByName implements [lang.Untyped].
func (l *language) GuessesByName() bool { return l.rules.ByName }

// CREndsLine implements [lang.LineEnds].
func (l *language) CREndsLine() bool { return l.rules.CREndsLine }

// Dialect implements [lang.Dialects].
func (l *language) Dialect(path string) string {
	if l.rules.Dialect == nil {
		return ""
	}
	return l.rules.Dialect(path)
}

func (l *language) Extract(src []byte) (*lang.Facts, error) { return l.ExtractDialect("", src) }

// ExtractDialect implements [lang.Dialects].
func (l *language) ExtractDialect(dialect string, src []byte) (*lang.Facts, error) {
	var template *embedded.Source
	if l.rules.Translate != nil {
		template = l.rules.Translate(dialect, src)
	}
	facts, err := l.extract(dialect, src, template)
	if err == nil && l.rules.Malformed != nil && template == nil { // a translation's error may be its own
		malformed.Prove(facts, src, func(at uint32) string { return l.rules.Malformed(dialect, src, at) })
	}
	return facts, err
}

func (l *language) extract(dialect string, src []byte, template *embedded.Source) (*lang.Facts, error) {
	if l.rules.Extract != nil {
		return l.rules.Extract(dialect, src)
	}
	if template != nil {
		src = template.Code
	}
	tree, err := l.parse(dialect, src)
	if err != nil {
		return nil, err
	}
	w := ir.NewWriter(dialect, src, tree)
	if template != nil {
		if w.Relocate(template); tree.Broken {
			w.BrokenAt(tree.BrokenAt)
		}
	}
	l.rules.Lower(w, tree.Root)
	return w.Finish(), nil
}

func (l *language) parse(dialect string, src []byte) (treesitter.Tree, error) {
	if l.rules.Parse != nil {
		return l.rules.Parse(l.grammar(), dialect, src)
	}
	return l.grammar().Parse(src)
}

// loadPrelude returns the prelude as a file without a path, so that links to it are external.
func (l *language) loadPrelude() *unit {
	facts, err := l.ExtractDialect(PreludeDialect, []byte(l.rules.Prelude))
	if err != nil {
		panic("the prelude cannot be parsed: " + err.Error())
	}
	return l.open(&lang.File{Facts: facts})
}
