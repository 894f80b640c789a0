package golang

import "go/ast"

const (
	// maxNested and maxNestedDepth limit what a type holds by value. The checker walks all of
	// that for every declared type, and compares each named type with those around it.
	maxNested, maxNestedDepth = 1 << 11, 64
	// A member of at most smallMember nodes is left alone, however large its holder is.
	smallMember = 32
)

// nestedSizes measures what types hold by value: fields, array elements and embedded
// interfaces. Past the limits a field becomes a pointer, which loses no link.
type nestedSizes struct{ sizeTable }

func (p *packageSizes) nestedIn(d topLevel) *nestedSizes {
	return &nestedSizes{sizeTable{packageSizes: p, file: d.file, isNested: true}}
}

func (n *nestedSizes) declaration(node ast.Node) size {
	spec, ok := node.(*ast.TypeSpec)
	if !ok {
		return leaf
	}
	n.declareParameters(parameterNames(spec.TypeParams))
	s := n.of(spec.Type)
	if s.depth > 2*maxNestedDepth { // a chain with no field in it, such as type B A
		spec.Type, s = invalidType(spec.Type), leaf
	}
	s.nodes, s.depth = s.nodes+1, s.depth+1
	return s
}

func (n *nestedSizes) of(e ast.Expr) size {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return n.lookup(e.Name)
	case *ast.SelectorExpr:
		s, _ := n.qualified(e)
		return s
	case *ast.ArrayType:
		if e.Len != nil {
			return n.of(e.Elt)
		}
	case *ast.StructType:
		return n.fields(e.Fields, pointerTo)
	case *ast.InterfaceType:
		return n.fields(e.Methods, invalidType)
	case *ast.UnaryExpr: // ~T
		return n.of(e.X)
	case *ast.BinaryExpr: // A | B
		return n.add(n.of(e.X), 1, &e.Y, invalidType)
	case *ast.IndexExpr, *ast.IndexListExpr:
		generic, arguments := indexed(e)
		s := n.of(generic)
		return s.instantiate(len(arguments), func(i int) size {
			argument := n.of(*arguments[i])
			if argument.nodes > 1 && s.params[i%len(s.params)]*argument.nodes > maxNested || argument.depth > maxNestedDepth {
				*arguments[i], argument = pointerTo(*arguments[i]), leaf
			}
			return argument
		})
	}
	return leaf
}

func (n *nestedSizes) fields(list *ast.FieldList, cut func(ast.Expr) ast.Expr) (sum size) {
	for _, field := range list.List {
		sum = n.add(sum, max(1, len(field.Names)), &field.Type, cut)
	}
	return sum.plus(1, leaf)
}

// add returns sum with some copies of a member, which it cuts if they pass a limit. A single
// first member multiplies nothing, and so is cut only for its depth.
func (n *nestedSizes) add(sum size, copies int, member *ast.Expr, cut func(ast.Expr) ast.Expr) size {
	s := n.of(*member)
	multiplies := s.nodes > smallMember && (sum.nodes > 0 || copies > 1)
	if multiplies && sum.nodes+copies*s.nodes > maxNested || s.depth > maxNestedDepth {
		*member, s = cut(*member), leaf
	}
	return sum.plus(copies, s)
}
