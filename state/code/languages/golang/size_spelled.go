package golang

import (
	"go/ast"
	"go/token"
	"slices"
)

const (
	// maxSpelled limits a type as it is written out with no aliases. The checker walks that
	// to compare two types, to find an instance, and to word an error.
	maxSpelled = 1 << 14
	// maxConstant limits the bytes of a concatenation, which the checker makes for len.
	maxConstant = 1 << 20
)

// spelledSizes measures types as they are written out, and for a value the type that it may
// be inferred to have. Past the limits an expression loses its type.
type spelledSizes struct {
	sizeTable
	// nested measures the types that a body declares.
	nested nestedSizes
}

func (p *packageSizes) spelledIn(d topLevel) *spelledSizes {
	return &spelledSizes{sizeTable{packageSizes: p, file: d.file}, *p.nestedIn(d)}
}

// topLevel returns the size of a name that others refer to. A defined type is written as its
// name and arguments whatever it holds, so it is not entered: that could lead in a circle.
func (s *spelledSizes) topLevel(d topLevel) size {
	if spec, ok := d.node.(*ast.TypeSpec); ok && !spec.Assign.IsValid() {
		return definedSize(spec)
	}
	return s.declaration(d.node)
}

func definedSize(spec *ast.TypeSpec) size {
	defined := leaf
	for i := range min(spec.TypeParams.NumFields(), len(defined.params)) {
		defined.params[i] = 1
	}
	return defined
}

// declaration returns the size of an alias, of a function's largest result, or of the
// largest of some variables or constants.
func (s *spelledSizes) declaration(node ast.Node) size {
	largest := leaf
	switch node := node.(type) {
	case *ast.TypeSpec:
		s.declareParameters(parameterNames(node.TypeParams))
		s.fields(node.TypeParams)
		if largest = s.of(node.Type); !node.Assign.IsValid() {
			return definedSize(node)
		}
	case *ast.FuncDecl:
		s.declareParameters(parameterNames(node.Type.TypeParams))
		s.fields(node.Type.TypeParams)
		s.fields(node.Type.Params)
		_, largest = s.fields(node.Type.Results)
	case *ast.ValueSpec:
		if largest = s.largest(node.Values); node.Type != nil {
			bytes := largest.bytes
			largest = s.of(node.Type)
			largest.bytes = bytes
		}
	}
	return largest
}

// Visit measures the expressions in statements, and records the names that those declare.
func (s *spelledSizes) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case ast.Expr:
		s.of(node)
	case *ast.TypeSpec:
		limitEmbeddings(embeddingsOf(node))
		s.nested.declareLocal(node.Name.Name, s.nested.declaration(node))
		s.declareLocal(node.Name.Name, s.declaration(node))
	case *ast.ValueSpec:
		declared := s.declaration(node)
		for _, name := range node.Names {
			s.declareValue(name, declared)
		}
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			return s
		}
		declared := s.largest(node.Rhs)
		declared.bytes = 0 // a variable is no constant
		for _, name := range node.Lhs {
			if name, ok := name.(*ast.Ident); ok {
				s.declareValue(name, declared)
			}
		}
	default:
		return s
	}
	return nil
}

func (s *spelledSizes) declareValue(name *ast.Ident, declared size) {
	if declared != leaf { // as nearly all are
		s.declareLocal(name.Name, declared)
	}
}

func (s *spelledSizes) largest(list []ast.Expr) size {
	largest := leaf
	for _, e := range list {
		largest = larger(largest, s.of(e))
	}
	return largest
}

func (s *spelledSizes) of(e ast.Expr) size {
	switch e := e.(type) {
	case *ast.Ident:
		return s.lookup(e.Name)
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			return size{nodes: 1, bytes: len(e.Value)}
		}
	case *ast.SelectorExpr:
		return s.selector(e)
	case *ast.CallExpr:
		return s.call(e)
	case *ast.BinaryExpr:
		return s.binary(e)
	case *ast.IndexExpr, *ast.IndexListExpr:
		return s.index(e)
	case *ast.ParenExpr:
		return s.of(e.X)
	case *ast.StarExpr:
		return s.of(e.X)
	case *ast.UnaryExpr:
		return s.of(e.X)
	case *ast.Ellipsis:
		return s.of(e.Elt)
	case *ast.ChanType:
		return s.of(e.Value)
	case *ast.SliceExpr:
		s.largest([]ast.Expr{e.Low, e.High, e.Max})
		return s.of(e.X)
	case *ast.ArrayType:
		s.of(e.Len)
		return s.of(e.Elt)
	case *ast.TypeAssertExpr:
		s.of(e.X)
		return s.of(e.Type)
	case *ast.KeyValueExpr:
		s.largest([]ast.Expr{e.Key, e.Value})
	case *ast.CompositeLit:
		s.largest(e.Elts)
		return s.of(e.Type)
	case *ast.FuncLit:
		ast.Walk(s, e.Body)
		return s.of(e.Type)
	case *ast.MapType:
		return s.add(s.of(e.Key), 1, &e.Value)
	case *ast.StructType:
		sum, _ := s.fields(e.Fields)
		return sum
	case *ast.InterfaceType:
		sum, _ := s.fields(e.Methods)
		return sum
	case *ast.FuncType:
		parameters, _ := s.fields(e.Params)
		results, _ := s.fields(e.Results)
		if parameters.nodes+results.nodes > maxSpelled && e.Results != nil {
			for _, field := range e.Results.List {
				field.Type, results = invalidType(field.Type), leaf
			}
		}
		return parameters.plus(1, results)
	}
	return leaf
}

func (s *spelledSizes) fields(list *ast.FieldList) (sum, largest size) {
	sum, largest = leaf, leaf
	if list != nil {
		for _, field := range list.List {
			one := s.limited(sum, max(1, len(field.Names)), &field.Type)
			sum, largest = sum.plus(max(1, len(field.Names)), one), larger(largest, one)
		}
	}
	return sum, largest
}

func (s *spelledSizes) add(sum size, copies int, typ *ast.Expr) size {
	return sum.plus(copies, s.limited(sum, copies, typ))
}

// limited returns the size of a type, which it makes invalid if its copies take sum past the limit.
func (s *spelledSizes) limited(sum size, copies int, typ *ast.Expr) size {
	one := s.of(*typ)
	if one.nodes > smallMember && sum.nodes+copies*one.nodes > maxSpelled {
		*typ, one = invalidType(*typ), leaf
	}
	return one
}

func (s *spelledSizes) index(e ast.Expr) size {
	generic, arguments := indexed(e)
	whole := s.of(generic)
	sizes := make([]size, len(arguments))
	for i, argument := range arguments {
		sizes[i] = s.limited(whole, whole.params[i%len(whole.params)]*len(arguments), argument)
	}
	instance := whole.instantiate(len(sizes), func(i int) size { return sizes[i] })
	// The arguments that are left out are inferred by a call.
	for i := len(sizes); i < len(whole.params); i++ {
		instance.params[i] += whole.params[i]
	}
	return instance
}

func (s *spelledSizes) selector(e *ast.SelectorExpr) size {
	if imported, ok := s.qualified(e); ok {
		return imported
	}
	member := size{nodes: s.of(e.X).nodes * max(1, s.doubling[e.Sel.Name])}
	if s.doubling[e.Sel.Name] > 0 && member.nodes > maxSpelled {
		e.X, member = invalidValue(e.X), leaf
	}
	return member
}

// call returns the size of a result in which the arguments' types stand for the type
// parameters. Neither can every use be larger than the largest argument, nor can the uses
// of different parameters stand for the same argument.
func (s *spelledSizes) call(e *ast.CallExpr) size {
	function := s.of(e.Fun)
	var sum, uses int
	largest := leaf
	for _, argument := range e.Args {
		one := s.of(argument)
		sum, largest = sum+one.nodes, larger(largest, one)
	}
	for _, n := range function.params {
		uses += n
	}
	result := size{nodes: function.nodes + min(uses*largest.nodes, slices.Max(function.params[:])*sum)}
	if _, converts := e.Fun.(*ast.Ident); converts && len(e.Args) == 1 {
		result.bytes = largest.bytes // string(c) is a constant still
	}
	if uses > 0 && result.nodes > maxSpelled {
		e.Fun, result = invalidValue(e.Fun), leaf
	}
	return result
}

func (s *spelledSizes) binary(e *ast.BinaryExpr) size {
	x, y := s.of(e.X), s.of(e.Y)
	result := larger(x, y)
	if result.bytes = 0; e.Op == token.ADD && x.bytes > 0 && y.bytes > 0 {
		if result.bytes = x.bytes + y.bytes; result.bytes > maxConstant {
			e.Y, result = invalidValue(e.Y), leaf
		}
	}
	return result
}
