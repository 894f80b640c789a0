package golang

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A typeSummary is what is needed to tell whether a named type implements an interface,
// without go/types: all of its methods, promoted ones and those of its pointer included.
// A file's summaries are stored as the private part of its links.
type typeSummary struct {
	symbolRef
	// isAlias is also set for a struct with no name. Neither is listed as an implementation.
	isInterface, isAlias bool
	methods              []method
	// terms are a concrete type itself and its underlying type. For a constraint they
	// are its unions, each a row of the types that it allows.
	terms []fingerprint
}

// A symbolRef names a definition. Its path is empty outside the checkout.
type symbolRef struct{ path, qualified string }

func refOf(s lang.Symbol) symbolRef { return symbolRef{s.File.Path, s.Def.Qualified} }

type method struct {
	symbolRef
	fingerprint
}

// summaries encodes the types that a file declares. A file outside the default build adds
// those that it gives methods to, since the build of the file that declares them lacks these.
func (l *linker) summaries(p *plan, file *ast.File, structs []*ast.StructType) string {
	var names []*types.TypeName
	added, named := map[*types.TypeName]bool{}, map[ast.Expr]bool{}
	add := func(obj types.Object) {
		if name, ok := obj.(*types.TypeName); ok && !added[name] {
			names, added[name] = append(names, name), true
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if p.nonDefault && decl.Recv.NumFields() > 0 {
				add(l.info.Uses[typeName(decl.Recv.List[0].Type)])
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					add(l.info.Defs[spec.Name])
					named[spec.Type] = true
				}
			}
		}
	}
	var e lang.Encoder
	for _, name := range names {
		if target, ok := l.target(name); ok && name.Type() != nil {
			l.encodeSummary(&e, name.Type(), name.IsAlias(), target)
		}
	}
	for _, s := range slices.DeleteFunc(structs, func(s *ast.StructType) bool { return named[s] }) {
		fields := map[string]*types.Var{}
		for _, name := range embeddedNames(s) {
			if field, ok := l.info.Defs[name].(*types.Var); ok {
				fields[name.Name] = field
			}
		}
		l.encodeSummary(&e, types.NewStruct(slices.Collect(maps.Values(fields)), nil), true, lang.Target{})
	}
	return e.String()
}

func (l *linker) encodeSummary(e *lang.Encoder, typ types.Type, isAlias bool, at lang.Target) {
	terms := termsOf(typ)
	isInterface := types.IsInterface(typ)
	if _, isPointer := typ.Underlying().(*types.Pointer); !isInterface && !isPointer {
		typ = types.NewPointer(typ)
	}
	set := types.NewMethodSet(typ)
	if set.Len() == 0 {
		return
	}
	e.Text(at.Path)
	e.Text(at.Qualified)
	e.Bool(isInterface)
	e.Bool(isAlias)
	e.Len(len(terms))
	for _, term := range terms {
		e.Text(string(term))
	}
	e.Len(set.Len())
	for selection := range set.Methods() {
		target, _ := l.target(selection.Obj())
		// Most methods are in the type's own file, which need not be repeated.
		e.Bool(target.Path == at.Path)
		if target.Path != at.Path {
			e.Text(target.Path)
		}
		e.Text(target.Qualified)
		e.Text(string(fingerprintOf(selection.Obj().(*types.Func))))
	}
}

func decodeSummaries(encoded string) []typeSummary {
	var summaries []typeSummary
	for d := lang.NewDecoder(encoded); d.More(); {
		s := typeSummary{symbolRef: symbolRef{d.Text(), d.Text()}, isInterface: d.Bool(), isAlias: d.Bool(), terms: make([]fingerprint, d.Len())}
		for i := range s.terms {
			s.terms[i] = fingerprint(d.Text())
		}
		s.methods = make([]method, d.Len())
		for i := range s.methods {
			m := &s.methods[i]
			if m.path = s.path; !d.Bool() {
				m.path = d.Text()
			}
			m.qualified, m.fingerprint = d.Text(), fingerprint(d.Text())
		}
		summaries = append(summaries, s)
	}
	return summaries
}

func (s *typeSummary) method(name string) *method {
	for i := range s.methods {
		if s.methods[i].name() == name {
			return &s.methods[i]
		}
	}
	return nil
}

func (s *typeSummary) holds(at symbolRef) bool {
	return slices.ContainsFunc(s.methods, func(m method) bool { return m.symbolRef == at })
}

func (s *typeSummary) methodSet() fingerprint {
	var set strings.Builder
	for _, m := range s.methods {
		set.WriteString(string(m.fingerprint))
	}
	return fingerprint(set.String())
}

// implements reports whether the type has every method of a set.
func (s *typeSummary) implements(set fingerprint) bool {
	chosen := bindings{}
	for wanted := range set.trees() {
		if m := s.method(wanted.name()); m == nil || !chosen.unify(m.fingerprint, wanted) {
			return false
		}
	}
	return true
}

// allows reports whether a concrete type is in an interface's set of types.
func (s *typeSummary) allows(concrete *typeSummary) bool {
	return !slices.ContainsFunc(s.terms, func(union fingerprint) bool {
		for allowed := range union.trees() {
			if slices.ContainsFunc(concrete.terms, func(term fingerprint) bool { return term != "" && bindings(nil).unify(allowed, term) }) {
				return false
			}
		}
		return true
	})
}

// A receiver is the interface through which a method is called.
type receiver struct {
	// static is the type of the expression, and declaring the interface that lists the
	// method, which static may embed.
	static, declaring *types.Interface
	// foreign is set when static is not the checkout's.
	foreign bool
}

// encode returns a [lang.Target.Receiver].
func (r receiver) encode() string {
	var e lang.Encoder
	e.Bool(r.foreign)
	for _, iface := range slices.Compact([]*types.Interface{r.static, r.declaring}) {
		var set strings.Builder
		for m := range iface.Methods() {
			set.WriteString(string(fingerprintOf(m)))
		}
		e.Text(set.String())
	}
	return e.String()
}

func decodeReceiver(encoded string) (static, declaring fingerprint, foreign bool) {
	d := lang.NewDecoder(encoded)
	foreign, static = d.Bool(), fingerprint(d.Text())
	if d.More() {
		return static, fingerprint(d.Text()), foreign
	}
	return static, static, foreign
}
