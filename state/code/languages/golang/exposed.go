package golang

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Exposed implements [lang.Exposing]. It checks the files again, since links keep no types.
func (r *resolver) Exposed(ctx context.Context, files []*lang.File) ([][]lang.Uses, error) {
	record := func(info *types.Info) {
		info.Types, info.Instances = map[ast.Expr]types.TypeAndValue{}, map[*ast.Ident]types.Instance{}
	}
	return checkEach(ctx, r, files, record, func(l *linker, _ *plan, file *ast.File, _ typeErrors) []lang.Uses {
		sites := lang.Sites{}
		for _, decl := range file.Decls {
			specs := []ast.Node{decl}
			if group, ok := decl.(*ast.GenDecl); ok {
				specs = nil
				for _, spec := range group.Specs {
					specs = append(specs, spec)
				}
			}
			for _, spec := range specs {
				ast.Walk(exposer{linker: l, sites: sites, at: offset(spec.Pos()), seen: map[types.Type]bool{}}, spec)
			}
		}
		return sites.Uses()
	})
}

// An exposer finds the values that one declaration converts to an interface, or hands to a
// package that is missing.
type exposer struct {
	*linker
	sites lang.Sites
	at    uint32
	seen  map[types.Type]bool
	// results are those of the function that the walk is in.
	results []types.Type
}

func (e exposer) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.FuncDecl:
		e.results = resultsOf(e.info.TypeOf(node.Name))
	case *ast.FuncLit:
		e.results = resultsOf(e.info.TypeOf(node))
	case *ast.ReturnStmt:
		e.assignEach(e.results, node.Results)
	case *ast.AssignStmt:
		e.assignEach(e.typesOf(node.Lhs), node.Rhs)
	case *ast.ValueSpec:
		for _, value := range e.typesOf(node.Values) {
			if node.Type != nil {
				e.assign(e.info.TypeOf(node.Type), value)
			}
		}
	case *ast.CallExpr:
		e.call(node)
	case *ast.CompositeLit:
		e.literal(node)
	case *ast.SendStmt:
		_, elem := partsOf(e.info.TypeOf(node.Chan))
		e.assign(elem, e.info.TypeOf(node.Value))
	case *ast.IndexExpr:
		if key, _ := partsOf(e.info.TypeOf(node.X)); key != nil {
			e.assign(key, e.info.TypeOf(node.Index))
		}
	case *ast.BinaryExpr:
		e.assign(e.info.TypeOf(node.X), e.info.TypeOf(node.Y))
		e.assign(e.info.TypeOf(node.Y), e.info.TypeOf(node.X))
	case *ast.RangeStmt:
		if node.Tok == token.ASSIGN {
			e.expose(e.info.TypeOf(node.X))
		}
	case *ast.TypeAssertExpr: // the type must implement the interface, or this does not compile
		if node.Type != nil {
			e.expose(e.info.TypeOf(node.Type))
		}
	case *ast.SwitchStmt:
		e.cases(node.Tag, node.Body)
	case *ast.TypeSwitchStmt:
		e.cases(nil, node.Body)
	case *ast.Ident:
		for argument := range e.info.Instances[node].TypeArgs.Types() {
			e.expose(argument)
		}
	}
	return e
}

func (e exposer) cases(tag ast.Expr, body *ast.BlockStmt) {
	for _, clause := range body.List {
		if clause, ok := clause.(*ast.CaseClause); ok {
			for _, value := range e.typesOf(clause.List) {
				e.assign(e.info.TypeOf(tag), value)
			}
		}
	}
}

func (e exposer) call(call *ast.CallExpr) {
	callee := e.info.Types[call.Fun]
	signature, _ := underlying(callee.Type).(*types.Signature)
	for i, argument := range e.typesOf(call.Args) {
		var to types.Type
		switch {
		case callee.IsType():
			to = callee.Type
		case signature == nil:
		case signature.Variadic() && i >= signature.Params().Len()-1:
			if to = signature.Params().At(signature.Params().Len() - 1).Type(); !call.Ellipsis.IsValid() {
				_, to = partsOf(to)
			}
		case i < signature.Params().Len():
			to = signature.Params().At(i).Type()
		}
		e.assign(to, argument)
	}
}

func (e exposer) literal(literal *ast.CompositeLit) {
	typ := underlying(e.info.TypeOf(literal))
	if pointer, ok := typ.(*types.Pointer); ok { // within another literal, which leaves out the &
		typ = pointer.Elem().Underlying()
	}
	fields, _ := typ.(*types.Struct)
	key, elem := partsOf(typ)
	for i, element := range literal.Elts {
		to := elem
		if pair, keyed := element.(*ast.KeyValueExpr); keyed && fields != nil {
			to, element = e.info.TypeOf(pair.Key), pair.Value
		} else if keyed {
			e.assign(key, e.info.TypeOf(pair.Key))
			element = pair.Value
		} else if fields != nil && i < fields.NumFields() {
			to = fields.Field(i).Type()
		}
		e.assign(to, e.info.TypeOf(element))
	}
}

// typesOf returns the type of each value in a list, of which a call may give several.
func (e exposer) typesOf(list []ast.Expr) (all []types.Type) {
	for _, expr := range list {
		if tuple, ok := e.info.TypeOf(expr).(*types.Tuple); ok {
			all = append(all, typesIn(tuple)...)
		} else {
			all = append(all, e.info.TypeOf(expr))
		}
	}
	return all
}

func (e exposer) assignEach(to []types.Type, values []ast.Expr) {
	for i, value := range e.typesOf(values) {
		if i < len(to) {
			e.assign(to[i], value)
		} else {
			e.expose(value)
		}
	}
}

// assign exposes a value that goes to an interface, or to a type that is not known.
func (e exposer) assign(to, value types.Type) {
	if to := underlying(to); to == nil || to == types.Typ[types.Invalid] || types.IsInterface(to) {
		e.expose(value)
	}
}

// expose adds the exported methods of a type, and of each that reflection can get to from it.
func (e exposer) expose(typ types.Type) {
	if typ == nil || e.seen[typ] {
		return
	}
	e.seen[typ] = true
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		for argument := range typ.TypeArgs().Types() {
			e.expose(argument)
		}
		if pkg := typ.Obj().Pkg(); pkg == nil || !strings.HasPrefix(pkg.Path(), inCheckout) {
			return
		}
		for method := range typ.Origin().Methods() {
			if target, ok := e.target(method); ok && method.Exported() {
				e.sites.Add(target, lang.Site{At: e.at})
				e.expose(method.Type())
			}
		}
		e.expose(typ.Origin().Underlying())
	case *types.Struct:
		for field := range typ.Fields() {
			e.expose(field.Type())
		}
	case *types.Signature:
		for _, part := range append(typesIn(typ.Params()), typesIn(typ.Results())...) {
			e.expose(part)
		}
	case *types.Map:
		e.expose(typ.Key())
		e.expose(typ.Elem())
	case interface{ Elem() types.Type }:
		e.expose(typ.Elem())
	}
}

func underlying(typ types.Type) types.Type {
	if typ == nil {
		return nil
	}
	return typ.Underlying()
}

// partsOf returns the types of a container's keys and elements, or nil for what it does not have.
func partsOf(typ types.Type) (key, elem types.Type) {
	switch typ := underlying(typ).(type) {
	case *types.Map:
		return typ.Key(), typ.Elem()
	case interface{ Elem() types.Type }:
		return nil, typ.Elem()
	}
	return nil, nil
}

func resultsOf(typ types.Type) []types.Type {
	if signature, ok := typ.(*types.Signature); ok {
		return typesIn(signature.Results())
	}
	return nil
}

func typesIn(tuple *types.Tuple) (all []types.Type) {
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
