package golang

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/roost/roost/state/code/lang"
)

// definitions gathers what a file declares at its top level, with the fields and
// methods of those types. Declarations inside functions get no id.
type definitions struct {
	size uint32 // of the source
	defs []lang.Def
	// bases are the types that these may get methods from.
	bases []string
}

func findDefinitions(file *ast.File, size int) *definitions {
	d := &definitions{size: uint32(size)}
	for i, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d.function(decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				d.spec(decl, spec)
			}
		}
		// A declaration that was never closed ends where the next begins.
		if i+1 < len(file.Decls) {
			d.endBefore(offset(file.Decls[i+1].Pos()))
		}
	}
	return d
}

func (d *definitions) endBefore(at uint32) {
	for i := len(d.defs) - 1; i >= 0 && d.defs[i].End > at; i-- {
		d.defs[i].End = max(at, d.defs[i].At)
	}
}

func (d *definitions) add(outer string, name *ast.Ident, kind lang.Kind, doc *ast.CommentGroup, whole ast.Node) (qualified string) {
	qualified = name.Name
	if outer != "" {
		qualified = outer + "." + name.Name
	}
	start, end := offset(whole.Pos()), offset(whole.End())
	if doc != nil {
		start = offset(doc.Pos())
	}
	if parseOf(whole.End()) != parseOf(whole.Pos()) || end <= offset(name.Pos()) {
		end = d.size
	}
	if name.Name != "_" {
		d.defs = append(d.defs, lang.Def{Name: name.Name, Qualified: qualified, Kind: kind, Start: start, End: min(end, d.size), At: offset(name.Pos())})
	}
	return qualified
}

func (d *definitions) function(decl *ast.FuncDecl) {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		if receiver := typeName(decl.Recv.List[0].Type); receiver != nil {
			d.add(receiver.Name, decl.Name, lang.Method, decl.Doc, decl)
			return
		}
	}
	d.add("", decl.Name, lang.Function, decl.Doc, decl)
}

func (d *definitions) spec(decl *ast.GenDecl, spec ast.Spec) {
	// Outside parentheses, a spec's extent includes the declaration's keyword and comment.
	extent := func(doc *ast.CommentGroup) (*ast.CommentGroup, ast.Node) {
		if decl.Lparen.IsValid() {
			return doc, spec
		}
		return decl.Doc, decl
	}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		kind := lang.Type
		switch spec.Type.(type) {
		case *ast.StructType:
			kind = lang.Struct
		case *ast.InterfaceType:
			kind = lang.Interface
		}
		doc, whole := extent(spec.Doc)
		d.members(d.add("", spec.Name, kind, doc, whole), spec.Type)
		d.derive(spec.Type)
	case *ast.ValueSpec:
		kind := lang.Var
		if decl.Tok == token.CONST {
			kind = lang.Const
		}
		doc, whole := extent(spec.Doc)
		for _, name := range spec.Names {
			d.add("", name, kind, doc, whole)
		}
		typ := spec.Type
		if typ == nil && len(spec.Values) == 1 {
			if literal, ok := spec.Values[0].(*ast.CompositeLit); ok {
				typ = literal.Type
			}
		}
		if _, ok := typ.(*ast.StructType); ok && spec.Names[0].Name != "_" {
			d.members(spec.Names[0].Name, typ)
		}
	}
}

// maxQualified stops the names of fields within fields from growing without end.
const maxQualified = 1 << 10

func (d *definitions) members(outer string, typ ast.Expr) {
	if outer == "_" || len(outer) > maxQualified {
		return
	}
	switch typ := typ.(type) {
	case *ast.StarExpr:
		d.members(outer, typ.X)
	case *ast.ArrayType:
		d.members(outer, typ.Elt)
	case *ast.MapType:
		d.members(outer, typ.Value)
	case *ast.StructType:
		for _, field := range typ.Fields.List {
			for i, name := range field.Names {
				if qualified := d.add(outer, name, lang.Field, field.Doc, field); i == len(field.Names)-1 {
					d.members(qualified, field.Type)
				}
			}
			if name := typeName(field.Type); name != nil && field.Names == nil {
				d.add(outer, name, lang.Field, field.Doc, field)
				d.derive(field.Type)
			}
		}
	case *ast.InterfaceType:
		for _, field := range typ.Methods.List {
			if len(field.Names) > 0 {
				d.add(outer, field.Names[0], lang.Method, field.Doc, field)
			} else {
				d.derive(field.Type)
			}
		}
	}
}

func (d *definitions) derive(from ast.Expr) {
	if of := typeName(from); of != nil && (of.Name == "error" || types.Universe.Lookup(of.Name) == nil) {
		d.bases = append(d.bases, of.Name)
	}
}

func embeddedNames(typ *ast.StructType) (names []*ast.Ident) {
	for _, field := range typ.Fields.List {
		if name := typeName(field.Type); name != nil && field.Names == nil {
			names = append(names, name)
		}
	}
	return names
}

// typeName returns T for T, *T, p.T and T[A], or nil.
func typeName(expr ast.Expr) *ast.Ident {
	for {
		star, ok := ast.Unparen(expr).(*ast.StarExpr)
		if !ok {
			return calledName(expr)
		}
		expr = star.X
	}
}

// calledName returns f for f, (f), x.f and f[A], or nil.
func calledName(expr ast.Expr) *ast.Ident {
	for {
		switch e := expr.(type) {
		case *ast.Ident:
			return e
		case *ast.SelectorExpr:
			return e.Sel
		case *ast.ParenExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return nil
		}
	}
}
