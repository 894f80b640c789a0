package golang

import (
	"go/ast"
	"go/build/constraint"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A header is what the resolver needs of a file without parsing it again. It is
// stored as the private part of the file's facts.
type header struct {
	pkg        string // empty if the package clause is broken
	constraint constraint.Expr
	imports    []importSpec
	derived    []lang.Alias
	decls      []declaration
	// digest is that of the skeleton: decls, and the imports that they use.
	digest lang.Hash
}

type importSpec struct {
	path, rename string
	at           uint32
	// inSkeleton is false for an import that only function bodies use.
	inSkeleton bool
	// qualifier is the name by which the skeleton uses it, if that is known.
	qualifier string
}

func headerOf(f *lang.File) *header { return lang.Decoded(f.Facts, decodeHeader) }

func (h *header) encode() string {
	var e lang.Encoder
	e.Text(h.pkg)
	if h.constraint != nil {
		e.Text("//go:build " + h.constraint.String())
	} else {
		e.Text("")
	}
	e.Len(len(h.imports))
	for _, spec := range h.imports {
		e.Text(spec.path)
		e.Text(spec.rename)
		e.Uint(spec.at)
		e.Bool(spec.inSkeleton)
		e.Text(spec.qualifier)
	}
	e.Len(len(h.derived))
	for _, d := range h.derived {
		e.Text(d.Name)
		e.Text(d.Of)
	}
	var decls lang.Encoder
	decls.Len(len(h.decls))
	for _, decl := range h.decls {
		decls.Text(decl.names)
		decls.Text(decl.text)
	}
	e.Text(decls.String())
	return e.String()
}

func decodeHeader(encoded string) *header {
	d := lang.NewDecoder(encoded)
	h := &header{pkg: d.Text()}
	h.constraint, _ = constraint.Parse(d.Text()) // nil for none
	h.imports = make([]importSpec, d.Len())
	inputs := newDigest()
	for i := range h.imports {
		spec := importSpec{d.Text(), d.Text(), d.Uint(), d.Bool(), d.Text()}
		if h.imports[i] = spec; spec.inSkeleton {
			inputs.text(spec.path, spec.rename, spec.qualifier)
		}
	}
	h.derived = make([]lang.Alias, d.Len())
	for i := range h.derived {
		h.derived[i] = lang.Alias{Name: d.Text(), Of: d.Text()}
	}
	decls := d.Text()
	inputs.hash(xxh3.HashString128(decls))
	h.digest = inputs.sum()
	d = lang.NewDecoder(decls)
	h.decls = make([]declaration, d.Len())
	for i := range h.decls {
		h.decls[i] = declaration{d.Text(), d.Text()}
	}
	return h
}

// buildConstraint returns a file's //go:build line, or else what its older +build
// lines say together, or nil.
func buildConstraint(file *ast.File) constraint.Expr {
	var all constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			switch expr, err := constraint.Parse(comment.Text); {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return expr
			default:
				all = and(all, expr)
			}
		}
	}
	return all
}
