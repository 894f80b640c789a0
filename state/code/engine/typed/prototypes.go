package typed

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// headerResolver is the resolver of a language whose files are compiled separately, each with the
// headers that it includes. A class's hierarchy is made of declarations while links name
// definitions, so it translates between the two.
type headerResolver struct{ *resolver }

// maxRemembered bounds the results of lookups that are kept, since Linux has millions of names.
const maxRemembered = 1 << 16

func newHeaderResolver(r *resolver) headerResolver {
	r.headers = &headers{resolver: r}
	r.answers.Limit, r.headers.declaring.Limit, r.groups.Limit = maxRemembered, maxRemembered, maxRemembered
	return headerResolver{r}
}

func (s *includeSet) input() string { return string(binary.LittleEndian.AppendUint64(nil, s.checksum)) }

func (r headerResolver) Current(f *lang.File, links *lang.Links) bool {
	input := r.headers.includesOf(f).input()
	return links.Inputs[:len(input)] == input && infer.StillAnswers(links.Inputs[len(input):], r.find)
}

func (r headerResolver) Imports(f *lang.File) (imports []lang.Import) {
	for _, i := range r.headers.source(f).includes() {
		imports = append(imports, lang.Import{Module: i.file.Path, At: i.at})
	}
	return imports
}

// Definitions implements [lang.Declarations].
func (r headerResolver) Definitions(s lang.Symbol) (definitions []lang.Symbol) {
	if decl := r.declaration(s); decl.is(ir.Prototype) {
		for _, n := range r.newEvaluator(decl.unit).linkageOf(decl).definitions {
			if n != decl && n.symbol().Def != nil {
				definitions = append(definitions, n.symbol())
			}
		}
	}
	return definitions
}

// declared returns the member that a definition outside its class is of, or else s.
func (r headerResolver) declared(s lang.Symbol) lang.Symbol {
	definition := r.declaration(s)
	if definition.op() != ir.Function || definition.owner().op() != ir.Extension {
		return s
	}
	e := r.newEvaluator(definition.unit)
	e.includeSet = r.headers.includesOf(s.File)
	if class := e.eval(definition.owner()).decl; class.op() == ir.Type {
		for _, n := range class.members(definition.text()).children(0) {
			if n.is(ir.Prototype) && n.symbol().Def != nil && slices.Contains(e.linkageOf(n).definitions, definition) {
				return n.symbol()
			}
		}
	}
	return s
}

func (r headerResolver) Entry(s lang.Symbol) (lang.Entry, error) {
	return r.resolver.Entry(r.declared(s))
}

func (r headerResolver) Dispatch(ctx context.Context, method lang.Symbol) (func(*lang.Target) lang.Reachability, error) {
	reach, err := r.resolver.Dispatch(ctx, r.declared(method))
	var declarations infer.Memo[lang.Target, lang.Target]
	return func(t *lang.Target) lang.Reachability {
		member := declarations.Get(*t, func(t lang.Target) lang.Target {
			if f := r.tree.File(t.Path); f != nil && f.Facts.Def(t.Qualified) != nil {
				s := r.declared(lang.Symbol{File: f, Def: f.Facts.Def(t.Qualified)})
				t.Path, t.Qualified = s.File.Path, s.Def.Qualified
			}
			return t
		})
		return reach(&member)
	}, err
}

func (r headerResolver) Implementations(ctx context.Context, s lang.Symbol) (definitions []lang.Symbol, err error) {
	found, err := r.resolver.Implementations(ctx, r.declared(s))
	for _, member := range found {
		if defined := r.Definitions(member); defined != nil {
			definitions = append(definitions, defined...)
		} else {
			definitions = append(definitions, member)
		}
	}
	return definitions, err
}
