package golang

import (
	"go/ast"
	"go/build/constraint"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A header is what the resolver needs of a file without parsing it again. It is
// stored as the private part of the file's facts.
type header struct {
	pkg        string // empty if the package clause is broken
	pkgAt      uint32
	constraint constraint.Expr
	imports    []importSpec
	// bases are the sorted names of the types that the file's own embed or are defined as,
	// and so may get methods from.
	bases    []string
	skeleton skeleton
}

// An importSpec is one of a file's imports, and the offset of its path.
type importSpec struct {
	path string
	at   uint32
}

func headerOf(f *lang.File) *header { return lang.Decoded(f.Facts, decodeHeader) }

func (h *header) encode() string {
	var e lang.Encoder
	e.Text(h.pkg)
	e.Uint(h.pkgAt)
	if h.constraint != nil {
		e.Text("//go:build " + h.constraint.String())
	} else {
		e.Text("")
	}
	e.Len(len(h.imports))
	for _, spec := range h.imports {
		e.Text(spec.path)
		e.Uint(spec.at)
	}
	e.Text(strings.Join(h.bases, " "))
	e.Text(h.skeleton.encode())
	return e.String()
}

func decodeHeader(encoded string) *header {
	d := lang.NewDecoder(encoded)
	h := &header{pkg: d.Text(), pkgAt: d.Uint()}
	h.constraint, _ = constraint.Parse(d.Text()) // nil for none
	h.imports = make([]importSpec, d.Len())
	for i := range h.imports {
		h.imports[i] = importSpec{d.Text(), d.Uint()}
	}
	h.bases = strings.Fields(d.Text())
	h.skeleton = decodeSkeleton(d.Text())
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
